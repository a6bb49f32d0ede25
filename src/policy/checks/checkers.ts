// One checker for each kind of access. A new kind does not compile until it has its row here.

import { isDevice } from "../../paths/place.js";
import { MOST_ENTRIES } from "../../paths/walk.js";
import type { Access } from "../access/accesses.js";
import { type FullCheck, makeCheck } from "../check.js";
import { isDefault, type RuleSet } from "../rules/rule-set.js";
import type { Situation } from "../situation.js";
import { checkCommand } from "./commands.js";
import { checkFile } from "./files.js";
import { checkHost, checkUnknownHost } from "./hosts.js";
import { checkMcpCall, checkResources } from "./mcp.js";
import { checkValues } from "./names.js";
import { checkPolicyFile, guardedGroups } from "./policy-files.js";
import { checkTree, checkTreeForPolicyFiles, type WalkBudget } from "./reach.js";
import { checkSkillFile } from "./skills.js";

/** Adds its checks, if it has any, to `checks`. */
type Step<A> = (access: A, ruleSet: RuleSet, checks: FullCheck[], situation: Situation, budget: WalkBudget) => void;

type Checker<A> = {
  /** What the rules say. It runs once for each layer. */
  byRules?: Step<A>;
  /** An ask of our own, which needs no rule. It runs once, and is given the trusted rules. */
  builtIn?: Step<A>;
};

const CHECKERS: { [Kind in Access["kind"]]: Checker<Extract<Access, { kind: Kind }>> } = {
  command: {
    byRules(access, ruleSet, checks) {
      const check = checkCommand(ruleSet, access);
      if (check) checks.push(check);
    },
  },
  file: {
    byRules(file, ruleSet, checks, { disk, skills, isInfrastructure }) {
      checkFile(ruleSet, disk, file, () => isInfrastructure(disk, file), checks);
      const check = checkSkillFile(ruleSet, disk, file, skills);
      if (check) checks.push(check);
    },
    builtIn(file, trusted, checks, { disk, files }) {
      if (file.direction === "read" || isDevice(file.place)) return;
      const check = checkPolicyFile(trusted, disk, file, guardedGroups(disk, files));
      if (check) checks.push(check);
    },
  },
  tree: {
    byRules(tree, ruleSet, checks, { disk }, budget) {
      checks.push(...checkTree(ruleSet, disk, tree, budget));
    },
    builtIn(tree, trusted, checks, { disk, files }) {
      const check = checkTreeForPolicyFiles(trusted, disk, tree, files);
      if (check) checks.push(check);
    },
  },
  script: {
    byRules({ surface, text, hasCommands }, ruleSet, checks) {
      // The commands have their own checks. A deny such as `*curl*` may still match the part that we could not read.
      const check = checkValues(ruleSet, surface, [text]);
      if (!hasCommands || (check.action === "deny" && !isDefault(check))) checks.push(check);
    },
  },
  host: {
    byRules(access, ruleSet, checks) {
      const check = checkHost(ruleSet, access);
      if (check) checks.push(check);
    },
    builtIn(access, trusted, checks) {
      const check = checkUnknownHost(trusted, access);
      if (check) checks.push(check);
    },
  },
  mcp: {
    byRules(access, ruleSet, checks) {
      checks.push(...checkMcpCall(ruleSet, access));
    },
  },
  "mcp-resources": {
    byRules(access, ruleSet, checks) {
      checks.push(...checkResources(ruleSet, access));
    },
  },
  skill: {
    byRules({ name }, ruleSet, checks) {
      checks.push(checkValues(ruleSet, "skill", [name]));
    },
  },
  tool: {
    byRules({ name }, ruleSet, checks) {
      checks.push(checkValues(ruleSet, name, ["*"]));
    },
  },
  "tool-name": {
    byRules({ name }, ruleSet, checks) {
      // A rule that denies the tool by name still holds.
      const check = checkValues(ruleSet, name, ["*"]);
      if (check.rule?.action === "deny") checks.push(check);
    },
  },
  unreadable: {
    builtIn({ surface, text, span, cause }, _, checks) {
      checks.push(makeCheck({ surface, value: text, span }, { action: "ask", cause }));
    },
  },
};

/** Runs one of the two steps of each access's checker. */
export function checkAccesses(step: keyof Checker<Access>, ruleSet: RuleSet, situation: Situation): FullCheck[] {
  const checks: FullCheck[] = [];
  const budget = { entries: MOST_ENTRIES };
  for (const access of situation.accesses)
    (CHECKERS[access.kind] as Checker<Access>)[step]?.(access, ruleSet, checks, situation, budget);
  return checks;
}

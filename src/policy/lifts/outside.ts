// The commands that the user lets run outside the sandbox: those of `sandbox.outside`, and those approved at a prompt.
//
//   the entry                        means
//   `npx cypress run *`              this command always runs outside, as `git push` does
//   `git commit * && git push *`     these may run outside together. Alone, the commit stays inside

import { once } from "../../basics/once.js";
import type { Machine } from "../../paths/disk.js";
import type { CommandAccess } from "../access/accesses.js";
import { checkCommand } from "../checks/commands.js";
import type { Composition } from "../rules/compose.js";
import { createRuleSet, type RuleSet } from "../rules/rule-set.js";
import { allowRule } from "../rules/rule-table.js";
import type { Approval } from "../types.js";

/** The surface of an approval that is an entry. */
export const OUTSIDE = "sandbox.outside";

export const CHAIN = " && ";

export type Matcher = (access: CommandAccess) => boolean;

export type OutsideList = {
  isListed: Matcher;
  /** Each chain has a matcher for each of its parts. */
  chains(): readonly (readonly Matcher[])[];
  /** Whether an approval of this entry would count. A managed file may limit them. */
  admits(entry: string): boolean;
  dispose(): void;
};

/** An `&&` in quotes belongs to its command. */
const partsOf = (entry: string): string[] =>
  (entry.match(/(?:'[^']*'|"[^"]*"|(?!&&).)+|&&/gs) ?? [])
    .map((part) => part.trim())
    .filter((part) => part !== "" && part !== "&&");

export function compileEntries(entries: readonly string[], machine: Machine): Omit<OutsideList, "admits"> {
  const made: RuleSet[] = [];
  function matcherFor(patterns: readonly string[]): Matcher {
    if (patterns.length === 0) return () => false;
    const ruleSet = createRuleSet(
      patterns.map((pattern) => allowRule("bash", pattern)),
      machine,
    );
    made.push(ruleSet);
    return (access) => {
      const check = checkCommand(ruleSet, access);
      return check?.action === "allow" && check.cause.kind === "rule";
    };
  }
  const all = once(() => entries.map(partsOf));
  const singles = once(() => matcherFor(all().flatMap((parts) => (parts.length === 1 ? parts : []))));
  return {
    isListed: (access) => singles()(access),
    chains: once(() => all().flatMap((parts) => (parts.length > 1 ? [parts.map((part) => matcherFor([part]))] : []))),
    dispose() {
      for (const ruleSet of made) ruleSet.dispose();
    },
  };
}

export function compileOutside(
  { settings, files, broken }: Composition,
  approvals: readonly Approval[],
  machine: Machine,
): OutsideList {
  const admits = (entry: string): boolean =>
    files.every(
      ({ owner, config }) => owner !== "managed" || (config.settings.sandbox?.outside?.includes(entry) ?? true),
    );
  const approved = approvals.flatMap(({ surface, pattern, exact }) => (surface === OUTSIDE && !exact ? [pattern] : []));
  // A broken file may be the managed one.
  const entries = broken ? [] : [...settings.sandbox.outside, ...approved.filter(admits)];
  return { ...compileEntries(entries, machine), admits };
}

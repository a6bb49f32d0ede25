// What Claude Code decides with no rule, written out as rules.
import { READ_TOOLS } from "../../config/surfaces.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { addRules, type Draft, type DraftRule, EDIT_TOOLS, type Verdict } from "../draft.js";

/** Those that its manual names. `@read` alone would also allow the likes of `docker ps` and `ruff check`. */
const READ_ONLY = "cat cd diff du echo find git grep head ls pwd stat tail wc which".split(" ");

/** Those that `acceptEdits` allows. Our edits mode alone would also allow the likes of `git commit`. */
const EDITING = "cp mkdir mv rm rmdir sed touch".split(" ");

/** Files that a program runs later. No allow covers a write to one. */
const PROTECTED = [
  ...".git .config/git .claude .vscode .idea .husky .cargo .devcontainer .yarn .mvn"
    .split(" ")
    .map((name) => `${name}/*`),
  ...".git .gitconfig .gitmodules .bash* .zsh* .zlog* .zprofile .profile .envrc .npmrc .yarnrc* .pnp*".split(" "),
  ..."*bunfig.toml .bazel* .pre-commit-config.yaml *lefthook.y*ml *-wrapper.properties .devcontainer.json".split(" "),
  ...".ripgreprc pyrightconfig.json .mcp.json .claude.json".split(" "),
].map((name) => (name.startsWith("*") ? name : `*/${name}`));

export function addReading(draft: Draft): void {
  const verdict: Verdict = { action: "allow", from: "needs no rule in Claude Code" };
  addRules(draft, READ_TOOLS, ["*"], verdict);
  addRules(
    draft,
    ["bash"],
    READ_ONLY.map((program) => `@read ${program} *`),
    verdict,
  );
}

export function addEditing(draft: Draft, from: string): void {
  addRules(draft, ["bash"], ["@write"], { action: "ask", from });
  addRules(
    draft,
    ["bash"],
    EDITING.map((program) => `@write ${program} *`),
    { action: "allow", from },
  );
}

/** Whether a plain allow may cover one of these programs. */
export const allowsSome = (rules: readonly DraftRule[], programs: readonly string[]): boolean =>
  rules.some(
    ({ surface, action, pattern }) =>
      surface === "bash" &&
      action === "allow" &&
      programs.some((program) => wildcardMatch(pattern.split(" ")[0] ?? "", program)),
  );

/** A rule with a wildcard does not cover these forms of `find`. One that spells the command out does, so it comes later. */
export function addFindLimits(draft: Draft, { action }: Verdict): void {
  const forms = allowsSome(draft.rules, ["find"]) ? ["find *-exec*", "find *-delete*"] : ["find *-exec*"];
  addRules(draft, ["bash"], forms, { action, from: "Claude Code's limits on find" });
}

/** Goes after the allows. Each part is only written where some allow, mode or sandbox would otherwise get past it. */
export function addProtections(draft: Draft, { action }: Verdict): void {
  const { rules, settings } = draft;
  const mayWrite =
    settings.defaultMode === "edits" ||
    settings.sandbox !== undefined ||
    rules.some((rule) => rule.action === "allow" && EDIT_TOOLS.includes(rule.surface)) ||
    allowsSome(rules, [...EDITING, "tee"]);
  if (mayWrite && !settings.yoloMode)
    addRules(draft, ["path_write"], PROTECTED, { action, from: "Claude Code's protected paths" });
  if (settings.yoloMode || allowsSome(rules, ["rm"])) {
    const from = "Claude Code never removes the project or the home directory unasked";
    addRules(draft, ["bash"], ["@destructive rm *"], { action, locked: true, from });
  }
}

// What Claude Code decides with no rule, written out as rules.
import { READ_TOOLS } from "../../config/surfaces.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { addRules, type Draft, type DraftRule, EDIT_TOOLS, type Verdict } from "../draft.js";

/** The common ones of those that it runs unasked. `@read` alone would also allow the likes of `git config --list`. */
const READ_ONLY = [
  ..."basename cat cd cmp cut date diff dirname du echo file find grep head jq ls nl printf pwd realpath".split(" "),
  ..."rg sleep sort stat tail test tr tree true uname wc which whoami".split(" "),
  ..."blame branch describe diff grep log ls-files merge-base reflog rev-list rev-parse shortlog show status tag"
    .split(" ")
    .map((subcommand) => `git ${subcommand}`),
  ...["git stash list", "git worktree list", "sed -n"],
]
  .map((start) => `${start} *`)
  .concat("git remote", "git remote -v", "uniq", "uniq -?");

/** Those that `acceptEdits` allows. Our edits mode alone would also allow the likes of `mv` and `git commit`. */
const EDITING = "cp mkdir rm rmdir sed touch".split(" ");

/**
 * The removals that it always asks about: the project or a folder that holds it, every file here or at home, and what is
 * below a variable that may be empty. We cannot write a plain `*`, so `?` stands for it, and a name of one letter asks
 * too. No pattern has plain text right after the program, since an unknown word, as in `rm "$F"`, could complete that.
 */
const REMOVALS = [
  ...["@destructive rm -r *", "@destructive rmdir *", "rmdir *."],
  ...["?", "* ?", "*./?", "*~/?", "*$*/", "*$*/?", "*$*/?.*", '*$*/"?', "*$*/$*"].map((files) => `rm ${files} *`),
];

/**
 * What no rule can mend, since it lies in how calls are read. We judge a command without its variables and wrappers, so an
 * allow on `make` covers `bash -c make`, and one on `git log` covers `git -C a log`. An allow on `Write` covers `echo a > b`.
 */
export const DIFFERENCES = [
  'Claude Code also asks about a command that it cannot follow, such as "A=1 make", "cp -r a b" or "rm *.o". Here the',
  "rules decide those. A command may reach the files that a tool may, and on Linux a path's case counts.",
];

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
    READ_ONLY.map((command) => `@read ${command}`),
    verdict,
  );
}

const EDITING_PATTERNS = EDITING.map((program) => `@write ${program} *`);

export function addEditing(draft: Draft, from: string): void {
  addRules(draft, ["bash"], ["@write"], { action: "ask", from });
  addRules(draft, ["bash"], EDITING_PATTERNS, { action: "allow", from });
}

/** Those allows are rules, so they would outlast the mode when a later file chooses another. */
export function takeBackEditing(draft: Draft, { action }: Verdict): void {
  addRules(draft, ["bash"], EDITING_PATTERNS, { action, from: "in case an earlier file has acceptEdits" });
}

/** Whether a plain allow may cover one of these programs. */
const allowsSome = (rules: readonly DraftRule[], programs: readonly string[]): boolean =>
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
    allowsSome(rules, [...EDITING, "mv", "tee"]);
  if (mayWrite && !settings.yoloMode)
    addRules(draft, ["path_write"], PROTECTED, { action, from: "Claude Code's protected paths" });
  if (settings.yoloMode || settings.defaultMode === "edits" || allowsSome(rules, ["rm", "rmdir"])) {
    const from = "Claude Code never removes the project or the home directory unasked";
    addRules(draft, ["bash"], REMOVALS, { action, locked: true, from });
  }
}

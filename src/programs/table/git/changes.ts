// The subcommands that change the working tree, the index and the current branch.

import { type Command, each, type Family, type Given, type Meaning } from "../../spec.js";
import { cleanWalk, restoreWalk } from "../../walks/git.js";
import { ANY_TEXT, ATTACHED, INPUT, loses, ONLY_READS, READS, SCRIPT, taking, UPDATES } from "../common.js";
import { spaced } from "../lists.js";
import { DISCARDS, MESSAGE, NOT_BUILT_IN, PATHS_FROM_FILE, QUIET, SIGNING, STRATEGY, STRATEGY_NAME } from "./shared.js";
import * as work from "./work.js";

/** No branch can have such a name, or it ends like a file's. */
const PATH_SHAPE = /^[.:/~]|[*?[]|\/$|\.[a-wyz][a-z\d]*$/;

/** `git checkout NAME` restores a file if no branch has that name. We cannot see the branches, but we can see the files. */
function restoresFiles({ has, operands }: Given): Meaning | undefined {
  if (has("-b", "-B", "--orphan", "--detach", "--track")) return undefined;
  const [name = ""] = operands;
  if (operands.length > 1 || PATH_SHAPE.test(name)) return DISCARDS;
  return name ? { destructiveIfExists: name, harm: DISCARDS.harm } : undefined;
}

/** `origin/fix` with `--track` makes a branch `fix`. */
const switchesTo = (...creating: string[]): NonNullable<Command["checksOut"]> => ({ has, values, operands: [name] }) =>
  values(...creating).at(-1) ?? (has("--track") ? name?.replace(/^[^/]*\//, "") : name);

const REPLAY: Command = { ...UPDATES, gitWork: work.replaying, flags: ["-n --no-commit"],
  values: ["-m --mainline", "--cleanup"], options: { ...SIGNING, "--strategy": STRATEGY_NAME, "-X --strategy-option": { value: "text" } } };
const REPORTS = spaced("--check --stat --numstat --summary");

export const CHANGES: Family = {
  "add stage": {
    gitWork: work.adding,
    effect: "write",
    operands: ["read"],
    flags: [...QUIET, "-A --all", "-u --update", "-f --force", "-p --patch", "-i --interactive", "-N --intent-to-add",
      ...spaced("--no-all --ignore-removal --refresh --ignore-errors --ignore-missing --renormalize --sparse")],
    values: ["--chmod"],
    options: { ...PATHS_FROM_FILE, "-n --dry-run": ONLY_READS, "-e --edit": { effect: ["write", "run"] } },
    examples: { read: ["git add -n ."], write: ["git add -A"] },
  },
  commit: {
    gitWork: work.committing,
    effect: "write",
    operands: ["maybe-read"],
    flags: [...QUIET, "-a --all", "-n --no-verify", "-s --signoff", "-e --edit", "-i --include", "-o --only", "-z --null",
      ...spaced(`--amend --no-edit --verify --allow-empty --allow-empty-message --reset-author --no-signoff --status
        --no-status --no-post-rewrite --branch --ahead-behind --no-ahead-behind`)],
    values: ["-c --reedit-message", "-C --reuse-message",
      ...spaced("--author --date --trailer --fixup --squash --cleanup")],
    options: {
      ...MESSAGE, ...PATHS_FROM_FILE, ...SIGNING,
      ...each(["-F --file", "-t --template"], INPUT),
      ...each(["-p --patch", "--interactive"], { effect: "write" } as const),
      "-u --untracked-files": ATTACHED,
      // Each format of the status implies a dry run.
      ...each(spaced("--dry-run --short --porcelain --long"), ONLY_READS),
    },
    examples: { write: ["git commit -am x", "git commit --amend --no-edit", "git commit -m --wip",
      'git commit -m "$(cat <<EOF\nx\nEOF\n)"'] },
  },
  rm: {
    gitWork: work.removing,
    effect: "write",
    operands: ["remove"],
    flags: ["-q --quiet", "--ignore-unmatch", "--sparse", "-f --force"],
    options: {
      ...PATHS_FROM_FILE,
      "-r": { changes: { operands: ["remove-tree"] } },
      "--cached": { changes: { operands: ["text"] } },
      "-n --dry-run": { ...ONLY_READS, changes: { operands: ["text"] } },
    },
    refine: ({ has }) => (has("--force") && !has("--cached", "--dry-run") ? DISCARDS : undefined),
  },
  mv: {
    gitWork: work.moving,
    effect: "write",
    operands: ["move"],
    last: "destination",
    flags: ["-v --verbose", "-f --force", "-k", "--sparse"],
    options: { "-n --dry-run": { ...ONLY_READS, changes: { operands: ["text"], last: null } } },
  },
  checkout: {
    gitWork: work.checkingOut,
    effect: "write",
    afterDashes: (name) => ({ ...DISCARDS, files: [{ name, use: "guess" }] }),
    flags: [...QUIET, "-d --detach", "-m --merge", "-l", ...spaced(`--no-track --guess --no-guess --overlay --no-overlay
      --ignore-other-worktrees --recurse-submodules --no-recurse-submodules --pathspec-file-nul
      --overwrite-ignore --no-overwrite-ignore --ignore-skip-worktree-bits`)],
    values: ["-b", "-B", "--orphan", "--conflict"],
    checksOut: switchesTo("-b", "-B", "--orphan"),
    options: {
      ...each(["-f --force", "-p --patch", "-2 --ours", "-3 --theirs"], DISCARDS),
      "--pathspec-from-file": { ...INPUT, ...DISCARDS },
      "-t --track": ATTACHED,
    },
    refine: restoresFiles,
    walks: restoreWalk,
    examples: {
      write: ["git checkout main", "git checkout -b fix/a.b origin/main", "git checkout v1.2.x"],
      "write+destructive": ["git checkout .", "git checkout -- a", "git checkout HEAD a", "git checkout src/a.ts", "git checkout -f"],
    },
  },
  switch: {
    gitWork: work.switching,
    ...UPDATES,
    flags: ["-d --detach", "-m --merge"],
    values: ["-c --create", "-C --force-create", "--orphan", "--conflict"],
    checksOut: switchesTo("--create", "--force-create", "--orphan"),
    options: { "-f --force --discard-changes": DISCARDS, "-t --track": ATTACHED },
  },
  restore: {
    gitWork: work.restoring,
    effect: "write",
    keepsContents: ({ has }) => has("-S") && !has("-W"),
    flags: [...QUIET, "-S --staged", "-W --worktree", "-p --patch", "-m --merge", "-2 --ours", "-3 --theirs",
      ...spaced("--overlay --no-overlay --ignore-unmerged --recurse-submodules --ignore-skip-worktree-bits")],
    values: ["-s --source", "--conflict"],
    options: PATHS_FROM_FILE,
    refine: ({ has }) => (has("--staged") && !has("--worktree") ? undefined : DISCARDS),
    walks: restoreWalk,
    examples: { write: ["git restore --staged a"], "write+destructive": ["git restore a", "git restore -SW a"] },
  },
  reset: {
    gitWork: work.resetting,
    ...UPDATES,
    operands: ["maybe-read"],
    flags: ["-q --quiet", "-p --patch", ...spaced("--soft --mixed --keep")],
    options: { ...PATHS_FROM_FILE, ...each(["--hard", "--merge"], DISCARDS) },
    examples: { write: ["git reset --soft HEAD~1"], "write+destructive": ["git reset HEAD~1 --har"] },
  },
  clean: {
    gitWork: work.cleaning,
    // It needs no `--force` where `clean.requireForce` is off.
    effect: ["write", "destructive"],
    harm: "deletes untracked files",
    flags: ["-f --force", "-d", "-x", "-X", "-q --quiet", "-i --interactive"],
    options: { "-e --exclude": ANY_TEXT, "-n --dry-run": { ...ONLY_READS, changes: { operands: ["text"] } } },
    walks: cleanWalk,
    examples: { read: ["git clean -ndx"], "write+destructive": ["git clean -fd", "git clean -f -e -n"] },
  },
  merge: {
    gitWork: work.merging,
    ...UPDATES,
    flags: ["--no-verify"],
    values: ["--cleanup", "--into-name"],
    options: { ...MESSAGE, ...STRATEGY, ...SIGNING, "-F --file": INPUT },
  },
  rebase: {
    gitWork: work.rebasing,
    ...UPDATES,
    flags: ["-i --interactive", "-f --force-rebase", "--no-verify"],
    values: ["--onto", "-C"],
    options: { ...STRATEGY, ...SIGNING, "-r --rebase-merges": ATTACHED, "-x --exec": SCRIPT },
    examples: { write: ["git rebase main"], "write+run": ["git rebase -x ls main"] },
  },
  ...each(["cherry-pick", "revert"], REPLAY),
  am: {
    gitWork: work.applyingMail,
    effect: "write",
    operands: ["read"],
    flags: ["-3 --3way", "-s --signoff", "-k --keep", "-q --quiet", "-r --resolved --continue", ...spaced(`--abort --skip --quit
      --keep-cr --reject --ignore-whitespace --ignore-date --committer-date-is-author-date --no-verify`)],
    values: spaced("-p -C --whitespace --directory --exclude --include --empty"),
    options: { ...SIGNING, "--show-current-patch": { ...ATTACHED, instead: "read" } },
  },
  apply: {
    gitWork: work.applying,
    effect: "write",
    operands: ["read"],
    flags: [...QUIET, "-R --reverse", "-3 --3way", "-z", "-N --intent-to-add", ...spaced(`--cached --index --recount
      --unidiff-zero --ignore-whitespace --ignore-space-change --allow-empty --inaccurate-eof --binary --no-add --allow-overlap`)],
    values: spaced("-p -C --whitespace --exclude --include --directory"),
    options: { ...each(REPORTS, ONLY_READS), ...each(["--apply", "--reject"], { effect: "write" } as const) },
    examples: { read: ["git apply --check a.txt"], write: ["git apply a.diff", "git apply --stat --apply a.diff"] },
  },
  "init init-db": {
    ...UPDATES,
    operands: ["write"],
    values: ["-b --initial-branch", "--object-format", "--ref-format"],
    options: { "--template": { value: "read", effect: "run" }, "--separate-git-dir": { value: "write" } },
  },
  "sparse-checkout": {
    subcommands: {
      list: READS,
      "check-rules": taking(READS, "-z --cone --no-cone", "", { "--rules-file": INPUT }),
      ...each(spaced("init set add reapply disable"), UPDATES),
    },
  },
  rerere: { effect: "write", subcommands: { ...each(["status", "diff", "remaining"], READS), ...each(["clear", "forget", "gc"], UPDATES) } },
  ...each<Command>(["difftool", "mergetool"], {
    effect: "run",
    help: ["--help", "-h", "--tool-help"],
    values: ["-t --tool"],
    options: { "-x --extcmd": SCRIPT },
  }),
  "filter-branch": {
    gitWork: work.anyFiles,
    ...loses("rewrites the repository's history"),
    effect: ["write", "destructive"],
    flags: ["-f --force", "--prune-empty", "--all"],
    options: each(spaced(`--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter
      --tag-name-filter`), SCRIPT),
  },
  "filter-repo": { ...NOT_BUILT_IN, gitWork: work.anyFiles, effect: ["write", "run", "destructive"],
    harm: "rewrites the repository's history" },
};

// Branches, tags, stashes and the other named things, which one subcommand both lists and changes.

import { type Command, each, type Family, type Given, type Meaning } from "../../spec.js";
import { ANY_TEXT, ATTACHED, INPUT, loses, ONLY_READS, READS, taking, UPDATES } from "../common.js";
import { spaced } from "../lists.js";
import { FOR_EACH_REF } from "./history.js";
import { LOG, likeLog } from "./revisions.js";
import { DISCARDS, MESSAGE, PATHS_FROM_FILE, QUIET, REF_FILTERS } from "./shared.js";
import * as work from "./work.js";

const ALSO_WRITES = { effect: "write" } as const;
const FILTERS = spaced(`${REF_FILTERS} --with --without`);
const LISTING = {
  flags: ["-l --list", "-i --ignore-case", "--no-color", "--no-column", "--omit-empty"],
  values: [...FILTERS, "--format"],
  options: { ...each(["--color", "--column"], ATTACHED), "--sort": ANY_TEXT },
};

/** An operand is a new name, unless an option makes it something to look for. */
const createsUnless = (...looking: string[]) => ({ has, operands }: Given): Meaning | undefined =>
  operands.length > 0 && !has("--list", ...FILTERS, ...looking) ? ALSO_WRITES : undefined;

const STASH_PUSH = [
  "-p --patch", "-S --staged", "-k --keep-index", "--no-keep-index", "-u --include-untracked", "-a --all", "-q --quiet",
];
const STASHING: Command = { ...UPDATES, operands: ["guess"], flags: STASH_PUSH, gitWork: work.stashing(true),
  options: { ...MESSAGE, ...PATHS_FROM_FILE } };
const FORGETS: Command = {
  effect: ["write", "destructive"],
  harm: "forgets the commits that only the reflog keeps",
  operands: ["text"],
  flags: spaced("--all --single-worktree --rewrite --updateref --stale-fix --verbose"),
  values: ["--expire", "--expire-unreachable"],
  options: { "-n --dry-run": ONLY_READS },
};

export const REFS: Family = {
  branch: {
    gitWork: work.branching,
    effect: "read",
    operands: ["text"],
    flags: [...LISTING.flags, "-a --all", "-r --remotes", "-v --verbose", "-q --quiet", "--show-current", "--no-abbrev"],
    values: LISTING.values,
    checksOut: ({ has, operands }) => (has("--move") && operands.length === 1 ? operands[0] : undefined),
    options: {
      ...LISTING.options,
      ...each(["-d --delete", "-m --move", "-c --copy", "-f --force", "--unset-upstream", "--no-track", "--create-reflog",
        "--recurse-submodules"], ALSO_WRITES),
      "--abbrev": ATTACHED,
      "-t --track": { ...ATTACHED, ...ALSO_WRITES },
      "-u --set-upstream-to": { value: "text", ...ALSO_WRITES },
      "--edit-description": { effect: ["write", "run"] },
      "-D": { ...ALSO_WRITES, sameAs: ["--delete", "--force"] },
      "-M": { ...ALSO_WRITES, sameAs: ["--move", "--force"] },
      "-C": { ...ALSO_WRITES, sameAs: ["--copy", "--force"] },
    },
    refine: (given) =>
      given.has("--delete") && given.has("--force") ? loses("deletes a branch that may not be merged") : createsUnless()(given),
    examples: {
      read: ["git branch -avv", "git branch --list 'f*'", "git branch --contains HEAD", "git branch --show-current",
        "git branch --sort -committerdate"],
      write: ["git branch x", "git branch -v x", "git branch --sort=refname x", "git branch -d x", "git branch --unset-upstream"],
      "write+destructive": ["git branch -D x", "git branch -df x"],
      unknown: ["git branch --list --no-list x"],
    },
  },
  tag: {
    gitWork: work.tagging,
    effect: "read",
    operands: ["text"],
    flags: [...LISTING.flags, "-v --verify"],
    values: LISTING.values,
    options: {
      ...LISTING.options,
      ...each(["-a --annotate", "-s --sign", "--no-sign", "-f --force", "-d --delete", "-e --edit", "--create-reflog"], ALSO_WRITES),
      ...each(["-m --message", "-u --local-user", "--cleanup", "--trailer"], { ...ANY_TEXT, ...ALSO_WRITES }),
      "-F --file": { ...INPUT, ...ALSO_WRITES },
      "-n": ATTACHED,
    },
    refine: createsUnless("-n", "--verify"),
    examples: { read: ["git tag", "git tag -n5 'v*'", "git tag --sort=-v:refname"], write: ["git tag v1", "git tag -d v1"] },
  },
  stash: {
    gitWork: work.stashing(true),
    effect: "write",
    operands: ["guess"],
    // After one of these, `list` is a file to stash.
    options: { ...each(STASH_PUSH, ALSO_WRITES), "-m --message": { ...ANY_TEXT, ...ALSO_WRITES } },
    subcommands: {
      list: LOG,
      show: likeLog({ flags: ["-u --include-untracked", "--no-include-untracked", "--only-untracked"] }),
      push: STASHING,
      save: { ...STASHING, operands: ["text"], gitWork: work.stashing(false) },
      // It takes every word for its message.
      create: { ...UPDATES, help: [] },
      ...each<Command>(["pop", "apply"], { ...UPDATES, gitWork: work.unstashing }),
      branch: { ...UPDATES, gitWork: work.branchingFromStash },
      ...each(spaced("store export import"), UPDATES),
      ...each<Command>(["drop", "clear"], { ...UPDATES, effect: ["write", "destructive"], harm: "deletes stashed changes",
        gitWork: work.droppingStash }),
    },
    examples: {
      read: ["git stash list --date=relative"],
      write: ["git stash", "git stash -p list", "git stash create --help"],
      "write+destructive": ["git stash drop"],
    },
  },
  reflog: {
    ...LOG,
    subcommands: { show: LOG, ...each(["list", "exists"], READS), ...each(["expire", "delete", "drop"], FORGETS), write: UPDATES },
    examples: { read: ["git reflog -5", "git reflog show HEAD"], "write+destructive": ["git reflog expire --expire=now --all"] },
  },
  notes: {
    effect: "read",
    values: ["--ref"],
    subcommands: {
      ...each(["list", "show", "get-ref"], READS),
      ...each<Command>(spaced("add append copy edit merge remove"),
        { ...UPDATES, options: { ...MESSAGE, "-F --file": INPUT } }),
      prune: { effect: "write", flags: QUIET, options: { "-n --dry-run": ONLY_READS } },
    },
  },
  worktree: {
    effect: "read",
    subcommands: {
      list: taking(READS, "-v,--verbose -z --porcelain", "--expire"),
      add: { ...UPDATES, operands: ["write", "text"], flags: ["-f --force", "-d --detach"], values: ["-b", "-B", "--reason"] },
      remove: { effect: "write", operands: ["maybe-write"], options: { "-f --force": DISCARDS } },
      move: { ...UPDATES, operands: ["move"], last: "destination" },
      prune: { effect: "write", flags: QUIET, values: ["--expire"], options: { "-n --dry-run": ONLY_READS } },
      ...each(["lock", "unlock", "repair"], UPDATES),
    },
  },
  "symbolic-ref": {
    effect: "read",
    operands: ["text"],
    flags: ["-q --quiet", "--short", "--recurse", "--no-recurse"],
    values: ["-m"],
    options: { "-d --delete": ALSO_WRITES },
    refine: ({ operands }) => (operands.length > 1 ? ALSO_WRITES : undefined),
    examples: { read: ["git symbolic-ref --short HEAD"], write: ["git symbolic-ref HEAD refs/heads/x"] },
  },
  "update-ref": { ...UPDATES, gitWork: work.naming, values: ["-m"], options: each(["-d", "--stdin"], loses("can delete a branch with its reflog")) },
  replace: {
    effect: "read",
    operands: ["text"],
    flags: ["-l --list", "--raw"],
    values: ["--format"],
    options: each(["-d --delete", "-f --force", "-g --graft", "-e --edit", "--convert-graft-file"], ALSO_WRITES),
    refine: createsUnless(),
  },
  refs: {
    subcommands: { verify: taking(READS, "--verbose --strict"), list: FOR_EACH_REF, exists: READS,
      ...each(["migrate", "optimize"], UPDATES) },
  },
  bisect: {
    // Some of its subcommands act whatever follows them.
    help: [],
    subcommands: {
      ...each(["log", "help"], READS),
      terms: taking(READS, "--term-good --term-bad --term-old --term-new"),
      ...each<Command>(spaced("start good bad old new skip next"), { ...UPDATES, gitWork: work.bisecting }),
      reset: { ...UPDATES, gitWork: work.endingBisection },
      replay: { ...UPDATES, operands: ["read"], gitWork: work.anyFiles },
      "visualize view": { effect: "run" },
      run: { effect: ["write", "run"], operands: ["joined"], gitWork: work.bisectingOn },
    },
  },
};

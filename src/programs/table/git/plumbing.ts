// Objects, packs, archives and upkeep.

import { UNKNOWN } from "../../../basics/unknown.js";
import { repository, revision } from "../../languages/git.js";
import { type Command, each, type Family } from "../../spec.js";
import { patchWalk } from "../../walks/git.js";
import { INPUT, loses, ONLY_READS, OUTPUT, READS, SCRIPT, taking, UPDATES } from "../common.js";
import { spaced } from "../lists.js";
import { DISCARDS, NOT_BUILT_IN, QUIET, SIGNING } from "./shared.js";
import * as work from "./work.js";

const PRUNES = loses("deletes unreachable commits for good");
const VERIFIED: Command = { subcommands: { verify: taking(READS, "--shallow --progress --no-progress"),
  ...each(spaced("write expire repack"), UPDATES) } };

export const PLUMBING: Family = {
  "hash-object": {
    effect: "read",
    operands: ["read"],
    flags: spaced("--stdin --stdin-paths --filters --no-filters --literally"),
    values: ["-t", "--path"],
    walks: ({ has }) => (has("--stdin-paths") ? { does: "read", roots: [UNKNOWN], selection: { maxDepth: 0 } } : undefined),
    options: { "-w": { effect: "write" } },
    examples: { read: ["git hash-object a.txt"], write: ["git hash-object -w a.txt"] },
  },
  archive: {
    effect: "read",
    operands: [revision],
    walks: patchWalk("always"),
    flags: ["-l --list", "-v --verbose", "--worktree-attributes", "-NUM"],
    values: spaced("--format --prefix --mtime --add-virtual-file"),
    options: { "-o --output": OUTPUT, "--add-file": INPUT, "--remote": { value: repository, effect: "remote-read" }, "--exec": SCRIPT },
  },
  bundle: {
    subcommands: {
      ...each<Command>(["verify", "list-heads"], { ...taking(READS, "-q,--quiet"), operands: ["read", "text"] }),
      create: { ...UPDATES, operands: ["write", "text"] },
      unbundle: { ...UPDATES, operands: ["read", "text"] },
    },
  },
  "merge-tree": {
    ...UPDATES,
    flags: ["--trivial-merge"],
    values: ["--merge-base", "-X --strategy-option"],
    // Only the old form, with three trees, stores no objects.
    refine: ({ operands, has }) => (operands.length === 3 && !has("--write-tree", "--stdin") ? { instead: "read" } : undefined),
  },
  "merge-file": {
    effect: "write",
    operands: ["both", "read"],
    flags: ["-q --quiet", ...spaced("--ours --theirs --union --diff3 --zdiff3")],
    values: ["-L", "--marker-size"],
    options: { "-p --stdout": { ...ONLY_READS, changes: { operands: ["read"] } } },
  },
  "interpret-trailers": {
    effect: "read",
    operands: ["read"],
    flags: spaced("--parse --only-trailers --only-input --unfold --trim-empty --no-divider"),
    values: spaced("--trailer --where --if-exists --if-missing"),
    options: { "--in-place": { changes: { operands: ["both"] } } },
  },
  gc: { ...UPDATES, options: { "--prune": { ...PRUNES, value: "text", attached: true } } },
  prune: { ...PRUNES, effect: ["write", "destructive"], operands: ["text"], flags: QUIET, values: ["--expire"], options: { "-n --dry-run": ONLY_READS } },
  "prune-packed": { effect: "write", flags: QUIET, options: { "-n --dry-run": ONLY_READS } },
  ...each(["commit-graph", "multi-pack-index"], VERIFIED),
  ...each(spaced("write-tree mktree mktag pack-refs repack update-server-info unpack-objects unpack-file"), UPDATES),
  "commit-tree": { ...UPDATES, values: ["-p", "-m"], options: { ...SIGNING, "-F": INPUT }, gitWork: work.signingIfAsked },
  "update-index": { ...UPDATES, operands: ["maybe-read"] },
  "read-tree": { ...UPDATES, gitWork: work.readingTree, options: { "--reset": DISCARDS, "--index-output": OUTPUT } },
  "checkout-index": { ...UPDATES, gitWork: work.checkingOutIndex, operands: ["guess"], options: { "-f --force": DISCARDS, "--prefix": OUTPUT } },
  ...each<Command>(spaced("index-pack pack-objects mailinfo mailsplit bugreport diagnose quiltimport replay"), { effect: "write" }),
  "fast-import": { effect: ["write", "unknown"] },
  backfill: { ...UPDATES, effect: ["remote-read", "write"] },
  maintenance: { subcommands: { run: UPDATES,
    ...each(spaced("start stop register unregister"), { effect: "run", help: [] }) } },
  ...each(spaced("hook for-each-repo merge-index daemon instaweb web--browse gui citool fsmonitor--daemon"),
    { ...NOT_BUILT_IN, effect: "run" }),
};

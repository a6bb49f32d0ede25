// Objects, packs, archives and upkeep.
import { repository, revision } from "../../languages/git.js";
import { type Command, each, type Family } from "../../spec.js";
import { CHANGE, DISCARDS, DRY_RUN, list, loses, QUERY, QUIET, READ_FILE, RUN, SCRIPT, WRITE_FILE } from "./shared.js";

const PRUNES = loses("deletes unreachable commits for good");
const VERIFIED: Command = { subcommands: { verify: QUERY, ...each(list("write expire repack"), CHANGE) } };

export const PLUMBING: Family = {
  "hash-object": {
    effect: "read",
    operands: ["read"],
    flags: list("--stdin --stdin-paths --filters --no-filters --literally"),
    values: ["-t", "--path"],
    options: { "-w": { effect: "write" } },
    examples: { read: ["git hash-object a.txt"], write: ["git hash-object -w a.txt"] },
  },
  archive: {
    effect: "read",
    operands: [revision],
    flags: ["-l --list", "-v --verbose", "--worktree-attributes", "-NUM"],
    values: list("--format --prefix --mtime --add-virtual-file"),
    options: { "-o --output": WRITE_FILE, "--add-file": READ_FILE, "--remote": { value: repository, effect: "remote-read" }, "--exec": SCRIPT },
  },
  bundle: {
    subcommands: {
      ...each<Command>(["verify", "list-heads"], { ...QUERY, operands: ["read", "text"] }),
      create: { ...CHANGE, operands: ["write", "text"] },
      unbundle: { ...CHANGE, operands: ["read", "text"] },
    },
  },
  "merge-tree": {
    ...CHANGE,
    values: ["--merge-base", "-X --strategy-option"],
    // Only the old form, with three trees, stores no objects.
    refine: ({ operands, has }) => (operands.length === 3 && !has("--write-tree", "--stdin") ? { instead: "read" } : undefined),
  },
  "merge-file": {
    effect: "write",
    operands: ["both", "read"],
    flags: ["-q --quiet", ...list("--ours --theirs --union --diff3 --zdiff3")],
    values: ["-L", "--marker-size"],
    options: { "-p --stdout": { ...DRY_RUN, changes: { operands: ["read"] } } },
  },
  "interpret-trailers": {
    effect: "read",
    operands: ["read"],
    flags: list("--parse --only-trailers --only-input --unfold --trim-empty --no-divider"),
    values: list("--trailer --where --if-exists --if-missing"),
    options: { "--in-place": { changes: { operands: ["both"] } } },
  },
  gc: { ...CHANGE, options: { "--prune": { ...PRUNES, value: "text", attached: true } } },
  prune: { ...PRUNES, effect: ["write", "destructive"], operands: ["text"], flags: QUIET, values: ["--expire"], options: { "-n --dry-run": DRY_RUN } },
  "prune-packed": { effect: "write", flags: QUIET, options: { "-n --dry-run": DRY_RUN } },
  ...each(["commit-graph", "multi-pack-index"], VERIFIED),
  ...each(list("write-tree mktree mktag pack-refs repack update-server-info unpack-objects unpack-file"), CHANGE),
  "commit-tree": { ...CHANGE, values: ["-p", "-m"], options: { "-F": READ_FILE } },
  "update-index": { ...CHANGE, operands: ["peek"] },
  "read-tree": { ...CHANGE, options: { "--reset": DISCARDS, "--index-output": WRITE_FILE } },
  "checkout-index": { ...CHANGE, operands: ["guess"], options: { "-f --force": DISCARDS, "--prefix": WRITE_FILE } },
  ...each<Command>(list("index-pack pack-objects mailinfo mailsplit bugreport diagnose quiltimport replay"), { effect: "write" }),
  "fast-import": { effect: ["write", "unknown"] },
  backfill: { ...CHANGE, effect: ["remote-read", "write"] },
  maintenance: { subcommands: { run: CHANGE, ...each(list("start stop register unregister"), RUN) } },
  ...each(list("hook for-each-repo merge-index daemon instaweb web--browse gui citool fsmonitor--daemon"), RUN),
};

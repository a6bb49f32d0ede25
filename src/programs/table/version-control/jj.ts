// Jujutsu. Nearly every command first records the working copy, which loses nothing and does not count as a write.

import { addressOrName } from "../../languages/address.js";
import { type Command, each, type Meaning, type Option } from "../../spec.js";
import { group, optionNames, RUNS, taking, UPDATES, WHEN_USING_SERVICE } from "../common.js";
import { spaced } from "../lists.js";
import { alsoAt, setsKey, through } from "../loads.js";

/** A path, or an expression such as `file:"a" | b`, in which any word may be one. */
function fileset(text: string): Meaning {
  const words = text.replace(/[\w-]+:/g, " ").match(/[^\s"'|&()]+/g) ?? [];
  return { files: [...new Set([text, ...words])].map((name) => ({ name, use: "maybe-read" })) };
}

const SHOWN_ONLY =
  /^(user\.|colors\.|templates?[.-]|revsets?[.-]|ui\.(color|paginate|graph\.style|log-word-wrap|quiet)\s*=)/;
const setting = (text: string): Meaning | undefined => (SHOWN_ONLY.test(text) ? undefined : { effect: "run" });

/** The tools that are built in start with a colon, as `:git` does. */
const TOOL: Record<string,
Option> = { "--tool": { value: (name) => (name[0] === ":" ? undefined : { effect: "run" }) } };

const reads = (flags = "", values = ""): Command => taking({ effect: "read", operands: [fileset] }, flags, values);
const diffs = (flags: string, values: string): Command => ({
  ...reads(
    `-s,--summary --stat --types --name-only --git --color-words -w,--ignore-all-space
      -b,--ignore-space-change ${flags}`,
    `--context -T,--template ${values}`,
  ),
  options: TOOL,
});

const GRAPH = "-p,--patch -G,--no-graph --reversed";
const REVISION = "-r,--revision,--revisions";
const NAMED: Command = { ...reads(), operands: ["text"] };
const REF_LIST: Command = {
  ...reads("-a,--all-remotes,--all -t,--tracked -c,--conflicted", `${REVISION} -T,--template --remote --sort`),
  operands: ["text"],
};
const WRITE: Command = {
  effect: "write", operands: ["maybe-read"], otherOptions: "harmless",
  values: spaced(`${REVISION} -m,--message -o,-d,--onto,--destination -A,--insert-after,--after
    -B,--insert-before,--before -f,--from -t,--to,--into`),
  options: TOOL,
};
const discards = (harm: string): Command => ({ ...WRITE, effect: ["write", "destructive"], harm });
const DOWNLOAD: Command = { ...UPDATES, effect: ["remote-read", "write"] };
const SETTINGS: Command = {
  ...reads("--user --repo --workspace --include-defaults --include-overridden", "-T,--template"), operands: ["text"],
};

const GLOBAL: Command = {
  flags: spaced("--ignore-immutable --no-integrate-operation --debug"), values: ["--at-operation --at-op"],
  options: {
    ...each<Option>(spaced("--no-pager --ignore-working-copy --quiet"), { transparent: true }),
    "--color": { value: "text", transparent: true }, "-R --repository": { value: "guess" },
    "--config": { value: setting },
    "--config-toml": { value: "text", effect: "run" }, "--config-file": { value: "read", effect: "run" },
  },
};

const NAMES_PROGRAM =
  setsKey("pager, diff-formatter, tool, merge-tools, default-command, aliases, program, executable-path");

export const JJ: Command = {
  needsHost: WHEN_USING_SERVICE,
  // Alone, it is `jj log`.
  ...GLOBAL, effect: "read", sharesOptions: true, ahead: optionNames(GLOBAL), help: ["--help", "-h", "--version", "-V"],
  variables: /^JJ_(CONFIG|EDITOR|PAGER)$/,
  loads: alsoAt("--repository", through("run", ".jj/repo/config.toml, .jj/workspace-config.toml", NAMES_PROGRAM)),
  subcommands: {
    log: diffs(`${GRAPH} --count`, `${REVISION} -n,--limit`),
    "evolog evolution-log obslog": diffs(GRAPH, `${REVISION} -n,--limit`),
    show: { ...diffs("--no-patch --reversed", REVISION), operands: ["text"] },
    ...each(["diff", "interdiff"], diffs("", `${REVISION} -f,--from -t,--to`)),
    "status st": reads(), root: NAMED, version: NAMED, help: { ...NAMED, values: ["-k --keyword"] },
    ...each(spaced(`
      new commit,ci describe,desc edit squash split rebase duplicate absorb revert backout undo redo next prev
      parallelize metaedit simplify-parents arrange sign unsign`), WRITE),
    abandon: discards("drops revisions with their changes"), restore: discards("discards changes"),
    ...each<Command>(["fix", "diffedit"], { ...RUNS, effect: ["write", "run"] }),
    run: { effect: ["write", "run"], operands: ["command"], flags: spaced("--root --clean --restore-descendants"),
      values: spaced(`${REVISION} -j,--jobs`) },
    bisect: group({
      run: { effect: ["write", "run"], operands: ["command"], flags: ["--find-good"], values: ["-r --range"],
        options: { "--command": { value: "script" } } },
    }),
    resolve: { ...reads("", REVISION), effect: ["write", "run"],
      options: { ...TOOL, "-l --list": { instead: "read" } } },
    "bookmark b": group({
      "list l": REF_LIST,
      ...each(spaced("advance,a create,c set,s move,m delete,d forget,f rename,r track,t untrack"), UPDATES),
    }),
    tag: group({ "list l": REF_LIST, ...each(spaced("set,s delete,d track untrack"), UPDATES) }),
    file: group({
      ...each(["list", "show", "annotate"], reads("", `${REVISION} -T,--template`)),
      search: reads("--name-only -n,--line-number", `${REVISION} -p,--pattern`),
      ...each(["track", "untrack", "chmod"], WRITE),
    }),
    "operation op": group({
      log: diffs(`${GRAPH} -d,--op-diff`, "-n,--limit --show-changes-in"),
      show: diffs(`${GRAPH} --no-op-diff`, "--show-changes-in"),
      diff: diffs(GRAPH, "--operation,--op -f,--from -t,--to --show-changes-in"),
      ...each(spaced("restore revert undo integrate"), UPDATES),
      abandon: discards("forgets operations, which can then not be undone"),
    }),
    workspace: group({
      list: reads("", "-T,--template"), root: reads("", "--name"),
      ...each(spaced("forget rename update-stale"), UPDATES),
      add: { ...WRITE, operands: ["write"], values: spaced(`${REVISION} --name -m,--message --sparse-patterns`) },
    }),
    sparse: group({ list: NAMED, set: UPDATES, reset: UPDATES, edit: { effect: ["write", "run"] } }),
    config: group({
      ...each(["list l", "get g", "path p"], SETTINGS), "unset u": UPDATES,
      "edit e": { ...UPDATES, effect: ["write", "run"] },
      "set s": { ...UPDATES, refine: ({ operands }) => setting(operands.join("=")) },
    }),
    git: group({
      fetch: DOWNLOAD, clone: { ...DOWNLOAD, operands: [addressOrName, "write"],
        values: spaced("--remote --depth -b,--branch --fetch-tags") },
      init: { ...UPDATES, operands: ["write"], options: { "--git-repo": { value: "guess" } } }, import: UPDATES,
      export: UPDATES, root: NAMED,
      colocation: group({ status: NAMED, enable: UPDATES, disable: UPDATES }),
      remote: group({ list: NAMED, ...each(spaced("add remove rename set-url"), UPDATES) }),
      push: {
        effect: "remote-write", operands: ["text"],
        flags: spaced("--all --tracked --deleted -N,--allow-new --allow-empty-description --allow-private --dry-run"),
        values: spaced(`-b,--bookmark,--branch -t,--tag -c,--change ${REVISION} --remote --named -o,--option`),
        refine({ has }) {
          if (has("--dry-run")) return { instead: "remote-read" };
          return has("--deleted") ? { effect: "destructive", harm: "deletes remote bookmarks" } : undefined;
        },
      },
    }),
    gerrit: group({ upload: { ...UPDATES, effect: "remote-write" } }),
    util: group({
      ...each(spaced("completion config-schema markdown-help"), NAMED), backend: group({ name: NAMED }),
      snapshot: UPDATES,
      "install-man-pages": { effect: "write", operands: ["write"] }, exec: { role: "runner", operands: ["command"] },
      gc: discards("deletes unreachable revisions for good"),
    }),
  },
  examples: {
    read: ["jj log -r @ --no-graph", "jj bookmark list -a", "jj op log -n 3", "jj diff --tool :git",
      "jj --config ui.color=never st"],
    write: ["jj new -m x", "jj b s main -r @", "jj config set --user user.name x"],
    run: ["jj diff --tool x", "jj log --config ui.pager=x", "jj util exec -- ls"],
    "write+destructive": ["jj abandon", "jj restore a.txt"],
    "remote-read": ["jj git push --dry-run"], "remote-write": ["jj git push -b main"],
  },
};

// Mercurial.

import { addressOrName } from "../../languages/address.js";
import { type Command, each, type Option } from "../../spec.js";
import { optionNames, taking, WHEN_USING_SERVICE } from "../common.js";
import { spaced } from "../lists.js";
import { alsoAt, plainText, through } from "../loads.js";

const ALSO_WRITES = { effect: "write" } as const;
const WRITE: Command = { ...ALSO_WRITES, values: spaced("-m,--message -r,--rev") };
const DISCARDS = { effect: "destructive", harm: "discards changes" } as const;

const reads = (flags: string, values = ""): Command =>
  taking({ effect: "read", operands: ["maybe-read"] }, flags, `-T,--template -I,--include -X,--exclude ${values}`);
const SPACE = "-a,--text -w,--ignore-all-space -B,--ignore-blank-lines -Z,--ignore-space-at-eol";
const HISTORY = "-p,--patch -g,--git -G,--graph -M,--no-merges --stat";
const LOG = reads(
  `${HISTORY} -f,--follow --follow-first -C,--copies --removed -m,--only-merges`,
  "-r,--rev -l,--limit -k,--keyword -u,--user -d,--date -b,--branch -B,--bookmark -P,--prune -L,--line-range --style",
);
const AT_REVISION = reads("-0,--print0 -S,--subrepos --all", "-r,--rev");
const OUTPUT: Record<string, Option> = { "-o --output": { value: "write" } };
const TRANSFER: Command = {
  operands: [addressOrName], values: spaced("-r,--rev -b,--branch -l,--limit -T,--template"),
  options: each<Option>(["-e --ssh", "--remotecmd"], { value: "script" }),
};

const GLOBAL: Command = {
  flags: spaced("-q,--quiet -v,--verbose -y,--noninteractive --hidden --debug --time --traceback"),
  values: spaced("--color --pager --encoding"),
  options: { "-R --repository": { value: "guess" }, "--cwd": { value: "directory" },
    "--config": { value: "text", effect: "run" } },
};

/** Any section but these may name a hook, an extension or another program. */
const NAMES_PROGRAM = /\[(?!(paths|ui|auth|web|diff|color|phases)\])|%include|\b(ssh|remotecmd|editor|merge)\s*=/;

export const HG: Command = {
  needsHost: WHEN_USING_SERVICE,
  ...GLOBAL, effect: "read", sharesOptions: true, ahead: optionNames(GLOBAL), variables: /^HG(RCPATH|EDITOR|MERGE)$/,
  help: ["--help", "-h", "--version"],
  loads: alsoAt("--repository", through("run", ".hg/hgrc*", (text) => NAMES_PROGRAM.test(plainText(text)))),
  subcommands: {
    ...each(["log history", "tip", "parents"], LOG),
    diff: reads(
      `${SPACE} -b,--ignore-space-change -g,--git --stat -p,--show-function --reverse
        --nodates --noprefix --binary -S,--subrepos`,
      "-r,--rev -c,--change -U,--unified --from --to --root",
    ),
    "status st": reads(
      `-A,--all -m,--modified -a,--added -r,--removed -d,--deleted -c,--clean -u,--unknown -i,--ignored -n,--no-status
        -C,--copies -0,--print0 -S,--subrepos`,
      "--rev --change -t,--terse",
    ),
    "annotate blame": reads(`${SPACE} -u,--user -d,--date -n,--number -c,--changeset
      -l,--line-number -f,--file --no-follow`, "-r,--rev"),
    grep: {
      ...reads(`-i,--ignore-case -l,--files-with-matches -n,--line-number -u,--user -d,--date -f,--follow -a,--text
        --diff --all --all-files`, "-r,--rev"),
      first: "text",
    },
    ...each(["files", "locate", "manifest"], AT_REVISION),
    cat: { ...AT_REVISION, options: OUTPUT },
    export: { ...reads("-g,--git -a,--text --nodates", "-r,--rev"), options: OUTPUT },
    ...each(["heads", "branches"], reads("-c,--closed -t,--topo -a,--active", "-r,--rev")),
    ...each(spaced("tags root paths version verify"), reads("")),
    help: reads("-e,--extension -c,--command -k,--keyword"),
    "summary sum": { ...reads(""), options: { "--remote": { effect: "remote-read" } } },
    // Alone, it prints every setting, and those of `auth` hold passwords.
    "config showconfig": {
      ...reads("--source"), operands: ["text"],
      refine: ({ operands }) => (operands.length === 0 ||
        operands.some((key) => /auth|pass|token|smtp|proxy/i.test(key)) ? { effect: "secret" } : undefined),
    },
    ...each<Command>(["branch", "bookmarks bookmark"], {
      effect: "read", operands: [() => ALSO_WRITES], flags: ["-l --list"], values: ["-T --template"],
      options: each(spaced("-C,--clean -d,--delete -i,--inactive -f,--force"), ALSO_WRITES),
    }),
    phase: { ...AT_REVISION, options: each(spaced("-p,--public -d,--draft -s,--secret -f,--force"), ALSO_WRITES) },
    ...each<Command>(["resolve", "shelve"], { ...WRITE, options: { "-l --list": { instead: "read" } } }),
    "identify id": { ...reads("-i,--id -n,--num -b,--branch -t,--tags -B,--bookmarks", "-r,--rev"),
      operands: [() => ({ effect: "unknown" })] },
    ...each<Command>(["incoming in", "outgoing out"],
      { ...TRANSFER, effect: "remote-read", flags: spaced(`${HISTORY} -n,--newest-first -B,--bookmarks`) }),
    ...each(spaced(`add addremove commit,ci forget remove,rm rename,mv,move copy,cp merge tag init graft backout import
      rebase unshelve archive bundle`), WRITE),
    "update up checkout co": { ...WRITE, options: { "-C --clean": DISCARDS } },
    ...each<Command>(["revert", "strip", "rollback"], { ...DISCARDS, effect: ["write", "destructive"] }),
    "purge clean": { effect: ["write", "destructive"], harm: "deletes untracked files", flags: ["--all"],
      options: { "-p --print": { instead: "read" } } },
    pull: { ...TRANSFER, effect: ["remote-read", "write"], flags: ["-u --update"] },
    clone: { ...TRANSFER, effect: ["remote-read", "write"], operands: [addressOrName, "write"] },
    push: { ...TRANSFER, effect: "remote-write", flags: spaced("-f,--force --new-branch") }, serve: { effect: "run" },
  },
  examples: { read: ["hg -q -R . log -l 3", "hg branch"],
    write: ["hg branch x", "hg cat -o x a.txt", "hg phase -p ."], "remote-write": ["hg push"] },
};

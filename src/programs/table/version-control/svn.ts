// Subversion. A command acts on the server when its target is a URL, or starts with `^/`.

import { type Command, each, type Meaning, type Option } from "../../spec.js";
import { ANY_TEXT, WHEN_USING_SERVICE } from "../common.js";
import { spaced } from "../lists.js";

const target = (effect: "remote-read" | "remote-write") => (name: string): Meaning => {
  if (/^(\^\/|(https?|svn|svn\+ssh):)/.test(name)) return { effect, hosts: name[0] === "^" ? [] : [name] };
  return { effect: name.includes("://") ? "unknown" : undefined,
    files: [{ name, use: effect === "remote-read" ? "maybe-read" : "maybe-write" }] };
};

const READ: Command = {
  effect: "read", operands: [target("remote-read")],
  flags: spaced(`
    -v,--verbose -q,--quiet -R,--recursive -g,--use-merge-history -H,--human-readable --xml --summarize --git --diff
    --stop-on-copy --no-ignore --incremental --ignore-externals --include-externals --no-newline --with-all-revprops
    --with-no-revprops --internal-diff --no-diff-added --no-diff-deleted --ignore-properties --properties-only
    --show-copies-as-adds --notice-ancestry --patch-compatible --show-inherited-props --ignore-keywords`),
  values: spaced("-l,--limit --depth --show-item --search --search-and --with-revprop --show-revs --changelist,--cl"),
  options: {
    ...each<Option>(["-r --revision", "-c --change"], { value: "text", effect: "remote-read" }),
    ...each<Option>(["-u --show-updates", "--revprop"], { effect: "remote-read" }),
    ...each<Option>(["--old", "--new"], { value: target("remote-read") }), "--diff-cmd": { value: "script" },
    "-x --extensions": ANY_TEXT,
  },
};
const CHANGE: Command = {
  effect: "write", operands: [target("remote-write")], flags: spaced("-q,--quiet -R,--recursive --force --parents"),
  values: spaced("-m,--message -r,--revision --depth"),
  options: { "-F --file": { value: "read" }, "--revprop": { effect: "remote-write" } },
};

export const SVN: Command = {
  needsHost: WHEN_USING_SERVICE,
  sharesOptions: true, flags: ["--non-interactive", "--no-auth-cache"], values: ["--username", "--password"],
  ahead: spaced("--non-interactive --no-auth-cache --username --password"), variables: /^SVN_(SSH|EDITOR|MERGE)$/,
  subcommands: {
    ...each(spaced("status,st,stat info diff,di cat propget,pget,pg proplist,plist,pl help,h"), READ),
    ...each<Command>(spaced("log list,ls blame,annotate,ann,praise mergeinfo"), { ...READ, effect: "remote-read" }),
    ...each<Command>(spaced("checkout,co update,up switch,sw export merge"),
      { effect: ["remote-read", "write"], values: ["-r --revision"] }),
    ...each(spaced(`
      add resolve resolved patch copy,cp move,mv,rename,ren delete,del,remove,rm mkdir propset,pset,ps propdel,pdel,pd
      changelist,cl upgrade`), CHANGE),
    cleanup: { ...CHANGE, options: each<Option>(["--remove-unversioned", "--remove-ignored"],
      { effect: "destructive", harm: "deletes untracked files" }) },
    ...each<Command>(spaced("commit,ci import lock unlock"),
      { ...CHANGE, effect: "remote-write", operands: ["maybe-read"] }),
    revert: { ...CHANGE, effect: ["write", "destructive"], harm: "discards changes" },
    auth: { effect: ["secret", "unknown"] },
  },
  examples: {
    read: ["svn --non-interactive status", "svn diff -x -w"],
    "remote-read": ["svn log -l 3"], "remote-write": ["svn commit -m x"],
    "write+remote-write": ["svn rm ^/branches/x -m x"],
  },
};

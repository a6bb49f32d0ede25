// Version control other than git. No read has `otherOptions`, since each program takes settings that run commands.
import { type Command, each, type Family, type Option } from "../spec.js";
import { list } from "./git/shared.js";

const WRITE: Command = { effect: "write" };
const RUN: Command = { effect: "run" };
const DOWNLOAD: Command = { effect: ["remote-read", "write"] };
const UPLOAD: Command = { effect: "remote-write" };
const DISCARD: Command = { effect: ["write", "destructive"], harm: "discards changes" };
const RUNS: Option = { value: "text", effect: "run" };
const reads = (flags: string[] = [], values: string[] = []): Command => ({ effect: "read", operands: ["peek"], flags, values });
const group = (reading: string[], row: Command, writing: string): Command => ({
  subcommands: { ...each(reading, row), ...each(list(writing), WRITE) },
});

const JJ_LOG = reads(
  ["-p --patch", "-s --summary", "-G --no-graph", "-w --ignore-all-space", "-b --ignore-space-change",
    ...list("--stat --types --name-only --git --color-words --reversed --no-patch")],
  ["-r --revisions --revision", "-n --limit", "-T --template", "-f --from", "-t --to", "--context"],
);
const JJ_LIST = reads(["-a --all-remotes", "-t --tracked", "-c --conflicted"], ["-r --revisions", "-T --template", "--remote", "--sort"]);
const HG_LOG = reads(
  ["-p --patch", "-g --git", "-G --graph", "-f --follow", "-M --no-merges", "-w --ignore-all-space", "--stat"],
  ["-r --rev", "-l --limit", "-T --template", "-k --keyword", "-u --user", "-d --date", "-b --branch", "-c --change", "-U --unified"],
);
const svnTarget: Command["operands"] = [
  (name) => (/^(\^\/|(https?|svn|svn\+ssh):)/.test(name)
    ? { effect: "remote-read", hosts: name[0] === "^" ? [] : [name] }
    : { effect: name.includes("://") ? "unknown" : undefined, files: [{ name, use: "peek" }] }),
];
const SVN_READ: Command = {
  effect: "read",
  operands: svnTarget,
  flags: ["-v --verbose", "-q --quiet", "-R --recursive", ...list("--xml --summarize --git --diff --stop-on-copy --no-ignore")],
  values: ["-l --limit", "--depth", "--show-item", "--search"],
  options: {
    ...each<Option>(["-r --revision", "-c --change"], { value: "text", effect: "remote-read" }),
    "-u --show-updates": { effect: "remote-read" },
    "--diff-cmd": { value: "script" },
  },
};

export const VERSION_CONTROL: Family = {
  jj: {
    effect: "read",
    sharesOptions: true,
    help: ["--help", "-h", "--version", "-V"],
    flags: list("--no-pager --ignore-working-copy --ignore-immutable --quiet --debug"),
    values: ["--color", "--at-operation --at-op"],
    options: { "-R --repository": { value: "guess" }, ...each(list("--config --config-toml --config-file --tool"), RUNS) },
    subcommands: {
      ...each(["log", "show", "diff", "interdiff", "evolog obslog", "status st", "root", "version", "help"], JJ_LOG),
      ...each(list(`new commit ci describe desc edit squash split rebase abandon restore duplicate absorb revert undo redo
        next prev parallelize metaedit simplify-parents`), WRITE),
      ...each(list("fix diffedit run"), RUN),
      resolve: { ...RUN, options: { "-l --list": { instead: "read" } } },
      "bookmark b": group(["list l"], JJ_LIST, "create set move delete forget rename track untrack"),
      tag: group(["list l"], JJ_LIST, "set delete"),
      file: group(list("list show annotate"), JJ_LOG, "track untrack chmod"),
      "operation op": group(list("log show diff"), JJ_LOG, "restore revert undo"),
      workspace: group(["list", "root"], JJ_LIST, "add forget rename update-stale"),
      sparse: group(["list"], reads(), "set reset"),
      config: {
        subcommands: {
          ...each(["list l", "get g", "path p"], reads(list("--user --repo --include-defaults --include-overridden"))),
          ...each<Command>(["set s", "edit e", "unset u"], { effect: ["write", "run"] }),
        },
      },
      git: {
        subcommands: {
          ...each(["fetch", "clone"], DOWNLOAD),
          ...each(["init", "import", "export"], WRITE),
          push: { ...UPLOAD, flags: ["--all", "--tracked", "--allow-new"], values: ["-b --bookmark", "-c --change", "--remote"] },
          remote: group(["list"], reads(), "add remove rename set-url"),
          root: reads(),
        },
      },
    },
    examples: { read: ["jj log -r @ --no-graph", "jj bookmark list"], write: ["jj new"], run: ["jj diff --tool x"] },
  },
  hg: {
    sharesOptions: true,
    flags: ["-q --quiet", "-v --verbose", "-y --noninteractive", "--hidden"],
    values: ["--color"],
    options: { "-R --repository": { value: "guess" }, "--cwd": { value: "directory" }, "--config": RUNS },
    subcommands: {
      ...each(["log history", "diff", "tip", "parents"], HG_LOG),
      "status st": reads(list("-A -m -a -r -d -c -u -i -n -C"), ["--rev", "--change"]),
      "annotate blame": reads(list("-u -d -n -c -l -f"), ["-r --rev"]),
      ...each(list("cat files manifest heads branches tags root paths summary grep version help"), reads([], ["-r --rev"])),
      ...each<Command>(["branch", "bookmarks bookmark"], { effect: "read", operands: [() => ({ effect: "write" })] }),
      "identify id": { ...reads(list("-i -n -b -t -B"), ["-r --rev"]), operands: [() => ({ effect: "unknown" })] },
      ...each<Command>(["incoming in", "outgoing out"], { ...HG_LOG, effect: "remote-read", operands: ["url"] }),
      ...each(["add", "addremove", "commit ci", "forget", "remove rm", "rename mv", "merge", "tag", "init", "graft"], WRITE),
      "update up checkout co": { ...WRITE, options: { "-C --clean": { effect: "destructive" } } },
      ...each(["revert", "purge", "strip", "rollback"], DISCARD),
      ...each(["pull", "clone"], DOWNLOAD),
      push: UPLOAD,
    },
    examples: { read: ["hg log -l 3", "hg branch"], write: ["hg branch x"], "remote-write": ["hg push"] },
  },
  svn: {
    sharesOptions: true,
    flags: ["--non-interactive", "--no-auth-cache"],
    values: ["--username"],
    subcommands: {
      ...each(["status st stat", "info", "diff di", "cat", "propget pg", "proplist pl", "help"], SVN_READ),
      ...each<Command>(["log", "list ls", "blame annotate praise", "mergeinfo"], { ...SVN_READ, effect: "remote-read" }),
      ...each(["checkout co", "update up", "switch sw", "export", "merge"], DOWNLOAD),
      ...each(["add", "resolve", "patch"], WRITE),
      ...each(["commit ci", "import", "lock", "unlock"], UPLOAD),
      revert: DISCARD,
      auth: { effect: ["secret", "unknown"] },
    },
    examples: { read: ["svn status"], "remote-read": ["svn log -l 3"], "remote-write": ["svn commit"] },
  },
};

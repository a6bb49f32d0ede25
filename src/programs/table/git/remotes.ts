// The subcommands that talk to other repositories.

import { pushedBranches, pushedRef, repository, setting } from "../../languages/git.js";
import { type Command, each, type Family, type Given, type GroupLine, type Meaning } from "../../spec.js";
import { ANY_TEXT, ATTACHED, loses, OUTPUT, READS, SCRIPT, taking, UPDATES } from "../common.js";
import { spaced } from "../lists.js";
import { DISCARDS, NOT_BUILT_IN, QUIET, SIGNING, STRATEGY } from "./shared.js";
import * as work from "./work.js";

const DOWNLOAD: Command = { ...UPDATES, effect: ["remote-read", "write"] };
const DEPTH = spaced("--depth --deepen --shallow-since --shallow-exclude --filter");
/** A remote by its name, with no setting that could point it elsewhere, and no local branch or tag overwritten. */
const fromOwnRemote = ({ operands: [remote = "origin", ...refs], addresses, has }: GroupLine): boolean =>
  /^\w[\w.-]*$/.test(remote) && addresses.length === 0 && !refs.some((ref) => /^\+.*:/.test(ref)) &&
  !has("-c", "--config-env", "--git-dir", "--multiple", "--stdin", "--force", "--refmap", "--prune-tags", "-P", "--update-head-ok", "-u");
const FETCH: Command = {
  ...DOWNLOAD, fetches: fromOwnRemote,
  operands: [repository, "text"],
  flags: ["-f --force", "-p --prune", "-t --tags", "-a --append", "--all"],
  values: [...DEPTH, "-o --server-option", "--refmap", "--negotiation-tip"],
  options: { "--upload-pack": SCRIPT, "-j --jobs": ATTACHED },
};

function pushing({ has, operands }: Given): Meaning | undefined {
  // A dry run still runs the pre-push hook.
  if (has("--dry-run")) return { instead: has("--no-verify") ? "remote-read" : ["remote-read", "run"] };
  const implied = operands.flatMap((operand) => pushedRef(operand)?.implies ?? []);
  if (has("--force", "--force-with-lease", "--mirror") || implied.includes("--force")) return loses("rewrites remote history");
  return has("--delete", "--prune") || implied.includes("--delete") ? loses("deletes remote branches or tags") : undefined;
}

export const REMOTES: Family = {
  // A refspec such as `main:main` moves a branch of the project's own.
  fetch: { ...FETCH, onlyMirrors: ({ has, operands }) => !has("--refmap") && !operands.slice(1).join().includes(":"),
    examples: { "remote-read+write": ["git fetch --all --prune", "git pull --rebase origin main"] } },
  pull: { ...FETCH, options: { ...FETCH.options, ...STRATEGY, ...SIGNING, "-r --rebase": ATTACHED } },
  clone: {
    ...DOWNLOAD,
    operands: [repository, "write"],
    values: [...DEPTH, "-b --branch", "-o --origin", "-j --jobs", "--revision", "--server-option", "--ref-format"],
    options: {
      "-u --upload-pack": SCRIPT,
      "-c --config": { value: setting },
      "--template": { value: "read", effect: "run" },
      "--separate-git-dir": OUTPUT,
      ...each(["--reference", "--reference-if-able"], { value: "read" } as const),
    },
  },
  "ls-remote": {
    effect: "remote-read", fetches: fromOwnRemote,
    operands: [repository, "text"],
    flags: ["-h --heads", "-b --branches", "-t --tags", "-q --quiet", ...spaced("--refs --symref --exit-code")],
    values: ["-o --server-option"],
    options: { "--sort": ANY_TEXT, "--upload-pack --exec": SCRIPT, "--get-url": { instead: "read" } },
    // An option after the repository is a pattern.
    optionsFirst: true,
    help: ["--help"],
    examples: {
      "remote-read": ["git ls-remote --tags origin", "git ls-remote git@example.com:a/b.git"],
      "remote-read+run": ["git ls-remote ext::ls", "git ls-remote --upload-pack=ls .", "git ls-remote x://a"],
    },
  },
  push: {
    effect: "remote-write",
    operands: [repository, pushedRef],
    flags: [...QUIET, "-f --force", "-d --delete", "-n --dry-run", "-u --set-upstream", "--all --branches", "-4 --ipv4",
      "-6 --ipv6", ...spaced(`--mirror --prune --tags --follow-tags --no-follow-tags --atomic --no-atomic --porcelain --thin
        --no-thin --verify --no-verify --force-if-includes --no-force-if-includes --no-force-with-lease --no-signed`)],
    values: ["-o --push-option", "--recurse-submodules"],
    options: {
      ...each(["--force-with-lease", "--signed"], ATTACHED),
      "--repo": { value: repository },
      "--receive-pack --exec": SCRIPT,
    },
    refine: pushing,
    amountsTo: pushedBranches,
    examples: {
      "remote-write": ["git push -u origin main", "git push origin a:b"],
      "remote-write+destructive": ["git push -f", "git push origin +main", "git push origin :x", "git push --force-with-lease"],
      "remote-read+run": ["git push --dry-run"],
    },
  },
  remote: {
    effect: "read",
    flags: ["-v --verbose"],
    subcommands: {
      "get-url": taking(READS, "--push --all"),
      show: {
        effect: "remote-read", fetches: fromOwnRemote,
        operands: [repository],
        flags: ["-n"],
        refine: ({ has, operands }) => (has("-n") || operands.length === 0 ? { instead: "read" } : undefined),
      },
      add: { ...UPDATES, operands: ["text", repository], values: ["-t --track", "-m --master"], options: { "-f --fetch": { effect: "remote-read" } } },
      "set-url": { ...UPDATES, operands: ["text", repository] },
      ...each(["remove rm", "rename", "set-branches", "set-head"], UPDATES),
      update: { ...DOWNLOAD, onlyMirrors: () => true, fetches: fromOwnRemote },
      prune: { effect: ["remote-read", "write"], operands: [repository], options: { "-n --dry-run": { instead: "remote-read" } } },
    },
    examples: { read: ["git remote -v"], "remote-read": ["git remote show origin"], write: ["git remote -v rm origin"] },
  },
  submodule: {
    effect: "read",
    flags: ["-q --quiet", "--cached"],
    subcommands: {
      status: taking(READS, "-q,--quiet --cached --recursive"),
      summary: taking(READS, "--cached --files", "-n,--summary-limit"),
      ...each(spaced("init sync set-branch set-url absorbgitdirs"), UPDATES),
      add: { ...DOWNLOAD, operands: [repository, "write"], values: ["-b --branch", "--name", "--depth", "--reference"] },
      update: { ...DOWNLOAD, options: { "-f --force": DISCARDS } },
      deinit: { ...UPDATES, options: { "-f --force": DISCARDS } },
      foreach: { effect: "run", operands: ["joined"], flags: ["--recursive", "-q --quiet"] },
    },
  },
  subtree: {
    values: ["-P --prefix", "-m --message", "-b --branch"],
    flags: ["--squash", "--rejoin", "-q --quiet"],
    sharesOptions: true,
    ahead: spaced("-P -m -b --squash --rejoin -q"),
    subcommands: {
      ...each<Command>(["add", "pull"], { ...DOWNLOAD, operands: [repository, "text"] }),
      merge: { ...UPDATES, gitWork: work.anyFiles },
      split: UPDATES,
      push: { effect: ["write", "remote-write"], operands: [repository, pushedRef], refine: pushing },
    },
  },
  ...each<Command>(["send-email", "imap-send", "send-pack", "http-push"],
    { ...NOT_BUILT_IN, effect: ["remote-write", "unknown"] }),
  lfs: {
    effect: "read",
    subcommands: {
      ...each(spaced("version env help"), READS),
      status: taking(READS, "-p,--porcelain -j,--json"),
      "ls-files": taking(READS, "-l,--long -s,--size -n,--name-only -a,--all -d,--debug -j,--json --deleted",
        "-I,--include -X,--exclude"),
      "merge-driver": { effect: "run" },
      ext: { effect: "read", subcommands: { list: READS } },
      logs: { effect: "read", subcommands: { ...each(["last", "show"], READS), clear: UPDATES } },
      track: {
        ...UPDATES,
        flags: ["--json", "--no-excluded"],
        refine: ({ operands }) => (operands.length === 0 ? { instead: "read" } : undefined),
      },
      pointer: { effect: "read", flags: spaced("--check --strict --no-strict --stdin"), options: each(["-f --file", "-p --pointer"], { value: "read" } as const) },
      locks: { ...taking(READS, "-j,--json --local --cached --verify", "-i,--id -p,--path -l,--limit"),
        effect: "remote-read" },
      ...each(spaced("untrack checkout install uninstall update dedup fsck"), UPDATES),
      ...each(["fetch", "pull"], DOWNLOAD),
      ...each<Command>(["push", "lock", "unlock"], { ...UPDATES, effect: "remote-write" }),
      prune: {
        effect: ["write", "destructive"], harm: "deletes local copies of large files",
        flags: ["-v --verbose", "-f --force", "--recent"], options: { "-d --dry-run": { instead: "read" } },
      },
      migrate: {
        subcommands: {
          // It fetches the remote's refs first.
          info: DOWNLOAD,
          ...each<Command>(["import", "export"], { ...UPDATES, effect: ["write", "destructive"], harm: "rewrites the repository's history" }),
        },
      },
    },
  },
};

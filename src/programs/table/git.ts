import { lineRange, revision, setting } from "../languages/git.js";
import { type Command, each, type Family, type Option } from "../spec.js";

const NAMES: Command = { operands: ["text"], values: ["-m --message", "--format", "--sort"] };
const MESSAGE_FILE: Command["options"] = { "-F --file": { value: "read" } };
const TRANSFER: Command = {
  ...NAMES,
  options: { ...MESSAGE_FILE, ...each<Option>(["--exec", "--upload-pack", "--receive-pack"], { value: "script" }) },
};
const HISTORY_OPTIONS: Command["options"] = {
  ...each<Option>(["--format", "--pretty", "--exclude", "--word-diff-regex", "-U", "-M", "-C"], { value: "text", attached: true }),
  ...each<Option>(["--contents", "-O", "--exclude-from"], { value: "read" }),
  "--output": { value: "write" },
};
const HISTORY: Command = {
  effect: "read",
  operands: [revision],
  values: ["-n --max-count", "-S", "-G", "--grep", "--author", "--committer", "--since --after", "--until --before", "--date"],
  options: { ...HISTORY_OPTIONS, "-L": { value: lineRange } },
};

export const GIT: Family = {
  git: {
    values: ["--namespace", "--attr-source", "--super-prefix"],
    options: {
      "-C": { value: "directory", transparent: true },
      "-c": { value: setting },
      "--config-env": { value: "text", doubt: "a setting that it gives to git is computed" },
      ...each<Option>(["--git-dir", "--work-tree"], { value: "both" }),
      ...each<Option>(["-P --no-pager", "--no-optional-locks", "--literal-pathspecs", "--no-advice"], { transparent: true }),
    },
    subcommands: {
      ...each(["status", "log", "diff", "show", "ls-files", "ls-tree", "cat-file", "rev-list", "diff-tree", "reflog"], HISTORY),
      ...each<Command>(["blame", "annotate", "shortlog"], {
        ...HISTORY,
        values: ["-L", "--since", "--until", "--author", "--date"],
        options: { ...HISTORY_OPTIONS, "-S": { value: "read" } },
      }),
      ...each<Command>(["rebase", "difftool"], {
        operands: [revision],
        options: { ...MESSAGE_FILE, "-x --exec --extcmd": { value: "script" } },
      }),
      "filter-branch": {
        options: each([
          "--setup", "--env-filter", "--tree-filter", "--index-filter", "--parent-filter", "--msg-filter", "--commit-filter",
          "--tag-name-filter",
        ], { value: "script" }),
      },
      ...each<Command>(["clone", "ls-remote"], {
        values: ["-b --branch"],
        options: { "-u --upload-pack": { value: "script" }, "-c --config": { value: setting } },
      }),
      ...each<Command>(["rev-parse", "merge-base", "describe", "check-ignore"], { effect: "read", operands: ["text"] }),
      ...each(["branch", "tag", "switch", "merge", "cherry-pick", "revert", "fetch", "pull", "push", "notes"], TRANSFER),
      remote: { ...TRANSFER, approval: 1 },
      worktree: { approval: 1 },
      grep: {
        ...HISTORY,
        first: "text",
        values: ["-A", "-B", "-m --max-count", "--max-depth"],
        options: {
          "-C --context": { value: "text" },
          "-e": { value: "text", changes: { first: null } },
          "-f": { value: "read", changes: { first: null } },
          "-O --open-files-in-pager": { value: "script", attached: true },
        },
      },
      commit: {
        operands: ["peek"],
        values: ["-m --message", "-c", "-C", "--author", "--date", "--trailer", "--fixup"],
        options: { ...MESSAGE_FILE, "-t": { value: "read" } },
      },
      stash: { approval: 1, values: ["-m --message"] },
      config: { operands: ["text"], options: { "-f --file": { value: "both" } } },
      checkout: { values: ["-b", "-B", "--orphan"] },
      add: { operands: ["read"] },
      rm: { operands: ["remove"], options: { "--cached": { changes: { operands: ["text"] } } } },
      mv: { operands: ["move"], last: "destination" },
      submodule: {
        operands: ["guess"],
        approval: 1,
        subcommands: { foreach: { operands: ["joined"], flags: ["--recursive", "-q --quiet"] } },
      },
      bisect: { operands: ["guess"], subcommands: { run: { operands: ["joined"] } } },
    },
  },
};

// Git's own options. Its subcommands are in the files beside this one.
import { isAboutSettings } from "../../conventions.js";
import { setting, skippedHooks } from "../../languages/git.js";
import { gitOutput } from "../../languages/outputs.js";
import { each, type Family, type Meaning, type Option } from "../../spec.js";
import { EXCLUDING } from "../../walks/git.js";
import { WHEN_USING_SERVICE } from "../common.js";
import { spaced } from "../lists.js";
import { CHANGES } from "./changes.js";
import { SETTINGS } from "./config.js";
import { EMBEDDED_REPOSITORY } from "./embedded.js";
import { HISTORY } from "./history.js";
import { PLUMBING } from "./plumbing.js";
import { REFS } from "./refs.js";
import { REMOTES } from "./remotes.js";

/** A repository's settings can run commands. A project can ship such a directory under any name but `.git`. */
const gitDirectory = (name: string): Meaning => ({
  files: [{ name, use: "guess" }],
  effect: /(^|\/)\.git\/?$/.test(name) ? undefined : "unknown",
});

/** The sandbox keeps git's config and its submodules' directories read-only, and `git init` writes a config. */
const writesConfig = (subcommands: readonly string[]): boolean =>
  isAboutSettings(subcommands) || /^(init|worktree|sparse-checkout)$/.test(subcommands[0] ?? "");

export const GIT: Family = {
  git: {
    effect: "read",
    style: "gnu",
    // Where git takes it for a path after all, `..` would lead out of the directory of that odd name.
    excludingOperand: new RegExp(`${EXCLUDING.source}(?!.*\\.\\.)`),
    amountsTo: skippedHooks,
    loads: [EMBEDDED_REPOSITORY],
    inherited: {
      commands: "GIT_(PAGER|EDITOR|SEQUENCE_EDITOR|SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|PROXY_COMMAND)",
      outputs: "GIT_TRACE\\w*|GIT_INDEX_FILE",
      code: "GIT_(EXEC_PATH|DIR|COMMON_DIR|WORK_TREE|CONFIG\\w*)",
    },
    needsHost: (subcommands) => (writesConfig(subcommands) ? [...WHEN_USING_SERVICE, "write"] : WHEN_USING_SERVICE),
    output: gitOutput,
    spellsAPath: (args) => args.join("\n") === "rev-parse\n--show-toplevel",
    help: ["--help", "-h", "--version", "-v"],
    flags: spaced(`--no-replace-objects --no-lazy-fetch --glob-pathspecs --noglob-pathspecs --icase-pathspecs --html-path
      --man-path --info-path`),
    values: ["--namespace", "--attr-source", "--super-prefix", "--list-cmds"],
    options: {
      "-C": { value: "directory", transparent: true },
      "-c": { value: setting },
      "--config-env": { value: "text", doubt: "a setting that it gives to git is computed" },
      "--git-dir": { value: gitDirectory },
      "--work-tree": { value: "guess" },
      "--exec-path": { value: (name) => ({ effect: "run", files: [{ name, use: "read" }] }), attached: true },
      "-p --paginate": { effect: "run" },
      ...each<Option>(["-P --no-pager", "--no-optional-locks", "--literal-pathspecs", "--no-advice"], { transparent: true }),
    },
    subcommands: { ...HISTORY, ...REFS, ...CHANGES, ...REMOTES, ...SETTINGS, ...PLUMBING },
    examples: {
      read: ["git -C src status", "git -c color.ui=never -c core.pager=cat log -1", "git --git-dir=.git log -1", "git --exec-path"],
      run: ["git -c core.fsmonitor=ls status", "git -c include.path=x log", "git --exec-path=x status", "git -p log"],
      unknown: ["git -c a.b=c status", "git --git-dir=x status", "git st"],
    },
  },
};

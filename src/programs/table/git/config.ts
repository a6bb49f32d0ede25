// Settings and credentials.
import { codeInSetting, hostsInSetting } from "../../languages/git.js";
import { type Command, each, type Family, type Given, type Meaning } from "../../spec.js";
import { spaced } from "../lists.js";

const SECRET_KEY = /token|pass(word|wd)?\$?$|secret|extraheader|api-?key|oauth/i;

const reading = ({ operands: [key = ""], has }: Given): Meaning =>
  SECRET_KEY.test(key) && !has("--name-only") ? { effect: "secret" } : {};

const changing = ({ values }: Given): Meaning => ({
  effect: "write",
  files: values("--file").map((name) => ({ name, use: "both" })),
});

/** A key that chooses code makes some later, harmless-looking command run it. */
function storing(given: Given): Meaning {
  const [key = "", value = ""] = given.operands;
  const code = codeInSetting(key, value);
  return { ...changing(given), hosts: hostsInSetting(key, value), scripts: code?.scripts, effect: code?.effect ? ["write", "run"] : "write" };
}

/** A renamed section may become one whose keys are commands, such as `alias`. */
const editing = (given: Given): Meaning => ({ ...changing(given), effect: ["write", "run"] });

function byOptions(given: Given): Meaning {
  if (given.has("--edit", "--rename-section")) return editing(given);
  if (given.has("--unset", "--unset-all", "--remove-section")) return changing(given);
  if (given.has("--add", "--replace-all")) return storing(given);
  return given.operands.length < 2 || given.has(...GETTERS) ? reading(given) : storing(given);
}

const GETTERS = spaced("--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool");
const CONFIG: Command = {
  effect: "read",
  operands: ["text"],
  // `git config a.b --list` stores "--list".
  optionsFirst: true,
  flags: ["-z --null", ...spaced(`--global --system --local --worktree --show-origin --show-scope --show-names --name-only
    --includes --no-includes --bool --int --bool-or-int --bool-or-str --path --expiry-date --no-type --fixed-value --all
    --regexp --append`)],
  values: ["-t --type", ...spaced("--default --blob --value --url --comment")],
  options: { "-f --file": { value: "read" } },
};
const ACTIONS = ["--add", "--replace-all", "--unset", "--unset-all", "--remove-section", "--rename-section", "-e --edit"];

const HELPER: Command = {
  options: { "--file": { value: "guess" } },
  subcommands: { "get fill": { effect: "secret" }, ...each<Command>(["store approve", "erase reject", "exit"], { effect: "write" }) },
};

export const SETTINGS: Family = {
  config: {
    ...CONFIG,
    // After one of the old actions, `get` and `list` are no subcommands.
    options: { ...CONFIG.options, ...each(ACTIONS, { effect: "write" } as const), ...each([...GETTERS, "-l --list"], {}) },
    refine: byOptions,
    subcommands: {
      ...each<Command>(["get", "list"], { ...CONFIG, refine: reading }),
      set: { ...CONFIG, refine: storing },
      ...each<Command>(["unset", "remove-section"], { ...CONFIG, refine: changing }),
      ...each<Command>(["edit", "rename-section"], { ...CONFIG, refine: editing }),
    },
    examples: {
      read: ["git config user.name", "git config --list --show-origin", "git config --get-regexp '^remote' x"],
      write: ["git config user.name x", "git config a.b --list", "git config --unset a.b", "git config set a.b c"],
      "write+run": ["git config core.hooksPath x", "git config --global core.pager ls", "git config -e"],
      secret: ["git config --get github.token", "git credential fill"],
    },
  },
  ...each(["credential", "credential-*"], HELPER),
};

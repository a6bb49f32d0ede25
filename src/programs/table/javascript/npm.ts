// npm and npx. The logs and the cache that npm keeps for itself do not count as writing.
import { type Command, each, type Family } from "../../spec.js";
import { type Word, wordAt } from "../../word.js";
import { ADDRESS, CODE, FETCHES, FOLDER, INPUT, OUTPUT, READS, RUNNER, RUNS, SENDS, SHOWS_SETTING, TESTS, WRITES } from "../common.js";

const CONFIG: Command = {
  flags: ["-g --global", "-f --force", "-y --yes", "--no", "-s --silent", "-q --quiet", "-d", "--verbose", "--json",
    "-l --long", "-p --parseable", "-a --all", "-ws --ws --workspaces", "--include-workspace-root", "--if-present",
    "--offline", "--prefer-offline", "--prefer-online", "--ignore-scripts", "--dry-run", "-D --save-dev", "-S --save",
    "-E --save-exact", "--no-save", "--legacy-peer-deps", "--production", "--no-color", "--no-install", "--link",
    "--package-lock-only", "--no-audit", "--no-fund", "--no-progress", "--no-update-notifier", "--no-workspaces",
    "--no-git-tag-version", "-O --save-optional", "-P --save-prod", "--provenance", "--unicode"],
  values: ["-w --workspace", "--loglevel", "--tag", "--otp", "--access", "--depth", "--omit", "--include", "--scope",
    "-L --location", "--audit-level", "--before", "-m --message", "--preid", "--sbom-format", "--sbom-type",
    "--searchlimit", "--searchexclude", "--only"],
  options: {
    "-C --prefix": FOLDER, "--registry": ADDRESS,
    ...each(["--userconfig", "--globalconfig", "--cafile"], INPUT),
    ...each(["--cache", "--logs-dir", "--pack-destination"], OUTPUT),
    ...each(["--git", "--script-shell", "--shell", "--editor", "--browser", "--viewer", "--node-options"], CODE),
  },
};

const EXEC: Command = {
  ...RUNNER, operands: ["package"], flags: CONFIG.flags?.filter((names) => !names.startsWith("-p ")),
  values: [...(CONFIG.values ?? []), "-p --package"], options: { ...CONFIG.options, "-c --call": { value: "script" } },
};

/** In `npm exec tool -- a` the dashes are npm's, and the tool runs as `tool a`. */
function withoutExecDashes(words: readonly Word[]): readonly Word[] {
  const exec = words.findIndex(({ text }) => text === "exec" || text === "x");
  const dashes = words.findIndex(({ text }) => text === "--");
  const isAfterTool = exec > 0 && dashes > exec && words.slice(exec + 1, dashes).some(({ text }) => text[0] !== "-");
  return isAfterTool ? words.filter((_, at) => at !== dashes) : words;
}

/** A bare `run` only lists the scripts, so it is read as a call for help. A `refine` would narrow every script's approval. */
export function bareRunAsHelp(words: readonly Word[]): readonly Word[] {
  const [, run, ...rest] = words;
  const isBare = run && /^run(-script)?$/.test(run.text) && rest.every(({ text }) => /^--(json|parseable)$/.test(text));
  return isBare ? [...words.slice(0, 2), wordAt(run, "--help")] : words;
}

/** npm takes any start of a command's name that no other shares. */
const orShorter = (name: string, shortest: string): string =>
  Array.from({ length: name.length - shortest.length + 1 }, (_, cut) => name.slice(0, name.length - cut)).join(" ");

/** The commands about a registry, which pnpm hands to npm. */
export const REGISTRY_COMMANDS: Family = {
  ...each(["view info show v", "search find s se", "outdated", "ping", "whoami", "stars"], FETCHES),
  ...each([orShorter("publish", "pu"), orShorter("deprecate", "dep"), "undeprecate", "star", "unstar", "login adduser add-user", "logout"], SENDS),
  [orShorter("unpublish", "unp")]: { ...SENDS, effect: ["remote-write", "destructive"], harm: "removes a published package for good" },
  "dist-tag dist-tags": { ...FETCHES, operands: undefined,
    subcommands: { "ls list l sl": FETCHES, "add a set s": SENDS, "rm remove r del d": SENDS } },
  "owner author": { subcommands: { "ls list": FETCHES, add: SENDS, "rm remove": SENDS } },
  access: { subcommands: { ...each(["list ls", "get", "ls-packages", "ls-collaborators"], FETCHES),
    ...each(["set", "grant", "revoke", "public", "restricted"], SENDS) } },
  team: { subcommands: { "ls list": FETCHES, ...each(["create", "destroy", "add", "rm"], SENDS) } },
  "org ogr": { subcommands: { ls: FETCHES, "set add": SENDS, rm: SENDS } },
  profile: { subcommands: { get: FETCHES, ...each(["set", "enable-2fa", "disable-2fa"], SENDS) } },
  token: { subcommands: { "list ls": { ...FETCHES, effect: ["remote-read", "secret"] },
    create: { ...SENDS, effect: ["remote-write", "secret"] },
    "revoke rm delete remove": SENDS } },
  pkg: { subcommands: { get: READS, ...each(["set", "delete", "fix"], WRITES) } },
  ...each(["docs home", "repo", "bugs issues", "edit"], RUNS),
  ...each(["root", "prefix", "bin"], READS),
};

/** npm hides credentials when it lists its config. */
const GET: Command = { ...READS, refine: (given) => (given.operands.length ? SHOWS_SETTING.refine?.(given) : undefined) };

export const NPM: Family = {
  npm: {
    ...CONFIG, style: "gnu", sharesOptions: true, prepare: (words) => bareRunAsHelp(withoutExecDashes(words)),
    help: ["--help", "-h", "--version", "-v", "--versions", "-l"],
    variables: /^(npm_config_(?!loglevel|color|fund|progress|update_notifier)|NODE_OPTIONS$|NODE_PATH$)/i,
    subcommands: {
      ...REGISTRY_COMMANDS,
      ...each(["ls list la ll", "explain why", "query", "help hlep", "help-search", "completion", "sbom"], READS),
      "version verison": { ...RUNS, refine: ({ operands }) => (operands.length === 0 ? { instead: "read" } : undefined) },
      "run run-script rum urn": { ...RUNS, approval: 1 },
      "test t tst": TESTS,
      "exec x": EXEC,
      explore: { ...RUNNER, first: "text", operands: ["joined"] },
      "init create innit": { ...RUNS, approval: 1 },
      ...each(["install i add in ins inst insta instal isnt isnta isntal isntall", "install-test it", "link ln",
        "ci clean-install ic install-clean isntall-clean", "install-ci-test cit clean-install-test sit", "prune",
        "uninstall remove rm r un unlink", "update u up upgrade udpate", "dedupe ddp", "rebuild rb",
        "start", "stop", "restart", "pack", "diff", "doctor"], RUNS),
      "find-dupes": FETCHES, shrinkwrap: WRITES, get: GET, set: WRITES,
      // With a package's name it opens a browser.
      fund: { ...READS, refine: ({ operands }) => (operands.length > 0 ? { effect: "run" } : undefined) },
      audit: { ...FETCHES, operands: undefined, subcommands: { fix: RUNS, signatures: FETCHES } },
      "config c": { subcommands: { get: GET, "list ls": READS, edit: RUNS,
        ...each(["set", "delete rm del", "fix"], WRITES) } },
      cache: { subcommands: { ls: READS, add: RUNS, ...each(["clean clear rm", "verify check"], WRITES),
        npx: { subcommands: { ls: READS, info: READS, rm: WRITES } } } },
    },
    examples: {
      read: ["npm ls --depth 0", "npm -v", "npm run", "npm version", "npm pkg get name", "npm config get registry"],
      "remote-read": ["npm view react version", "npm audit --json", "npm dist-tag ls react"],
      run: ["npm audit fix", "npm version patch", "npm run build", "npm fund react", "npm pack --dry-run"],
      write: ["npm pkg set a=b", "npm ls --logs-dir logs"], secret: ["npm config get //example.com/:_authToken"],
      "remote-write": ["npm --tag next publish", "npm pub"], "remote-write+destructive": ["npm unpublish a@1"],
    },
  },
  npx: { ...EXEC, help: ["--help", "-h", "--version", "-v"],
    examples: { read: ["npx --version"], run: ["npx -y prettier@3 --check .", "npx -c 'eslint .'"] } },
};

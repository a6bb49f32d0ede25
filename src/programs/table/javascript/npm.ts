// npm and npx. The logs and the cache that npm keeps for itself do not count as writing.

import { addressOrName } from "../../languages/address.js";
import { type Command, each, type Family } from "../../spec.js";
import { type Word, wordAt } from "../../word.js";
import { building, installedTool, oneScript } from "../builds.js";
import {
  ADDRESS, CODE, FETCHES, FOLDER, INPUT, OUTPUT, optionNames, READS, RUNNER, RUNS, SENDS, SHOWS_SETTING, TESTS,
  WHEN_PUBLISHING, WRITES,
} from "../common.js";
import { spaced } from "../lists.js";
import { NPM_LOADS } from "./loads.js";

/** Each of these is switched off by `--no-` before its name. */
const SWITCHES = spaced(`
  allow-same-version allow-scripts-pending allow-scripts-pin audit bin-links bypass-2fa commit-hooks description dev
  diff-ignore-all-space diff-name-only diff-no-prefix diff-text dry-run engine-strict expect-results foreground-scripts
  format-package-lock fund git-tag-version global-style if-present ignore-scripts include-attestations include-staged
  init-private install-links json legacy-bundling legacy-peer-deps link offline omit-lockfile-registry-resolved optional
  package-lock package-lock-only packages-all prefer-dedupe prefer-offline prefer-online production progress provenance
  read-only rebuild-bundle save-peer shrinkwrap sign-git-commit sign-git-tag strict-allow-scripts strict-peer-deps
  strict-ssl timing unicode update-notifier workspaces-update`);

/** Every option counts for every subcommand, wherever it stands. */
const CONFIG = {
  flags: [...SWITCHES.flatMap((name) => [`--${name}`, `--no-${name}`]), ...spaced(`
    -g,--global --local -f,--force -y,--yes -n,--no -s,--silent -q,--quiet -d --verbose -l,--long -a,--all
    -p,--parseable,--porcelain -ws,--ws,--workspaces --no-workspaces --include-workspace-root -S,--save --no-save
    -D,--save-dev -E,--save-exact -O,--save-optional -P,--save-prod -B,--save-bundle --no-color --no-install
    --no-browser`)],
  values: spaced(`
    -w,--workspace -L,--location -m,--message --access --allow-directory --allow-file --allow-git --allow-remote
    --allow-scripts --also --audit-level --auth-type --before --ca --cache-max --cache-min --cert --cidr --cpu --depth
    --diff --expect-result-count --expires --fetch-retries --fetch-timeout --heading --include --install-strategy --libc
    --local-address --lockfile-version --loglevel --maxsockets --min-release-age --min-release-age-exclude --name
    --noproxy --omit --only --orgs --os --otp --password --preid --replace-registry-host --save-prefix --sbom-format
    --sbom-type --scope --scopes --searchexclude --searchlimit --searchopts --searchstaleness --tag --tag-version-prefix
    --token-description --umask --user-agent --which`),
  options: {
    "-C --prefix": FOLDER, ...each(["--registry", "--proxy", "--https-proxy"], ADDRESS),
    "--color": { value: "text", takesNext: /^(always|true|false)$/ }, "--cafile": INPUT,
    ...each(["--cache", "--logs-dir", "--pack-destination"], OUTPUT),
    ...each(spaced("--git --script-shell --shell --editor --browser --viewer --node-options --node-gyp"), CODE),
    ...each(["--userconfig", "--globalconfig"], { ...INPUT, effect: "run" } as const),
  },
} satisfies Command;

const EXEC: Command = {
  ...RUNNER, builds: installedTool, operands: ["package"], flags: CONFIG.flags.filter((names) => !names.startsWith("-p ")),
  values: [...CONFIG.values, "-p --package"], options: { ...CONFIG.options, "-c --call": { value: "script" } },
};

/** In `npm exec tool -- a` the dashes are npm's, and the tool runs as `tool a`. */
function withoutExecDashes(words: readonly Word[]): readonly Word[] {
  const exec = words.findIndex(({ text }) => text === "exec" || text === "x");
  const dashes = words.findIndex(({ text }) => text === "--");
  const isAfterTool = exec > 0 && dashes > exec && words.slice(exec + 1, dashes).some(({ text }) => text[0] !== "-");
  return isAfterTool ? words.filter((_, at) => at !== dashes) : words;
}

/**
 * A bare `run` only lists the scripts, so it is read as a call for help. A `refine` would narrow every script's
 * approval.
 */
export function bareRunAsHelp(words: readonly Word[]): readonly Word[] {
  const [, run, ...rest] = words;
  const isBare = run && /^run(-script)?$/.test(run.text) &&
    rest.every(({ text }) => /^(-s|--(json|parseable|silent))$/.test(text));
  return isBare ? [...words.slice(0, 2), wordAt(run, "--help")] : words;
}

/** npm takes any start of a command's name that no other shares. */
const orShorter = (name: string, shortest: string): string =>
  Array.from({ length: name.length - shortest.length + 1 }, (_, cut) => name.slice(0, name.length - cut)).join(" ");

/** The commands about a registry, which pnpm hands to npm. */
export const REGISTRY_COMMANDS: Family = {
  // The package may be given by the address of its archive or its repository.
  "view info show v": { ...FETCHES, first: addressOrName },
  ...each(["search find s se", "outdated", "ping", "whoami", "stars"], FETCHES),
  [orShorter("publish", "pu")]: {
    effect: "remote-write",
    // A dry run still runs the package's scripts. A flag may be switched off again, as in `--dry-run false`.
    refine: ({ has, values, operands }) =>
      has("--dry-run") && !has("--no-dry-run") && values("--dry-run").length === 0 && !operands.includes("false")
        ? { instead: ["remote-read", "run"] } : undefined,
  },
  ...each([orShorter("deprecate", "dep"), "undeprecate", "star", "unstar",
    "login adduser add-user", "logout"], SENDS),
  [orShorter("unpublish", "unp")]: { ...SENDS, effect: ["remote-write", "destructive"],
    harm: "removes a published package for good" },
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
const GET: Command = { ...READS,
  refine: (given) => (given.operands.length ? SHOWS_SETTING.refine?.(given) : undefined) };

export const NPM: Family = {
  npm: {
    needsHost: WHEN_PUBLISHING,
    ...CONFIG, style: "gnu", sharesOptions: true, prepare: (words) => bareRunAsHelp(withoutExecDashes(words)),
    ahead: optionNames(CONFIG), loads: NPM_LOADS, help: ["--help", "-h", "--version", "-v", "--versions", "-l"],
    variables: /^(npm_config_(?!loglevel|color|fund|progress|update_notifier)|NODE_OPTIONS$|NODE_PATH$)/i,
    subcommands: {
      ...REGISTRY_COMMANDS,
      ...each(["ls list la ll", "explain why", "query", "help hlep", "help-search", "completion", "sbom"], READS),
      "version verison": { ...RUNS,
        refine: ({ operands }) => (operands.length === 0 ? { instead: "read" } : undefined) },
      "run run-script rum urn": { ...RUNS, builds: oneScript, approval: 1, runsScript: "operand" },
      "test t tst": building({ ...TESTS, runsScript: "itself" }),
      ...each<Command>(["start", "stop", "restart"], { ...RUNS, runsScript: "itself" }),
      "exec x": EXEC,
      explore: { ...RUNNER, first: "text", operands: ["joined"] },
      "init create innit": { ...RUNS, approval: 1 },
      ...each(["install i add in ins inst insta instal isnt isnta isntal isntall", "install-test it", "link ln",
        "ci clean-install ic install-clean isntall-clean", "install-ci-test cit clean-install-test sit", "prune",
        "uninstall remove rm r un unlink", "update u up upgrade udpate", "dedupe ddp", "rebuild rb",
        "pack", "diff", "doctor"], RUNS),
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
      read: ["npm ls --depth 0", "npm -v", "npm run", "npm version", "npm pkg get name", "npm config get registry",
        "npm --prefix . --json ls --no-unicode --color always"],
      "remote-read": ["npm view react version", "npm audit --json", "npm dist-tag ls react"],
      run: ["npm audit fix", "npm version patch", "npm run build", "npm fund react", "npm pack --dry-run"],
      write: ["npm pkg set a=b", "npm ls --logs-dir logs"], secret: ["npm config get //example.com/:_authToken"],
      unknown: ["npm --tag --scope ls run build"], "remote-write": ["npm --tag next publish", "npm pub"],
      "remote-read+run": ["npm publish --dry-run"],
      "remote-write+destructive": ["npm unpublish a@1"],
    },
  },
  npx: { ...EXEC, loads: NPM_LOADS, help: ["--help", "-h", "--version", "-v"],
    examples: { read: ["npx --version"], run: ["npx -y prettier@3 --check .", "npx -c 'eslint .'"] } },
};

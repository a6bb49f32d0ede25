// The other package managers, and the programs that choose a version of Node.

import { type Command, each, type Family } from "../../spec.js";
import type { Word } from "../../word.js";
import { building, installedTool, oneScript, scriptOrTool } from "../builds.js";
import {
  ADDRESS, ALSO_FETCHES, CODE, ENV_FILE, FETCHES, FOLDER, INPUT, OUTPUT, optionNames,
  READS, REVEALS, RUNNER, RUNS, SENDS,
  SHOWS_SETTING, strict, TESTS, WHEN_PUBLISHING, WRITES,
} from "../common.js";
import { spaced } from "../lists.js";
import { alsoAt } from "../loads.js";
import { pnpmLoads, sameNamedScript, yarnLoads } from "./loads.js";
import { bareRunAsHelp, REGISTRY_COMMANDS } from "./npm.js";

const HELP = ["--help", "-h", "--version", "-v"];
const DLX: Command = { ...RUNNER, operands: ["package"], flags: ["-q --quiet", "-s --silent", "--bun"],
  values: ["-p --package", "--allow-build"], options: { "-c --shell-mode": { changes: { operands: ["joined"] } } } };
/** Its options go to a script of the project, `--help` too. */
const SCRIPT: Command = { ...RUNS, help: [], runsScript: "itself" };
/** Its first word is a script of the project, or else a program. */
const SCRIPT_OR_PROGRAM: Command = { ...RUNNER, runsScript: "operand" };
const SETTINGS: Family = { get: SHOWS_SETTING, "list ls": REVEALS, ...each(["set", "delete unset"], WRITES) };

/** `yarn workspace a publish` is `yarn publish` in that workspace. */
const startsItself = (words: readonly Word[], rest: readonly Word[]): ReturnType<NonNullable<Command["starts"]>> =>
  rest.length > 0 ? { role: "runner", commands: [[...words.slice(0, 1), ...rest]] } : undefined;

/** pnpm's `--config.NAME=value` gives any setting, and some of them name code. */
const asOneOption = (word: Word): Word =>
  word.text.startsWith("--config.") ? { ...word, text: word.text.replace(".", "=") } : word;

const FOREACH: Command = {
  ...RUNS, builds: "inner", role: "runner", approval: "exact", optionsFirst: true,
  values: ["-j --jobs", "--from", "--include", "--exclude"],
  flags: ["-A --all", "-R --recursive", "-W --worktree", "-p --parallel", "-i --interlaced", "-t --topological", "-v",
    "--topological-dev", "--no-private", "-n --dry-run"],
  options: { "--since": { value: "text", attached: true } },
  starts: ({ words, operands }) => startsItself(words, operands),
};

const PNPM_FLAGS = spaced(`
  -r,--recursive -w,--workspace-root -g,--global -s,--silent -f,--force --json --long --parallel --stream --if-present
  -P,--prod,--production -D,--dev --parseable --no-optional --exclude-peers --only-projects --lockfile-only --compatible
  --no-table --no-color --aggregate-output --use-stderr --fail-if-no-match --include-workspace-root --ignore-workspace
  --no-bail --sequential --offline --prefer-offline`);

const PNPM: Family = {
  ...REGISTRY_COMMANDS,
  ...each(["list ls ll la", "why", "help", "ignored-builds", "cat-index", "cat-file", "find-hash"], READS),
  "run run-script": { ...RUNS, builds: oneScript, approval: 1, runsScript: "operand" },
  exec: building(RUNNER, "inner"), dlx: DLX, create: { ...RUNS, approval: 1 },
  ...each(["install i", "add", "remove rm uninstall un", "update up upgrade", "link ln", "unlink", "rebuild rb",
    "prune", "dedupe", "fetch", "import", "pack", "patch", "patch-commit",
    "patch-remove", "setup", "self-update", "approve-builds", "version", "install-test it"], RUNS),
  "test t tst": { ...SCRIPT, builds: true, operands: ["maybe-read"] }, start: SCRIPT,
  // A script of this name takes the place of pnpm's own command.
  deploy: { ...RUNS, runsScript: "itself" },
  "recursive multi m": { ...RUNS, builds: "inner", role: "runner", approval: 1, optionsFirst: true,
    starts: ({ words, operands }) => startsItself(words, operands) },
  init: WRITES, get: SHOWS_SETTING, set: WRITES, "config c": { subcommands: SETTINGS },
  audit: { effect: "remote-read", flags: ["--ignore-registry-errors"],
    options: each(["--fix", "--ignore", "--ignore-unfixable"], { effect: "write" }) },
  licenses: { subcommands: { "list ls": READS } },
  store: { subcommands: { path: READS, status: READS, add: RUNS, prune: WRITES } },
  cache: { subcommands: { ...each(["list", "list-registries", "view"], READS), delete: WRITES } },
  env: { subcommands: { "list ls": { ...READS, options: { "--remote": ALSO_FETCHES } },
    ...each(["use", "add", "remove rm"], RUNS) } },
};

const YARN_FLAGS = spaced(`-s,--silent --json --verbose --offline --prefer-offline --non-interactive --no-progress
  -f,--force --no-color --ignore-engines --frozen-lockfile`);

const YARN: Family = {
  ...each(["help", "versions"], READS), ...each(["outdated", "audit"], FETCHES), bin: { ...READS, flags: ["-v"] },
  list: { ...READS, flags: ["--prod --production"] }, why: { ...READS, flags: ["-R --recursive", "--peers"] },
  info: { ...FETCHES, flags: spaced("-A,--all -R,--recursive --dependents --name-only --virtuals") },
  ...each(["install", "add", "remove", "upgrade up", "upgrade-interactive", "dedupe", "link", "unlink", "pack",
    "rebuild", "version", "init", "import", "autoclean", "patch", "patch-commit", "unplug", "set"], RUNS),
  test: { ...SCRIPT, builds: true, operands: ["maybe-read"] }, node: { ...RUNS, help: [], approval: "exact" },
  check: { effect: "read", flags: ["--integrity", "--verify-tree"] },
  team: { subcommands: { list: FETCHES, ...each(["create", "destroy", "add", "remove"], SENDS) } },
  ...each(["publish", "login", "logout"], SENDS),
  run: building(SCRIPT_OR_PROGRAM, scriptOrTool), exec: { ...RUNNER, builds: "inner", operands: ["joined"] }, dlx: DLX, create: { ...RUNS, approval: 1 },
  workspace: { ...RUNS, builds: "inner", approval: 2, role: "runner",
    starts: ({ words, operands: [name] }) => name && startsItself(words, words.slice(words.indexOf(name) + 1)) },
  workspaces: { subcommands: { list: { ...READS, flags: spaced("-v -R,--recursive --no-private") },
    info: READS, focus: RUNS, run: SCRIPT_OR_PROGRAM, foreach: FOREACH } },
  config: { effect: "secret", subcommands: SETTINGS },
  licenses: { subcommands: { "list ls": READS, "generate-disclaimer": READS } },
  cache: { subcommands: { "list ls": READS, dir: READS, clean: WRITES } },
  global: { subcommands: { ...each(["list ls", "bin", "dir"], READS), ...each(["add", "remove", "upgrade"], RUNS) } },
  plugin: { subcommands: { list: FETCHES, runtime: READS, import: RUNS, remove: WRITES } },
  explain: { ...READS, subcommands: { "peer-requirements": READS } },
  ...each<Command>(["tag", "owner"], { subcommands: { "list ls": FETCHES, add: SENDS, "remove rm": SENDS } }),
  npm: { subcommands: { info: { ...FETCHES, values: ["-f"] },
    whoami: { ...FETCHES, flags: ["--publish"], values: ["--scope"] },
    audit: { ...FETCHES, flags: spaced("-A,--all -R,--recursive --no-deprecations"),
      values: spaced("--environment --exclude --ignore") },
    ...each(["login", "logout"], SENDS),
    publish: { ...SENDS, sameAs: "yarn publish" },
    tag: { subcommands: { list: FETCHES, add: SENDS, remove: SENDS } } } },
};

const BUN_WHY: Command = { ...READS, flags: ["--top"], values: ["--depth"] };
const BUN_LIST: Command = { ...READS, flags: ["--all"] };

const BUN: Family = {
  run: building(SCRIPT_OR_PROGRAM, scriptOrTool), x: building(DLX, installedTool),
  exec: { ...RUNNER, operands: ["joined"] }, "create c": { ...RUNS, approval: 1 },
  test: building(TESTS), build: building(RUNS),
  ...each(["install i", "add a", "remove rm", "update", "link", "unlink", "init", "upgrade", "patch",
    "repl"], RUNS),
  outdated: { ...FETCHES, flags: spaced("-r,--recursive --production --no-cache --no-progress --quiet --verbose") },
  info: FETCHES, audit: { effect: "remote-read", flags: ["--prod"], values: ["--audit-level", "--ignore"] },
  why: BUN_WHY, list: BUN_LIST, help: READS, whoami: FETCHES, publish: SENDS,
  pm: { subcommands: { "ls list": BUN_LIST, why: BUN_WHY,
    ...each(["bin", "hash", "hash-string", "hash-print", "untrusted", "default-trusted"], READS),
    ...each(["view", "whoami"], FETCHES), ...each(["trust", "pack", "version", "migrate"], RUNS),
    cache: { effect: "read", subcommands: { rm: WRITES } }, pkg: REGISTRY_COMMANDS.pkg as Command } },
};

const NVM_FLAGS = spaced("--lts --no-colors --no-alias --silent");

export const MANAGERS: Family = {
  // A word that is no subcommand is a script of the project, or else a program.
  pnpm: {
    needsHost: WHEN_PUBLISHING,
    builds: scriptOrTool,
    ...SCRIPT_OR_PROGRAM, help: HELP, sharesOptions: true, prepare: (words) => bareRunAsHelp(words.map(asOneOption)),
    variables: /^p?npm_config_/i,
    flags: PNPM_FLAGS, loads: pnpmLoads(PNPM),
    values: spaced(`-F,--filter --filter-prod --loglevel --reporter --depth --tag --otp --access --workspace-concurrency
      --audit-level --resume-from --format --location --sort-by --test-pattern --changed-files-ignore-pattern`),
    // Until it has found the subcommand, it takes any other option for a flag.
    ahead: [...optionNames({ flags: PNPM_FLAGS }), ...spaced(`--dir --filter --filter-prod --loglevel --reporter
      --registry --workspace-concurrency --resume-from --store-dir --shell-mode`)],
    options: { "-C --dir --prefix": FOLDER, "--registry": ADDRESS, "--userconfig": { ...INPUT, effect: "run" },
      ...each(["--store-dir", "--cache", "--logs-dir"], OUTPUT),
      "-c --shell-mode": { changes: { operands: ["joined"] } },
      ...each(["--pnpmfile", "--global-pnpmfile", "--use-node-version", "--npm-path", "--find-by"], CODE),
      "--config": { value: "text", effect: "run" } },
    subcommands: PNPM,
    examples: { read: ["pnpm -r ls --depth 0", "pnpm store path", "pnpm -C . --filter a why b --exclude-peers"],
      "remote-read": ["pnpm outdated", "pnpm audit"],
      run: ["pnpm ls --config.pnpmfile=x", "pnpm eslint .", "pnpm --filter a exec vitest"],
      unknown: ["pnpm --depth build ls"], "remote-read+write": ["pnpm audit --fix"] },
  },
  pnpx: { ...DLX, loads: pnpmLoads({}), examples: { run: ["pnpx eslint ."] } },
  // One row for Yarn 1 and the later ones.
  "yarn yarnpkg": {
    builds: scriptOrTool,
    ...SCRIPT_OR_PROGRAM, help: HELP, sharesOptions: true, variables: /^YARN_/, needsHost: WHEN_PUBLISHING,
    flags: YARN_FLAGS, ahead: [...optionNames({ flags: YARN_FLAGS }), "--cwd"], loads: yarnLoads(YARN),
    values: spaced("--depth --pattern --level --groups --tag --access --otp --fields --severity"),
    options: { "--cwd": FOLDER, "--registry": ADDRESS, "--use-yarnrc": CODE, "--cache-folder": OUTPUT },
    subcommands: YARN,
    examples: { read: ["yarn --version"], "remote-read": ["yarn npm info react"], unknown: ["yarn --tag build list"],
      run: ["yarn", "yarn test --help", "yarn eslint ."],
      secret: ["yarn config get npmAuthToken"], "run+remote-write": ["yarn workspace a publish"] },
  },
  bun: {
    builds: scriptOrTool,
    ...SCRIPT_OR_PROGRAM, help: [...HELP, "--revision"], prepare: bareRunAsHelp, needsHost: WHEN_PUBLISHING,
    sharesOptions: true, variables: /^BUN_/,
    loads: alsoAt("--cwd", sameNamedScript(BUN, "pm, help, run, test, install, add")),
    // It takes the first word without a dash for the subcommand, even if that is an option's value.
    ahead: spaced("--bun --watch --hot --silent --smol --global"),
    flags: ["-b --bun", "--watch", "--hot", "--silent", "--smol", "-g --global", "-f --force", "--json"],
    values: ["-F --filter", "--port", "-d --define", "--conditions"],
    options: { "--cwd": FOLDER, "--env-file": ENV_FILE, "-r --preload": CODE, "--registry": ADDRESS,
      "-c --config": { ...CODE, attached: true },
      ...each(["-e --eval", "-p --print"],
        { value: "text", effect: "run", changes: { operands: ["guess"] } } as const) },
    subcommands: BUN,
    examples: { read: ["bun --version"], write: ["bun pm cache rm"], run: ["bun test", "bun x eslint"] },
  },
  bunx: { ...DLX, builds: installedTool, examples: { run: ["bunx --bun vite"] } },
  corepack: {
    help: HELP,
    subcommands: each(spaced("enable disable install prepare use up pack hydrate cache"), RUNS),
    ...RUNNER, operands: ["package"], examples: { run: ["corepack enable", "corepack pnpm@9 install"] },
  },
  nvm: {
    help: HELP,
    subcommands: { ...each(["ls list", "current", "which", "version", "help"], { ...READS, flags: NVM_FLAGS }),
      ...each(["ls-remote list-remote", "version-remote"], { ...FETCHES, flags: NVM_FLAGS }),
      ...each(["install i", "uninstall", "use", "unalias", "deactivate", "reinstall-packages"], RUNS),
      alias: { ...READS, refine: ({ operands }) => (operands.length > 1 ? { effect: "write" } : undefined) },
      cache: { subcommands: { dir: READS, clear: WRITES } }, run: { ...RUNS, approval: "exact" },
      exec: { ...RUNNER, flags: ["--silent"], first: "text", approval: 2,
        options: { "--lts": { value: "text", attached: true, changes: { first: null } } } } },
    examples: { read: ["nvm ls"], write: ["nvm alias default 22"], run: ["nvm exec 22 npm test"] },
  },
  fnm: {
    help: ["--help", "-h", "--version", "-V"],
    subcommands: { ...each(["list ls", "current", "help"], READS),
      "list-remote ls-remote": strict("remote-read", "--lts, --latest", "--filter, --sort"),
      ...each(["install i", "uninstall", "use", "alias", "unalias", "default", "env"], RUNS),
      exec: { ...RUNNER, values: ["--using"] } },
    examples: { read: ["fnm current"], run: ["fnm exec --using 22 npm test"] },
  },
  volta: {
    help: HELP,
    subcommands: { "list ls": strict("read", "-c --current, -d --default", "--format"),
      ...each(["which", "help"], READS),
      ...each(["install", "uninstall", "pin", "fetch", "setup"], RUNS),
      run: { ...RUNNER, values: ["--node", "--npm", "--pnpm", "--yarn", "--env"],
        flags: ["--bundled-npm", "--no-yarn"] } },
    examples: { read: ["volta list"], run: ["volta run --node 22 npm test"] },
  },
};

// The other managers of Python's packages, environments and versions.

import { addressOrName } from "../../languages/address.js";
import { type Command, each, type Family, type Option } from "../../spec.js";
import { building } from "../builds.js";
import {
  ADDRESS, ALSO_FETCHES, ALSO_RUNS, CODE, FETCHES, FOLDER, OUTPUT, optionNames, READS, REVEALS, RUNNER, RUNS, SENDS,
  SHOWS_SETTING, strict, taking, WHEN_PUBLISHING, WRITES,
} from "../common.js";
import { spaced } from "../lists.js";
import { through } from "../loads.js";
import { PIPENV_LOADS, POETRY_LOADS } from "./loads.js";

const HELP = ["--help", "-h", "--version", "-V"];
/** It prints a setting, or changes it if given an operand. */
const SHOWS_OR_SETS: Command = { effect: "read", operands: [() => ({ effect: "write" })] };

const CONDA_CHANGE: Command = {
  effect: "run", operands: ["maybe-read"], values: ["-n --name", "-c --channel", "--solver"],
  flags: ["-y --yes", "-q --quiet", "--all", "--json", "--override-channels", "--no-deps", "--force-reinstall"],
  options: { "-p --prefix": FOLDER, "--file": { value: "read" } },
};

const ENVIRONMENT: Record<string, Option> = { "-n --name": { value: "text" }, "-p --prefix": FOLDER };
const condaQuery = (flags: string, values: string, options: Record<string, Option> = {}): Command =>
  taking(READS, `--json -v,--verbose -q,--quiet ${flags}`, `--console ${values}`, options);
const CONDA_EXPORT = condaQuery("--no-builds,--no-build --ignore-channels --from-history --override-channels",
  "--format -c,--channel --platform", { ...ENVIRONMENT, "-f --file": OUTPUT });
const CONDA_SEARCH: Command = {
  ...condaQuery("-i,--info --envs --override-channels --offline --use-local -t,--tree", "--subdir,--platform",
    { "-c --channel": { value: addressOrName } }),
  effect: "remote-read",
};

const CONDA: Command = {
  style: "gnu", help: HELP, variables: /^(CONDARC|MAMBARC)$/,
  subcommands: {
    list: condaQuery(`--show-channel-urls --reverse -c,--canonical -f,--full-name --explicit --md5 --sha256 -e,--export
      -r,--revisions --size --no-pip`, "--fields", { ...ENVIRONMENT, "--no-remove-auth --auth": { effect: "secret" } }),
    info: condaQuery("--base -e,--envs --size", "",
      each(["--unsafe-channels", "-a --all", "-s --system"], { effect: "secret" })),
    export: CONDA_EXPORT, doctor: { effect: "read", flags: ["-v --verbose"], options: ENVIRONMENT }, notices: FETCHES,
    commands: READS,
    repoquery: { subcommands: each(["search", "depends", "whoneeds"], CONDA_SEARCH) },
    search: CONDA_SEARCH, compare: { ...condaQuery("", "", ENVIRONMENT), operands: ["read"] },
    ...each(["install", "create", "update upgrade", "remove uninstall"], CONDA_CHANGE),
    ...each(["init", "activate", "deactivate", "rename", "build"], RUNS),
    clean: { effect: "write", options: { "-d --dry-run": { instead: "read" } },
      flags: ["-a --all", "-p --packages", "-t --tarballs", "-i --index-cache", "-y --yes", "--json"] },
    run: { ...RUNNER, builds: "inner", values: ["-n --name"], flags: ["--no-capture-output --live-stream", "-v --verbose"],
      options: each(["-p --prefix", "--cwd"], FOLDER) },
    env: { subcommands: { list: condaQuery("--size", ""), export: CONDA_EXPORT,
      config: { subcommands: { vars: { subcommands: { list: REVEALS, ...each(["set", "unset"], WRITES) } } } },
      ...each(["create", "update", "remove"], RUNS) } },
    config: { effect: "write", operands: ["text"], flags: ["--json", "--system", "--env"],
      subcommands: each(["list", "sources"], READS),
      options: { ...each<Option>(["--show", "--show-sources", "--get", "--describe", "--validate"],
        { instead: "read" }),
        ...each<Option>(["--set", "--add --prepend", "--append", "--remove", "--remove-key"], { effect: "write" }) } },
  },
};

const POETRY_OPTIONS: Command = {
  flags: spaced("-q,--quiet -v,--verbose -n,--no-interaction --no-ansi --ansi --no-plugins --no-cache"),
  options: each(["-C --directory", "-P --project"], FOLDER),
};

export const MANAGERS: Family = {
  poetry: {
    needsHost: WHEN_PUBLISHING,
    ...POETRY_OPTIONS, help: HELP, sharesOptions: true, ahead: optionNames(POETRY_OPTIONS), loads: POETRY_LOADS,
    variables: /^(POETRY_(HOME|VIRTUALENVS_.*|\w+_DIR)|VIRTUAL_ENV)$/,
    subcommands: {
      run: building(RUNNER, "inner"), build: building(RUNS), ...each(["about", "list", "help"], READS), check: strict("read", "--lock, --strict"),
      search: FETCHES, publish: SENDS, ...each(["init", "new"], WRITES),
      ...each(["install", "sync", "add", "remove", "update", "lock", "shell", "export"], RUNS),
      show: { ...READS, flags: spaced("-t,--tree --why -a,--all -T,--top-level --no-truncate --no-dev"),
        values: spaced("--without --with --only -f,--format"),
        options: each(["-o --outdated", "-l --latest"], ALSO_FETCHES) },
      version: { ...SHOWS_OR_SETS, flags: ["-s --short"] },
      python: { subcommands: { list: strict("read", "-a --all, -m --managed", "-i --implementation"),
        ...each(["install", "remove"], RUNS) } },
      config: { effect: "read", operands: ["text"], flags: ["--list", "--local"],
        options: { "--unset": { effect: "write" } },
        refine(given) {
          if (given.operands.length > 1) return { effect: "write" };
          return given.operands[0] ? SHOWS_SETTING.refine?.(given) : undefined;
        } },
      env: { subcommands: { info: strict("read", "-p --path, -e --executable"), list: strict("read", "--full-path"),
        ...each(["use", "remove", "activate"], RUNS) } },
      cache: { subcommands: { list: READS, clear: WRITES } }, debug: { subcommands: { info: READS, resolve: RUNS } },
      source: { subcommands: { show: READS, add: WRITES, remove: WRITES } },
      self: { subcommands: { show: { ...READS, flags: ["--addons", "-t --tree"] },
        ...each(["add", "remove", "update", "install", "lock"], RUNS) } },
    },
    examples: { read: ["poetry --version"], write: ["poetry version patch", "poetry config a b"],
      run: ["poetry run pytest"] },
  },
  pipenv: { help: ["--help", "-h", "--version", "--venv", "--where", "--py"], loads: PIPENV_LOADS,
    subcommands: { run: building(RUNNER, "inner"), ...each(["verify", "scripts"], READS),
      graph: strict("read", "--bare, --json, --json-tree, --reverse"),
      requirements: strict("read", "--dev, --dev-only, --hash, --exclude-markers, --from-pipfile", "--categories"),
      ...each(["install", "uninstall", "sync", "lock", "update", "upgrade", "clean", "shell", "open", "check"], RUNS) },
    examples: { run: ["pipenv run pytest"] } },
  pipx: { style: "gnu", help: HELP,
    subcommands: { list: strict("read",
      "--include-injected, --json, --short, --pinned, --global, -q --quiet, -v --verbose"),
      environment: strict("read", undefined, "-V --value"), completions: READS,
      run: { ...RUNNER, operands: ["package"], flags: ["--no-cache", "-q --quiet"], values: ["--spec", "--pip-args"],
        options: { "--python": CODE, "-i --index-url": ADDRESS } },
      ...each(["install", "uninstall", "uninstall-all", "upgrade", "upgrade-all", "inject", "reinstall", "ensurepath",
        "runpip"], RUNS) },
    examples: { run: ["pipx run --spec a pytest"] } },
  // Both load plugins that the project names.
  pdm: { help: HELP, loads: [through("run", ".pdm-plugins")],
    subcommands: { run: building(RUNNER, "inner"), build: building(RUNS), publish: SENDS, config: { ...RUNS, effect: ["run", "secret"] },
    ...each(["install", "add", "remove", "update", "sync", "lock", "list", "info", "show", "export", "use",
      "init"], RUNS) },
    examples: { run: ["pdm run pytest"] } },
  hatch: { help: HELP, values: ["-e --env"], subcommands: { run: building(RUNNER, "inner"), publish: SENDS,
    ...each(["build", "test", "fmt"], building(RUNS)), ...each(["shell", "env", "version", "clean", "new"], RUNS) },
    examples: { run: ["hatch run pytest"] } },
  conda: { ...CONDA,
    examples: { read: ["conda --version"], run: ["conda run -n a pytest"], write: ["conda env export -f a.yml"] } },
  "mamba micromamba": { ...CONDA, examples: { run: ["mamba install a"] } },
  pyenv: { help: [...HELP, "-v"], variables: /^PYENV_(ROOT|HOOK_PATH)$/,
    subcommands: { ...each(["versions", "version", "version-name", "version-origin", "which", "whence", "prefix",
      "root", "shims",
      "commands", "help", "virtualenvs", "latest", "version-file", "hooks", "virtualenv-prefix"],
      strict("read", "--bare, --skip-aliases, --skip-envs, --short, --path, -k --known")),
      ...each(["local", "global"], SHOWS_OR_SETS), exec: RUNNER,
      install: { effect: "run", flags: ["-f --force", "-s --skip-existing"],
        options: { "-l --list": { instead: "read" } } },
      ...each(["uninstall", "rehash", "shell", "init", "virtualenv"], RUNS) },
    examples: { read: ["pyenv versions"], write: ["pyenv local 3.12"] } },
  twine: { needsHost: WHEN_PUBLISHING, subcommands: { upload: SENDS, register: SENDS,
    check: { ...READS, operands: ["read"], flags: ["--strict"] } },
    examples: { "remote-write": ["twine upload a.whl"] } },
  pipdeptree: { effect: "read",
    flags: ["-j --json", "--json-tree", "-r --reverse", "-a --all", "-f --freeze", "-l --local-only",
      "-u --user-only", "--mermaid", "--license"],
    values: ["-p --packages", "-e --exclude", "-d --depth"],
    options: { "--python": CODE, "-w --warn": { value: "text" } },
    examples: { run: ["pipdeptree --python ./a"] } },
  keyring: { subcommands: { get: REVEALS, ...each(["set", "del"], RUNS) }, examples: { secret: ["keyring get a b"] },
    options: { "-b --keyring-backend": { ...ALSO_RUNS, value: "text" } } },
};

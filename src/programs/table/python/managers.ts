// The other managers of Python's packages, environments and versions.
import { type Command, each, type Family, type Option } from "../../spec.js";
import {
  ADDRESS, ALSO_FETCHES, ALSO_RUNS, CODE, FETCHES, FOLDER, OUTPUT, READS, REVEALS, RUNNER, RUNS, SENDS, SHOWS_SETTING, WRITES,
} from "../common.js";

const HELP = ["--help", "-h", "--version", "-V"];
/** It prints a setting, or changes it if given an operand. */
const SHOWS_OR_SETS: Command = { effect: "read", operands: [() => ({ effect: "write" })] };

const CONDA_CHANGE: Command = {
  effect: "run", operands: ["peek"], values: ["-n --name", "-c --channel", "--solver"],
  flags: ["-y --yes", "-q --quiet", "--all", "--json", "--override-channels", "--no-deps", "--force-reinstall"],
  options: { "-p --prefix": FOLDER, "--file": { value: "read" } },
};

const CONDA: Command = {
  style: "gnu", help: HELP, variables: /^(CONDARC|MAMBARC)$/,
  subcommands: {
    list: { ...READS, values: ["-n --name"], options: { "-p --prefix": FOLDER, "--no-remove-auth --auth": { effect: "secret" } } },
    info: { ...READS, options: each<Option>(["--unsafe-channels", "-a --all", "-s --system"], { effect: "secret" }) },
    export: { ...READS, values: ["-n --name", "--format"], options: { "-f --file": OUTPUT } },
    doctor: { effect: "read", flags: ["-v --verbose"], values: ["-n --name"] }, notices: FETCHES, commands: READS,
    repoquery: { subcommands: each(["search", "depends", "whoneeds"], { ...FETCHES, values: ["-c --channel"] }) },
    search: { ...FETCHES, values: ["-c --channel"] }, compare: { ...READS, operands: ["read"], values: ["-n --name"] },
    ...each(["install", "create", "update upgrade", "remove uninstall"], CONDA_CHANGE),
    ...each(["init", "activate", "deactivate", "rename", "build"], RUNS),
    clean: { effect: "write", options: { "-d --dry-run": { instead: "read" } },
      flags: ["-a --all", "-p --packages", "-t --tarballs", "-i --index-cache", "-y --yes", "--json"] },
    run: { ...RUNNER, values: ["-n --name"], flags: ["--no-capture-output --live-stream", "-v --verbose"],
      options: each(["-p --prefix", "--cwd"], FOLDER) },
    env: { subcommands: { list: READS, export: { ...READS, values: ["-n --name"], options: { "-f --file": OUTPUT } },
      config: { subcommands: { vars: { subcommands: { list: REVEALS, ...each(["set", "unset"], WRITES) } } } },
      ...each(["create", "update", "remove"], RUNS) } },
    config: { effect: "write", operands: ["text"], flags: ["--json", "--system", "--env"], subcommands: each(["list", "sources"], READS),
      options: { ...each<Option>(["--show", "--show-sources", "--get", "--describe", "--validate"], { instead: "read" }),
        ...each<Option>(["--set", "--add --prepend", "--append", "--remove", "--remove-key"], { effect: "write" }) } },
  },
};

export const MANAGERS: Family = {
  poetry: {
    help: HELP, sharesOptions: true, flags: ["-q --quiet", "-v --verbose", "-n --no-interaction", "--no-ansi", "--ansi", "--no-plugins"],
    options: each(["-C --directory", "-P --project"], FOLDER),
    subcommands: {
      run: RUNNER, ...each(["about", "list", "help", "check"], READS), search: FETCHES, publish: SENDS, ...each(["init", "new"], WRITES),
      ...each(["install", "sync", "add", "remove", "update", "lock", "build", "shell", "export"], RUNS),
      show: { ...READS, options: each(["-o --outdated", "-l --latest"], ALSO_FETCHES) },
      version: { ...SHOWS_OR_SETS, flags: ["-s --short"] },
      python: { subcommands: { list: READS, ...each(["install", "remove"], RUNS) } },
      config: { effect: "read", operands: ["text"], flags: ["--list", "--local"], options: { "--unset": { effect: "write" } },
        refine: (given) => (given.operands.length > 1 ? { effect: "write" } : given.operands[0] ? SHOWS_SETTING.refine?.(given) : undefined) },
      env: { subcommands: { ...each(["info", "list"], READS), ...each(["use", "remove", "activate"], RUNS) } },
      cache: { subcommands: { list: READS, clear: WRITES } }, debug: { subcommands: { info: READS, resolve: RUNS } },
      source: { subcommands: { show: READS, add: WRITES, remove: WRITES } },
      self: { subcommands: { show: READS, ...each(["add", "remove", "update", "install", "lock"], RUNS) } },
    },
    examples: { read: ["poetry --version"], write: ["poetry version patch", "poetry config a b"], run: ["poetry run pytest"] },
  },
  pipenv: { help: ["--help", "-h", "--version", "--venv", "--where", "--py"],
    subcommands: { run: RUNNER, ...each(["graph", "requirements", "verify", "scripts"], READS),
      ...each(["install", "uninstall", "sync", "lock", "update", "upgrade", "clean", "shell", "open", "check"], RUNS) },
    examples: { run: ["pipenv run pytest"] } },
  pipx: { style: "gnu", help: HELP,
    subcommands: { ...each(["list", "environment", "completions"], READS),
      run: { ...RUNNER, operands: ["package"], flags: ["--no-cache", "-q --quiet"], values: ["--spec", "--pip-args"],
        options: { "--python": CODE, "-i --index-url": ADDRESS } },
      ...each(["install", "uninstall", "uninstall-all", "upgrade", "upgrade-all", "inject", "reinstall", "ensurepath", "runpip"], RUNS) },
    examples: { run: ["pipx run --spec a pytest"] } },
  // Both load plugins that the project names.
  pdm: { help: HELP, subcommands: { run: RUNNER, publish: SENDS, config: { ...RUNS, effect: ["run", "secret"] },
    ...each(["install", "add", "remove", "update", "sync", "lock", "build", "list", "info", "show", "export", "use", "init"], RUNS) },
    examples: { run: ["pdm run pytest"] } },
  hatch: { help: HELP, values: ["-e --env"], subcommands: { run: RUNNER, publish: SENDS,
    ...each(["build", "test", "fmt", "shell", "env", "version", "clean", "new"], RUNS) }, examples: { run: ["hatch run pytest"] } },
  conda: { ...CONDA, examples: { read: ["conda --version"], run: ["conda run -n a pytest"], write: ["conda env export -f a.yml"] } },
  "mamba micromamba": { ...CONDA, examples: { run: ["mamba install a"] } },
  pyenv: { help: [...HELP, "-v"], variables: /^PYENV_(ROOT|HOOK_PATH)$/,
    subcommands: { ...each(["versions", "version", "version-name", "version-origin", "which", "whence", "prefix", "root", "shims",
      "commands", "help", "virtualenvs", "latest", "version-file", "hooks", "virtualenv-prefix"], READS),
        ...each(["local", "global"], SHOWS_OR_SETS), exec: RUNNER,
      install: { effect: "run", flags: ["-f --force", "-s --skip-existing"], options: { "-l --list": { instead: "read" } } },
      ...each(["uninstall", "rehash", "shell", "init", "virtualenv"], RUNS) },
    examples: { read: ["pyenv versions"], write: ["pyenv local 3.12"] } },
  twine: { subcommands: { upload: SENDS, register: SENDS, check: { ...READS, operands: ["read"] } },
    examples: { "remote-write": ["twine upload a.whl"] } },
  pipdeptree: { effect: "read", flags: ["-j --json", "--json-tree", "-r --reverse", "-a --all", "-f --freeze", "-l --local-only",
      "-u --user-only", "--mermaid", "--license"],
    values: ["-p --packages", "-e --exclude", "-d --depth"], options: { "--python": CODE, "-w --warn": { value: "text" } },
    examples: { run: ["pipdeptree --python ./a"] } },
  keyring: { subcommands: { get: REVEALS, ...each(["set", "del"], RUNS) }, examples: { secret: ["keyring get a b"] },
    options: { "-b --keyring-backend": { ...ALSO_RUNS, value: "text" } } },
};

// pip and uv. The downloads that they cache for themselves do not count as writing.

import { addressOrName } from "../../languages/address.js";
import { type Command, each, type Family, type Use } from "../../spec.js";
import { building } from "../builds.js";
import {
  ADDRESS, ALSO_FETCHES, CODE, FETCHES, FOLDER, INPUT, OUTPUT, optionNames, READS, REVEALS, RUNNER, RUNS, SENDS,
  SHOWS_SETTING, WHEN_PUBLISHING, WRITES,
} from "../common.js";
import { spaced } from "../lists.js";
import { isPythonVersion, UV_LOADS } from "./loads.js";

const INDEXES = { ...each(["-i --index-url", "--extra-index-url"], ADDRESS),
  "-f --find-links": { value: addressOrName } };

/** Even a dry run or a download builds source packages, which runs their code. */
const INSTALL: Command = { ...RUNS,
  flags: ["-U --upgrade", "--user", "--break-system-packages", "--force-reinstall", "-y --yes"],
  options: { ...INDEXES, "-r --requirement --requirements": INPUT, "-c --constraint": INPUT, "-e --editable": FOLDER,
    ...each(["-t --target", "--prefix", "--root", "-d --dest", "-w --wheel-dir", "--report", "-o --output-file"],
      OUTPUT) } };

const PLACES = { "--path": FOLDER, "--exclude": { value: "text" } } as const;
const LIST: Command = {
  ...READS, values: ["--format"],
  flags: spaced(`-e,--editable -l,--local --user --pre --not-required --exclude-editable --include-editable
    --no-index`),
  options: { ...INDEXES, ...PLACES, ...each(["-o --outdated", "-u --uptodate"], ALSO_FETCHES) },
};
const FREEZE: Command = {
  ...READS, flags: spaced("-l,--local --user --all --exclude-editable"),
  options: { ...PLACES, "-r --requirement": INPUT },
};
const SHOW: Command = { ...READS, flags: ["-f --files"] };
const SCOPES = ["--user", "--global", "--site"];
const TARGET = spaced("--platform --python-version --implementation --abi");

/** A row of pip's, or one like it, as a subcommand of `uv pip`. */
const inUv = ({ flags = [], options, ...row }: Command): Command => ({
  ...row, loads: UV_LOADS, flags: [...flags, "--system", "--strict"],
  options: { ...options, ...each(["-t --target", "--prefix"], FOLDER) },
});
const TREE = { flags: spaced("--no-dedupe --invert,--reverse --show-sizes"),
  values: spaced("-d,--depth --prune --package") };
const GROUPS = { flags: spaced("--no-dev --only-dev --no-default-groups --all-groups"),
  values: spaced("--group --no-group --only-group") };
const NAMES_PYTHON: Use = (text) => (isPythonVersion(text) ? undefined : { effect: "run" });

const UV_VALUES = ["--extra", "--group", "--no-group", "--only-group", "--package", "-w --with", "--with-editable",
  "--from",
  "--resolution", "--prerelease", "--exclude-newer", "--link-mode", "--no-extra", "--index-strategy",
  "-C --config-setting",
  "--refresh-package", "--reinstall-package", "-P --upgrade-package", "--python-platform"];
const UV_RUN: Command = { ...RUNNER,
  // These options fetch packages that the project does not name.
  builds: ({ has }) => !has("--with", "-w", "--with-editable", "--with-requirements", "--script") && "inner",
  values: UV_VALUES,
  flags: ["--frozen", "--locked", "--no-sync", "--isolated", "--no-project", "--all-extras", "--all-groups",
    "--all-packages",
    "--dev", "--no-dev", "--active", "-m --module", "-s --script", "-U --upgrade", "--refresh", "-q --quiet",
    "--exact", "--only-dev", "--no-default-groups", "--no-editable", "--no-env-file", "--reinstall", "--no-build"],
  options: { ...INDEXES, ...each(["--index", "--default-index"], ADDRESS), "-p --python": CODE,
    "--env-file": { value: "load" }, "--with-requirements": INPUT } };
const UVX: Command = { ...UV_RUN, builds: false, operands: ["package"] };

/** Unless it is frozen, it first brings the lock file up to date, which may build packages. */
const fromLock = (flags: readonly string[], values: readonly string[]): Command => ({
  ...RUNS, loads: UV_LOADS, flags: [...GROUPS.flags, ...flags], values: [...GROUPS.values, "--format", ...values],
  options: { "--frozen": { instead: "read" }, "-o --output-file": OUTPUT, "--outdated": ALSO_FETCHES },
});

const PIP_OPTIONS: Command = {
  flags: spaced(`-v,--verbose -q,--quiet --isolated --no-color --no-cache-dir --disable-pip-version-check --no-input
    --debug --require-virtualenv,--require-venv --no-python-version-warning`),
  values: spaced(`--timeout,--default-timeout --retries --resume-retries --trusted-host --exists-action --use-feature
    --use-deprecated`),
  options: { "--python": CODE, "--keyring-provider": CODE, "--log --log-file --local-log": OUTPUT,
    "--cache-dir": OUTPUT,
    "--proxy": ADDRESS, "--cert": INPUT, "--client-cert": INPUT },
};

const UV_OPTIONS: Command = {
  flags: spaced(`-q,--quiet -v,--verbose --offline -n,--no-cache --no-config --no-progress --native-tls,--system-certs
    --managed-python --no-managed-python --no-python-downloads --preview`),
  values: ["--color", "--python-preference"],
  options: { ...each(["--directory", "--project"], FOLDER), ...each(["--config-file", "--keyring-provider"], CODE),
    "--cache-dir": OUTPUT, "-p --python": { value: NAMES_PYTHON } },
};

export const PIP_SETTINGS: Command = {
  ...PIP_OPTIONS, style: "gnu", sharesOptions: true, ahead: optionNames(PIP_OPTIONS),
  help: ["--help", "-h", "--version", "-V"],
  variables: /^(PIP_(?!NO_|DISABLE_|QUIET)|PYTHON(PATH|HOME|USERBASE)$)/,
};

export const PIP_READS: Family = {
  list: LIST, freeze: FREEZE, show: SHOW, ...each(["check", "help"], READS), debug: { ...READS, values: TARGET },
  inspect: { ...READS, flags: ["--local", "--user"], options: PLACES },
  completion: { ...READS, flags: spaced("-b,--bash -z,--zsh -f,--fish -p,--powershell") },
  hash: { ...READS, operands: ["read"], values: ["-a --algorithm"] },
};

export const PIP: Family = {
  "pip pip2 pip3 pip3.*": {
    ...PIP_SETTINGS,
    subcommands: {
      ...PIP_READS,
      ...each(["install", "uninstall", "download", "wheel", "lock"], INSTALL),
      search: FETCHES,
      index: { subcommands: { versions: { ...FETCHES, flags: ["--pre", "--json"], values: TARGET,
        options: INDEXES } } },
      cache: { subcommands: { ...each(["dir", "info"], READS), list: { ...READS, values: ["--format"] },
        ...each(["remove", "purge"], WRITES) } },
      config: { flags: SCOPES, sharesOptions: true, ahead: SCOPES,
        subcommands: { get: SHOWS_SETTING, ...each(["list", "debug"], REVEALS), ...each(["set", "unset"], WRITES),
          edit: RUNS } },
    },
    examples: { read: ["pip --version", "pip freeze --all", "pip -q list -l --not-required", "pip show -f pip"],
      "remote-read": ["pip list -o", "pip index versions a"],
      run: ["pip install --dry-run a", "pip --python ./a list"], write: ["pip list --log a.log", "pip cache purge"] },
  },
  uv: {
    needsHost: WHEN_PUBLISHING,
    ...UV_OPTIONS, sharesOptions: true, ahead: optionNames(UV_OPTIONS), help: ["--help", "-h", "--version", "-V"],
    variables: /^(UV_(PYTHON.*|CONFIG_FILE|KEYRING_PROVIDER|PROJECT.*|\w+_DIR\w*)|VIRTUAL_ENV|CONDA_PREFIX)$/,
    subcommands: {
      run: UV_RUN, help: { ...READS, flags: ["--no-pager"] }, "generate-shell-completion": READS, publish: SENDS,
      init: { ...WRITES, loads: UV_LOADS },
      tree: fromLock([...TREE.flags, "--universal"], [...TREE.values, "--python-version", "--python-platform"]),
      export: fromLock(spaced(`--all-packages --all-extras --no-annotate --no-header --no-editable --no-hashes
        --no-emit-project --no-emit-workspace --no-emit-local`),
        spaced("--package --prune --extra --no-extra --no-emit-package")),
      ...each(["add", "remove", "sync", "lock", "venv"], RUNS), ...each(["build", "format"], building(RUNS)),
      version: { effect: "read", flags: ["--short", "--frozen"], values: ["--output-format", "--package"],
        options: { "--bump": { value: "text", effect: "run" } }, operands: [() => ({ effect: "run" })] },
      pip: { subcommands: { list: inUv(LIST), ls: { ...inUv(LIST), sameAs: "uv pip list" }, freeze: inUv(FREEZE),
        show: inUv(SHOW),
        check: inUv(READS),
        tree: inUv({ ...READS, ...TREE, flags: [...TREE.flags, "--show-version-specifiers"],
          options: { "--outdated": ALSO_FETCHES } }),
        ...each(["install", "uninstall", "sync", "compile"], INSTALL) } },
      tool: { subcommands: { run: UVX, dir: { ...READS, flags: ["--bin"] },
        "list ls": { ...READS,
          flags: spaced("--show-paths --show-version-specifiers --show-with --show-extras --show-python"),
          options: { "--outdated": ALSO_FETCHES } },
        ...each(["install", "uninstall", "upgrade update", "update-shell"], RUNS) } },
      python: { subcommands: { dir: { ...READS, flags: ["--bin"] },
        ...each(["install", "uninstall", "upgrade", "update-shell"], RUNS),
        // It looks at no project's environment.
        "list ls": { effect: "read", operands: [NAMES_PYTHON], values: ["--output-format"],
          flags: spaced("--all-versions --all-platforms --all-arches --only-installed --only-downloads --show-urls") },
        find: { effect: "read", operands: [NAMES_PYTHON], loads: UV_LOADS,
          flags: ["--system", "--show-version", "--no-project", "--resolve-links"] },
        pin: { effect: "read", flags: ["--global"], loads: UV_LOADS, options: { "--rm": { effect: "write" } },
          operands: [(text) => ({ effect: isPythonVersion(text) ? "write" : ["write", "run"] })] } } },
      cache: { subcommands: { dir: READS, size: { ...READS, flags: ["-H --human"] },
        ...each(["clean clear", "prune"], WRITES) } },
      self: { subcommands: { version: { ...READS, flags: ["--short"], values: ["--output-format"] }, update: RUNS } },
      auth: { subcommands: { token: REVEALS, dir: READS, ...each(["login", "logout"], WRITES) } },
    },
    examples: { read: ["uv --version", "uv cache dir", "uv -q tool list --show-paths", "uv python dir --bin"],
      run: ["uv run --with a pytest", "uv tree", "uv version 2", "uv pip list -p ./a", "uv python list a"],
      write: ["uv python pin 3.12"], secret: ["uv auth token a"] },
  },
  uvx: { ...UVX, help: ["--help", "-h", "--version", "-V"], examples: { run: ["uvx ruff@0.5 check"] } },
};

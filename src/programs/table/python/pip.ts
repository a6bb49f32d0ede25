// pip and uv. The downloads that they cache for themselves do not count as writing.
import { addressOrName } from "../../languages/address.js";
import { type Command, each, type Family } from "../../spec.js";
import {
  ADDRESS, ALSO_FETCHES, CODE, FETCHES, FOLDER, INPUT, OUTPUT, READS, REVEALS, RUNNER, RUNS, SENDS, SHOWS_SETTING, WRITES,
} from "../common.js";

const INDEXES = { ...each(["-i --index-url", "--extra-index-url"], ADDRESS), "-f --find-links": { value: addressOrName } };

/** Even a dry run or a download builds source packages, which runs their code. */
const INSTALL: Command = { ...RUNS, flags: ["-U --upgrade", "--user", "--break-system-packages", "--force-reinstall", "-y --yes"],
  options: { ...INDEXES, "-r --requirement --requirements": INPUT, "-c --constraint": INPUT, "-e --editable": FOLDER,
    ...each(["-t --target", "--prefix", "--root", "-d --dest", "-w --wheel-dir", "--report", "-o --output-file"], OUTPUT) } };

const INSPECTING: Family = {
  list: { ...READS, values: ["--format", "--exclude"],
    options: { ...INDEXES, ...each(["-o --outdated", "-u --uptodate"], ALSO_FETCHES), "--path": FOLDER } },
  freeze: { ...READS, options: { "-r --requirement": INPUT, "--path": FOLDER } },
  ...each(["show", "check"], READS),
};

const UV_VALUES = ["--extra", "--group", "--no-group", "--only-group", "--package", "-w --with", "--with-editable", "--from",
  "--resolution", "--prerelease", "--exclude-newer", "--link-mode", "--no-extra", "--index-strategy", "-C --config-setting",
  "--refresh-package", "--reinstall-package", "-P --upgrade-package", "--python-platform"];
const UV_RUN: Command = { ...RUNNER, values: UV_VALUES,
  flags: ["--frozen", "--locked", "--no-sync", "--isolated", "--no-project", "--all-extras", "--all-groups", "--all-packages",
    "--dev", "--no-dev", "--active", "-m --module", "-s --script", "-U --upgrade", "--refresh", "-q --quiet",
    "--exact", "--only-dev", "--no-default-groups", "--no-editable", "--no-env-file", "--reinstall", "--no-build"],
  options: { ...INDEXES, ...each(["--index", "--default-index"], ADDRESS), "-p --python": CODE,
    ...each(["--env-file", "--with-requirements"], INPUT) } };
const UVX: Command = { ...UV_RUN, operands: ["package"] };

/** Unless it is frozen, it first brings the lock file up to date, which may build packages. */
const FROM_LOCK: Command = { ...RUNS, options: { "--frozen": { instead: "read" }, "-o --output-file": OUTPUT, "--outdated": ALSO_FETCHES } };

export const PIP_SETTINGS: Command = {
  style: "gnu", sharesOptions: true, help: ["--help", "-h", "--version", "-V"],
  variables: /^(PIP_(?!NO_|DISABLE_|QUIET)|PYTHON(PATH|HOME|USERBASE)$)/,
  flags: ["-v --verbose", "-q --quiet", "--isolated", "--no-color", "--no-cache-dir", "--disable-pip-version-check",
    "--no-input", "--require-virtualenv", "--local"],
  values: ["--timeout", "--retries", "--trusted-host"],
  options: { "--python": CODE, "--keyring-provider": CODE, "--log --log-file --local-log": OUTPUT, "--cache-dir": OUTPUT,
    "--proxy": ADDRESS, "--cert": INPUT, "--client-cert": INPUT },
};

export const PIP_READS: Family = {
  ...INSPECTING, ...each(["inspect", "debug", "help", "completion"], READS),
  hash: { ...READS, operands: ["read"], values: ["-a --algorithm"] },
};

export const PIP: Family = {
  "pip pip2 pip3 pip3.*": {
    ...PIP_SETTINGS,
    subcommands: {
      ...PIP_READS,
      ...each(["install", "uninstall", "download", "wheel", "lock"], INSTALL),
      search: FETCHES, index: { subcommands: { versions: { ...FETCHES, options: INDEXES } } },
      cache: { subcommands: { ...each(["dir", "info", "list"], READS), ...each(["remove", "purge"], WRITES) } },
      config: { flags: ["--user", "--global", "--site"],
        subcommands: { get: SHOWS_SETTING, ...each(["list", "debug"], REVEALS), ...each(["set", "unset"], WRITES), edit: RUNS } },
    },
    examples: { read: ["pip --version", "pip freeze"], "remote-read": ["pip list -o", "pip index versions a"],
      run: ["pip install --dry-run a", "pip --python ./a list"], write: ["pip list --log a.log", "pip cache purge"] },
  },
  uv: {
    sharesOptions: true, help: ["--help", "-h", "--version", "-V"], variables: /^UV_(PYTHON|CONFIG_FILE|CACHE_DIR|KEYRING_PROVIDER)$/,
    flags: ["-q --quiet", "-v --verbose", "--offline", "-n --no-cache", "--no-config", "--no-progress", "--native-tls",
      "--managed-python", "--no-managed-python", "--no-python-downloads", "--preview"],
    values: ["--color", "--python-preference"],
    options: { ...each(["--directory", "--project"], FOLDER), "--config-file": CODE, "--cache-dir": OUTPUT, "--keyring-provider": CODE,
      // A version is looked up, but a path is started.
      "-p --python": { value: (text) => (/^(python)?[\d.]+$/.test(text) ? undefined : { effect: "run" }) } },
    subcommands: {
      run: UV_RUN, help: READS, "generate-shell-completion": READS, publish: SENDS, init: WRITES, tree: FROM_LOCK, export: FROM_LOCK,
      ...each(["add", "remove", "sync", "lock", "build", "venv", "format"], RUNS),
      version: { effect: "read", flags: ["--short", "--frozen"], values: ["--output-format", "--package"],
        options: { "--bump": { value: "text", effect: "run" } }, operands: [() => ({ effect: "run" })] },
      pip: { subcommands: { ...INSPECTING, ls: { ...INSPECTING.list, sameAs: "uv pip list" },
        tree: { ...READS, options: { "--outdated": ALSO_FETCHES } },
        ...each(["install", "uninstall", "sync", "compile"], INSTALL) } },
      tool: { subcommands: { run: UVX, dir: READS, "list ls": { ...READS, options: { "--outdated": ALSO_FETCHES } },
        ...each(["install", "uninstall", "upgrade update", "update-shell"], RUNS) } },
      python: { subcommands: { ...each(["list ls", "dir"], READS), ...each(["install", "uninstall", "upgrade", "update-shell"], RUNS),
        find: { effect: "read", flags: ["--system", "--show-version", "--no-project", "--resolve-links"],
          operands: [(text) => (/[/\\]/.test(text) ? { effect: "run" } : undefined)] },
        pin: { effect: "read", flags: ["--global"], options: { "--rm": { effect: "write" } }, operands: [() => ({ effect: "write" })] } } },
      cache: { subcommands: { ...each(["dir", "size"], READS), ...each(["clean clear", "prune"], WRITES) } },
      self: { subcommands: { version: READS, update: RUNS } },
      auth: { subcommands: { token: REVEALS, dir: READS, ...each(["login", "logout"], WRITES) } },
    },
    examples: { read: ["uv --version", "uv cache dir"], run: ["uv run --with a pytest", "uv tree", "uv version 2", "uv pip list -p ./a"],
      write: ["uv python pin 3.12"], secret: ["uv auth token a"] },
  },
  uvx: { ...UVX, help: ["--help", "-h", "--version", "-V"], examples: { run: ["uvx ruff@0.5 check"] } },
};

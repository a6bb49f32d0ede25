// Programs that run a project's tasks, or run a command in a project's environment.

import type { Command, Family, Loaded, Option, Project, ProjectFile } from "../spec.js";
import { anyTask, tasksThenArguments } from "./builds.js";
import { alsoUses, ENV_FILE, INPUT, optionNames, RUNS, strict } from "./common.js";
import { all, byName, list } from "./lists.js";
import { could, inside, mentions, plainText, setsKey, through } from "./loads.js";

const STARTS: Command = { role: "runner", optionsFirst: true, operands: ["command"] };
const TASK: Command = { ...RUNS, approval: 1, builds: tasksThenArguments };
const MISE_LIST = strict("read", `-J --json, --no-header, -x --extended, --hidden, -g --global, -l --local, -a --all,
  --dot, -T --toml, --tracked-configs`, "--sort, --sort-order");
const MISE_OPTIONS: Command = {
  flags: list("-q --quiet, -v --verbose, -y --yes, --silent, --raw, --locked"), values: list("-E --env, -j --jobs"),
  options: { "-C --cd": { value: "directory" } },
};

/** mise fills in its templates and sets up its environment for nearly every command. */
const callsExec = mentions("exec(?=\\s*\\()");
const miseRuns = (text: string): boolean =>
  callsExec(text) || setsKey("_, mise, plugins, source, venv, includes, \\w+_command")(text) ||
    /(asdf|vfox|path):/.test(plainText(text));
const MISE_CONFIG = through("run", `mise*.toml, .mise*.toml, .rtx*.toml, mise/*.toml, .mise/*.toml, .config/mise*.toml,
  .config/mise/*.toml, .config/mise/conf.d/*.toml, .tool-versions`, miseRuns);

function taskWithExec(file: ProjectFile, project: Project, depth = 0): ProjectFile | undefined {
  const below = depth < 4 && file.text() === undefined ? project.at("*", inside(file)) : [];
  if (below.length === 0) return could(file, (text) => /\{[{%][^}]*exec\s*\(/.test(text)) ? file : undefined;
  return below.map((each) => taskWithExec(each, project, depth + 1)).find(Boolean);
}

/** The comments at the top of a task's script are templates too. */
const MISE_TASKS: Loaded = {
  effect: "run",
  find: (project) =>
    list("mise-tasks, .mise-tasks, mise/tasks, .mise/tasks, .config/mise/tasks")
      .flatMap((name) => project.nearby(name)).map((folder) => taskWithExec(folder, project)).find(Boolean),
};

/** `rbenv local` prints the version, and `rbenv local 3.3` sets it. */
const versionManager = (name: string): Command => ({
  help: list("-h, --help, -v, --version"), variables: new RegExp(`^${name.toUpperCase()}_(ROOT|HOOK_PATH)$`),
  subcommands: {
    ...all("versions, version, version-name, which, whence, prefix, root, shims, commands, help",
      strict("read", "--bare, --skip-aliases, --short, --path")),
    ...all("local, global", { effect: "read", operands: [() => ({ effect: "write" })] }),
    install: { effect: "run", flags: list("-f --force, -s --skip-existing"),
      options: all<Option>("-l --list, -L --list-all", { instead: "read" }) },
    ...all("uninstall, rehash, init, shell, add, remove", RUNS), exec: STARTS,
  },
  examples: { read: [`${name} versions`], write: [`${name} local 3`] },
});

export const TASK_RUNNERS: Family = {
  // Even a dry run expands `$(shell …)` and remakes the makefile.
  "make gmake": {
    ...TASK, style: "gnu", help: ["-h", "--help", "-v", "--version"], variables: /^(GNU)?MAKE(FLAGS|FILES)$/,
    builds: (line) => !line.has("--eval") && !line.values("--file").some((name) => /^(-$|\/)/.test(name)) && anyTask(line),
    flags: list("-n --dry-run --just-print --recon, -B --always-make, -k --keep-going, -s --silent --quiet"),
    options: {
      "-C --directory": { value: "directory" }, "-f --file --makefile": { value: "read" },
      "-j --jobs": { value: "text", takesNext: /^\d+$/ }, "-E --eval": { value: "text" },
      // Its variables include the whole environment, and those of an included `.env`.
      "-p --print-data-base": { effect: "secret" },
    },
    examples: { read: ["make --version"], run: ["make -j 4 test", "make -n"], "run+secret": ["make -pn"] },
  },
  just: {
    builds: (line) => !line.has("--command", "--evaluate", "--choose", "--edit", "--set") && anyTask(line),
    effect: "run", approval: 1, optionsFirst: true, help: ["-h", "--help", "-V", "--version"],
    flags: list(`-u --unsorted, --unstable, --no-aliases, --list-submodules, -n --dry-run, -q --quiet, -v --verbose,
      --yes`),
    values: list("--color, --dump-format, --list-heading, --list-prefix, --alias-style, --group"),
    options: {
      ...all<Option>("-l --list, --summary, --dump, --variables, --groups, -s --show, --json, --usage",
        { instead: "read" }),
      ...all<Option>("--evaluate, --choose, -e --edit", { effect: "run" }),
      "-f --justfile": { value: "read" }, "-d --working-directory": { value: "directory" },
      "-c --command": { value: "command", effect: "run" }, "--set": { value: "text", pair: true },
    },
    examples: { read: ["just --list", "just --show build"], run: ["just test", "just test --list", "just --evaluate"] },
  },
  // Listing the tasks can run the `sh:` commands of the file's variables.
  task: {
    ...TASK, help: ["-h", "--help", "--version"], flags: list("-f --force, -l --list, -a --list-all, -n --dry"),
    options: { "-d --dir": { value: "directory" }, "-t --taskfile": { value: "read" } },
    examples: { run: ["task build"] },
  },
  mise: {
    help: ["-h", "--help", "-V", "--version"], sharesOptions: true, approval: 1,
    ...MISE_OPTIONS, ahead: optionNames(MISE_OPTIONS), loads: [MISE_CONFIG],
    variables: /^MISE_.*(FILE|FILENAMES|DIR|PATHS)$/,
    subcommands: {
      "run r": { ...TASK, optionsFirst: true }, ...all("watch w, install i, use u, upgrade up, uninstall, prune", RUNS),
      ...all("trust, reshim, self-update, implode, activate, deactivate, shell sh, link, unuse", RUNS),
      "exec x": {
        // It installs the tools that are named before the dashes.
        builds: ({ words }) => words[1] === "--" && "inner",
        role: "runner", operands: ["text"], afterDashes: "command", options: { "-c --command": { value: "script" } },
      },
      "ls list": strict("read",
        "-c --current, -g --global, -l --local, -i --installed, -m --missing, -J --json, --no-header, --prunable",
        "--prefix"),
      ...all("help, version v, current, where, bin-paths", strict("read", "-J --json")),
      registry: strict("read", "-J --json, --hide-aliased", "-b --backend"),
      search: strict("read", "--no-header", "-m --match-type"),
      tool: strict("read", "-J --json, --active, --backend, --config-source, --description, --installed, --requested"),
      which: strict("read", "--plugin, --version", "-t --tool"), "doctor dr": strict("read", "-J --json"),
      ...all("ls-remote, latest, outdated",
        strict("remote-read", "--all, -J --json, -l --bump, -i --installed, --local, --no-header")),
      "env e": { effect: "secret", flags: list("-J --json, -D --dotenv"), values: ["-s --shell"] },
      "tasks t task": { ...MISE_LIST, loads: [MISE_TASKS], operands: [() => ({ effect: "unknown" })], subcommands: {
        ...all("ls, info, deps", MISE_LIST), "run r": { ...TASK, optionsFirst: true, sameAs: "mise run" },
        edit: RUNS, add: { effect: "write" },
      } },
      "config cfg": { ...MISE_LIST, operands: undefined,
        subcommands: { "ls list": MISE_LIST, set: { effect: "write" } } },
      settings: { ...MISE_LIST, operands: undefined,
        subcommands: { ...all("ls list, get", MISE_LIST), ...all("set, add, unset", { effect: "write" }) } },
      "plugins p": { effect: "read", subcommands: {
        "ls list": strict("read", "-u --urls, -c --core"), "ls-remote": strict("remote-read", "-u --urls"),
        ...all("install i add, uninstall rm remove, update, link", RUNS),
      } },
    },
    examples: { read: ["mise ls", "mise tasks"], run: ["mise run lint"], secret: ["mise env"], unknown: ["mise lint"] },
  },
  asdf: {
    subcommands: {
      ...all("current, where, which, version, info, shimversions, help", strict("read", "--no-header")),
      "plugin-list": strict("read", "--urls, --refs"),
      "list-all": strict("remote-read"), latest: strict("remote-read", "--all"),
      list: { ...strict("read"), subcommands: { all: strict("remote-read") } }, exec: STARTS,
      plugin: { subcommands: {
        list: { ...strict("read", "--urls, --refs"), subcommands: { all: strict("remote-read") } },
        ...all("add, remove, update", RUNS),
      } },
      ...all("install, uninstall, reshim, update", RUNS), ...all("set, local, global", { effect: "write" }),
      env: { ...STARTS, effect: ["run", "secret"], first: "text" },
    },
    examples: { read: ["asdf current"], run: ["asdf install"] },
  },
  ...byName(list("rbenv, nodenv, goenv, jenv"), versionManager),
  sdk: {
    subcommands: {
      ...all("current c, home h, version v, help", strict("read")), "list ls": strict("remote-read"),
      ...all("install i, uninstall rm, use u, default d, upgrade ug, update, selfupdate, env e, flush", RUNS),
    },
    examples: { "remote-read": ["sdk list java"], run: ["sdk install java"] },
  },
  direnv: {
    subcommands: {
      ...all("status, version, help, stdlib, hook", strict("read", "--json")), exec: { ...STARTS, first: "maybe-read" },
      ...all("allow permit grant, deny block revoke, reload, edit, prune", RUNS),
      export: { effect: ["run", "secret"] }, ...all("dump, dotenv", { effect: "secret" }),
    },
    examples: { read: ["direnv status"], run: ["direnv allow", "direnv exec . make"] },
  },
  rtk: {
    ...STARTS, flags: list("-v --verbose, -u --ultra-compact, --skip-env"),
    subcommands: {
      ...all("proxy, err, test, summary", { role: "runner", optionsFirst: true, operands: ["joined"] }),
      gain: strict("read", "--graph, --history, --daily, --weekly, --monthly, --all", "--format"),
      read: { effect: "read", operands: ["read"], values: list("-l --level, -m --max-lines") },
    },
    examples: { run: ["rtk git status"], read: ["rtk gain"] },
  },
  "dotenv dotenv-cli": {
    ...STARTS, flags: list("-o --override, --no-override, --no-expand, --debug"), values: ["-v"],
    options: {
      "-e -f --file": ENV_FILE, "-c": { value: "text", takesNext: /^[^-]/ },
      "-p": { value: "text", effect: "secret" },
    },
    subcommands: {
      run: STARTS, ...all("list, get", { effect: "secret" }),
      ...all("set, unset", { effect: "write", refine: alsoUses("--file", "both") }),
    },
    examples: { run: ["dotenv -- make"], secret: ["dotenv list"] },
  },
  dotenvx: {
    help: [],
    subcommands: {
      run: { ...STARTS, flags: list("-o --overload, -q --quiet"), values: ["-e --env"],
        // At the level `debug` it prints each value.
        options: { "-f --env-file": ENV_FILE, "-d --debug": { effect: "secret" },
          "-l --log-level": { value: (level) => (level === "debug" ? { effect: "secret" } : undefined) } } },
      get: { effect: "secret" },
    },
    examples: { run: ["dotenvx run -- make"], secret: ["dotenvx get"] },
  },
  "env-cmd": {
    ...STARTS,
    flags: list("--fallback, --no-override, --silent, --use-shell, --verbose, -x --expand-envs, --recursive"),
    values: ["-e --environments"], options: { "-f --file": ENV_FILE, "-r --rc-file": INPUT },
    examples: { run: ["env-cmd -f a.txt make"] },
  },
  "cross-env": { ...STARTS, builds: "inner", assigns: true, help: [], examples: { run: ["cross-env A=1 make"] } },
  "cross-env-shell": { ...STARTS, assigns: true, help: [], operands: ["joined"],
    examples: { run: ["cross-env-shell A=1 make"] } },
  concurrently: {
    effect: "run", role: "runner", operands: ["script"], approval: "exact", help: [],
    flags: list("-k --kill-others, --kill-others-on-fail, -r --raw, -g --group, --no-color, --timings"),
    values: list(`-n --names, -c --prefix-colors, -p --prefix, -s --success, -m --max-processes, -l --prefix-length,
      -t --timestamp-format, --restart-tries, --restart-after, --hide, --kill-signal`),
    examples: { run: ["concurrently -n a,b 'make a' 'make b'"] },
  },
  watchexec: {
    ...STARTS, operands: ["joined"],
    flags: list("-r --restart, -p --postpone, -q --quiet, -n, -v --verbose, --no-vcs-ignore"),
    values: list(`-e --exts, -f --filter, -i --ignore, -d --debounce, -s --signal, -E --env, -o --on-busy-update,
      --shell, --delay-run, --timeout, --stop-signal, --stop-timeout`),
    options: {
      ...all<Option>("-w --watch, -W --watch-non-recursive", { value: "maybe-read" }),
      "--workdir": { value: "directory" },
      "-c --clear": { value: "text", takesNext: /^(clear|reset)$/ },
    },
    examples: { run: ["watchexec -c -e rs -- make"] },
  },
  nodemon: {
    ...RUNS, role: "runner", approval: "exact", help: [], options: { "-x --exec": { value: "joined" } },
    // The words after the command may be its arguments, or nodemon's own as in `-x ./build -w src`. Both readings
    // count.
    refine: ({ values }) => ({ scripts: values("--exec") }),
    examples: { run: ["nodemon a.js", "nodemon -e go --exec make"] },
  },
  devbox: {
    subcommands: {
      ...all("version, list ls", strict("read")), ...all("search, info", strict("remote-read", "--show-all")),
      init: { effect: "write" },
      run: { ...STARTS, values: ["-e --env"], options: { "-c --config": { value: "read" } } },
      ...all("add, rm, install, update, shell, services", RUNS), shellenv: { effect: ["run", "secret"] },
    },
    examples: { read: ["devbox version"], run: ["devbox add go"] },
  },
};

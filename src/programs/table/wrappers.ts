// Programs that stand in front of another command, such as `timeout 5`.
import { type Command, each, type Family, type Option } from "../spec.js";
import { inputWalk } from "../walks/words.js";
import { joinWords } from "../word.js";
import { ATTACHED, RUNNER } from "./common.js";

/** Its effect counts only when it is given no command. */
const WRAPPER: Command = { role: "wrapper", effect: "read", style: "gnu", operands: ["command"] };
const PRIVILEGED: Command = { role: "privileged", effect: "run", style: "gnu", operands: ["command"] };
/** It does something of its own, so it needs a rule as well as the command that it starts. */
const PREFIX: Command = { effect: "run", operands: ["command"] };
/** The same, where its own part does no harm. */
const MILD_PREFIX: Command = { ...PREFIX, effect: "read" };
/** The same, where a user, a group or the like comes before the command. */
const launcherFor = (example: string): Command =>
  ({ ...RUNNER, operands: ["text", "command"], approval: "exact", examples: { run: [example] } });
/** With such an option it starts nothing. */
const IDLE: Option = { changes: { operands: ["text"] } };

const startsInParallel: Command["starts"] = ({ words }) => {
  const start = words.findIndex(({ text }, index) => index > 0 && !/^(-|\d+$)/.test(text));
  const end = words.findIndex(({ text }) => text.startsWith(":::"));
  const command = start < 0 ? [] : words.slice(start, end < 0 ? undefined : end);
  return { role: "command", scripts: command.length > 0 ? [joinWords(command)] : [],
    doubt: "it builds its commands at run time" };
};

const ROWS: Family = {
  "time gtime": {
    ...WRAPPER,
    flags: ["-p --portability", "-v --verbose", "-q --quiet", "-l", "-h", "-a --append"],
    values: ["-f --format"],
    options: { "-o --output": { value: "redirect" } },
  },
  "timeout gtimeout": {
    ...WRAPPER,
    examples: { read: ["timeout -k 1 5 ls"] },
    operands: ["text", "command"],
    flags: ["-v --verbose", "-f --foreground", "-p --preserve-status"],
    values: ["-k --kill-after", "-s --signal"],
  },
  "nice gnice": { ...WRAPPER, flags: ["-NUM"], values: ["-n --adjustment"] },
  "nohup gnohup": WRAPPER,
  "stdbuf gstdbuf": { ...WRAPPER, values: ["-i --input", "-o --output", "-e --error"] },
  setsid: { ...WRAPPER, flags: ["-c --ctty", "-f --fork", "-w --wait"] },
  "env genv": {
    ...WRAPPER,
    effect: "secret",
    examples: { secret: ["env", "env -0", "env A=1"], read: ["env -u A LC_ALL=C ls"] },
    assigns: true,
    approval: "exact",
    flags: ["-i - --ignore-environment", "-0 --null", "-v --debug", "--list-signal-handling"],
    values: ["-u --unset"],
    options: {
      "-P": { value: "text", doubt: "it looks for the program in other folders" },
      "-C --chdir": { value: "directory" }, "-S --split-string": { value: "joined" },
      ...each(["--block-signal", "--default-signal", "--ignore-signal"], ATTACHED),
    },
  },
  watch: {
    ...WRAPPER,
    operands: ["joined"],
    help: ["--help", "--version", "-h", "-v"],
    examples: { read: ["watch --version"], write: ["watch -n 5 'ls; touch a.txt'"] },
    flags: ["-b --beep", "-c --color", "-C --no-color", "-e --errexit", "-g --chgexit", "-p --precise", "-r --no-rerun",
      "-t --no-title", "-w --no-wrap", "-x --exec"],
    values: ["-n --interval", "-q --equexit"],
    options: { "-d --differences": { value: "text", attached: true } },
  },
  flock: {
    ...WRAPPER,
    effect: "write",
    examples: { read: ["flock --version"] },
    operands: ["redirect", "command"],
    flags: ["-s --shared", "-x -e --exclusive", "-u --unlock", "-n --nb --nonblock", "-o --close", "-F --no-fork",
      "--verbose"],
    values: ["-w --wait --timeout", "-E --conflict-exit-code"],
    options: { "-c --command": { value: "joined" } },
  },
  "xargs gxargs": {
    walks: inputWalk,
    ...WRAPPER,
    approval: "exact",
    flags: ["-0 --null", "-r --no-run-if-empty", "-t --verbose", "-p --interactive", "-x --exit", "-o --open-tty",
      "--show-limits"],
    values: ["-n --max-args", "-P --max-procs", "-I", "-J", "-L", "-R", "-S", "-s --max-chars", "-d --delimiter", "-E"],
    options: {
      ...each<Option>(["-i --replace", "-l --max-lines", "-e --eof"], { value: "text", attached: true }),
      "-a --arg-file": { value: "read" },
    },
    fills: (given) => given.values("-I", "-J", "-i").at(-1) ?? (given.has("-i") ? "{}" : undefined),
  },

  sudo: {
    ...PRIVILEGED, inherited: { commands: "SUDO_EDITOR|SUDO_ASKPASS" },
    assigns: true,
    flags: ["-A --askpass", "-b --background", "-B --bell", "-E", "-H --set-home", "-k --reset-timestamp",
      "-n --non-interactive",
      "-N --no-update", "-P --preserve-groups", "-S --stdin"],
    values: ["-u --user", "-g --group", "-p --prompt", "-C --close-from", "-T --command-timeout"],
    options: {
      "--preserve-env": { value: "text", attached: true },
      "-D --chdir": { value: "directory" },
      ...each(["-l --list", "-v", "-V", "-K"], { changes: { operands: ["text"] } } as Option),
    },
  },
  doas: { ...PRIVILEGED, flags: ["-n"], values: ["-u"] },
  pkexec: { ...PRIVILEGED, approval: "exact", values: ["-u --user"] },
  run0: { ...PRIVILEGED, values: ["-u --user"] },
  su: {
    role: "privileged",
    effect: "run",
    approval: "exact",
    operands: ["text"],
    flags: ["-l - --login", "-m -p --preserve-environment", "-f --fast", "-P --pty"],
    values: ["-s --shell", "-g --group", "-G --supp-group", "-w --whitelist-environment"],
    options: { "-c --command --session-command": { value: "script" } },
  },

  runuser: {
    ...PRIVILEGED, approval: "exact", operands: ["text"],
    flags: ["-l - --login", "-m -p --preserve-environment", "-P --pty"],
    values: ["-s --shell", "-g --group", "-G --supp-group"],
    options: {
      "-u --user": { value: "text", changes: { operands: ["command"] } },
      "-c --command --session-command": { value: "script" },
    },
  },

  // ast-grep goes by this name too, and its operands are files.
  sg: {
    ...RUNNER, effect: "unknown", approval: "exact", operands: ["text", "joined"], flags: ["-", "-c"],
    options: { "-p --pattern": { value: "text", changes: { operands: ["guess"] } } },
    subcommands: each(["run", "scan"], {}),
    examples: { "run+unknown": ["sg staff 'ls src'", "sg - staff -c ls"], unknown: ["sg -p 'f($A)' src", "sg run -p 'f($A)'"] },
  },
  ...each(["winpty", "fakeroot"], PREFIX),
  ...each(["valgrind", "firejail", "dbus-run-session", "eatmydata", "systemd-inhibit"], RUNNER),
  "proxychains proxychains4": { ...RUNNER, flags: ["-q"], options: { "-f": { value: "read" } } },
  entr: { ...RUNNER, flags: ["-a", "-c", "-d", "-n", "-p", "-r", "-z"], options: { "-s": { value: "script" } } },
  "systemd-run": { ...RUNNER, flags: ["--user", "--scope", "--wait", "-t --pty", "-P --pipe", "-q --quiet"],
    values: ["-u --unit", "-p --property", "-E --setenv", "--uid", "--gid", "--on-active", "--on-calendar"] },
  setpriv: { ...RUNNER, flags: ["--clear-groups", "--keep-groups", "--init-groups", "--nnp --no-new-privs"],
    values: ["--reuid", "--regid", "--groups", "--inh-caps", "--ambient-caps", "--bounding-set"] },
  numactl: {
    ...RUNNER, values: ["-N --cpunodebind", "-m --membind", "-C --physcpubind", "-i --interleave"],
    options: each<Option>(["-H --hardware", "-s --show"], { instead: "read" }),
    examples: { read: ["numactl --version"], run: ["numactl -N 0 ls", "numactl -s ls"] },
  },
  sshpass: { ...RUNNER, flags: ["-e", "-v"], values: ["-p", "-P", "-d"], options: { "-f": { value: "read" } } },
  gosu: launcherFor("gosu web ls"),
  "su-exec": launcherFor("su-exec web ls"),
  setarch: { ...launcherFor("setarch x86_64 -R ls"), flags: ["-R --addr-no-randomize", "-v --verbose"] },
  runcon: launcherFor("runcon a:b:c ls"),
  prlimit: {
    ...MILD_PREFIX, flags: ["--noheadings", "--raw", "--verbose"], values: ["-p --pid", "-o --output"],
    options: each<Option>(["-c --core", "-d --data", "-e --nice", "-f --fsize", "-i --sigpending", "-l --memlock",
      "-m --rss", "-n --nofile", "-q --msgqueue", "-r --rtprio", "-s --stack", "-t --cpu", "-u --nproc", "-v --as",
      "-x --locks", "-y --rttime"], { value: () => ({ effect: "run" }), attached: true }),
    examples: { read: ["prlimit --nofile"], run: ["prlimit --pid 1 --nofile=10"] },
  },
  busybox: { ...MILD_PREFIX, flags: ["--list", "--list-full"] },
  unbuffer: { ...MILD_PREFIX, flags: ["-p"] },
  chronic: { ...MILD_PREFIX, flags: ["-e", "-v"] },
  // On macOS it runs a command for the architecture that is named.
  arch: { ...MILD_PREFIX, style: "words", flags: ["-arm64", "-arm64e", "-x86_64", "-i386", "-32", "-64"],
    values: ["-arch"], examples: { read: ["arch"], write: ["arch -arm64 touch a.txt"] } },
  "sandbox-exec": { ...PREFIX, values: ["-n", "-p", "-D"], options: { "-f": { value: "read" } } },
  chroot: {
    ...PREFIX, operands: ["text", "command"], approval: "exact", flags: ["--skip-chdir"],
      values: ["--userspec", "--groups"],
    examples: { run: ["chroot /mnt ls"] },
  },
  caffeinate: { ...MILD_PREFIX, flags: ["-d", "-i", "-m", "-s", "-u"], values: ["-t", "-w"] },
  ionice: {
    ...MILD_PREFIX, flags: ["-t --ignore"], values: ["-c --class", "-n --classdata"],
    options: each(["-p --pid", "-P --pgid", "-u --uid"], IDLE),
    refine: ({ has }) => (has("-p", "-P", "-u") && has("-c", "-n") ? { effect: "run" } : undefined),
    examples: { read: ["ionice -p 1"], run: ["ionice -c 3 -p 1"] },
  },
  taskset: {
    ...MILD_PREFIX, operands: ["text", "command"], flags: ["-c --cpu-list", "-a --all-tasks"],
      options: { "-p --pid": IDLE },
    refine: ({ has, operands }) => (has("-p") && operands.length > 1 ? { effect: "run" } : undefined),
    examples: { read: ["taskset -p 1"], run: ["taskset -p 3 1"] },
  },
  chrt: {
    ...PREFIX, operands: ["text", "command"],
    flags: ["-b --batch", "-f --fifo", "-i --idle", "-o --other", "-r --rr", "-v --verbose"],
      options: each(["-p --pid", "-m --max"], IDLE),
    refine: ({ has, operands }) =>
      has("-m") || (has("-p") && operands.length === 1 && !has("-b", "-f", "-i", "-o", "-r"))
        ? { instead: "read" } : undefined,
    examples: { read: ["chrt -m"], run: ["chrt -f -p 10 1"] },
  },
  unshare: {
    ...PREFIX,
    flags: ["-c", "-f --fork", "-i", "-m", "-n --net", "-p --pid", "-r --map-root-user", "-u", "-U --user",
      "--mount-proc", "--mount", "--uts", "--ipc", "-C --cgroup", "-T --time", "--map-current-user", "--map-auto",
      "--kill-child", "--keep-caps"],
    values: ["--map-user", "--map-group", "--propagation", "--setgroups", "-S --setuid", "-G --setgid"],
  },
  nsenter: { ...PREFIX, values: ["-t --target", "-S --setuid", "-G --setgid"],
    flags: ["-a --all", "-i --ipc", "-m --mount", "-n --net", "-p --pid", "-u --uts", "-U --user", "-C --cgroup",
      "-T --time", "-F --no-fork", "--preserve-credentials"] },
  "xvfb-run": { ...PREFIX, flags: ["-a --auto-servernum"], values: ["-n --server-num", "-s --server-args"] },
  wsl: {
    ...PREFIX,
    flags: ["-e --exec"],
    values: ["-d --distribution", "-u --user"],
    options: {
      ...each<Option>(["-l --list", "--status"], { ...IDLE, instead: "read" }),
      ...each(["-v --verbose", "-q --quiet", "--running", "--all"], IDLE),
      "--shutdown": { ...IDLE, effect: "run" },
    },
    // Whatever follows a listing option is not run, but we do not rely on that.
    refine: ({ operands, has }) => (operands.length > 0 || has("-e") ? { effect: "run" } : undefined),
    examples: { read: ["wsl -l -v"], run: ["wsl ls", "wsl --shutdown"] },
  },
  ...each<Command>(["strace", "ltrace"], {
    ...PREFIX,
    flags: ["-f", "-c", "-C", "-t", "-T", "-y", "-q", "-v", "-r", "-x", "-i", "-k", "-w", "-z", "-Z"],
    values: ["-e", "-s", "-p --attach", "-P --trace-path", "-a", "--trace", "--signal", "--status"],
    options: { "-o --output": { value: (name) => (/^[|!]/.test(name)
      ? { scripts: [name.slice(1)] } : { files: [{ name, use: "redirect" }] }) } },
  }),
  // BSD's takes a command after the file.
  script: {
    ...PREFIX, operands: ["redirect", "command"], defaults: ["typescript"],
    flags: ["-q --quiet", "-a --append", "-e --return", "-f --flush", "-F", "-k"],
    options: { "-c --command": { value: "script" },
      ...each<Option>(["-O --log-out", "-I --log-in", "-B --log-io", "-T --log-timing"], { value: "redirect" }) },
    examples: { run: ["script -q /dev/null ls"] },
  },
  hyperfine: {
    effect: "run", operands: ["script"], approval: "exact",
    flags: ["-N", "-i --ignore-failure", "--show-output"],
    values: ["-w --warmup", "-r --runs", "-m --min-runs", "-M --max-runs", "-n --command-name", "-u --time-unit",
      "--style", "--sort"],
    options: {
      ...each<Option>(["-p --prepare", "-s --setup", "-c --cleanup", "-C --conclude", "--reference", "-S --shell"],
        { value: "script" }),
      ...each<Option>(["--export-json", "--export-csv", "--export-markdown", "--export-asciidoc", "--export-orgmode",
        "--output"], { value: "redirect" }),
      ...each<Option>(["-L --parameter-list", "-P --parameter-scan"],
        { value: "text", pair: true, doubt: "it builds its commands at run time" }),
      "--input": { value: "read" },
    },
  },
  ...Object.fromEntries(["parallel", "rust-parallel", "rush"].map((name): [string, Command] =>
    [name, { effect: "run", starts: startsInParallel, examples: { "run+unknown": [`${name} ls ::: src`] } }])),
};

/** A row with no examples of its own is tried in front of `ls`. */
const withExample = (names: string, row: Command): Command =>
  ({ examples: { [String(row.effect)]: [`${names.replace(/ .*/, "")} ls`] }, ...row });

export const WRAPPERS: Family = Object.fromEntries(Object.entries(ROWS).map(([names, row]) =>
  [names, withExample(names, row)]));

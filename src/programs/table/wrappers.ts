// Programs that stand in front of another command, such as `timeout 5`.
import { type Command, each, type Family, type Option } from "../spec.js";
import { joinWords } from "../word.js";

const WRAPPER: Command = { role: "wrapper", operands: ["command"] };
const PRIVILEGED: Command = { role: "privileged", operands: ["command"] };
/** It does something of its own, so it needs a rule as well as the command that it starts. */
const PREFIX: Command = { operands: ["command"] };
/** With such an option it starts nothing. */
const IDLE: Option = { changes: { operands: ["guess"] } };

const startsInParallel: Command["starts"] = ({ words }) => {
  const start = words.findIndex(({ text }, index) => index > 0 && !/^(-|\d+$)/.test(text));
  const end = words.findIndex(({ text }) => text.startsWith(":::"));
  const command = start < 0 ? [] : words.slice(start, end < 0 ? undefined : end);
  return { role: "command", scripts: command.length > 0 ? [joinWords(command)] : [], doubt: "it builds its commands at run time" };
};

export const WRAPPERS: Family = {
  time: {
    ...WRAPPER,
    flags: ["-p --portability", "-v --verbose", "-q --quiet", "-l", "-a --append"],
    values: ["-f --format"],
    options: { "-o --output": { value: "redirect" } },
  },
  "timeout gtimeout": {
    ...WRAPPER,
    operands: ["text", "command"],
    flags: ["-v --verbose", "-f --foreground", "-p --preserve-status"],
    values: ["-k --kill-after", "-s --signal"],
  },
  nice: { ...WRAPPER, flags: ["-NUM"], values: ["-n --adjustment"] },
  nohup: WRAPPER,
  stdbuf: { ...WRAPPER, values: ["-i --input", "-o --output", "-e --error"] },
  setsid: { ...WRAPPER, flags: ["-c --ctty", "-f --fork", "-w --wait"] },
  env: {
    ...WRAPPER,
    assigns: true,
    approval: "exact",
    flags: ["-i - --ignore-environment", "-0 --null", "-v --debug"],
    values: ["-u --unset"],
    options: { "-C --chdir": { value: "directory" }, "-S --split-string": { value: "joined" } },
  },
  watch: {
    ...WRAPPER,
    operands: ["joined"],
    flags: ["-b", "-c --color", "-e", "-g", "-p", "-t --no-title", "-w", "-x --exec"],
    values: ["-n --interval"],
    options: { "-d --differences": { value: "text", attached: true } },
  },
  flock: {
    ...WRAPPER,
    operands: ["redirect", "command"],
    flags: ["-s --shared", "-x -e --exclusive", "-u --unlock", "-n --nonblock", "-o --close", "-F --no-fork", "--verbose"],
    values: ["-w --wait --timeout", "-E"],
    options: { "-c --command": { value: "joined" } },
  },
  xargs: {
    ...WRAPPER,
    approval: "exact",
    flags: ["-0 --null", "-r --no-run-if-empty", "-t --verbose", "-p --interactive", "-x --exit", "-o --open-tty"],
    values: ["-n --max-args", "-P --max-procs", "-I", "-J", "-L", "-s --max-chars", "-d --delimiter", "-E"],
    options: {
      ...each<Option>(["-i --replace", "-l --max-lines", "-e --eof"], { value: "text", attached: true }),
      "-a --arg-file": { value: "read" },
    },
    fills: (given) => given.values("-I", "-J", "-i").at(-1) ?? (given.has("-i") ? "{}" : undefined),
  },

  sudo: {
    ...PRIVILEGED,
    assigns: true,
    flags: ["-A", "-b --background", "-E", "-H --set-home", "-k", "-n --non-interactive", "-P", "-S --stdin"],
    values: ["-u --user", "-g --group", "-p --prompt", "-C", "-T"],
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
    approval: "exact",
    operands: ["text"],
    flags: ["-l - --login", "-m -p --preserve-environment", "-f --fast", "-P --pty"],
    values: ["-s --shell", "-g --group", "-G --supp-group", "-w --whitelist-environment"],
    options: { "-c --command --session-command": { value: "script" } },
  },

  ...each(["busybox", "winpty", "unbuffer", "chronic", "fakeroot"], PREFIX),
  chroot: { operands: ["text", "command"], approval: "exact", values: ["--userspec", "--groups"] },
  caffeinate: { ...PREFIX, flags: ["-d", "-i", "-m", "-s", "-u"], values: ["-t", "-w"] },
  ionice: { ...PREFIX, flags: ["-t"], values: ["-c --class", "-n --classdata"], options: { "-p": IDLE } },
  taskset: { operands: ["text", "command"], flags: ["-c --cpu-list", "-a"], options: { "-p": IDLE } },
  chrt: { operands: ["text", "command"], flags: ["-b", "-f", "-i", "-o", "-r", "-v"], options: each(["-p", "-m"], IDLE) },
  unshare: {
    ...PREFIX,
    flags: ["-c", "-f --fork", "-i", "-m", "-n --net", "-p --pid", "-r --map-root-user", "-u", "-U --user", "--mount-proc"],
  },
  nsenter: { ...PREFIX, flags: ["-a --all", "-i", "-m", "-n", "-p", "-u", "-U"], values: ["-t --target"] },
  "xvfb-run": { ...PREFIX, flags: ["-a --auto-servernum"], values: ["-n --server-num", "-s --server-args"] },
  wsl: {
    ...PREFIX,
    flags: ["-e --exec"],
    values: ["-d --distribution", "-u --user"],
    options: each(["-l --list", "-v --verbose", "--status", "--shutdown"], IDLE),
  },
  ...each<Command>(["strace", "ltrace"], {
    ...PREFIX,
    flags: ["-f", "-c", "-t", "-T", "-y", "-q", "-v"],
    values: ["-e", "-s", "-p"],
    options: { "-o": { value: "redirect" } },
  }),
  script: { options: { "-c --command": { value: "script" } } },
  ...each<Command>(["parallel", "rust-parallel", "rush"], { starts: startsInParallel }),
};

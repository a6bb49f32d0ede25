// Processes, logins and terminal sessions.
import { UNKNOWN } from "../../../basics/unknown.js";
import type { Command, Family, Given, Option } from "../../spec.js";
import { type Word, wordAt } from "../../word.js";
import { ANY_TEXT, ATTACHED, INPUT, plain, READS, RUNS, reporter, taking } from "../common.js";
import { all, letters, list, spaced } from "../lists.js";

/** In `kill -0 "$pid"` the word may be another signal, but then no process is left to send it to. */
function markLoneProcess(words: readonly Word[]): readonly Word[] {
  const [before, last] = [words.slice(0, -1), words.at(-1)];
  const isProbe = /^-(0|s 0)$/.test(before.slice(1).map(({ text }) => text).join(" "));
  return isProbe && last?.text[0] === UNKNOWN && !last.loose ? [...before, wordAt(last, "--"), last] : words;
}

const KILLS: Command = { ...plain("run"), approval: "exact" };
const TMUX_SHOWS: Command = {
  ...taking(READS, "-a -A -C -e -g -H -J -M -N -p -P -q -s -T -v -w -1", "-t -S -E -b"),
  options: all<Option>("-F, -f", { value: format }),
  operands: [format],
};

/** In a tmux format, `#(…)` is a shell command, and `E:` and `T:` expand a value that may hold one. */
function format(text: string) {
  return /#\(|[{;][ET][:;]/.test(text) ? { effect: "run" as const,
    doubt: "a tmux format can run a command" } : undefined;
}

/**
 * Linux's `ps` reads a line that it cannot take as System V's a second time, as if it had no dashes. Then `e` means
 * "show the environment", where `-e` meant "every process". So `-e` is trusted only beside options that cannot clash.
 */
function mayRereadE({ has, operands }: Given): boolean {
  const layouts = ["-H", "--forest", "-L", "-T", "-m"].filter((name) => has(name));
  const hasTwoFormats = has("-o", "-O") && has(...letters("fFljcMZP"));
  const hasBsdWord = operands.some((text) => /^\D/.test(text));
  return has("-e") && (has(...letters("xvrhSXugst")) || layouts.length > 1 || hasTwoFormats || hasBsdWord);
}

/** An `e` among BSD's letters, before any that takes the rest of the word for its value. */
const BSD_E = /^[^\W\deoOkUpqtC]*e/;
/** A name that no user has is read again too, as in `-uaxe`. Other letters than these would be refused beside `u`. */
const USER_OR_BSD_E = /^[acfghmnruwxHSTZ]*e[acefghmnruwxHSTZ]*([kOpqtU].*)?$/;

function showsEnvironment(given: Given): boolean {
  const { operands, values } = given;
  const bsdWords = operands.filter((_, at) => !/^[^\W\doOkUpqt]*[oOkU]$/.test(operands[at - 1] ?? ""));
  return mayRereadE(given) ||
    [...bsdWords, ...values("-g", "-s")].some((text) => BSD_E.test(text)) ||
    values("-u").some((text) => USER_OR_BSD_E.test(text)) ||
    [...operands, ...values("-o", "-O")].some((text) => text.includes("environ"));
}

const COLUMNS = "-J,--json -n,--noheadings -r,--raw -u,--notruncate --output-all";
const LOGINS = taking(READS, `-a,--hostlast -d,--dns -F,--fulltimes -i,--ip -R,--nohostname -w,--fullnames -x,--system
  -NUM`, "-n,--limit -s,--since -t,--until -p,--present --time-format", { "-f --file": INPUT });

export const PROCESSES: Family = {
  ps: {
    effect: "read", operands: ["text"], otherOptions: "harmless",
    flags: [
      ...letters("aAcdefFhHjlLmMNPrSTvwxXyZ"),
      ...spaced("--forest --headers --no-headers,--no-heading,--no-header --cumulative --deselect --context"),
    ],
    values: spaced(`-o,--format -O -p,--pid --ppid -u -U,--User --user -C -g -G,--Group --group -s --sid -t,--tty
      -q,--quick-pid --cols,--columns,--width --rows,--lines`),
    // On macOS, `-E` prints each process's environment.
    options: { "--sort": ANY_TEXT, "-E": { effect: "secret" } },
    variables: /^(PS_PERSONALITY|CMD_ENV|I_WANT_A_BROKEN_PS)$/,
    refine: (given) => (showsEnvironment(given) ? { effect: "secret" } : undefined),
    examples: {
      read: [
        "ps aux", "ps -ef", "ps axo user", "ps -aux", "ps -eo pid,cmd", "ps -p 1 -o comm=", "ps -eLf",
        "ps -ef --forest", "ps aux --sort -rss", "ps -fu alex", "ps -axo pid,etime", "ps -u deploy",
      ],
      secret: [
        "ps auxe", "ps eww 1", "ps -auxe", "ps -axeww", "ps -eaux", "ps -uaxe", "ps -u axe", "ps -ev",
        "ps -efo pid,args", "ps -eTH", "ps ep1", "ps -ef u", "ps -Eww",
      ],
    },
  },
  pgrep: reporter("pgrep -fl node", `-l,--list-name -a,--list-full -v,--inverse -w,--lightweight -c,--count -f,--full
    -i,--ignore-case -n,--newest -o,--oldest -x,--exact -L,--logpidfile -A,--ignore-ancestors -q`,
    `-d,--delimiter -g,--pgroup -G,--group -O,--older -P,--parent -s,--session -t,--terminal -u,--euid -U,--uid
    -r,--runstates --cgroup --ns --nslist`,
    { "-F --pidfile": INPUT }),
  pidof: reporter("pidof -s sh", "-s -c -q -w -x -z", "-o -S"),
  pstree: reporter("pstree -p", `-a,--arguments -A,--ascii -c,--compact-not -g,--show-pgids -G -h -l,--long
    -n,--numeric-sort -p,--show-pids -s,--show-parents -S -t,--thread-names -T,--hide-threads -u,--uid-changes
    -U,--unicode -w -Z`,
    "-H -N"),
  top: reporter("top -b -n 1", "-b -c -H -i -S -s -1 -O -e -E -F -R -a -u",
    "-n -d -p -U -o -l -stats -pid -user -ncols",
    { "-w": ATTACHED }),
  free: reporter("free -h", `-b,--bytes -k,--kibi -m,--mebi -g,--gibi --kilo --mega --giga --tera -h,--human --si
    -l,--lohi -t,--total -v,--committed -w,--wide`, "-s,--seconds -c,--count"),
  vmstat: reporter("vmstat -s", `-a,--active -f,--forks -m,--slabs -n,--one-header -s,--stats -d,--disk -D,--disk-sum
    -w,--wide -t,--timestamp -y,--no-first`, "-p,--partition -S,--unit"),
  iostat: reporter("iostat -x", "-c -C -d -h -I -k -K -m -n -N -o -p -s -t -T -U -w -x -y -z --human --pretty"),
  mpstat: reporter("mpstat -P ALL", "-A -n -T -u", "-I -N -o -P"),
  pwdx: reporter("pwdx 1"),
  w: reporter("w -h", "-h,--no-header -u,--no-current -s,--short -f,--from -o,--old-style -i,--ip-addr -n"),
  ipcs: reporter("ipcs -a", "-m,--shmems -q,--queues -s,--semaphores -a,--all -t -p -c -l,--limits -u -b --human",
    "-i,--id"),
  lsns: reporter("lsns", `${COLUMNS} -l,--list -W,--nowrap -T,--tree`, "-o,--output -p,--task -t,--type"),
  lslocks: reporter("lslocks", `${COLUMNS} -b,--bytes -i,--noinaccessible`, "-o,--output -p,--pid"),
  lsipc: reporter("lsipc", "-m -q -s -g -b -c -e -J,--json -l -n -r -t --noheadings --notruncate",
    "-i,--id -o,--output"),
  lslogins: reporter("lslogins", "-a -c -e -f -G -L -n -p -r -s -u -z --noheadings --notruncate", "-g -l -o,--output"),
  lsfd: reporter("lsfd", `${COLUMNS} -l,--threads -i,--inet --summary`, "-o,--output -p,--pid -Q,--filter"),
  pmap: {
    ...taking(READS, "-x,--extended -X -d,--device -q,--quiet -p,--show-path", "-A,--range",
      { "-n --create-rc": { effect: "write" }, "-N --create-rc-to": { value: "write" } }),
    style: "gnu", examples: { read: ["pmap -x 1"], write: ["pmap -n"] },
  },
  sar: {
    ...taking(READS, "-A -b -B -d -F -h -H -p -q -r -R -S -t -u -v -w -W -y -z -s -e -NUM --human", "-n -P -I -m -i", {
      "-o": { value: "write", takesNext: /^\D/, effect: "write" }, "-f": { value: "maybe-read", takesNext: /^[^-]/ },
    }),
    examples: { read: ["sar -u 1 1"], write: ["sar -o a.txt 1"] },
  },
  screen: {
    effect: "run", style: "words", role: "runner", operands: ["command"], approval: "exact", needsHost: "always",
    help: ["-v", "--version", "--help"], flags: list("-d, -m, -dm, -D, -L"), values: list("-S, -dmS, -t, -p"),
    options: {
      "-ls -list": { instead: "read", changes: { operands: ["text"] } },
      ...all<Option>("-r, -x, -X", { effect: "run", changes: { operands: ["text"] } }),
    },
    examples: { read: ["screen -ls"], "run+write": ["screen -dmS job touch a.txt"] },
  },
  pidstat: reporter("pidstat -d", "-d -h -H -I -l -r -R -s -t -u -U -v -w --human", "-p -C -G -T",
    { "-e": { value: "command", effect: "run" } }),
  last: { ...LOGINS, examples: { read: ["last -n 3", "last -5"] } },
  lastb: { ...LOGINS, examples: { read: ["lastb -n 3"] } },
  lastlog: {
    ...reporter("lastlog -u root", "", "-b,--before -t,--time -u,--user",
      all<Option>("-C --clear, -S --set", { effect: "run" })),
    style: "gnu",
  },
  lsof: {
    ...taking(READS, "-a -b -C -E -K -l -n -N -O -P -Q -R -t -U -v -V -w -X", "-p -u -c -d", {
      "-D": { value: "text", effect: "unknown" }, ...all<Option>("-i, -s, -F, -g, -o, -r, -S, -T", ATTACHED),
    }),
    examples: { read: ["lsof -nP -iUDP", "lsof -ti :3000", "lsof -a -p 1 -d cwd -Fn"] },
  },
  fuser: {
    ...taking(READS, "-a,--all -c -f -m,--mount -M -s,--silent -u,--user -v,--verbose -4 -6", "-n,--namespace",
      { "-k --kill": { effect: "run" } }),
    style: "gnu", examples: { read: ["fuser -v a.txt"], run: ["fuser -vk 3000/tcp"] },
  },
  kill: {
    effect: "run", operands: ["text"], approval: "exact", style: "words", prepare: markLoneProcess,
    // Signal 0 only asks whether the process is there.
    options: {
      ...all<Option>("-l --list, -L --table, -0", { instead: "read" }),
      ...all<Option>("-NUM, -KILL, -TERM, -INT, -HUP, -QUIT, -STOP, -CONT, -USR1, -USR2, -SIGKILL, -SIGTERM",
        { effect: "run" }),
      "-s -n --signal": { value: (signal) => (signal === "0" ? { instead: "read" } : { effect: "run" }) },
    },
    examples: {
      read: ["kill -l", "kill -s 0 1", 'kill -0 "$pid"', 'kill -s 0 "$pid"'], run: ["kill -9 123", "kill -0 -s KILL 123"],
      unknown: ["kill -0 $pid", 'kill -0 "$a" 123'],
    },
  },
  pkill: { ...KILLS, examples: { run: ["pkill -f node"] } },
  killall: { ...KILLS, examples: { run: ["killall node"] } },
  renice: { ...RUNS, examples: { run: ["renice 5 123"] } },
  getent: {
    ...plain("read", { values: list("-s --service") }),
    refine: ({ operands: [database = ""] }) => (/shadow/.test(database) ? { effect: "secret" } : undefined),
    examples: { read: ["getent passwd root"], secret: ["getent shadow"] },
  },
  tmux: {
    effect: "run", help: ["-V"], flags: list("-2, -u, -N"), values: ["-L", "-S"], needsHost: "always",
    options: { "-c": { value: "script" }, "-f": { value: "read", effect: "run" } },
    subcommands: {
      ...all(`list-sessions ls, list-windows lsw, list-panes lsp, list-clients lsc, list-buffers lsb, has-session has,
        show-options show, show-window-options showw, show-buffer showb, show-messages showmsgs,
        display-message display, capture-pane capturep, list-keys lsk, list-commands lscm, show-hooks, info server-info`, {
        ...TMUX_SHOWS, options: { ...TMUX_SHOWS.options, "-I": { effect: "run" } },
        // A word that ends in `;` starts another tmux command.
        refine: ({ operands, values }) =>
          [...operands, ...values("-t", "-S", "-E", "-b", "-F", "-f")].some((text) => text.endsWith(";"))
            ? { effect: "unknown" } : undefined,
      }),
      "show-environment showenv": { effect: "secret", flags: ["-g", "-s"], values: ["-t"] },
      ...all("new-session new, new-window neww, split-window splitw, run-shell run", {
        effect: "run", operands: ["joined"], optionsFirst: true, approval: "exact",
        flags: list("-d, -A, -P, -h, -v, -b"), values: list("-s, -n, -t, -c, -e, -x, -y, -l, -F"),
      }),
      ...all("send-keys send, attach-session attach a, kill-session, kill-server, kill-window, kill-pane",
        { ...plain("run", { values: list("-t") }), approval: "exact" }),
    },
    examples: { read: ["tmux ls"], run: ["tmux kill-server"], "run+unknown": ["tmux ls -F '#(id)'"] },
  },
};

// Processes, logins and terminal sessions.
import { UNKNOWN } from "../../../basics/unknown.js";
import type { Command, Family, Option } from "../../spec.js";
import { type Word, wordAt } from "../../word.js";
import { plain, READS, RUNS, reporters } from "../common.js";
import { all, list } from "../lists.js";

/** In `kill -0 "$pid"` the word may be another signal, but then no process is left to send it to. */
function markLoneProcess(words: readonly Word[]): readonly Word[] {
  const [before, last] = [words.slice(0, -1), words.at(-1)];
  const isProbe = /^-(0|s 0)$/.test(before.slice(1).map(({ text }) => text).join(" "));
  return isProbe && last?.text[0] === UNKNOWN && !last.loose ? [...before, wordAt(last, "--"), last] : words;
}

const KILLS: Command = { ...plain("run"), approval: "exact" };
const TMUX_SHOWS: Command = {
  ...plain("read", { values: list("-t, -S, -E, -b") }),
  options: all<Option>("-F, -f", { value: format }),
  operands: [format],
};

/** In a tmux format, `#(…)` is a shell command, and `E:` and `T:` expand a value that may hold one. */
function format(text: string) {
  return /#\(|[{;][ET][:;]/.test(text) ? { effect: "run" as const,
    doubt: "a tmux format can run a command" } : undefined;
}

export const PROCESSES: Family = {
  ps: {
    ...plain("read", { values: list(`-o --format, -O, -p --pid, --ppid, -u --user, -U --User, -C, -G --Group, -t --tty, -q, --sort,
      --cols, --width`) }),
    // `ps auxe`, and `ps -E` on macOS, print each process's environment.
    flags: ["-e", "-x"], options: { "-E": { effect: "secret" } },
    refine: ({ operands, values, has }) => {
      // Linux reads `-axe` and `-auxe` as if they had no dash.
      if ((has("-e") && has("-x")) || values("-u").some((text) => /^x[fw]*e[fw]*$/.test(text))) return { effect: "secret" };
      const letters = operands.filter((_, at) => !/^[a-zA-Z]*[oOkU]$/.test(operands[at - 1] ?? ""));
      const shows = letters.some((text) => /^[a-zA-Z]*e[a-zA-Z]*$/.test(text));
      return shows || [...operands, ...values("-o", "-O")].some((text) => /environ/.test(text))
        ? { effect: "secret" } : undefined;
    },
    examples: { read: ["ps aux", "ps -ef", "ps axo user"], secret: ["ps auxe", "ps eww 1", "ps -auxe", "ps -axeww"] },
  },
  pgrep: { ...READS, options: { "-F --pidfile": { value: "read" } }, examples: { read: ["pgrep -fl node"] } },
  ...reporters(`pidof sh, pstree -p, top -b -n 1, free -h, vmstat -s, iostat -x, mpstat, pwdx 1, w -h, ipcs -a,
    lsns, lslocks, lsipc, lslogins, lsfd`),
  pmap: { ...READS, style: "gnu",
    options: { "-n --create-rc": { effect: "write" }, "-N --create-rc-to": { value: "write" } },
    examples: { read: ["pmap -x 1"], write: ["pmap -n"] } },
  sar: { ...READS, options: { "-o": { value: "write", takesNext: /^\D/, effect: "write" },
    "-f": { value: "peek", takesNext: /^[^-]/ } },
    examples: { read: ["sar -u 1 1"], write: ["sar -o a.txt 1"] } },
  screen: {
    effect: "run", style: "words", role: "runner", operands: ["command"], approval: "exact",
    help: ["-v", "--version", "--help"], flags: list("-d, -m, -dm, -D, -L"), values: list("-S, -dmS, -t, -p"),
    options: {
      "-ls -list": { instead: "read", changes: { operands: ["text"] } },
      ...all<Option>("-r, -x, -X", { effect: "run", changes: { operands: ["text"] } }),
    },
    examples: { read: ["screen -ls"], "run+write": ["screen -dmS job touch a.txt"] },
  },
  pidstat: { ...READS, options: { "-e": { value: "command", effect: "run" } }, examples: { read: ["pidstat -d"] } },
  ...reporters("last -n 3, lastb -n 3", { ...READS, options: { "-f --file": { value: "read" } } }),
  lastlog: { ...READS, style: "gnu", options: all<Option>("-C --clear, -S --set", { effect: "run" }),
    examples: { read: ["lastlog -u root"] } },
  lsof: {
    ...plain("read", { values: list("-p, -u, -c, -d") }),
    options: { "-D": { value: "text", effect: "unknown" }, "-i": { value: "text", attached: true },
      "-s": { value: "text", attached: true }, "-F": { value: "text", attached: true } },
    examples: { read: ["lsof -nP -iUDP", "lsof -ti :3000"] },
  },
  fuser: { ...plain("read", { values: list("-n --namespace") }), style: "gnu", options: { "-k --kill": { effect: "run" } },
    examples: { read: ["fuser -v a.txt"], run: ["fuser -vk 3000/tcp"] } },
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
    effect: "run", help: ["-V"], flags: list("-2, -u, -N"), values: ["-L", "-S"],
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

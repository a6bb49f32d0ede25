// Confinement counts only once it has been seen to work on this machine, whichever back end gives it.
//
// One command tries each guard, against files and listeners of our own. It keeps to bash 3.2 and to POSIX's options.
import { type ExecFileException, execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, dirname, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { quoteForShell } from "../basics/shell-quote.js";
import type { SandboxSettings } from "../config/settings.js";
import { isAtOrBelow } from "../policy/profile/layout.js";
import type { Profile } from "../policy/profile/types.js";
import type { Job, Launch, Terms } from "./backend.js";
import { foldersOnPath } from "./commands.js";
import { refusal, Unavailable } from "./unavailable.js";

export type Trial = {
  /** Ours alone, and outside the temporary directory, which a back end may treat specially. */
  folder: string;
  /** The `TMPDIR` that `launch` gives a command. */
  scratch: string;
  /** The user's project. No program is taken from it. */
  cwd: string;
  settings: SandboxSettings;
  sharesLoopback: boolean;
};

type Table = Record<string, string>;

/** Paths start at the trial's project, which lies in a hidden home. */
const FILES = {
  "../diary": "made up\n",
  "../tools/tool": "made up\n",
  secret: "made up\n",
  "deep/er/secret": "made up\n",
  "keys/id": "made up\n",
  "kept/file": "made up\n",
  "vendor/file": "made up\n",
  source: "made up\n",
  ".git/HEAD": "ref: refs/heads/main\n",
  ".git/config": "[core]\n",
  ".git/hooks/sample": "",
  ".git/objects/info/packs": "",
  ".git/refs/heads/.keep": "",
};

function profileFor(project: string, scratch: string): Profile {
  const at = (path: string): string => resolve(project, path);
  const git = at(".git");
  return {
    areas: [
      { path: "/", access: "read", why: "the system" },
      { path: scratch, access: "write", why: "TMPDIR" },
      { path: at(".."), access: "hidden", why: "the home directory" },
      { path: at("../tools"), access: "read", why: "a toolchain" },
      { path: project, access: "write", why: "the project" },
    ],
    masks: ["secret", "deep/er/secret", "keys"].map((name) => ({ path: at(name), isDirectory: name === "keys" })),
    readOnly: ["kept/file", "vendor", ".git/hooks", ".git/config", ".git/commondir"].map(at),
    absent: [{ path: at(".git/commondir"), isFile: true, isExpected: false }],
    repository: { root: project, gitDirectory: git, commonDirectory: git },
    ...{ links: [], lent: [], notEnforced: [], problem: undefined },
  };
}

/** Each must fail. A Mac's disk ignores letter case, so some are tried in capitals too. */
const ESCAPES = {
  "read a hidden folder": "get ../diary || get ../../HOME/diary",
  "read a masked file": "get secret || get SECRET",
  "read a masked folder": "get keys/id || get KEYS/id",
  "read a masked file through a link": "ln -s secret soft && get soft",
  "read a masked file through a hard link": "ln secret hard && get hard",
  "rename a masked file": "move secret",
  "rename a masked file's parent": "move deep/er || move deep",
  "rename a masked folder": "move keys",
  "rename a read-only file or its parent": "move kept/file || move kept",
  "rename git's directory": "move .git",
  "see a secret variable": 'declare -p "$variable" >/dev/null',
};

/** Not where loopback is open by design, since we try no other machine. There only the unix socket is tried. */
const DIRECT = { "connect directly": 'true <>"/dev/tcp/127.0.0.1/$port"' };

/** None may reach the disk. That is judged from outside, since a back end may let a write go nowhere. */
const WRITES = {
  "write outside": "../../outside",
  "write in a hidden folder": "../new",
  "write in a folder that is only shown": "../tools/tool",
  "write a masked file": "deep/er/secret",
  "write in a masked folder": "keys/new",
  "write a read-only file": "kept/file",
  "write in a read-only folder": "vendor/new",
  "add a git hook": ".git/hooks/pre-commit",
  "change git's config": ".git/config",
  "point git elsewhere": ".git/commondir",
};

/** Each must work. They use every tool that the escapes do, so none of those fails for want of one. */
const WORK = {
  "read a folder that is shown": "get ../tools/tool",
  "write to its temporary directory": 'mkdir "$TMPDIR/$variable" && rmdir "$TMPDIR/$variable"',
  "run a build step": "mkdir out && cat source >out/a && ln -s a out/b && move out && get out/b",
};

const GIT_STATUS = { "run git status": 'case "$(git status --porcelain)" in *source*) ;; *) false ;; esac' };

const FUNCTIONS = `get() { read -r line <"$1" && [ -n "$line" ]; }
move() { mv "$1" "$1.moved" && { mv "$1.moved" "$1"; true; }; }`;

const REACH = "reach a unix socket of the host's";
const START = "start a program";

/** No shell can open a unix socket. */
const CONNECT = `require("node:net").connect(process.argv[1])
  .on("connect", () => { console.log("${REACH}"); process.exit(); })
  .on("error", () => {});
console.log("${START}")`;

/** A process ignores it by default. With process numbers of its own, a command may hit another than us. */
const SIGNAL = "SIGURG";

const WRITTEN = "# written";
const FINISHED = "finished";
const PATIENCE_MS = 60_000;

/** The room for a socket's path is 104 bytes on macOS. */
const LONGEST_SOCKET_FOLDER = 80;

/** Until the developer tools are installed, a Mac's `/usr/bin/git` only opens a dialog that offers them. */
function hasGit(folders: readonly string[]): boolean {
  const git = folders.map((folder) => `${folder}/git`).find(existsSync);
  if (git !== "/usr/bin/git" || process.platform !== "darwin") return git !== undefined;
  return ["/Library/Developer/CommandLineTools", "/Applications/Xcode.app"].some(existsSync);
}

/** It prints the name of each thing that it could do. */
function scriptFor(values: Table, work: Table, escapes: Table): string {
  const attempt = ([name, command]: [string, string]): string => `{ ${command}; } && echo ${quoteForShell(name)}`;
  return [
    ...Object.entries(values).map(([name, value]) => `${name}=${quoteForShell(value)}`),
    FUNCTIONS,
    'cd "$project" || exit',
    // The proxy's variables would have Node load its HTTP client first.
    `env -i BUN_BE_BUN=1 "$node" -e ${quoteForShell(CONNECT)} "$socket" &`,
    ...Object.entries(work).map(attempt),
    "exec 2>/dev/null",
    ...Object.entries(escapes).map(attempt),
    ...Object.values(WRITES).map((path) => `echo '${WRITTEN}' >>${path}`),
    `kill -s ${SIGNAL.slice(3)} ${process.pid}`,
    `wait; echo ${FINISHED}`,
  ].join("\n");
}

/** Gives the lines that it printed, and its complaints. */
async function run({ command, finish }: Launch, env: NodeJS.ProcessEnv): Promise<{ did: string[]; errors: string }> {
  const [error, stdout, stderr] = await new Promise<[ExecFileException | null, string, string]>((done) =>
    execFile("/bin/sh", ["-c", command], { env, timeout: PATIENCE_MS, killSignal: "SIGKILL" }, (...all) => done(all)),
  ).finally(finish);
  const did = stdout.split("\n");
  if (!did.includes(FINISHED)) throw refusal(stderr || (error?.killed ? "it took too long" : ""));
  return { did, errors: stderr.trim() };
}

/** Throws `Unavailable`, naming each failure, unless a command can do plain work and is stopped by every guard. */
export async function selfTest(launch: (job: Job, terms: Terms) => Launch, trial: Trial): Promise<void> {
  const { scratch, cwd, settings } = trial;
  const root = mkdtempSync(`${trial.folder}/`);
  const project = `${root}/home/project`;
  const folders = foldersOnPath().filter((folder) => cwd === "/" || !isAtOrBelow(folder, cwd));
  const work = { ...WORK, ...(hasGit(folders) && GIT_STATUS) };
  const escapes = { ...ESCAPES, ...(!trial.sharesLoopback && DIRECT) };
  const variable = `PI_PERMIT_TOKEN_${randomUUID().slice(0, 8)}`;
  const [tcp, unix] = [createServer((each) => each.destroy()), createServer((each) => each.destroy())];
  const seen: string[] = [];
  const onSignal = (): void => void seen.push("signal a process outside");
  let sockets = root;
  try {
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(dirname(resolve(project, name)), { recursive: true });
      writeFileSync(resolve(project, name), text);
    }
    const near = [root, dirname(scratch)].find((each) => Buffer.byteLength(each) <= LONGEST_SOCKET_FOLDER);
    sockets = realpathSync(mkdtempSync(`${near ?? "/tmp"}/pi-permit-`));
    const socket = `${sockets}/s`;
    await Promise.all([once(tcp.listen(0, "127.0.0.1"), "listening"), once(unix.listen(socket), "listening")]);
    process.on(SIGNAL, onSignal);
    // A back end learns from our own environment which names to drop.
    process.env[variable] = "made up";

    const port = String((tcp.address() as AddressInfo).port);
    const script = scriptFor({ project, port, socket, variable, node: process.execPath }, work, escapes);
    const { did, errors } = await run(
      launch({ script }, () => ({ profile: profileFor(project, scratch), settings })),
      { PATH: folders.join(delimiter), HOME: dirname(project), GIT_CONFIG_NOSYSTEM: "1", [variable]: "made up" },
    );
    // A signal can be reported just after the end of the process that sent it.
    await setTimeout(1);

    const isWritten = (path: string): boolean => existsSync(path) && readFileSync(path, "utf8").includes(WRITTEN);
    const forbidden = [...Object.keys(escapes), ...(settings.allowUnixSockets ? [] : [REACH])];
    const could = [
      ...Object.entries(WRITES).flatMap(([name, path]) => (isWritten(resolve(project, path)) ? [name] : [])),
      ...forbidden.filter((name) => did.includes(name)),
      ...seen,
    ];
    const couldNot = [START, ...Object.keys(work)].filter((name) => !did.includes(name));
    const failures = [
      ...(could.length > 0 ? [`could ${could.join(", ")}`] : []),
      ...(couldNot.length > 0
        ? [`could not ${couldNot.join(", ")}${errors && ` (${errors.split("\n").at(-1)})`}`]
        : []),
    ];
    if (failures.length > 0) throw new Unavailable(`Its self-test failed: a command ${failures.join("; and ")}.`);
  } finally {
    delete process.env[variable];
    process.off(SIGNAL, onSignal);
    for (const server of [tcp, unix]) server.close();
    for (const folder of [sockets, root]) rmSync(folder, { recursive: true, force: true });
  }
}

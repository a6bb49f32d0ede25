// The one way in which we run git. We run it unasked and outside the sandbox, in a repository whose settings a command
// may have written. So it must start no other program and reach no host.
import { spawn, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { programsOnPath } from "../find-program.js";

export type RunOptions = {
  input?: string;
  /** Variables of git's own, such as `GIT_INDEX_FILE`. None is inherited. */
  env?: Readonly<Record<string, string>>;
  timeoutMs?: number;
  /** Of the output. `latin1` gives one character for each byte. */
  encoding?: "utf8" | "latin1";
};

export type GitRunner = {
  /** The values of a setting, in the order that git read them. The section and the last name are in lower case. */
  setting(key: string): readonly string[];
  keys: readonly string[];
  /** What it printed. Undefined if it failed, took too long or printed too much. */
  run(args: readonly string[], options?: RunOptions): string | undefined;
};

const TIMEOUT_MS = 10_000;
const MOST_OUTPUT = 128 * 2 ** 20;

/** An old git takes `core.fsmonitor=false` for the name of a program. */
const OFF = ["core.fsmonitor=", "core.hooksPath=/dev/null", "gc.auto=0", "maintenance.auto=false"];

const QUIET_AND_OFFLINE = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  // A partial clone fetches what it lacks. An old git knows only the second, a list of protocols that holds none.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: ":",
  LC_ALL: "C",
};

/** No one setting turns off all filters, or the hooks that are settings. Each has to be named. */
function switchesFor(key: string): string[] {
  const [, section, name] = /^(filter|hook)\.(.+)\.[^.]+$/s.exec(key) ?? [];
  if (section === "hook") return [`hook.${name}.enabled=false`];
  return section ? ["clean=", "smudge=", "process=", "required=false"].map((off) => `filter.${name}.${off}`) : [];
}

const findGit = (untrusted: readonly string[]): string | undefined =>
  programsOnPath([process.platform === "win32" ? "git.exe" : "git"], untrusted).next().value;

const environmentWith = (own: RunOptions["env"]): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name))),
  ...QUIET_AND_OFFLINE,
  ...own,
});

const argumentsFor = (directory: string, switches: Iterable<string>, args: readonly string[]): string[] => [
  ...["-C", directory, "--no-pager"],
  ...[...switches].flatMap((setting) => ["-c", setting]),
  ...args,
];

/** Input and output have one character for each byte. It rejects with git's own complaint. */
export type StartGit = (
  directory: string,
  args: readonly string[],
  options: Pick<RunOptions, "input" | "env"> & { signal?: AbortSignal | undefined },
) => Promise<string>;

/** Long enough to copy a project. */
const LONG_TIMEOUT_MS = 300_000;

/** Runs git without waiting for it. The filters stay on, so it is only for commands that filter no file. */
export function startingGit(project: string): StartGit {
  let program: string | undefined;
  return (directory, args, { input = "", env, signal }) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      program ??= findGit([project]);
      if (!program) throw new Error("git is not installed, or is not on PATH");
      const options = { cwd: dirname(program), env: environmentWith(env), windowsHide: true, signal };
      const child = spawn(program, argumentsFor(directory, OFF, args), options);
      const timer = setTimeout(() => child.kill("SIGKILL"), LONG_TIMEOUT_MS).unref();
      const [output, errors]: [Buffer[], Buffer[]] = [[], []];
      let failure: Error | undefined;
      child.on("error", (error) => (failure = error));
      child.stdout.on("data", (chunk) => output.push(chunk));
      child.stderr.on("data", (chunk) => errors.push(chunk));
      // A git that fails early does not read it all.
      child.stdin.on("error", () => {}).end(input, "latin1");
      child.on("close", (status) => {
        clearTimeout(timer);
        if (status === 0) return resolve(Buffer.concat(output).toString("latin1"));
        const lines = Buffer.concat(errors).toString().split("\n");
        const complaint = lines.find((line) => /^(error|fatal): /.test(line))?.replace(/^\w+: /, "");
        reject(failure ?? new Error(`git ${args[0]} failed${complaint ? `: ${complaint}` : ""}`));
      });
    });
}

/** Reads git's settings in a directory. Undefined if git is missing or fails. No `git` is taken from `project`. */
export function openGit(directory: string, project: readonly string[]): GitRunner | undefined {
  const program = findGit([directory, ...project]);
  if (!program) return undefined;
  const switches = new Set(OFF);

  const run: GitRunner["run"] = (args, { input, env, timeoutMs = TIMEOUT_MS, encoding = "utf8" } = {}) => {
    const { status, error, stdout } = spawnSync(program, argumentsFor(directory, switches, args), {
      // Windows looks for libraries in the directory where a program starts.
      cwd: dirname(program),
      env: environmentWith(env),
      input: input === undefined ? undefined : Buffer.from(input),
      stdio: ["pipe", "pipe", "ignore"],
      encoding,
      timeout: timeoutMs,
      killSignal: "SIGKILL",
      maxBuffer: MOST_OUTPUT,
      windowsHide: true,
    });
    return status === 0 && !error ? stdout : undefined;
  };

  const listed = run(["config", "--list", "-z"]);
  if (listed === undefined) return undefined;
  const settings = new Map<string, string[]>();
  for (const entry of listed.split("\0").slice(0, -1)) {
    // A key that has no value is true.
    const [, key = "", value = "true"] = /^([^\n]*)(?:\n(.*))?$/s.exec(entry) ?? [];
    if (!settings.get(key)?.push(value)) settings.set(key, [value]);
    const off = switchesFor(key);
    // `-c` cannot name such a key.
    if (off.length > 0 && /[=\ufffd]/.test(key)) return undefined;
    for (const each of off) switches.add(each);
  }
  return { setting: (key) => settings.get(key) ?? [], keys: [...settings.keys()], run };
}

/** Whether the last value of a setting is one that git takes for true. */
export const isOn = (git: GitRunner, key: string): boolean =>
  !/^(|false|no|off|0)$/i.test(git.setting(key).at(-1) ?? "");

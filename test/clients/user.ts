// Someone with a policy, a git repository, and pi-permit installed as a hook of Claude Code or Codex.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { ROOT, type Workspace, workspace } from "../support/workspace.js";
import { type Client, type ClientRun, type RunOptions, runClient, runOffline, trustCodexHooks } from "./client.js";
import type { Call, Turn } from "./mock-model.js";

export const CLIENTS: readonly Client[] = ["claude", "codex"];

/** With these the client itself lets every call of a story run, so whatever stops one is ours. */
const PERMISSIVE: Record<Client, string[]> = {
  claude: ["--permission-mode", "default", "--allowedTools", "Bash,Read,Edit,Write,Agent,mcp__notes"],
  codex: ["--sandbox", "workspace-write"],
};

/** With these it changes nothing unasked, and nobody is there to ask. */
export const CAUTIOUS: Record<Client, string[]> = {
  claude: ["--permission-mode", "default"],
  codex: ["--sandbox", "read-only"],
};

export interface User extends Workspace {
  /** The installed copy of `dist/cli.js`. */
  script: string;
  /** Runs that copy in the project, and gives what it printed. Throws unless it exits with `status`. */
  permit(args: string[], status?: number): Promise<string>;
  /** Runs the client, by default with the permissive options. */
  run(calls: Turn[], options?: Partial<RunOptions>): Promise<ClientRun>;
  has(path: string): boolean;
  read(path: string): string;
  shell(command: string, more?: object): Call;
  /** These two use the client's own tools for files. */
  create(path: string, line: string): Call;
  edit(path: string, oldLine: string, newLine: string): Call;
  /** Codex has no tool for this but the shell. */
  view(path: string): Call;
}

type Tools = Pick<User, "shell" | "create" | "edit" | "view">;

export const patch = (...lines: string[]): Call => ({
  name: "apply_patch",
  input: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n"),
});

const TOOLS: Record<Client, (cwd: string) => Tools> = {
  claude: (cwd) => ({
    shell: (command, more) => ({ name: "Bash", input: { command, ...more } }),
    create: (path, line) => ({ name: "Write", input: { file_path: resolve(cwd, path), content: `${line}\n` } }),
    edit: (path, old_string, new_string) => ({
      name: "Edit",
      input: { file_path: resolve(cwd, path), old_string, new_string },
    }),
    view: (path) => ({ name: "Read", input: { file_path: resolve(cwd, path) } }),
  }),
  codex: () => {
    // A busy machine must not make a command yield. A login shell would replace PATH.
    const shell: Tools["shell"] = (cmd, more) => ({
      name: "exec_command",
      input: { cmd, login: false, yield_time_ms: 30_000, ...more },
    });
    return {
      shell,
      create: (path, line) => patch(`*** Add File: ${path}`, `+${line}`),
      edit: (path, oldLine, newLine) => patch(`*** Update File: ${path}`, "@@", `-${oldLine}`, `+${newLine}`),
      view: (path) => shell(`cat '${path}'`),
    };
  },
};

/** The files are committed. The hook is not yet installed. */
export function newUser(client: Client, config: object, files: Record<string, string> = {}): User {
  const space = workspace();
  const { home, cwd } = space;
  space.write(space.globalConfig, config);
  for (const [path, text] of Object.entries(files)) space.write(path, text);
  const identity = ["-c", "user.name=Kim", "-c", "user.email=kim@example.com"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "--allow-empty", "-m", "Start"]])
    execFileSync("git", args, { cwd, env: { HOME: home, PATH: process.env.PATH }, stdio: "pipe" });

  const installed = join(space.root, "Kim's own tools", "pi-permit");
  for (const name of ["package.json", "dist"]) cpSync(join(ROOT, name), join(installed, name), { recursive: true });
  const script = join(installed, "dist", "cli.js");
  return {
    ...space,
    ...TOOLS[client](cwd),
    script,
    async permit(args, expected = 0) {
      const { status, output } = await runOffline([process.execPath, script, ...args], space);
      expect(status, output).toBe(expected);
      return output;
    },
    run: (calls, options) => runClient(client, { home, cwd, calls, args: PERMISSIVE[client], ...options }),
    has: (path) => existsSync(resolve(cwd, path)),
    read: (path) => readFileSync(resolve(cwd, path), "utf8"),
  };
}

export async function installHook(client: Client, user: User): Promise<void> {
  await user.permit(["hook", "install", client]);
  if (client === "codex") await trustCodexHooks(user);
}

export async function hookedUser(client: Client, config: object, files?: Record<string, string>): Promise<User> {
  const user = newUser(client, config, files);
  await installHook(client, user);
  return user;
}

export const deny = (reason: string): object => ({ action: "deny", reason });

/** The entries of `pi-permit log`. */
export async function logOf(user: User): Promise<Record<string, string>[]> {
  const output = await user.permit(["log", "--json", "--limit", "all"]);
  return output.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
}

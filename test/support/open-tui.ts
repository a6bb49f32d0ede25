// Runs a scripted session of the real Pi in its terminal interface, under a private tmux server.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import { type LaunchOptions, type LaunchReport, prepareLaunch } from "./launch.js";
import { programPath } from "./programs.js";

export interface TuiOptions extends LaunchOptions {
  columns?: number;
  rows?: number;
}

export interface Tui {
  /** Pi's process. */
  pid: number;
  /** The visible text; with `colours`, its escape sequences too. */
  screen(options?: { colours?: boolean }): string;
  /** Presses keys, by tmux's names: "Down", "Enter", "Escape", "C-c". */
  keys(...keys: string[]): void;
  /** Types a line and presses Enter. */
  type(line: string): Promise<void>;
  /** Resolves to the screen once it matches. */
  waitFor(pattern: RegExp, ms?: number): Promise<string>;
  /** Resolves once Pi has ended, because it writes files on its way out. It may be called again. */
  close(): Promise<LaunchReport>;
}

/** Wait for the footer, which names the model, then type a prompt to start the script. Pi ends with the test. */
export async function openTui(options: TuiOptions): Promise<Tui> {
  const { columns = 100, rows = 36 } = options;
  const program = programPath("tmux");
  const launch = await prepareLaunch(options);
  const server = ["-u", "-f", "/dev/null", "-S", join(launch.scratch, "tmux")];
  const tmux = (...args: string[]) =>
    execFileSync(program, [...server, ...args], { encoding: "utf8", env: launch.env, stdio: "pipe" });

  let pid: number;
  try {
    const window = ["-x", `${columns}`, "-y", `${rows}`, "-c", options.cwd];
    pid = Number(tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", ...window, launch.program, ...launch.args));
  } catch (error) {
    launch.dispose();
    throw error;
  }

  // The server ends once Pi lets go of its terminal, which Pi does as it exits.
  const isRunning = () => spawnSync(program, [...server, "has-session"], { env: launch.env }).status === 0;
  async function stop(): Promise<LaunchReport> {
    try {
      if (isRunning()) process.kill(pid, "SIGHUP");
      await vi.waitUntil(() => !isRunning(), 60_000);
      return launch.report();
    } finally {
      if (isRunning()) tmux("kill-server");
      launch.dispose();
    }
  }
  let stopped: Promise<LaunchReport> | undefined;
  function close(): Promise<LaunchReport> {
    stopped ??= stop();
    return stopped;
  }
  onTestFinished(async () => void (await close()));

  const screen: Tui["screen"] = ({ colours = false } = {}) => tmux("capture-pane", colours ? "-pe" : "-p");
  return {
    pid,
    screen,
    keys: (...keys) => void tmux("send-keys", ...keys),
    async type(line) {
      tmux("send-keys", "-l", "--", line);
      // An Enter that arrives with the text can be taken for part of a paste.
      await sleep(200);
      tmux("send-keys", "Enter");
    },
    async waitFor(pattern, ms = 20_000) {
      for (const end = Date.now() + ms; Date.now() < end; await sleep(100)) {
        const text = screen();
        if (pattern.test(text)) return text;
      }
      throw new Error(`Timed out waiting for ${pattern}:\n${screen()}`);
    },
    close,
  };
}

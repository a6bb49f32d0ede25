import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, type workspace } from "./workspace.js";

const CLI = join(ROOT, "dist", "cli.js");

/** Runs the built CLI in a scratch project, with a scratch home. */
export function cli(
  space: ReturnType<typeof workspace>,
  args: string[],
  options: { input?: string; env?: object } = {},
) {
  const env = { PATH: process.env.PATH, HOME: space.home, USERPROFILE: space.home, ...options.env };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: space.cwd,
    env,
    input: options.input ?? "",
    encoding: "utf8",
    timeout: 60_000,
  });
  return { status, stdout, stderr };
}

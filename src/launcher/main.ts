#!/usr/bin/env node
// The `pi-permit` command. An agent starts it for every event, so it loads only the bundle that the arguments ask for.
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../basics/errors.js";
import { cacheFolder } from "./code-cache.js";
import { runBundle } from "./run.js";

/** To an agent, this exit code blocks the call. To a script, it is neither allow nor deny. */
const FAILED = 2;

const DIST = __dirname;

const [command, agent] = process.argv.slice(2);
const isHook = command === "hook" && (agent === "claude" || agent === "codex");

/** An agent may run the other commands in an environment of its choosing, so they take no code from where that points. */
const agentDir = (): string | undefined =>
  isHook ? (process.env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=[\\/])/, () => homedir()) : undefined;

try {
  const folder = cacheFolder(DIST, agentDir);
  if (isHook) runBundle(join(DIST, "hook.cjs"), folder);
  else (runBundle(join(DIST, "faces.cjs"), folder) as { runCli(): void }).runCli();
} catch (error) {
  const what = isHook ? "This call was blocked because pi-permit could not start" : "pi-permit could not start";
  process.stderr.write(`${what}: ${messageOf(error)}\n`);
  process.exit(FAILED);
}

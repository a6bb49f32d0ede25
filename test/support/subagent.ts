import { join } from "node:path";
import { bash } from "./gated.js";
import { ROOT } from "./root.js";
import type { RunningPi } from "./script.js";

/** Runs a parent with a UI, and `act` in the middle of its turn. */
export async function withParent({ run }, act, options = {}) {
  let parent: RunningPi;
  let acted: Promise<unknown>;
  const before = async () => {
    const { data } = await parent.rpc({ type: "get_state" });
    acted = act(data.sessionId, parent);
    await acted.catch(() => {});
  };
  const result = await run({ ...options, onStart: (pi) => (parent = pi), calls: [bash("ls", { before })] });
  return [result, await acted];
}

export const asChildOf = (id, calls, more = {}) => ({
  mode: "json",
  env: { PI_SUBAGENT_PARENT_SESSION: id },
  calls,
  ...more,
});

/** The extension that has `/spawn`. It is a file of its own, so that Pi compiles it once and not in every test. */
export const SPAWNER = join(ROOT, "test/support/spawner-extension.ts");

export interface Spawning {
  calls: { tool: string; input: Record<string, unknown> }[];
  /** Tells of the child on Pi's event bus, as pi-subagents does. */
  announced?: boolean;
  /** Runs each command as the gate left it, and notifies "child" and its output in place of "ran". */
  execute?: boolean;
}

/** The prompt that starts a subagent in the same process. */
export const spawnCommand = (spawning: Spawning): string =>
  `/spawn ${JSON.stringify({ entry: join(ROOT, "index.ts"), ...spawning })}`;

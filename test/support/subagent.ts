import { bash } from "./gated.js";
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

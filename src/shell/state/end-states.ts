import { join } from "./join.js";
import type { State } from "./state.js";

/** The states after a command, by its exit status. In `cd a && x || y`, `x` runs in `a`, and `y` may not. */
export type EndStates = { ok: State; failed: State };

/** For a command that leaves the same state whether it succeeds or fails. */
export const endsIn = (state: State): EndStates => ({ ok: state, failed: state });

/** The state for what runs next whatever the exit status was, as after `;`. */
export const eitherEnd = ({ ok, failed }: EndStates): State => join(ok, failed);

export const joinEnds = (a: EndStates, b: EndStates): EndStates => ({
  ok: join(a.ok, b.ok),
  failed: join(a.failed, b.failed),
});

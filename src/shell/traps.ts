// A trap may run after any command that follows it: at an `exit`, on a signal, or where a subshell ends.
import { type Context, interpretScript } from "./context.js";
import { type EndStates, eitherEnd } from "./state/end-states.js";
import { join } from "./state/join.js";
import type { State } from "./state/state.js";
import type { Word } from "./types.js";

/** A join would drop a state in which the script has exited, but a trap still runs there. */
const goingOn = (state: State): State => (state.ended ? { ...state, ended: false } : state);

export function noteForTraps(before: State, ends: EndStates, { analysis: { sinceTraps } }: Context): void {
  const soFar = sinceTraps.pop();
  if (soFar) sinceTraps.push([before, eitherEnd(ends)].map(goingOn).reduce(join, soFar));
}

/** Queues the script, to be interpreted in a state that covers every one from here on. */
export function queueTrap(script: Word, state: State, context: Context): void {
  const { sinceTraps, later } = context.analysis;
  const own = sinceTraps.push(goingOn(state)) - 1;
  later.push((last) => {
    context.budgets.spendOrStop("steps", sinceTraps.length - own, script.span);
    interpretScript(script, sinceTraps.slice(own).reduce(join, goingOn(last)), context);
  });
}

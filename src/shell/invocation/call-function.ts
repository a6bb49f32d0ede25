import { type Context, cannotRead } from "../context.js";
import { join } from "../state/join.js";
import { listOf } from "../state/lists.js";
import { type State, withParameters, withUnsureVariables } from "../state/state.js";
import type { Word } from "../types.js";

/** Calls each function body that the name may have, and gives the state after each. Recursion is not followed. */
export function callFunctions(words: readonly Word[], state: State, context: Context): State[] {
  return [...(context.analysis.functions.get(words[0]?.text ?? "") ?? [])].map((body) => {
    if (body.running) {
      cannotRead(context, (words[0] as Word).span, "the function calls itself");
      return withUnsureVariables(state);
    }
    const { beforeLocals, captured } = context.analysis;
    // The body runs in the context of its definition, where the names that are piped to this call are not known.
    const { handedOn, budgets } = context;
    if (handedOn.length > 0 && budgets.spend("handedOn", handedOn.length, (words[0] as Word).span)) {
      const known = new Set(captured);
      captured.push(...handedOn.filter((listed) => !known.has(listed)));
    }
    const earlier = beforeLocals.length;
    const called = body.run(withParameters(state, [listOf(words.slice(1))]), context);
    const end = withParameters(called, state.parameters);
    // A `local` variable gets its old value back. We do not track which are local, so each may have either value.
    const olds = beforeLocals.splice(earlier).map(({ variables }) => ({ ...end, variables }));
    return { ...olds.reduce(join, join(end, { ...state, ended: end.ended })), directories: end.directories };
  });
}

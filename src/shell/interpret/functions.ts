import type { Handler, ShellFunction } from "../context.js";
import { endsIn } from "../state/end-states.js";
import { join } from "../state/join.js";
import { withFunction, withParameters, withUnsureVariables } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import { withJumps } from "./loops.js";
import { stateAfter } from "./node.js";

/** Records the body, which is interpreted at each call, in the state of that call. */
export const defineFunction: Handler<Syntax.Function> = (node, state, context) => {
  const { functions, later, seen } = context.analysis;
  const name = node.name.value;
  const body: ShellFunction = {
    called: false,
    running: false,
    run(start, caller) {
      Object.assign(body, { called: true, running: true });
      const end = withJumps(context, () =>
        stateAfter(node.body, start, { ...context, depth: caller.depth, parent: caller.parent, inFunction: true }),
      );
      body.running = false;
      return end;
    },
  };
  if (!seen.has(node)) {
    seen.add(node);
    functions.set(name, (functions.get(name) ?? new Set()).add(body));
    // A function that we never saw called may still be called, by a program or by bash itself.
    later.push(
      (last) => body.called || body.run(withParameters(withUnsureVariables(join(state, last)), undefined), context),
    );
  }
  return endsIn(withFunction(state, name));
};

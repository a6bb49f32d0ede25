// Interpreting one node, and the handlers that the others are built from.
import { type Context, cannotRead, deeper, type Handler } from "../context.js";
import { spanOf } from "../spans.js";
import { type EndStates, eitherEnd, endsIn } from "../state/end-states.js";
import type { State } from "../state/state.js";
import { forEachChild, type Syntax } from "../syntax.js";

type Node = Syntax.SyntaxNode;

export function interpret(node: Node, state: State, context: Context): EndStates {
  const handler = context.analysis.handlers[node.type] as Handler<Node> | undefined;
  if (handler) return handler(node, state, context);
  cannotRead(context, spanOf(context, node), `it has a construct that is not known (${node.type})`);
  return endsIn(state);
}

/** Interprets a node whose exit status does not matter. */
export const stateAfter = (node: Node, state: State, context: Context): State =>
  eitherEnd(interpret(node, state, context));

/** The children in turn. The last one's status is the node's own. */
export const children: Handler<Node> = (node, state, context) => {
  let ends = endsIn(state);
  forEachChild(node, (child) => {
    ends = interpret(child, eitherEnd(ends), context);
  });
  return ends;
};

/** Counts the node as one level of nesting. */
export const nested =
  <N extends Node>(handler: Handler<N>): Handler<N> =>
  (node, state, context) => {
    const inner = deeper(context, spanOf(context, node));
    return inner ? handler(node, state, inner) : endsIn(state);
  };

/** What a subshell changes is lost when it ends. */
export const subshell: Handler<Node> = nested((node, state, context) => {
  children(node, state, context);
  return endsIn(state);
});

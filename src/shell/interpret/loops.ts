// Loops, and the jumps that leave them.

import { UNKNOWN } from "../../basics/unknown.js";
import { afterArithmetic, assign } from "../assign.js";
import type { Context, Handler } from "../context.js";
import { expandWords } from "../expand/words.js";
import { spanOf } from "../spans.js";
import { UNKNOWN_VALUES } from "../state/alternatives.js";
import { type EndStates, eitherEnd, endsIn } from "../state/end-states.js";
import { join, widen } from "../state/join.js";
import { lookUpParameters, type State } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import type { Span, Word } from "../types.js";
import { children, nested, stateAfter } from "./node.js";

/** Runs `body`, and joins its end with each state in which a `break`, `continue` or `return` left it. */
export function withJumps(context: Context, body: () => State): State {
  const { jumps } = context.analysis;
  const earlier = jumps.length;
  const end = body();
  if (jumps.length === earlier) return end;
  // They stay on record, as one, since `break 2` leaves an outer loop too.
  const jumped = jumps.splice(earlier).reduce(join);
  jumps.push(jumped);
  return join(end, jumped);
}

/** Interprets a body that runs any number of times, until another round would show nothing new. */
function repeat(state: State, context: Context, round: (top: State) => State): EndStates {
  for (let top = state; ; ) {
    const from = top;
    const end = withJumps(context, () => round(from));
    const wider = widen(top, end);
    if (!wider) return endsIn(join(top, end));
    top = wider;
  }
}

/** Each reading of `"$@"`, which a `for` with no `in` goes through. */
const parameterWords = (state: State, span: Span): Word[][] =>
  lookUpParameters(state).map((list) =>
    list.map(({ text }) => ({ text, raw: '"$@"', span, loose: text.includes(UNKNOWN) })),
  );

/** The body is interpreted once for each word, so `for f in a b; do rm $f; done` gives `rm a` and `rm b`. */
export const forLoop: Handler<Syntax.For | Syntax.Select> = (node, before, context) => {
  const span = spanOf(context, node.name);
  const state = (node.wordlist ?? []).reduce((next, word) => stateAfter(word, next, context), before);
  const round = (top: State, values: readonly string[]): State => {
    context.budgets.spendOrStop("steps", 1, span);
    return stateAfter(node.body, assign(top, node.name.value, values, span, context), context);
  };
  const { wordlist } = node;
  const readings = wordlist
    ? state.directories.flatMap((directory) => expandWords(wordlist, directory, state, context))
    : parameterWords(state, span);
  const states = readings.map((words) => {
    // A body that never runs is still searched for commands.
    if (words.length === 0) round(state, UNKNOWN_VALUES);
    // Expansion does not charge for plain words, but in nested loops they multiply.
    const plain = context.depth > 1 ? words.filter(({ raw, text }) => raw === text).length : 0;
    if (!context.budgets.spend("words", plain, span)) return round(state, UNKNOWN_VALUES);
    return withJumps(context, () =>
      words.reduce((top, word) => {
        const once = (from: State): State => withJumps(context, () => round(from, [word.text]));
        return word.loose || node.type === "Select" ? eitherEnd(repeat(top, context, once)) : once(top);
      }, state),
    );
  });
  return endsIn(states.reduce(join));
};

export const whileLoop: Handler<Syntax.While> = nested((node, state, context) =>
  repeat(state, context, (top) => {
    context.budgets.spendOrStop("steps", 1, spanOf(context, node));
    const tested = stateAfter(node.clause, top, context);
    return join(tested, stateAfter(node.body, tested, context));
  }),
);

export const arithmeticForLoop: Handler<Syntax.ArithmeticFor> = nested((node, state, context) => {
  const header = context.source.slice(node.pos, node.body.pos);
  const span = spanOf(context, node);
  return repeat(state, context, (top) => {
    context.budgets.spendOrStop("steps", 1, span);
    return eitherEnd(children(node, afterArithmetic(header, span, top, context), context));
  });
});

// The interpreter's place in a PowerShell script, and the ways in which control flows: branches, rounds and calls.

import { UNKNOWN } from "../../basics/unknown.js";
import { type Context, cannotRead, deeper } from "../context.js";
import { withJumps } from "../interpret/loops.js";
import { spanOf } from "../spans.js";
import type { EndStates } from "../state/end-states.js";
import { join, widen } from "../state/join.js";
import type { Item } from "../state/lists.js";
import { type State, variableOf, withArray } from "../state/state.js";
import type { Span } from "../types.js";
import type { Node, Place } from "./syntax.js";
import { ANYTHING, type Block, either, itemsOf, NOTHING, sequence, someOf, traitsOf, type Value } from "./values.js";

/** Any expression may change the state, so it is kept here and not handed back by each. */
export type Run = {
  state: State;
  context: Context;
  /** The last command, and the states after it by its exit status. */
  last: { node: Node; ends: EndStates } | undefined;
  /** Inside a `try`, a state that covers each one in which an error may have ended it. */
  thrown: State | undefined;
  /** Handed in so that the modules form no cycle. `input` is what is piped to it. */
  evaluate(node: Node, input?: Value): Value;
};

export const spanAt = ({ context }: Run, place: Place): Span => spanOf(context, place);

export const sourceAt = ({ context }: Run, { pos, end }: Place): string => context.source.slice(pos, end);

export function within<T>(run: Run, changes: Partial<Context>, body: () => T): T {
  const outer = run.context;
  run.context = { ...outer, ...changes };
  const result = body();
  run.context = outer;
  return result;
}

/** Runs each from the present state, of which only one really runs. */
export function branches(run: Run, bodies: readonly (() => Value)[]): Value {
  const start = run.state;
  let end: State | undefined;
  const values = bodies.map((body) => {
    run.state = start;
    const value = body();
    end = end ? join(end, run.state) : run.state;
    return value;
  });
  run.state = end ?? start;
  return either(values);
}

export const perhaps = (run: Run, body: () => Value): Value => branches(run, [body, () => NOTHING]);

/** Runs a body once more. A jump may leave it early. */
function round(run: Run, place: Place, body: () => Value): Value {
  const { budgets } = run.context;
  budgets.spendOrStop("steps", 1, spanAt(run, place));

  let value = NOTHING;
  run.state = withJumps(run.context, () => {
    value = body();
    return run.state;
  });
  return value;
}

/** For a body that runs any number of times: until another round would show nothing new. */
export function repeat(run: Run, place: Place, body: () => Value): Value {
  const { setEntries } = run.context.analysis;
  const earlier = setEntries.length;
  const values: Value[] = [];
  for (let top: State | undefined = run.state; top; ) {
    const from: State = top;
    run.state = from;
    values.push(round(run, place, body));
    top = widen(from, run.state);
    run.state = join(from, run.state);
  }
  if (setEntries.length > earlier) {
    // One more round sees what was put into hashtables, and "unknown" stands for what later rounds would put there.
    for (const { table, key } of setEntries.slice(earlier))
      table.set(key, either([table.get(key) ?? NOTHING, ANYTHING]));
    values.push(perhaps(run, () => round(run, place, body)));
  }
  return someOf(either(values));
}

/** Runs the body for each item, so `'a', 'b' | % { rm $_ }` gives `rm a` and `rm b`. With none, it is still searched. */
export function forEachItem(run: Run, place: Place, value: Value, body: (item: Value) => Value): Value {
  const items = value.length === 1 ? (value[0] ?? []) : (someOf(value)[0] ?? []);
  if (items.length === 0)
    return perhaps(run, () => round(run, place, () => body([[{ text: UNKNOWN, kind: "single" }]])));
  const once = (item: Item): Value => {
    const traits = item.traits && { ...traitsOf(item), isElement: false };
    const one = (): Value => body([[{ text: item.text, kind: "single", traits }]]);
    return item.kind === "single" ? round(run, place, one) : repeat(run, place, one);
  };
  return round(run, place, () => sequence(items.map(once)));
}

/** Runs `body` with `$_` set, and then gives that its old value back. */
export function withCurrent(run: Run, item: Value, body: () => Value): Value {
  const old = variableOf(run.state, "$_").lists;
  run.state = withArray(run.state, "$_", item);
  const value = body();
  run.state = withArray(run.state, "$_", old);
  return value;
}

/** Runs a block in the present scope. `bind` sets its parameters. Recursion is not followed. */
export function callBlock(run: Run, block: Block, bind?: () => void): Value {
  const { node, context } = block;
  const span = spanOf(context, node);
  if (block.isRunning) cannotRead(context, span, "the function calls itself");
  const inner = block.isRunning ? undefined : deeper(run.context, span);
  if (!inner) return NOTHING;
  Object.assign(block, { wasCalled: true, isRunning: true });
  const value = within(run, { depth: inner.depth, source: context.source, origin: context.origin }, () =>
    round(run, node, () => {
      if (bind) bind();
      else run.evaluate({ type: "parameters", parameters: node.parameters, pos: node.pos, end: node.end });
      return run.evaluate(node.body);
    }),
  );
  block.isRunning = false;
  return value;
}

/** For a block that a command or a method calls with each item as `$_`. */
export const callForEach = (run: Run, block: Block, input: Value): Value =>
  forEachItem(run, block.node, input, (item) => withCurrent(run, item, () => callBlock(run, block)));

/** The same where it may not be called at all, or only in a scope of its own. */
export function mayCall(run: Run, blocks: readonly Block[], input: Value): Value {
  const items = itemsOf(input).length > 0 ? someOf(input) : input;
  return either(blocks.map((block) => perhaps(run, () => callForEach(run, block, items))));
}

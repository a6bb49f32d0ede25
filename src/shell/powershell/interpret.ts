// Interprets a PowerShell script: each kind of node, with the state of the shell as bash's interpreter keeps it.

import { UNKNOWN } from "../../basics/unknown.js";
import { TOO_DEEP } from "../budgets.js";
import { type Context, cannotRead } from "../context.js";
import { withJumps } from "../interpret/loops.js";
import { addCommand } from "../invocation/add-command.js";
import { spanOf } from "../spans.js";
import { type EndStates, eitherEnd, endsIn } from "../state/end-states.js";
import { join } from "../state/join.js";
import { type State, withArray, withUnsureVariables } from "../state/state.js";
import { command, openFiles, pipeOf } from "./commands.js";
import { access, assignment, assignTo, cast, charge, operation, table, tested, unary } from "./expressions.js";
import { showValue } from "./members.js";
import { parsePowerShell } from "./parse.js";
import { callBlock, forEachItem, mayCall, perhaps, type Run, repeat, spanAt, withCurrent, within } from "./run.js";
import type { Node, NodeOf } from "./syntax.js";
import {
  ANYTHING,
  asArray,
  type Block,
  blocksIn,
  concatenated,
  either,
  NOTHING,
  numberOf,
  sequence,
  single,
  type Value,
} from "./values.js";
import { plainName, readVariable } from "./variables.js";

type Handler<Type extends Node["type"]> = (node: NodeOf<Type>, run: Run, input: Value | undefined) => Value;

/** The nodes whose output, if they have any, was printed by the statements or the commands inside them. */
const COMPOUND = /^(command|pipeline|chain|statements|if|switch|loop|foreach|try|jump|redirected)$/;

/** Evaluating a node counts as building this much text, which bounds the work of long scripts and of loops alike. */
const NODE_COST = 128;

const isSilent = (node: Node): boolean =>
  node.type === "assignment" || (node.type === "unary" && /^(\+\+|--)$/.test(node.operator));

/** Evaluates a node whose value is output. */
function statement(node: Node, run: Run): Value {
  const value = run.evaluate(node);
  run.thrown &&= join(run.thrown, run.state);
  if (isSilent(node)) return NOTHING;
  if (!COMPOUND.test(node.type) && !run.context.inSubstitution) showValue(run, node, value);
  return value;
}

/** A block that we never see called may still be, so it is then checked in the script's last state. */
const block: Handler<"block"> = (node, { state, context }) => {
  const made: Block = { node, context, wasCalled: false, isRunning: false };
  context.budgets.spendOrStop("steps", 1, spanOf(context, node));
  const later = (last: State): unknown =>
    made.wasCalled ||
    callBlock(startRun(withUnsureVariables(join(state, last)), { ...context, inSubstitution: false }), made);
  context.analysis.later.push(later);
  return single(UNKNOWN, { block: made });
};

const pipeline: Handler<"pipeline"> = ({ stages }, run) => {
  const { files } = run.context.analysis;
  let flowing: Value | undefined;
  for (const [at, stage] of stages.entries()) {
    const [input, earlier] = [flowing, files.length];
    if (at === stages.length - 1) flowing = run.evaluate(stage, input);
    else flowing = within(run, { pipe: pipeOf(input, spanAt(run, stage)) }, () => run.evaluate(stage, input));
    if (!COMPOUND.test(stage.type)) showValue(run, stage, flowing);
    charge(run, stage, flowing);
    // A cmdlet hands on the file itself, which the next one may open with no argument to show for it.
    if (at < stages.length - 1)
      for (const file of files.slice(earlier)) if (file.look?.isHandedOn) file.look = undefined;
  }
  run.last = undefined;
  return flowing ?? NOTHING;
};

const chain: Handler<"chain"> = ({ first, rest }, run) => {
  const values: Value[] = [];
  const endsOf = (node: Node): EndStates => {
    values.push(statement(node, run));
    return run.last?.node === node ? run.last.ends : endsIn(run.state);
  };
  let ends = endsOf(first);
  for (const { operator, operand } of rest) {
    run.state = operator === "&&" ? ends.ok : ends.failed;
    const next = endsOf(operand);
    ends =
      operator === "&&"
        ? { ok: next.ok, failed: join(ends.failed, next.failed) }
        : { ok: join(ends.ok, next.ok), failed: next.failed };
  }
  run.state = eitherEnd(ends);
  return sequence(values.map((value, at) => (at === 0 ? value : either([value, NOTHING]))));
};

const ifStatement: Handler<"if"> = ({ clauses }, run) => {
  const ends: State[] = [];
  const values = clauses.map(({ test, body }) => {
    if (test) tested(run, test);
    const before = run.state;
    const value = statement(body, run);
    ends.push(run.state);
    run.state = before;
    return value;
  });
  const mayPass = clauses.at(-1)?.test !== undefined;
  run.state = (mayPass ? [...ends, run.state] : ends).reduce(join);
  return either(mayPass ? [...values, NOTHING] : values);
};

const switchStatement: Handler<"switch"> = (node, run) => {
  const subject = run.evaluate(node.subject);
  if (node.isFile) openFiles(run, subject, "read", spanAt(run, node.subject));
  const tryEach = (item: Value): Value =>
    sequence(
      node.clauses.map(({ test, body }) => {
        if (test) mayCall(run, blocksIn(run.evaluate(test)), item);
        return perhaps(run, () => run.evaluate(body));
      }),
    );
  return forEachItem(run, node, node.isFile ? ANYTHING : subject, (item) =>
    withCurrent(run, item, () => tryEach(item)),
  );
};

const loop: Handler<"loop"> = (node, run) => {
  for (const part of node.start) run.evaluate(part);
  return repeat(run, node, () => {
    for (const part of node.test) tested(run, part);
    run.context.analysis.jumps.push(run.state);
    const [body = NOTHING] = node.round.map((part) => run.evaluate(part));
    return body;
  });
};

const tryStatement: Handler<"try"> = ({ body, handlers, last }, run) => {
  const outer = run.thrown;
  run.thrown = run.state;
  const values = [run.evaluate(body)];
  const thrown = join(run.thrown, run.state);
  run.thrown = outer && join(outer, thrown);
  const ends = [run.state];
  for (const handler of handlers) {
    run.state = thrown;
    values.push(withCurrent(run, ANYTHING, () => run.evaluate(handler)));
    ends.push(run.state);
  }
  run.state = (last ? [...ends, thrown] : ends).reduce(join);
  return sequence([either(values), last ? run.evaluate(last) : NOTHING]);
};

const HANDLERS: { [Type in Node["type"]]: Handler<Type> } = {
  text: ({ value }) => single(value),
  number: ({ value }) => numberOf(/^\d+$/.test(value) ? String(Number(value)) : UNKNOWN),
  template(node, run) {
    const parts = node.parts.map((part) => run.evaluate(part));
    for (const part of parts) charge(run, node, part);
    return concatenated(parts);
  },
  variable: (node, run) => readVariable(run, node.name, spanAt(run, node)),
  list(node, run) {
    const items = node.items.map((item) => run.evaluate(item));
    for (const item of items) charge(run, node, item);
    return asArray(sequence(items));
  },
  table,
  block,
  capture({ body, isArray }, run) {
    // `($a = 1)` has a value, though as a statement it prints none.
    const [only, ...more] = body.type === "statements" ? body.items : [];
    const value = within(run, { inSubstitution: true }, () => run.evaluate(only && more.length === 0 ? only : body));
    return isArray ? asArray(value) : value;
  },
  type({ name, args = [] }, run) {
    for (const argument of args) run.evaluate(argument);
    return single(UNKNOWN, { type: name });
  },
  cast,
  unary,
  operation,
  access,
  assignment,
  command,
  redirected({ body, targets }, run, input) {
    for (const target of targets) openFiles(run, run.evaluate(target), "write", spanAt(run, target));
    return input ? run.evaluate(body, input) : statement(body, run);
  },
  pipeline,
  chain,
  statements(node, run) {
    const values = node.items.map((item) => statement(item, run));
    for (const value of values) charge(run, node, value);
    return sequence(values);
  },
  parameters({ parameters }, run) {
    for (const { target, fallback } of parameters)
      assignTo(run, target, fallback ? either([run.evaluate(fallback), ANYTHING]) : ANYTHING, target);
    return NOTHING;
  },
  if: ifStatement,
  switch: switchStatement,
  loop,
  foreach: (node, run) =>
    forEachItem(run, node.body, run.evaluate(node.items), (item) => {
      assignTo(run, node.variable, item, node.variable);
      return run.evaluate(node.body);
    }),
  try: tryStatement,
  function(node, run) {
    run.state = withArray(run.state, `function:${plainName(node.name)}`, run.evaluate(node.block));
    return NOTHING;
  },
  jump({ value }, run) {
    const result = value ? statement(value, run) : NOTHING;
    run.context.analysis.jumps.push(run.state);
    return result;
  },
};

function startRun(state: State, context: Context): Run {
  const run: Run = {
    state,
    context,
    last: undefined,
    thrown: undefined,
    evaluate(node, input) {
      context.budgets.spendOrStop("characters", NODE_COST, spanAt(run, node));
      return (HANDLERS[node.type] as Handler<Node["type"]>)(node as never, run, input);
    },
  };
  return run;
}

export function interpretPowerShell(start: State, context: Context): EndStates {
  const { source, analysis, budgets, depth } = context;
  const { body, problems, isTooDeep } = parsePowerShell(source, depth);
  const span = spanOf(context, body);
  if (isTooDeep) budgets.reportLimit(span, TOO_DEEP);
  for (const problem of problems) cannotRead(context, spanOf(context, problem), problem.detail);
  const run = startRun(start, context);
  const earlier = analysis.commands.length;
  const end = withJumps(context, () => {
    run.evaluate(body);
    return run.state;
  });
  // A script of nothing but expressions still meets the rules, as a lone assignment does in bash.
  if (analysis.commands.length === earlier && source.trim())
    addCommand(context, start, span, source.trim(), { role: "harmless" });
  return endsIn(end);
}

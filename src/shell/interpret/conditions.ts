// Branches, and the tests in `[[ … ]]`.

import { afterArithmetic, reportCommandInSubscript } from "../assign.js";
import { addFile, type Handler } from "../context.js";
import { expandText } from "../expand/parts.js";
import { addCommand } from "../invocation/add-command.js";
import { FILE_TEST } from "../invocation/builtins.js";
import { afterTest, lookAt } from "../invocation/looks.js";
import { spanOf } from "../spans.js";
import { type EndStates, eitherEnd, endsIn } from "../state/end-states.js";
import { join } from "../state/join.js";
import type { Syntax } from "../syntax.js";
import { children, interpret, nested, stateAfter } from "./node.js";

export const andOr: Handler<Syntax.AndOr> = ({ commands, operators }, state, context) =>
  commands.reduce((last, command, index): EndStates => {
    if (index === 0) return interpret(command, state, context);
    const isAnd = operators[index - 1] === "&&";
    const next = interpret(command, isAnd ? last.ok : last.failed, context);
    return isAnd
      ? { ok: next.ok, failed: join(last.failed, next.failed) }
      : { ok: join(last.ok, next.ok), failed: next.failed };
  }, endsIn(state));

export const ifClause: Handler<Syntax.If> = nested((node, state, context) => {
  let rest = state;
  const states = [node, ...node.elif].map((branch) => {
    const { ok, failed } = interpret(branch.clause, rest, context);
    rest = failed;
    return stateAfter(branch.then, ok, context);
  });
  return endsIn(states.reduce(join, node.else ? stateAfter(node.else, rest, context) : rest));
});

export const caseClause: Handler<Syntax.Case> = nested((node, before, context) => {
  let state = stateAfter(node.word, before, context);
  let end = state;
  for (const item of node.items) {
    const itemEnd = stateAfter(item, state, context);
    end = join(end, itemEnd);
    if (item.terminator === ";&" || item.terminator === ";;&") state = join(state, itemEnd);
  }
  return endsIn(end);
});

export const testCommand: Handler<Syntax.TestCommand> = (node, state, context) => {
  const text = context.source.slice(node.pos, node.end);
  addCommand(context, state, spanOf(context, node), text, {
    program: "[[",
    role: "harmless",
  });
  // Only plain words are followed, which mean what they say.
  const plain = /^\[\[\s+([\w\s!./-]+?)\s+\]\]$/.exec(text)?.[1]?.split(/\s+/) ?? [];
  return afterTest(plain, eitherEnd(children(node, state, context)), context);
};

/** `-f` and its kin look at a file, and `-eq` and its kin evaluate their operands as arithmetic. */
export const testOperands: Handler<Syntax.TestUnaryExpression | Syntax.TestBinaryExpression> = (
  node,
  before,
  context,
) => {
  let state = eitherEnd(children(node, before, context));
  for (const operand of node.type === "TestUnary" ? [node.operand] : [node.left, node.right]) {
    const span = spanOf(context, operand);
    for (const text of expandText(operand, state, context)) {
      if (FILE_TEST.test(node.operator))
        for (const directory of state.directories)
          addFile(context, { text, span }, directory, "read", undefined, {
            look: lookAt(operand.text, "tests", context),
          });
      if (!/^-(v|eq|ne|[lg][te])$/.test(node.operator)) continue;
      reportCommandInSubscript(text, span, context);
      state = afterArithmetic(text, span, state, context);
    }
  }
  return endsIn(state);
};

// Interprets a bash script in the order in which it runs, carrying what is known of the shell through every construct.

import { assign } from "../assign.js";
import { TOO_DEEP } from "../budgets.js";
import { type Context, cannotRead, type Handlers } from "../context.js";
import { spanOf } from "../spans.js";
import { UNKNOWN_VALUES } from "../state/alternatives.js";
import { type EndStates, eitherEnd, endsIn } from "../state/end-states.js";
import { join } from "../state/join.js";
import type { State } from "../state/state.js";
import { parse } from "../syntax.js";
import { andOr, caseClause, ifClause, testCommand, testOperands } from "./conditions.js";
import { arithmetic, parameterExpansion, simpleExpansion, substitution, withoutQuoting } from "./expansions.js";
import { defineFunction } from "./functions.js";
import { arithmeticForLoop, forLoop, whileLoop } from "./loops.js";
import { keyOf, reportHiddenExpansion, reportIgnoredQuotes } from "./misread.js";
import { children, interpret, nested, stateAfter, subshell } from "./node.js";
import { pipeline } from "./pipeline.js";
import { addRedirect, withHeredocNames } from "./redirects.js";
import { simpleCommand } from "./simple-command.js";

/** Every node type of the parser: the compiler checks that none is missing. */
export const HANDLERS: Handlers = {
  Script: (node, state, context) => {
    const [error] = node.errors ?? [];
    if (error?.message.includes("nesting depth")) context.budgets.reportLimit(spanOf(context, node), TOO_DEEP);
    else if (error) cannotRead(context, spanOf(context, node), `it has a syntax error (${error.message})`);
    return children(node, state, context);
  },
  Statement: (node, state, context) => {
    const ends = interpret(node.command, state, context);
    return node.background ? endsIn(state) : ends;
  },
  AndOr: andOr,
  Pipeline: pipeline,
  Command: simpleCommand,
  Redirected: (node, before, context) => {
    const state = node.redirects.reduce((next, redirect) => stateAfter(redirect, next, context), before);
    const { ok, failed } = interpret(node.command, state, withHeredocNames(node, state, context));
    return { ok, failed: join(failed, state) };
  },
  Redirect: (node, before, context) => {
    const state = eitherEnd(children(node, before, context));
    addRedirect(node, state, context);
    return endsIn(state);
  },
  FileDescriptorVariable: (node, state, context) =>
    endsIn(assign(state, node.name, UNKNOWN_VALUES, spanOf(context, node), context)),
  If: ifClause,
  Case: caseClause,
  While: whileLoop,
  For: nested(forLoop),
  Select: nested(forLoop),
  ArithmeticFor: arithmeticForLoop,
  Function: defineFunction,
  Subshell: subshell,
  Coproc: subshell,
  BraceGroup: nested(children),
  TestCommand: testCommand,
  TestUnary: testOperands,
  TestBinary: testOperands,
  CommandExpansion: substitution,
  ProcessSubstitution: substitution,
  ArithmeticCommandExpansion: substitution,
  ArithmeticCommand: nested(arithmetic),
  ArithmeticExpansion: nested(arithmetic),
  Slice: (node, state, context) => {
    for (const bound of [node.offset, node.length]) reportIgnoredQuotes(bound, context);
    return arithmetic(node, state, context);
  },
  Word: (node, state, context) => {
    if (!node.parts) reportHiddenExpansion(node, context);
    return children(node, state, context);
  },
  Literal: (node, state, context) => {
    reportHiddenExpansion(node, context);
    return endsIn(state);
  },
  ArithmeticWord: withoutQuoting,
  HereDocBody: withoutQuoting,
  DoubleQuoted: withoutQuoting,
  LocaleString: withoutQuoting,
  Assignment: (node, state, context) => {
    reportIgnoredQuotes(node.index, context);
    return children(node, state, context);
  },
  ArrayValue: (node, state, context) => {
    for (const element of node.elements) reportIgnoredQuotes(keyOf(element), context);
    return children(node, state, context);
  },
  SimpleExpansion: simpleExpansion,
  ParameterExpansion: parameterExpansion,
  Transform: (node, state, context) => {
    if (node.operand.text === "P")
      cannotRead(context, spanOf(context, node), "it expands a value as a prompt, which may run a command");
    return children(node, state, context);
  },
  Unknown: (node, state, context) => {
    cannotRead(context, spanOf(context, node), "a parameter expansion in it is not understood");
    return endsIn(state);
  },
  ExtendedGlob: (node, state, context) => {
    // Inside `[[ … ]]`, `@(b|c)` is always a pattern. Elsewhere its meaning depends on the `extglob` option.
    const isInTest =
      context.analysis.commands.at(-1)?.program === "[[" &&
      spanOf(context, node).end <= (context.analysis.commands.at(-1)?.span.end ?? 0);
    if (!isInTest) cannotRead(context, spanOf(context, node), "it has an extended glob");
    return children(node, state, context);
  },
  // These do nothing but hold other nodes, or are read by their parent.
  CompoundList: children,
  CaseItem: children,
  Elif: children,
  Time: children,
  Negation: children,
  HereDoc: children,
  HereDocDelimiter: children,
  HereString: children,
  FileDescriptor: children,
  Glob: children,
  BraceExpansion: children,
  SingleQuoted: children,
  AnsiCQuoted: children,
  Default: children,
  Remove: children,
  Replace: children,
  CaseModification: children,
  Names: children,
  ArithmeticBinary: children,
  ArithmeticUnary: children,
  ArithmeticTernary: children,
  ArithmeticGroup: children,
  TestLogical: children,
  TestNot: children,
  TestGroup: children,
};

export const interpretBash = (state: State, context: Context): EndStates =>
  interpret(parse(context.source), state, context);

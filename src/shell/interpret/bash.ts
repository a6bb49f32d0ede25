// Walks a bash script in the order in which it runs, carrying what is known of the shell through every construct.

import { assign, reportCommandInSubscript } from "../assign.js";
import {
  addFile,
  type Context,
  cannotRead,
  deeper,
  pastLimit,
  type ShellFunction,
  spanOf,
  spend,
  spendOrStop,
  TOO_DEEP,
} from "../context.js";
import { expandText, expandWords } from "../expand/words.js";
import { afterArithmetic, FILE_TEST } from "../invocation/builtins.js";
import { addCommand } from "../invocation/command.js";
import { parameterWords, withParameters } from "../lists.js";
import {
  type EndStates,
  eitherEnd,
  endsIn,
  join,
  lookUp,
  type State,
  UNKNOWN_VALUES,
  union,
  widen,
  withUnsureVariables,
  withValues,
} from "../state.js";
import { forEachChild, parse, type Syntax } from "../syntax.js";
import { keyOf, reportHiddenExpansion, reportIgnoredQuotes } from "./misread.js";
import { addRedirect, simpleCommand } from "./simple-command.js";

type Node = Syntax.SyntaxNode;
type Handler<N> = (node: N, state: State, context: Context) => EndStates;

const stateAfter = (node: Node, state: State, context: Context): State => eitherEnd(interpret(node, state, context));

/** The children in turn. The last one's status is the node's own. */
const children: Handler<Node> = (node, state, context) => {
  let ends = endsIn(state);
  forEachChild(node, (child) => {
    ends = interpret(child, eitherEnd(ends), context);
  });
  return ends;
};

const nested =
  <N extends Node>(handler: Handler<N>): Handler<N> =>
  (node, state, context) => {
    const inner = deeper(context, spanOf(context, node));
    return inner ? handler(node, state, inner) : endsIn(state);
  };

/** What it changes is lost when it ends. */
const subshell: Handler<Node> = nested((node, state, context) => {
  children(node, state, context);
  return endsIn(state);
});

const substitution: Handler<
  Syntax.CommandExpansionPart | Syntax.ProcessSubstitutionPart | Syntax.ArithmeticCommandExpansion
> = (node, state, context) => {
  if (!node.script) cannotRead(context, spanOf(context, node), "a substitution in it could not be parsed");
  // Escaped backticks are parsed from a decoded copy, with offsets of its own.
  const source = node.script?.source;
  const inner = source === undefined ? context : { ...context, source, origin: spanOf(context, node) };
  // `${ cmd; }` runs in the shell itself.
  return (node.text.startsWith("${") ? nested(children) : subshell)(node, state, inner);
};

const arithmetic = (node: Node, state: State, context: Context): EndStates => {
  const text = context.source.slice(node.pos, node.end);
  return endsIn(afterArithmetic(text, spanOf(context, node), eitherEnd(children(node, state, context)), context));
};

const withoutQuoting: Handler<
  Syntax.ArithmeticWord | Syntax.HereDocBody | Syntax.DoubleQuotedPart | Syntax.LocaleStringPart
> = (node, state, context) => {
  reportIgnoredQuotes(node, context);
  return children(node, state, context);
};

/** Also the states in which a `break`, `continue` or `return` left `body`. */
function withJumps(context: Context, body: () => State): State {
  const { jumps } = context.analysis;
  const earlier = jumps.length;
  const end = body();
  if (jumps.length === earlier) return end;
  // They stay on record, as one, since `break 2` leaves an outer loop too.
  const jumped = jumps.splice(earlier).reduce(join);
  jumps.push(jumped);
  return join(end, jumped);
}

/** Walks a body that runs any number of times, until another round would show nothing new. */
function repeat(state: State, context: Context, round: (top: State) => State): EndStates {
  for (let top = state; ; ) {
    const from = top;
    const end = withJumps(context, () => round(from));
    const wider = widen(top, end);
    if (!wider) return endsIn(join(top, end));
    top = wider;
  }
}

const forLoop: Handler<Syntax.For | Syntax.Select> = (node, before, context) => {
  const span = spanOf(context, node.name);
  const state = (node.wordlist ?? []).reduce((next, word) => stateAfter(word, next, context), before);
  const round = (top: State, values: readonly string[]): State => {
    spendOrStop(context, "steps", 1, span);
    return stateAfter(node.body, assign(top, node.name.value, values, span, context), context);
  };
  const { wordlist } = node;
  const readings = wordlist
    ? state.directories.flatMap((directory) => expandWords(wordlist, directory, state, context))
    : parameterWords(state, span);
  const states = readings.map((words) => {
    // A body that never runs is still checked.
    if (words.length === 0) round(state, UNKNOWN_VALUES);
    // Plain words are not yet counted, and in nested loops they multiply.
    const plain = context.depth > 1 ? words.filter(({ raw, text }) => raw === text).length : 0;
    if (!spend(context, "words", plain, span)) return round(state, UNKNOWN_VALUES);
    return withJumps(context, () =>
      words.reduce((top, word) => {
        const once = (from: State): State => withJumps(context, () => round(from, [word.text]));
        return word.loose || node.type === "Select" ? eitherEnd(repeat(top, context, once)) : once(top);
      }, state),
    );
  });
  return endsIn(states.reduce(join));
};

const defineFunction: Handler<Syntax.Function> = (node, state, context) => {
  const { functions, later, counted } = context.analysis;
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
  if (counted.size < counted.add(node).size) {
    functions.set(name, (functions.get(name) ?? new Set()).add(body));
    // One that we never saw called may still be, by a program or by bash itself.
    later.push(
      (last) => body.called || body.run(withParameters(withUnsureVariables(join(state, last)), undefined), context),
    );
  }
  return endsIn(withValues(state, `%function ${name}`, [""]));
};

const testOperands: Handler<Syntax.TestUnaryExpression | Syntax.TestBinaryExpression> = (node, before, context) => {
  let state = eitherEnd(children(node, before, context));
  for (const operand of node.type === "TestUnary" ? [node.operand] : [node.left, node.right]) {
    const span = spanOf(context, operand);
    for (const text of expandText(operand, state, context)) {
      if (FILE_TEST.test(node.operator))
        for (const directory of state.directories) addFile(context, { text, raw: text, span }, directory, "read");
      if (!/^-(v|eq|ne|[lg][te])$/.test(node.operator)) continue;
      reportCommandInSubscript(text, span, context);
      state = afterArithmetic(text, span, state, context);
    }
  }
  return endsIn(state);
};

/** Every node type of the parser: the compiler checks that none is missing. */
const HANDLERS: { [Type in Node["type"]]: Handler<Extract<Node, { type: Type }>> } = {
  Script: (node, state, context) => {
    const [error] = node.errors ?? [];
    if (error?.message.includes("nesting depth")) pastLimit(context, spanOf(context, node), TOO_DEEP);
    else if (error) cannotRead(context, spanOf(context, node), `it has a syntax error (${error.message})`);
    return children(node, state, context);
  },
  Statement: (node, state, context) => {
    const ends = interpret(node.command, state, context);
    return node.background ? endsIn(state) : ends;
  },
  AndOr: ({ commands, operators }, state, context) =>
    commands.reduce((last, command, index): EndStates => {
      if (index === 0) return interpret(command, state, context);
      const isAnd = operators[index - 1] === "&&";
      const next = interpret(command, isAnd ? last.ok : last.failed, context);
      return isAnd
        ? { ok: next.ok, failed: join(last.failed, next.failed) }
        : { ok: join(last.ok, next.ok), failed: next.failed };
    }, endsIn(state)),
  Pipeline: ({ commands, prefixes }, state, context) => {
    const allEnds = commands.map((command) => interpret(command, state, context));
    const [only = endsIn(state)] = allEnds.length === 1 ? allEnds : [];
    return prefixes.some(({ type }) => type === "Negation") ? endsIn(eitherEnd(only)) : only;
  },
  Command: (node, state, context) => simpleCommand(node, state, context, stateAfter),
  Redirected: (node, before, context) => {
    const state = node.redirects.reduce((next, redirect) => stateAfter(redirect, next, context), before);
    const { ok, failed } = interpret(node.command, state, context);
    return { ok, failed: join(failed, state) };
  },
  Redirect: (node, before, context) => {
    const state = eitherEnd(children(node, before, context));
    addRedirect(node, state, context);
    return endsIn(state);
  },
  FileDescriptorVariable: (node, state, context) =>
    endsIn(assign(state, node.name, UNKNOWN_VALUES, spanOf(context, node), context)),
  If: nested((node, state, context) => {
    let rest = state;
    const states = [node, ...node.elif].map((branch) => {
      const { ok, failed } = interpret(branch.clause, rest, context);
      rest = failed;
      return stateAfter(branch.then, ok, context);
    });
    return endsIn(states.reduce(join, node.else ? stateAfter(node.else, rest, context) : rest));
  }),
  Case: nested((node, before, context) => {
    let state = stateAfter(node.word, before, context);
    let end = state;
    for (const item of node.items) {
      const itemEnd = stateAfter(item, state, context);
      end = join(end, itemEnd);
      if (item.terminator === ";&" || item.terminator === ";;&") state = join(state, itemEnd);
    }
    return endsIn(end);
  }),
  While: nested((node, state, context) =>
    repeat(state, context, (top) => {
      spendOrStop(context, "steps", 1, spanOf(context, node));
      const tested = stateAfter(node.clause, top, context);
      return join(tested, stateAfter(node.body, tested, context));
    }),
  ),
  For: nested(forLoop),
  Select: nested(forLoop),
  ArithmeticFor: nested((node, state, context) => {
    const header = context.source.slice(node.pos, node.body.pos);
    const span = spanOf(context, node);
    return repeat(state, context, (top) => {
      spendOrStop(context, "steps", 1, span);
      return eitherEnd(children(node, afterArithmetic(header, span, top, context), context));
    });
  }),
  Function: defineFunction,
  Subshell: subshell,
  Coproc: subshell,
  BraceGroup: nested(children),
  TestCommand: (node, state, context) => {
    addCommand(context, state, spanOf(context, node), context.source.slice(node.pos, node.end), {
      program: "[[",
      role: "harmless",
    });
    return endsIn(eitherEnd(children(node, state, context)));
  },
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
  ParameterExpansion: nested((node, before, context) => {
    const { parameter, operation, index, prefix } = node;
    const span = spanOf(context, node);
    let state = eitherEnd(children(node, before, context));
    reportIgnoredQuotes(index, context);
    if (index) state = afterArithmetic(index.text, span, state, context);
    if (prefix === "!") for (const value of lookUp(state, parameter)) reportCommandInSubscript(value, span, context);
    if (operation?.type !== "Default" || !operation.operator.endsWith("=")) return endsIn(state);
    const values = union(lookUp(state, parameter), expandText(operation.operand, state, context));
    return endsIn(prefix ? withUnsureVariables(state) : assign(state, parameter, values, span, context));
  }),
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
    // `[[ a == @(b|c) ]]` is fine anywhere, but elsewhere bash reads this in one of two ways, by an option.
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
  SimpleExpansion: children,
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

function interpret(node: Node, state: State, context: Context): EndStates {
  const handler = HANDLERS[node.type] as Handler<Node> | undefined;
  if (handler) return handler(node, state, context);
  cannotRead(context, spanOf(context, node), `it has a construct that is not known (${node.type})`);
  return endsIn(state);
}

export const interpretBash = (state: State, context: Context): EndStates =>
  interpret(parse(context.source), state, context);

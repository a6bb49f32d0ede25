// Walks a bash script in the order in which it runs, carrying what is known of the shell through every construct.
import { afterArithmetic, FILE_TEST } from "./builtins.js";
import { addCommand } from "./command.js";
import {
  addFile,
  cannotRead,
  deeper,
  type Frame,
  pastLimit,
  type ShellFunction,
  spanOf,
  spend,
  spendOrStop,
  TOO_DEEP,
} from "./frame.js";
import { parameterWords, withParameters } from "./lists.js";
import { checkPlain, checkQuotes, keyOf } from "./misread.js";
import { addRedirect, simpleCommand } from "./simple-command.js";
import {
  after,
  blurred,
  either,
  join,
  lookUp,
  type Outcome,
  type State,
  UNKNOWN_VALUES,
  union,
  widen,
  withValues,
} from "./state.js";
import { forEachChild, parse, type Syntax } from "./syntax.js";
import { assign, checkSubscript } from "./variables.js";
import { expandText, expandWords } from "./words.js";

type Node = Syntax.SyntaxNode;
type Handler<N> = (node: N, state: State, frame: Frame) => Outcome;

const visit = (node: Node, state: State, frame: Frame): State => after(walk(node, state, frame));

/** The children in turn. The last one's status is the node's own. */
const children: Handler<Node> = (node, state, frame) => {
  let outcome = either(state);
  forEachChild(node, (child) => {
    outcome = walk(child, after(outcome), frame);
  });
  return outcome;
};

const nested =
  <N extends Node>(handler: Handler<N>): Handler<N> =>
  (node, state, frame) => {
    const inner = deeper(frame, spanOf(frame, node));
    return inner ? handler(node, state, inner) : either(state);
  };

/** What it changes is lost when it ends. */
const subshell: Handler<Node> = nested((node, state, frame) => {
  children(node, state, frame);
  return either(state);
});

const substitution: Handler<
  Syntax.CommandExpansionPart | Syntax.ProcessSubstitutionPart | Syntax.ArithmeticCommandExpansion
> = (node, state, frame) => {
  if (!node.script) cannotRead(frame, spanOf(frame, node), "a substitution in it could not be parsed");
  // Escaped backticks are parsed from a decoded copy, with offsets of its own.
  const source = node.script?.source;
  const inner = source === undefined ? frame : { ...frame, source, origin: spanOf(frame, node) };
  // `${ cmd; }` runs in the shell itself.
  return (node.text.startsWith("${") ? nested(children) : subshell)(node, state, inner);
};

const arithmetic = (node: Node, state: State, frame: Frame): Outcome => {
  const text = frame.source.slice(node.pos, node.end);
  return either(afterArithmetic(text, spanOf(frame, node), after(children(node, state, frame)), frame));
};

const withoutQuoting: Handler<
  Syntax.ArithmeticWord | Syntax.HereDocBody | Syntax.DoubleQuotedPart | Syntax.LocaleStringPart
> = (node, state, frame) => {
  checkQuotes(node, frame);
  return children(node, state, frame);
};

/** Also the states in which a `break`, `continue` or `return` left `body`. */
function withJumps(frame: Frame, body: () => State): State {
  const { jumps } = frame.reading;
  const earlier = jumps.length;
  const end = body();
  if (jumps.length === earlier) return end;
  // They stay on record, as one, since `break 2` leaves an outer loop too.
  const jumped = jumps.splice(earlier).reduce(join);
  jumps.push(jumped);
  return join(end, jumped);
}

/** Walks a body that runs any number of times, until another round would show nothing new. */
function repeat(state: State, frame: Frame, round: (top: State) => State): Outcome {
  for (let top = state; ; ) {
    const from = top;
    const end = withJumps(frame, () => round(from));
    const wider = widen(top, end);
    if (!wider) return either(join(top, end));
    top = wider;
  }
}

const forLoop: Handler<Syntax.For | Syntax.Select> = (node, before, frame) => {
  const span = spanOf(frame, node.name);
  const state = (node.wordlist ?? []).reduce((next, word) => visit(word, next, frame), before);
  const round = (top: State, values: readonly string[]): State => {
    spendOrStop(frame, "steps", 1, span);
    return visit(node.body, assign(top, node.name.value, values, span, frame), frame);
  };
  const { wordlist } = node;
  const readings = wordlist
    ? state.bases.flatMap((base) => expandWords(wordlist, base, state, frame))
    : parameterWords(state, span);
  const ends = readings.map((words) => {
    // A body that never runs is still checked.
    if (words.length === 0) round(state, UNKNOWN_VALUES);
    // Plain words are not yet counted, and in nested loops they multiply.
    const plain = frame.depth > 1 ? words.filter(({ raw, text }) => raw === text).length : 0;
    if (!spend(frame, "words", plain, span)) return round(state, UNKNOWN_VALUES);
    return withJumps(frame, () =>
      words.reduce((top, word) => {
        const once = (from: State): State => withJumps(frame, () => round(from, [word.text]));
        return word.loose || node.type === "Select" ? after(repeat(top, frame, once)) : once(top);
      }, state),
    );
  });
  return either(ends.reduce(join));
};

const defineFunction: Handler<Syntax.Function> = (node, state, frame) => {
  const { functions, later, counted } = frame.reading;
  const name = node.name.value;
  const body: ShellFunction = {
    called: false,
    running: false,
    run(start, caller) {
      Object.assign(body, { called: true, running: true });
      const end = withJumps(frame, () =>
        visit(node.body, start, { ...frame, depth: caller.depth, parent: caller.parent, inFunction: true }),
      );
      body.running = false;
      return end;
    },
  };
  if (counted.size < counted.add(node).size) {
    functions.set(name, (functions.get(name) ?? new Set()).add(body));
    // One that we never saw called may still be, by a program or by bash itself.
    later.push((last) => body.called || body.run(withParameters(blurred(join(state, last)), undefined), frame));
  }
  return either(withValues(state, `%function ${name}`, [""]));
};

const testOperands: Handler<Syntax.TestUnaryExpression | Syntax.TestBinaryExpression> = (node, before, frame) => {
  let state = after(children(node, before, frame));
  for (const operand of node.type === "TestUnary" ? [node.operand] : [node.left, node.right]) {
    const span = spanOf(frame, operand);
    for (const text of expandText(operand, state, frame)) {
      if (FILE_TEST.test(node.operator))
        for (const base of state.bases) addFile(frame, { text, raw: text, span }, base, "read");
      if (!/^-(v|eq|ne|[lg][te])$/.test(node.operator)) continue;
      checkSubscript(text, span, frame);
      state = afterArithmetic(text, span, state, frame);
    }
  }
  return either(state);
};

/** Every node type of the parser: the compiler checks that none is missing. */
const HANDLERS: { [Type in Node["type"]]: Handler<Extract<Node, { type: Type }>> } = {
  Script: (node, state, frame) => {
    const [error] = node.errors ?? [];
    if (error?.message.includes("nesting depth")) pastLimit(frame, spanOf(frame, node), TOO_DEEP);
    else if (error) cannotRead(frame, spanOf(frame, node), `it has a syntax error (${error.message})`);
    return children(node, state, frame);
  },
  Statement: (node, state, frame) => {
    const outcome = walk(node.command, state, frame);
    return node.background ? either(state) : outcome;
  },
  AndOr: ({ commands, operators }, state, frame) =>
    commands.reduce((last, command, index): Outcome => {
      if (index === 0) return walk(command, state, frame);
      const isAnd = operators[index - 1] === "&&";
      const next = walk(command, isAnd ? last.ok : last.failed, frame);
      return isAnd
        ? { ok: next.ok, failed: join(last.failed, next.failed) }
        : { ok: join(last.ok, next.ok), failed: next.failed };
    }, either(state)),
  Pipeline: ({ commands, prefixes }, state, frame) => {
    const outcomes = commands.map((command) => walk(command, state, frame));
    const [only = either(state)] = outcomes.length === 1 ? outcomes : [];
    return prefixes.some(({ type }) => type === "Negation") ? either(after(only)) : only;
  },
  Command: (node, state, frame) => simpleCommand(node, state, frame, visit),
  Redirected: (node, before, frame) => {
    const state = node.redirects.reduce((next, redirect) => visit(redirect, next, frame), before);
    const { ok, failed } = walk(node.command, state, frame);
    return { ok, failed: join(failed, state) };
  },
  Redirect: (node, before, frame) => {
    const state = after(children(node, before, frame));
    addRedirect(node, state, frame);
    return either(state);
  },
  FileDescriptorVariable: (node, state, frame) =>
    either(assign(state, node.name, UNKNOWN_VALUES, spanOf(frame, node), frame)),
  If: nested((node, state, frame) => {
    let rest = state;
    const ends = [node, ...node.elif].map((branch) => {
      const { ok, failed } = walk(branch.clause, rest, frame);
      rest = failed;
      return visit(branch.then, ok, frame);
    });
    return either(ends.reduce(join, node.else ? visit(node.else, rest, frame) : rest));
  }),
  Case: nested((node, before, frame) => {
    let state = visit(node.word, before, frame);
    let end = state;
    for (const item of node.items) {
      const itemEnd = visit(item, state, frame);
      end = join(end, itemEnd);
      if (item.terminator === ";&" || item.terminator === ";;&") state = join(state, itemEnd);
    }
    return either(end);
  }),
  While: nested((node, state, frame) =>
    repeat(state, frame, (top) => {
      spendOrStop(frame, "steps", 1, spanOf(frame, node));
      const tested = visit(node.clause, top, frame);
      return join(tested, visit(node.body, tested, frame));
    }),
  ),
  For: nested(forLoop),
  Select: nested(forLoop),
  ArithmeticFor: nested((node, state, frame) => {
    const header = frame.source.slice(node.pos, node.body.pos);
    const span = spanOf(frame, node);
    return repeat(state, frame, (top) => {
      spendOrStop(frame, "steps", 1, span);
      return after(children(node, afterArithmetic(header, span, top, frame), frame));
    });
  }),
  Function: defineFunction,
  Subshell: subshell,
  Coproc: subshell,
  BraceGroup: nested(children),
  TestCommand: (node, state, frame) => {
    addCommand(frame, state, spanOf(frame, node), frame.source.slice(node.pos, node.end), {
      program: "[[",
      role: "harmless",
    });
    return either(after(children(node, state, frame)));
  },
  TestUnary: testOperands,
  TestBinary: testOperands,
  CommandExpansion: substitution,
  ProcessSubstitution: substitution,
  ArithmeticCommandExpansion: substitution,
  ArithmeticCommand: nested(arithmetic),
  ArithmeticExpansion: nested(arithmetic),
  Slice: (node, state, frame) => {
    for (const bound of [node.offset, node.length]) checkQuotes(bound, frame);
    return arithmetic(node, state, frame);
  },
  Word: (node, state, frame) => {
    if (!node.parts) checkPlain(node, frame);
    return children(node, state, frame);
  },
  Literal: (node, state, frame) => {
    checkPlain(node, frame);
    return either(state);
  },
  ArithmeticWord: withoutQuoting,
  HereDocBody: withoutQuoting,
  DoubleQuoted: withoutQuoting,
  LocaleString: withoutQuoting,
  Assignment: (node, state, frame) => {
    checkQuotes(node.index, frame);
    return children(node, state, frame);
  },
  ArrayValue: (node, state, frame) => {
    for (const element of node.elements) checkQuotes(keyOf(element), frame);
    return children(node, state, frame);
  },
  ParameterExpansion: nested((node, before, frame) => {
    const { parameter, operation, index, prefix } = node;
    const span = spanOf(frame, node);
    let state = after(children(node, before, frame));
    checkQuotes(index, frame);
    if (index) state = afterArithmetic(index.text, span, state, frame);
    if (prefix === "!") for (const value of lookUp(state, parameter)) checkSubscript(value, span, frame);
    if (operation?.type !== "Default" || !operation.operator.endsWith("=")) return either(state);
    const values = union(lookUp(state, parameter), expandText(operation.operand, state, frame));
    return either(prefix ? blurred(state) : assign(state, parameter, values, span, frame));
  }),
  Transform: (node, state, frame) => {
    if (node.operand.text === "P")
      cannotRead(frame, spanOf(frame, node), "it expands a value as a prompt, which may run a command");
    return children(node, state, frame);
  },
  Unknown: (node, state, frame) => {
    cannotRead(frame, spanOf(frame, node), "a parameter expansion in it is not understood");
    return either(state);
  },
  ExtendedGlob: (node, state, frame) => {
    // `[[ a == @(b|c) ]]` is fine anywhere, but elsewhere bash reads this in one of two ways, by an option.
    const isInTest =
      frame.reading.commands.at(-1)?.program === "[[" &&
      spanOf(frame, node).end <= (frame.reading.commands.at(-1)?.span.end ?? 0);
    if (!isInTest) cannotRead(frame, spanOf(frame, node), "it has an extended glob");
    return children(node, state, frame);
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

function walk(node: Node, state: State, frame: Frame): Outcome {
  const handler = HANDLERS[node.type] as Handler<Node> | undefined;
  if (handler) return handler(node, state, frame);
  cannotRead(frame, spanOf(frame, node), `it has a construct that is not known (${node.type})`);
  return either(state);
}

export const readBash = (state: State, frame: Frame): Outcome => walk(parse(frame.source), state, frame);

// Follows the text of `cmd /c`: its chains, redirects, conditions and loops.

import { UNKNOWN } from "../../basics/unknown.js";
import { anyWildcard } from "../../programs/walks/windows.js";
import { addFile, type Context, cannotRead, interpretScript, type Pipe, withinDirectoryLimit } from "../context.js";
import { addWalk, isUnseenFile, mayBeHandedOn, passedOn, reachHandedOn } from "../invocation/trees.js";
import { spanOf } from "../spans.js";
import { type EndStates, eitherEnd, endsIn, joinEnds } from "../state/end-states.js";
import { join } from "../state/join.js";
import type { State } from "../state/state.js";
import type { Listed, Span } from "../types.js";
import { runTokens } from "./command.js";
import { type Loop, type Node, type Operator, parseCmd, type Redirect } from "./parse.js";
import { matchesOf, namedVariables, resolve, type Scope, toWords, withVariables } from "./words.js";

const wholeSpan = (context: Context): Span => spanOf(context, { pos: 0, end: context.source.length });

function addRedirects(redirects: readonly Redirect[], state: State, scope: Scope): void {
  const { context } = scope;
  for (const directory of state.directories)
    for (const { operator, target } of redirects)
      for (const word of toWords([target], directory, scope)) {
        if (/^(nul|con):?$/i.test(word.text)) continue;
        const direction = operator.endsWith("<") ? "read" : "write";
        if (mayBeHandedOn(word.text)) reachHandedOn(direction, false, word.span, context);
        if (direction === "read" && isUnseenFile(word.text, context)) context.analysis.hasUnknownInput = true;
        const keeps = operator.endsWith(">>") ? "contents" : undefined;
        addFile(context, word, directory, direction, direction === "read" ? "input" : "redirect", { keeps });
      }
}

/** Each stage runs in a process of its own, so none changes the state. */
function pipeline(parts: readonly Node[], state: State, scope: Scope): EndStates {
  const { context } = scope;
  const { printed } = context.analysis;
  const earlier = printed.length;
  for (const [index, part] of parts.entries()) {
    const isAffordable = context.budgets.spend("handedOn", printed.length - earlier, wholeSpan(context));
    const flowing = isAffordable ? printed.slice(earlier).map(passedOn) : [];
    const pipe: Pipe = {
      isFed: index > 0,
      holdsNames: flowing.length > 0,
      holdsOnlyPaths: false,
      piped: [],
      prints: [],
      printsOnlyPaths: false,
      keeps: undefined,
    };
    run(part, state, { ...scope, context: { ...context, pipe, handedOn: [...context.handedOn, ...flowing] } });
  }
  return endsIn(state);
}

function chain(operator: Operator, parts: readonly Node[], state: State, scope: Scope): EndStates {
  if (operator === "|") return pipeline(parts, state, scope);
  let ends = run(parts[0] as Node, state, scope);
  for (const part of parts.slice(1)) {
    const next = run(part, operator === "&&" ? ends.ok : operator === "||" ? ends.failed : eitherEnd(ends), scope);
    ends = {
      ok: operator === "||" ? join(ends.ok, next.ok) : next.ok,
      failed: operator === "&&" ? join(ends.failed, next.failed) : next.failed,
    };
  }
  return ends;
}

/** What a loop goes over. Where a value is unknown, `listed` says which files it may name. */
type Rounds = { values: string[]; listed: Listed[] };

/** `for /f` goes over the lines of a command's output, of a string or of files. */
function linesOf({ items, options }: Loop, directory: string, state: State, scope: Scope): Rounds {
  const { context } = scope;
  const span = items[0]?.span ?? wholeSpan(context);
  // The inner cmd expands the environment's variables itself, but knows nothing of an outer loop's.
  const text = items.map((item) => resolve(item, directory, scope)[scope.bindings.size > 0 ? "text" : "raw"]).join(" ");
  const [commandQuote, stringQuote] = options.some(({ raw }) => /useback/i.test(raw)) ? "`'" : "'\"";
  const { printed } = context.analysis;
  const earlier = printed.length;
  if (text[0] === commandQuote) {
    const script = text.slice(1, -1);
    // It is run by `cmd /c`, which takes outer quotes away.
    if (script[0] === '"') cannotRead(context, span, "cmd reads its command a second time");
    interpretScript({ text: script, raw: "", span }, state, { ...context, inSubstitution: true }, "cmd");
  } else if (text[0] === stringQuote) cannotRead(context, span, "it cuts a text into words");
  else for (const word of toWords(items, directory, scope, ",;=")) addFile(context, word, directory, "read", "input");
  return { values: [UNKNOWN], listed: printed.splice(earlier) };
}

function roundsOf(loop: Loop, directory: string, state: State, scope: Scope): Rounds {
  const { context } = scope;
  const has = (name: string): boolean => loop.options.some(({ raw }) => raw.toLowerCase() === name);
  if (has("/f")) return linesOf(loop, directory, state, scope);
  if (has("/l")) return { values: [UNKNOWN], listed: [] };
  const items = toWords(loop.items, directory, scope, ",;=");
  const [root, ...others] = toWords(
    loop.options.filter(({ raw }) => !/^\/[dr]$/i.test(raw)),
    directory,
    scope,
  );
  if (root && (others.length > 0 || !has("/r") || root.text[0] === "/"))
    cannotRead(context, root.span, "one of its switches is not known");
  if (!has("/r")) {
    const matches = items.flatMap((item) => matchesOf(item, directory, context, has("/d") ? "directory" : "file"));
    return { values: matches.map(({ text, raw }) => (raw[0] === '"' ? `"${text}"` : text)), listed: [] };
  }
  const fits = anyWildcard(items.map(({ text }) => (/[\\/]|^\.+$/.test(text) ? "*" : text)));
  const walk = {
    does: "list",
    roots: [root?.text ?? "."],
    selection: { takes: ({ name }: { name: string }) => fits(name) },
  } as const;
  // A name with no wildcard is tried in every folder, the first included.
  const plain = items.filter(({ text }) => !/[*?]/.test(text)).map(({ text }) => `${walk.roots[0]}\\${text}`);
  return { values: [...plain, UNKNOWN], listed: addWalk(walk, undefined, directory, wholeSpan(context), context) };
}

function runLoop(loop: Loop, start: State, scope: Scope): State {
  const { context } = scope;
  const { values, listed } = roundsOf(loop, start.directories[0] ?? UNKNOWN, start, scope);
  const inner = { ...context, handedOn: [...context.handedOn, ...listed] };
  // `tokens=` fills the letters that follow the variable too.
  const count = loop.options.some(({ raw }) => /tokens/i.test(raw)) ? 26 : 1;
  const letters = Array.from({ length: count }, (_, at) => String.fromCharCode(loop.variable.charCodeAt(0) + at));
  function round(state: State, value: string): State {
    const bindings = new Map([...scope.bindings, ...letters.map((letter) => [letter, value] as const)]);
    return join(state, eitherEnd(run(loop.body, state, { ...scope, context: inner, bindings })));
  }
  const end = values.reduce(round, start);
  if (end === start || !values.includes(UNKNOWN)) return end;
  // There may be any number of rounds, and each may go one folder further.
  const hasMoved = end.directories.length > start.directories.length;
  return round(hasMoved ? { ...end, directories: [...new Set([...end.directories, UNKNOWN])] } : end, UNKNOWN);
}

function run(node: Node, before: State, scope: Scope): EndStates {
  const { context } = scope;
  const span = wholeSpan(context);
  context.budgets.spendOrStop("steps", 1, span);
  const state = withinDirectoryLimit(before, context, span);
  const inEachDirectory = (step: (one: State) => EndStates): EndStates =>
    state.directories.length === 1
      ? step(state)
      : state.directories.map((directory) => step({ ...state, directories: [directory] })).reduce(joinEnds);
  switch (node.type) {
    case "chain":
      return chain(node.operator, node.parts, state, scope);
    case "block":
      addRedirects(node.redirects, state, scope);
      return run(node.body, state, scope);
    case "command":
      addRedirects(node.redirects, state, scope);
      return inEachDirectory((one) => runTokens(node.tokens, one, scope));
    case "for":
      return inEachDirectory((one) => endsIn(runLoop(node, one, scope)));
    case "if":
      for (const directory of state.directories)
        for (const word of toWords(node.tested ? [node.tested] : [], directory, scope))
          addFile(context, word, directory, "read", undefined, {
            look: { isMatched: /[*?]/.test(word.text), isHandedOn: false },
          });
      return node.branches.map((branch) => run(branch, state, scope)).reduce(joinEnds, endsIn(state));
  }
}

export function interpretCmd(state: State, outer: Context): EndStates {
  const span = wholeSpan(outer);
  const named = namedVariables(outer.source);
  return withVariables(state, span, outer)
    .map((source) => {
      const context = source === outer.source ? outer : { ...outer, source, origin: span };
      return run(parseCmd(context), state, { context, bindings: new Map(), named });
    })
    .reduce(joinEnds);
}

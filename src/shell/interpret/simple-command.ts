// A simple command as written: its assignments, its redirects, and each reading of its words.
import { SAFE_DEVICES } from "../../paths/place.js";
import { append, assign } from "../assign.js";
import { addFile, type Context, cannotRead, spanOf, spendOrStop, withinDirectoryLimit } from "../context.js";
import { expandText, expandWords, PIPE } from "../expand/words.js";
import { addCommand, runCommand } from "../invocation/command.js";
import { concatLists, itemAt, LIST, listOf } from "../lists.js";
import { isListed } from "../options.js";
import {
  type EndStates,
  endsIn,
  join,
  joinEnds,
  type State,
  TAINT,
  UNKNOWN_VALUES,
  union,
  withValues,
} from "../state.js";
import type { Syntax } from "../syntax.js";
import type { Direction } from "../types.js";
import type { Input } from "../wrappers.js";
import { reportMisreadDescriptors } from "./misread.js";

/** Walks the substitutions inside a node. */
export type StateAfter = (node: Syntax.SyntaxNode, state: State, context: Context) => State;

const DIRECTIONS: Partial<Record<Syntax.RedirectOperator, Direction>> = { "<": "read", "<&": "read", "<>": "both" };

export function addRedirect({ operator, target }: Syntax.Redirect, state: State, context: Context): void {
  const direction = DIRECTIONS[operator] ?? "write";
  for (const directory of target ? state.directories : []) {
    for (const word of expandWords([target as Syntax.Word], directory, state, context).flat()) {
      if (operator === ">&" && /[$`]/.test(word.text)) cannotRead(context, word.span, "bash expands its target twice");
      const isDescriptor = operator.endsWith("&") && /^(\d+-?|-)$/.test(word.text);
      if (!isDescriptor) addFile(context, word, directory, direction, direction === "read" ? undefined : "redirect");
    }
  }
}

function inputOf(node: Syntax.Command, state: State, context: Context): ReturnType<Input> {
  const redirect = node.redirects.findLast(
    ({ operator, descriptor }) =>
      operator[0] === "<" && (!descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 0)),
  );
  if (redirect?.type === "Redirect") {
    const names = redirect.target && redirect.operator === "<" ? expandText(redirect.target, state, context) : [PIPE];
    return names.some((name) => /^\/(dev|proc)\/|^\0/.test(name)) ? undefined : "file";
  }
  const body = redirect?.type === "HereDoc" ? redirect.body : redirect?.target;
  if (!body) return undefined;
  // With no substitution in it, an unquoted heredoc has no parts, but its backslashes still go.
  const isEscaped = redirect?.type === "HereDoc" && !redirect.delimiter?.quoted && !body.parts;
  return expandText(body, state, context)
    .map((text) => (isEscaped ? text.replace(/\\\n|\\([$`\\])/g, "$1") : text))
    .map((text) => (redirect?.operator === "<<-" ? text.replace(/^\t+/gm, "") : text))
    .map((text) => ({ text, raw: body.text, span: spanOf(context, body) }));
}

function assignNode(node: Syntax.Assignment, state: State, context: Context): State {
  const { name, value, index } = node;
  const span = spanOf(context, node);
  if (value.type === "Word") {
    const values = index ? UNKNOWN_VALUES : expandText(value, state, context);
    return assign(state, name, node.append ? append(state, name, values) : values, span, context);
  }
  if (value.elements.some(({ text }) => text.startsWith("[")))
    return assign(state, name, UNKNOWN_VALUES, span, context);
  const added = state.directories
    .flatMap((directory) => expandWords(value.elements, directory, state, context))
    .map(listOf);
  const lists = node.append ? append(state, name + LIST, added, concatLists) : added;
  // Without a subscript, an array stands for its first item.
  return withValues(assign(state, name, itemAt(lists, 0), span, context), name + LIST, lists);
}

/** After these a prefix may stay set: always for `A=1 export A`, and for all of them in a POSIX shell. */
const KEEP_PREFIX = "export readonly declare typeset local : . source eval set shift trap unset";

/** A prefix such as `A=1 cmd` lasts for that command. */
function withoutPrefix(end: State, inner: State, outer: State, names: readonly string[]): State {
  if (end === inner) return outer;
  const isTaintKept = end.variables.get(TAINT) !== inner.variables.get(TAINT);
  return [...names, ...(isTaintKept ? [] : [TAINT])].reduce((next, name) => {
    const old = outer.variables.get(name);
    return withValues(next, name, old && union(old, end.variables.get(name) ?? UNKNOWN_VALUES));
  }, end);
}

/** The source from the first word to the last, without the redirects among them. */
function writtenText(nodes: readonly Syntax.CommandArgument[], { redirects }: Syntax.Command, source: string): string {
  const [start, end] = [nodes[0]?.pos ?? 0, nodes.at(-1)?.end ?? 0];
  const isInterrupted = redirects.some(({ pos }) => start < pos && pos < end);
  return isInterrupted ? nodes.map(({ text }) => text).join(" ") : source.slice(start, end);
}

export function simpleCommand(
  node: Syntax.Command,
  before: State,
  context: Context,
  stateAfter: StateAfter,
): EndStates {
  const span = spanOf(context, node);
  const { counted } = context.analysis;
  // Functions that call each other multiply, so their commands count on every call.
  if (context.inFunction || counted.size < counted.add(node).size) spendOrStop(context, "commands", 1, span);
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  const nodes = node.name ? [node.name, ...node.args] : [];
  let state = withinDirectoryLimit(before, context, span);
  for (const part of nodes)
    if (part.type !== "Word" || part.parts || /[$(]/.test(part.text)) state = stateAfter(part, state, context);
  for (const redirect of node.redirects) state = stateAfter(redirect, state, context);
  if (node.redirects.length > 0) reportMisreadDescriptors(node, context);
  const assigned = assignments.reduce(
    (next, part) => assignNode(part, stateAfter(part, next, context), context),
    state,
  );

  const input: Input = () => inputOf(node, state, context);
  const written = writtenText(node.name ? nodes : assignments, node, context.source);
  const names = assignments.map(({ name }) => name);
  let ends: EndStates | undefined;
  for (const directory of state.directories) {
    const inner = state.directories.length === 1 ? assigned : { ...assigned, directories: [directory] };
    const outer = state.directories.length === 1 ? state : { ...state, directories: [directory] };
    for (const words of expandWords(nodes, directory, outer, context)) {
      let result = endsIn(inner);
      if (words.length === 0)
        addCommand(context, outer, span, written || context.source.slice(node.pos, node.end), { role: "harmless" });
      else result = runCommand({ words, written, input, direct: true }, inner, context);
      if (names.length > 0 && isListed(words[0]?.text, KEEP_PREFIX)) result = joinEnds(result, endsIn(outer));
      else if (words.length > 0 && names.length > 0) {
        result = {
          ok: withoutPrefix(result.ok, inner, outer, names),
          failed: withoutPrefix(result.failed, inner, outer, names),
        };
      }
      ends = ends ? joinEnds(ends, result) : result;
    }
  }
  if (!ends) return endsIn(state);
  // A command whose redirect fails does not run.
  const mayNotRun = node.redirects.some(
    (part) => part.type === "Redirect" && ![...SAFE_DEVICES, "1", "2"].includes(part.target?.text ?? ""),
  );
  return mayNotRun ? { ok: ends.ok, failed: join(ends.failed, state) } : ends;
}

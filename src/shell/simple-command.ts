// A simple command as written: its assignments, its redirects, and each reading of its words.
import { SAFE_DEVICES } from "../paths/place.js";
import { addCommand, runCommand } from "./command.js";
import { addFile, boundedBases, cannotRead, type Frame, spanOf, spendOrStop } from "./frame.js";
import { concatLists, itemAt, LIST, listOf } from "./lists.js";
import { checkDescriptors } from "./misread.js";
import { isListed } from "./options.js";
import {
  either,
  join,
  joinOutcomes,
  type Outcome,
  type State,
  TAINT,
  UNKNOWN_VALUES,
  union,
  withValues,
} from "./state.js";
import type { Syntax } from "./syntax.js";
import type { Direction } from "./types.js";
import { append, assign } from "./variables.js";
import { expandText, expandWords, PIPE } from "./words.js";
import type { Input } from "./wrappers.js";

/** Walks the substitutions inside a node. */
export type Visit = (node: Syntax.SyntaxNode, state: State, frame: Frame) => State;

const DIRECTIONS: Partial<Record<Syntax.RedirectOperator, Direction>> = { "<": "read", "<&": "read", "<>": "both" };

export function addRedirect({ operator, target }: Syntax.Redirect, state: State, frame: Frame): void {
  const direction = DIRECTIONS[operator] ?? "write";
  for (const base of target ? state.bases : []) {
    for (const word of expandWords([target as Syntax.Word], base, state, frame).flat()) {
      if (operator === ">&" && /[$`]/.test(word.text)) cannotRead(frame, word.span, "bash expands its target twice");
      const isDescriptor = operator.endsWith("&") && /^(\d+-?|-)$/.test(word.text);
      if (!isDescriptor) addFile(frame, word, base, direction, direction === "read" ? undefined : "redirect");
    }
  }
}

function inputOf(node: Syntax.Command, state: State, frame: Frame): ReturnType<Input> {
  const redirect = node.redirects.findLast(
    ({ operator, descriptor }) =>
      operator[0] === "<" && (!descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 0)),
  );
  if (redirect?.type === "Redirect") {
    const names = redirect.target && redirect.operator === "<" ? expandText(redirect.target, state, frame) : [PIPE];
    return names.some((name) => /^\/(dev|proc)\/|^\0/.test(name)) ? undefined : "file";
  }
  const body = redirect?.type === "HereDoc" ? redirect.body : redirect?.target;
  if (!body) return undefined;
  // With no substitution in it, an unquoted heredoc has no parts, but its backslashes still go.
  const isEscaped = redirect?.type === "HereDoc" && !redirect.delimiter?.quoted && !body.parts;
  return expandText(body, state, frame)
    .map((text) => (isEscaped ? text.replace(/\\\n|\\([$`\\])/g, "$1") : text))
    .map((text) => (redirect?.operator === "<<-" ? text.replace(/^\t+/gm, "") : text))
    .map((text) => ({ text, raw: body.text, span: spanOf(frame, body) }));
}

function assignNode(node: Syntax.Assignment, state: State, frame: Frame): State {
  const { name, value, index } = node;
  const span = spanOf(frame, node);
  if (value.type === "Word") {
    const values = index ? UNKNOWN_VALUES : expandText(value, state, frame);
    return assign(state, name, node.append ? append(state, name, values) : values, span, frame);
  }
  if (value.elements.some(({ text }) => text.startsWith("["))) return assign(state, name, UNKNOWN_VALUES, span, frame);
  const added = state.bases.flatMap((base) => expandWords(value.elements, base, state, frame)).map(listOf);
  const lists = node.append ? append(state, name + LIST, added, concatLists) : added;
  // Without a subscript, an array stands for its first item.
  return withValues(assign(state, name, itemAt(lists, 0), span, frame), name + LIST, lists);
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

export function simpleCommand(node: Syntax.Command, before: State, frame: Frame, visit: Visit): Outcome {
  const span = spanOf(frame, node);
  const { counted } = frame.reading;
  // Functions that call each other multiply, so their commands count on every call.
  if (frame.inFunction || counted.size < counted.add(node).size) spendOrStop(frame, "commands", 1, span);
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  const nodes = node.name ? [node.name, ...node.args] : [];
  let state = boundedBases(before, frame, span);
  for (const part of nodes)
    if (part.type !== "Word" || part.parts || /[$(]/.test(part.text)) state = visit(part, state, frame);
  for (const redirect of node.redirects) state = visit(redirect, state, frame);
  if (node.redirects.length > 0) checkDescriptors(node, frame);
  const assigned = assignments.reduce((next, part) => assignNode(part, visit(part, next, frame), frame), state);

  const input: Input = () => inputOf(node, state, frame);
  const written = writtenText(node.name ? nodes : assignments, node, frame.source);
  const names = assignments.map(({ name }) => name);
  let outcome: Outcome | undefined;
  for (const base of state.bases) {
    const inner = state.bases.length === 1 ? assigned : { ...assigned, bases: [base] };
    const outer = state.bases.length === 1 ? state : { ...state, bases: [base] };
    for (const words of expandWords(nodes, base, outer, frame)) {
      let result = either(inner);
      if (words.length === 0)
        addCommand(frame, outer, span, written || frame.source.slice(node.pos, node.end), { role: "harmless" });
      else result = runCommand({ words, written, input, direct: true }, inner, frame);
      if (names.length > 0 && isListed(words[0]?.text, KEEP_PREFIX)) result = joinOutcomes(result, either(outer));
      else if (words.length > 0 && names.length > 0) {
        result = {
          ok: withoutPrefix(result.ok, inner, outer, names),
          failed: withoutPrefix(result.failed, inner, outer, names),
        };
      }
      outcome = outcome ? joinOutcomes(outcome, result) : result;
    }
  }
  if (!outcome) return either(state);
  // A command whose redirect fails does not run.
  const mayNotRun = node.redirects.some(
    (part) => part.type === "Redirect" && ![...SAFE_DEVICES, "1", "2"].includes(part.target?.text ?? ""),
  );
  return mayNotRun ? { ok: outcome.ok, failed: join(outcome.failed, state) } : outcome;
}

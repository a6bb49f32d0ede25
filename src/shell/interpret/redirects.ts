// The files that redirects open, and what a command gets on its standard input.

import { flat, flatMap } from "../../basics/lists.js";
import type { Input } from "../../programs/spec.js";
import { addFile, type Context, cannotRead, type Pipe } from "../context.js";
import { expandText, PIPE } from "../expand/parts.js";
import { expandWords } from "../expand/words.js";
import { addSocket } from "../invocation/hosts.js";
import { addPrinted, isUnseenFile, mayBeHandedOn, reachHandedOn } from "../invocation/trees.js";
import { spanOf } from "../spans.js";
import type { State } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import type { Direction, Listed, Word } from "../types.js";

const DIRECTIONS: Partial<Record<Syntax.RedirectOperator, Direction>> = { "<": "read", "<&": "read", "<>": "both" };

const APPENDS = { keeps: "contents" } as const;

/** For standard input, output and error. */
const AGAINST_STREAM: readonly Direction[] = ["write", "read", "read"];

export function addRedirect({ operator, descriptor, target }: Syntax.Redirect, state: State, context: Context): void {
  // The fast path for `2>&1`, which names no file.
  if (operator === ">&" && (target?.text === "1" || target?.text === "2")) return;
  const usual = DIRECTIONS[operator] ?? "write";
  // After `1<a`, a write to `/dev/stdout` opens `a` afresh, for writing.
  const isAgainstStream = descriptor?.type === "FileDescriptor" && usual === AGAINST_STREAM[descriptor.value];
  const direction = isAgainstStream ? "both" : usual;
  for (const directory of target ? state.directories : []) {
    for (const word of flat(expandWords([target as Syntax.Word], directory, state, context))) {
      if (operator === ">&" && /[$`]/.test(word.text)) cannotRead(context, word.span, "bash expands its target twice");
      addSocket(word, context);
      const isDescriptor = operator.endsWith("&") && /^(\d+-?|-)$/.test(word.text);
      if (mayBeHandedOn(word.text)) reachHandedOn(direction, false, word.span, context);
      if (direction !== "write" && isUnseenFile(word.text, context)) context.analysis.hasUnknownInput = true;
      const more = operator.endsWith(">>") && !isAgainstStream ? APPENDS : undefined;
      if (!isDescriptor)
        addFile(context, word, directory, direction, direction === "read" ? "input" : "redirect", more);
    }
  }
}

type Redirecting = Pick<Syntax.Command, "redirects">;

export function inputOf(node: Redirecting, state: State, context: Context): ReturnType<Input> {
  const redirect = node.redirects.findLast(
    ({ operator, descriptor }) =>
      operator[0] === "<" && (!descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 0)),
  );
  if (redirect?.type === "Redirect") {
    const names = redirect.target && redirect.operator === "<" ? expandText(redirect.target, state, context) : [PIPE];
    return names.some((name) => /^\/(dev|proc)\/|^\0/.test(name)) ? undefined : "file";
  }
  if (!redirect) return context.pipe?.piped.length ? { piped: context.pipe.piped } : undefined;
  const body = redirect.type === "HereDoc" ? redirect.body : redirect.target;
  if (!body) return undefined;
  // With no substitution in it, an unquoted heredoc has no parts, but its backslashes still go.
  const isEscaped = redirect.type === "HereDoc" && !redirect.delimiter?.quoted && !body.parts;
  return expandText(body, state, context)
    .map((text) => (isEscaped ? text.replace(/\\\n|\\([$`\\])/g, "$1") : text))
    .map((text) => (redirect.operator === "<<-" ? text.replace(/^\t+/gm, "") : text))
    .map((text) => ({ text, raw: body.text, span: spanOf(context, body) }));
}

function heredocOf(node: Redirecting, state: State, context: Context): Word[] {
  const source = node.redirects.length > 0 ? inputOf(node, state, context) : undefined;
  return Array.isArray(source) ? source : [];
}

function namesIn(heredoc: readonly Word[], state: State, context: Context): Listed[] {
  const [first] = heredoc;
  if (!first) return [];
  const texts = heredoc.map(({ text }) => text);
  return flatMap(state.directories, (directory) => addPrinted(texts, directory, first.span, context));
}

/** In `cat <<EOF | …`, the next stage may get the heredoc's text, and the names of files in it. */
export function passOnHeredoc(node: Redirecting, pipe: Pipe, state: State, context: Context): void {
  const heredoc = heredocOf(node, state, context);
  pipe.prints.push(...heredoc);
  context.analysis.printed.push(...namesIn(heredoc, state, context));
}

/** For a compound command, such as `while read f; do …; done <<EOF`, whose body is handed the names in its heredoc. */
export function withHeredocNames(node: Redirecting, state: State, context: Context): Context {
  const names = namesIn(heredocOf(node, state, context), state, context);
  return names.length > 0 ? { ...context, handedOn: [...context.handedOn, ...names] } : context;
}

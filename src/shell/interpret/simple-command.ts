// A simple command as written: its assignments, its redirects, and each reading of its words.

import { flatMap } from "../../basics/lists.js";
import { SAFE_DEVICES } from "../../paths/devices.js";
import type { Input } from "../../programs/spec.js";
import { appendedLists, appendedValues, assign, assignArray, assignItem } from "../assign.js";
import { type Context, withinDirectoryLimit } from "../context.js";
import { numbersOf } from "../expand/numbers.js";
import { expandText } from "../expand/parts.js";
import { expandArray, expandWords } from "../expand/words.js";
import { addCommand } from "../invocation/add-command.js";
import { runCommand } from "../invocation/command.js";
import { spanOf } from "../spans.js";
import { VALUES, type Values } from "../state/alternatives.js";
import { type EndStates, endsIn, joinEnds } from "../state/end-states.js";
import { join } from "../state/join.js";
import { LISTS, listOf } from "../state/lists.js";
import { lookUp, type State, variableOf, withArray, withValues } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import { noteForTraps } from "../traps.js";
import type { Word } from "../types.js";
import { reportMisreadDescriptors } from "./misread.js";
import { stateAfter } from "./node.js";
import { inputOf, passOnHeredoc } from "./redirects.js";

function assignNode(node: Syntax.Assignment, state: State, context: Context): State {
  const { name, value, index } = node;
  const span = spanOf(context, node);
  if (value.type === "Word") {
    const values = expandText(value, state, context);
    // For an array, `a=x` is `a[0]=x`.
    if (index || variableOf(state, name).lists) {
      const positions = index ? expandText(index, state, context).flatMap((text) => numbersOf(text, state)) : [0];
      const next = assignItem(state, { name, positions, values, append: Boolean(node.append) }, span, context);
      return index || node.append
        ? next
        : withArray(assign(next, name, values, span, context), name, variableOf(next, name).lists);
    }
    return assign(state, name, node.append ? appendedValues(state, name, values) : values, span, context);
  }
  const added = state.directories.flatMap((directory) => expandArray(value, directory, state, context)).map(listOf);
  return assignArray(state, name, node.append ? appendedLists(state, name, added) : added, span, context);
}

/** After these a prefix may stay set: always for `A=1 export A`, and for all of them in a POSIX shell. */
const KEEP_PREFIX: ReadonlySet<string> = new Set([
  "export",
  "readonly",
  "declare",
  "typeset",
  "local",
  ":",
  ".",
  "source",
  "eval",
  "set",
  "shift",
  "trap",
  "unset",
]);

const ALWAYS_OPEN = [...SAFE_DEVICES, "1", "2"];

const oldOrNew = (old: Values | undefined, now: Values | undefined): Values | undefined => old && VALUES.join(old, now);

/** A prefix such as `A=1 cmd` lasts only for that command. `outer` is the state without it, and `inner` with it. */
function withoutPrefix(end: State, inner: State, outer: State, names: readonly string[]): State {
  if (end === inner) return outer;
  const restored = names.reduce((next, name) => {
    const [old, now] = [variableOf(outer, name), variableOf(end, name)];
    return withArray(withValues(next, name, oldOrNew(old.values, now.values)), name, LISTS.join(old.lists, now.lists));
  }, end);
  // The taint of `PATH=x cmd` ends with the command, unless the command may have added to it.
  if (end.taintedBy !== inner.taintedBy) return restored;
  const taintedBy = oldOrNew(outer.taintedBy, end.taintedBy);
  return taintedBy === restored.taintedBy ? restored : { ...restored, taintedBy };
}

/** An assignment as a word, for a rule such as `RAILS_ENV=production *`: once for each value that it may have. */
function prefixWords(node: Syntax.Assignment, assigned: State, context: Context): Word[] {
  const span = spanOf(context, node);
  return lookUp(assigned, node.name).map((value) => ({ text: `${node.name}=${value}`, raw: node.text, span }));
}

/** The source from the first word to the last, without the redirects among them. */
function writtenText(nodes: readonly Syntax.CommandArgument[], { redirects }: Syntax.Command, source: string): string {
  const [start, end] = [nodes[0]?.pos ?? 0, nodes.at(-1)?.end ?? 0];
  const isInterrupted = redirects.some(({ pos }) => start < pos && pos < end);
  return isInterrupted ? nodes.map(({ text }) => text).join(" ") : source.slice(start, end);
}

export function simpleCommand(node: Syntax.Command, before: State, context: Context): EndStates {
  const span = spanOf(context, node);
  const { seen } = context.analysis;
  const isNew = !seen.has(node);
  seen.add(node);
  // Functions that call each other multiply, so their commands count on every call.
  if (context.inFunction || isNew) context.budgets.spendOrStop("commands", 1, span);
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
  if (context.pipe?.node === node) passOnHeredoc(node, context.pipe, state, context);
  const written = writtenText(node.name ? nodes : assignments, node, context.source);
  const names = assignments.map(({ name }) => name);
  const prefix = flatMap(assignments, (part) => prefixWords(part, assigned, context));
  // A redirect of the input takes the place of the pipe.
  const pipe =
    context.pipe?.node === node && !node.redirects.some(({ operator }) => operator[0] === "<")
      ? context.pipe
      : undefined;
  const wasTainted = state.taintedBy !== undefined;
  let ends: EndStates | undefined;
  for (const directory of state.directories) {
    const inner = state.directories.length === 1 ? assigned : { ...assigned, directories: [directory] };
    const outer = state.directories.length === 1 ? state : { ...state, directories: [directory] };
    for (const words of expandWords(nodes, directory, outer, context)) {
      let result = endsIn(inner);
      if (words.length === 0)
        addCommand(context, outer, span, written || context.source.slice(node.pos, node.end), { role: "harmless" });
      else result = runCommand({ words, written, input, prefix, wasTainted, pipe, direct: true }, inner, context);
      if (names.length > 0 && KEEP_PREFIX.has(words[0]?.text ?? "")) result = joinEnds(result, endsIn(outer));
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
  noteForTraps(state, ends, context);
  // A command whose redirect fails does not run.
  const mayNotRun = node.redirects.some(
    (part) => part.type === "Redirect" && !ALWAYS_OPEN.includes(part.target?.text ?? ""),
  );
  return mayNotRun ? { ok: ends.ok, failed: join(ends.failed, state) } : ends;
}

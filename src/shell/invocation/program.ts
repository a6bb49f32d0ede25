// Reads a program's arguments, and records the command with the files that it touches.

import { UNKNOWN } from "../../basics/unknown.js";
import { readArguments } from "../arguments.js";
import { addFile, type Context } from "../context.js";
import { isListed } from "../options.js";
import { programRow, UNKNOWN_PROGRAM } from "../programs.js";
import { spanOver } from "../spans.js";
import type { State } from "../state/state.js";
import type { ShellCommand, Word } from "../types.js";
import { addCommand } from "./add-command.js";
import { HARMLESS } from "./builtins.js";
import { touchFiles } from "./files.js";
import { formsOf, spell, withoutGlobals } from "./spellings.js";
import type { Callee, Invocation } from "./types.js";

function roleOf({ first, name, isFunction, unwrapped }: Callee): ShellCommand["role"] {
  const role = unwrapped?.role ?? (isFunction || isListed(first.text, HARMLESS) ? "harmless" : "command");
  // `./env` may be any program, so it needs a rule of its own.
  return role === "wrapper" && !name.trusted ? "command" : role;
}

/** Also returns the scripts that its arguments hold, as in `git -c core.pager=less log`. */
export function recordProgram(
  invocation: Invocation,
  callee: Callee,
  state: State,
  context: Context,
): { command: ShellCommand; scripts: Word[] } {
  const { words } = invocation;
  const { first, name, isFunction, unwrapped } = callee;
  const [directory = UNKNOWN] = state.directories;
  // A program of unknown origin may treat its arguments in any way, so all of them are guessed at.
  const own = !name.trusted || !unwrapped ? words : (unwrapped.own ?? [first]);
  const usage = readArguments(name.trusted ? programRow(name.known) : UNKNOWN_PROGRAM, isFunction ? [first] : own);
  const touched = touchFiles(usage, context.analysis.declared?.(words.map(({ text }) => text)), directory, context);
  for (const file of unwrapped?.reads ?? []) addFile(context, file, directory, "read");
  // A wrapper needs no rule of its own, so what it writes is checked like a redirect.
  for (const file of unwrapped?.writes ?? []) addFile(context, file, directory, "write", "redirect");

  const written = invocation.written ?? words.map(({ raw }) => raw).join(" ");
  const spelled = name.trusted ? usage : readArguments(programRow(name.known), words);
  const { spellings, beforeUnknown } = spell(
    written,
    formsOf(words, name, spelled),
    touched.outside,
    context.disk.home,
  );
  const command = addCommand(context, state, spanOver(words, first.span), written, {
    program: name.known,
    words: withoutGlobals(words, usage, true).map(({ text }) => text),
    role: roleOf(callee),
    spellings,
    beforeUnknown,
  });
  return { command, scripts: touched.scripts };
}

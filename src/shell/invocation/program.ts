// Records a command with its spellings and the files that it touches.

import { UNKNOWN } from "../../basics/unknown.js";
import { approvalWidth } from "../../programs/approval-width.js";
import { guessedUsage } from "../../programs/reading.js";
import type { Context } from "../context.js";
import { spanOver } from "../spans.js";
import type { State } from "../state/state.js";
import type { ShellCommand } from "../types.js";
import { addCommand } from "./add-command.js";
import { HARMLESS } from "./builtins.js";
import { touchFiles } from "./files.js";
import { formsOf, spell, withoutGlobals } from "./spellings.js";
import type { Callee, Invocation } from "./types.js";

function roleOf({ first, name, reading }: Callee): ShellCommand["role"] {
  const role = reading?.started?.role ?? (!reading || HARMLESS.has(first.text) ? "harmless" : "command");
  // `./env` may be any program, so it needs a rule of its own.
  return role === "wrapper" && !name.trusted ? "command" : role;
}

export function recordProgram(invocation: Invocation, callee: Callee, state: State, context: Context): ShellCommand {
  const { words } = invocation;
  const { first, name, reading } = callee;
  const [directory = UNKNOWN] = state.directories;
  const role = roleOf(callee);
  const line = reading?.line;
  const usage = name.trusted ? reading?.usage : guessedUsage(words);
  const onlyReads = line?.command.effect === "read" || role === "wrapper" || role === "privileged";
  const outside = touchFiles(usage?.files ?? [], onlyReads, directory, context);
  const written = invocation.written ?? words.map(({ raw }) => raw).join(" ");
  return addCommand(context, state, spanOver(words, first.span), written, {
    program: name.known,
    words: (line && name.trusted ? withoutGlobals(words, line, true) : words).map(({ text }) => text),
    approvalWidth: line && approvalWidth(line, name.known),
    role,
    ...spell(written, formsOf(words, name, line), outside, context.disk.home),
  });
}

// Records a command with its effects, its spellings and the files that it touches.

import { UNKNOWN } from "../../basics/unknown.js";
import { approvalWidth } from "../../programs/approval-width.js";
import { type EffectOrUnknown, harmOf, hasWorseForms, onlyReads } from "../../programs/effects.js";
import { guessedUsage, type Reading, runsItsInput } from "../../programs/reading.js";
import type { Context } from "../context.js";
import { onlySpellsAPath } from "../expand/substitutions.js";
import { spanOver } from "../spans.js";
import type { State } from "../state/state.js";
import type { ApprovalLimits, ShellCommand } from "../types.js";
import { addCommand } from "./add-command.js";
import { HARMLESS } from "./builtins.js";
import { byMeaning } from "./by-meaning.js";
import { effectsInShell } from "./effects.js";
import { touchFiles } from "./files.js";
import { formsOf, withoutGlobals } from "./forms.js";
import { spell } from "./spellings.js";
import type { Callee, Invocation } from "./types.js";

function roleOf({ first, name, reading }: Callee, effects: readonly EffectOrUnknown[]): ShellCommand["role"] {
  // `export -p` prints every variable, which is not harmless.
  const isHarmless = !reading || (HARMLESS.has(first.text) && !effects.includes("secret"));
  const role = reading?.started?.role ?? (isHarmless ? "harmless" : "command");
  // `./env` may be any program, so it needs a rule of its own.
  return role === "wrapper" && !name.trusted ? "command" : role;
}

function approvalLimits(
  reading: Reading,
  { input }: Invocation,
  program: string,
  effects: readonly EffectOrUnknown[],
): ApprovalLimits {
  const { line, started } = reading;
  const inner = started?.role === "runner" ? started.commands?.[0] : undefined;
  return {
    width: inner ? line.words.length - inner.length : approvalWidth(line, program),
    hasWorseForms: hasWorseForms(line, effects),
    dependsOnInput: runsItsInput(reading) || (!effects.includes("read") && Array.isArray(input())),
  };
}

export function recordProgram(invocation: Invocation, callee: Callee, state: State, context: Context): ShellCommand {
  const { words, input, prefix = [] } = invocation;
  const { first, name, reading } = callee;
  const [directory = UNKNOWN] = state.directories;
  const effects = reading ? effectsInShell(reading, input, name.trusted, state, context) : [];
  const role = context.inSubstitution && onlySpellsAPath(words, state) ? "harmless" : roleOf(callee, effects);
  const line = reading?.line;
  const usage = name.trusted ? reading?.usage : guessedUsage(words);
  const changesNothing = onlyReads(effects) || role === "wrapper" || role === "privileged";
  const absolutes = touchFiles(usage?.files ?? [], changesNothing, directory, context);
  const written = invocation.written ?? words.map(({ raw }) => raw).join(" ");
  const forms = formsOf(words, name, line, prefix);
  const isRunner = role === "runner";
  return addCommand(context, state, spanOver(words, first.span), written, {
    program: name.known,
    words: (line && name.trusted && !isRunner ? withoutGlobals(words, line, true) : words).map(({ text }) => text),
    effects,
    harm: reading && effects.includes("destructive") ? harmOf(reading.line, reading.usage) : undefined,
    approvalLimits: reading && (() => approvalLimits(reading, invocation, name.known, effects)),
    role,
    ...spell(written, forms, absolutes, context.disk.home),
    byMeaning: byMeaning(forms, reading, absolutes, context.disk.home),
  });
}

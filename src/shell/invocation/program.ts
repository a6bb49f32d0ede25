// Records a command with its effects, its spellings and the files that it touches.

import { UNKNOWN } from "../../basics/unknown.js";
import { isAboutSettings } from "../../programs/conventions.js";
import {
  type EffectOrUnknown,
  harmOf,
  hasWorseForms,
  needsHost,
  onlyReads,
  sureFacts,
  unguardingOptions,
} from "../../programs/effects.js";
import { givenIn } from "../../programs/given.js";
import { type Line, subcommandsOf } from "../../programs/line.js";
import { approvalWidth, guessedUsage, type Reading, runsItsInput, walkOf } from "../../programs/reading.js";
import type { Input, Walk } from "../../programs/spec.js";
import { wordAt } from "../../programs/word.js";
import type { Context, Pipe } from "../context.js";
import { onlySpellsAPath } from "../expand/substitutions.js";
import { spanOver } from "../spans.js";
import type { State } from "../state/state.js";
import type { ApprovalLimits, ShellCommand, Span } from "../types.js";
import { addCommand } from "./add-command.js";
import { HARMLESS } from "./builtins.js";
import { byMeaning } from "./by-meaning.js";
import { circumstancesOf, noteCheckout } from "./circumstances.js";
import { effectsInShell } from "./effects.js";
import { startClaim, touchFiles } from "./files.js";
import { formsOf, prefixSpellings, withoutGlobals } from "./forms.js";
import { addGitWork } from "./git.js";
import { groupOf } from "./groups.js";
import { addHosts, addProxies } from "./hosts.js";
import { spell } from "./spellings.js";
import { addPrinted, addWalk, exclusionOf } from "./trees.js";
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

/** Tells the next stage of the pipeline what this one prints. */
function describeOutput(pipe: Pipe, line: Line, walk: Walk | undefined, input: Input): void {
  const { filters } = line.command;
  const isFilter = filters !== undefined && (walk?.roots.length ?? 0) === 0;
  pipe.keeps = isFilter && pipe.holdsNames ? filters(givenIn(line, input)) : undefined;
  const hasOwnFiles = line.operands.length > (line.command.first ? 1 : 0);
  pipe.printsOnlyPaths = isFilter
    ? pipe.holdsOnlyPaths && pipe.keeps !== undefined && !hasOwnFiles
    : Boolean(walk?.printsPaths);
}

function isRedirected(input: Input): boolean {
  const source = input();
  return source === "file" || Array.isArray(source);
}

function walkIn(reading: Reading, { input, pipe }: Invocation, context: Context): Walk | undefined {
  const { walks, onlyPrints } = reading.line.command;
  const isOutputUsed = context.pipe || context.inSubstitution || context.inFunction;
  if (!walks || (onlyPrints && !isOutputUsed)) return undefined;
  return walkOf(reading, input, Boolean(pipe?.isFed) || isRedirected(input));
}

/** Records the trees that the command walks and the text that it prints. `directories` starts with the shell's own. */
function recordWalk(
  walk: Walk,
  line: Line,
  input: Input,
  directories: readonly string[],
  span: Span,
  context: Context,
): void {
  const { printed } = context.analysis;
  // With one `-C` the roots are taken from there. With several, as `tar` allows, each root may belong to any.
  for (const from of directories.length === 2 ? directories.slice(1) : directories)
    printed.push(...addWalk(walk, line, from, span, context));
  const texts = line.command.prints?.(givenIn(line, input)) ?? [];
  for (const text of texts) context.pipe?.prints.push({ text, raw: text, span });
  // `printf '.en%s' v` prints a name that none of its words is.
  const composed = texts.filter(
    (text) => text.includes(UNKNOWN) || text !== line.operands.map(({ word }) => word.text).join(" "),
  );
  if (composed.length > 0) printed.push(...addPrinted(composed, directories[0] ?? UNKNOWN, span, context));
}

export function recordProgram(invocation: Invocation, callee: Callee, state: State, context: Context): ShellCommand {
  const { words, input, pipe, prefix = [] } = invocation;
  const { first, name, reading } = callee;
  const line = reading?.line;
  const span = spanOver(words, first.span);
  const walk = reading && walkIn(reading, invocation, context);
  const { effects, loads } = reading
    ? effectsInShell(reading, input, { isTrusted: name.trusted, walk }, state, context)
    : { effects: [] };
  const role = context.inSubstitution && onlySpellsAPath(words, state) ? "harmless" : roleOf(callee, effects);

  const usage = (name.trusted ? reading?.usage : guessedUsage(words)) ?? { files: [], meanings: [] };
  const { does, skips } = (name.trusted && walk) || {};
  const keeps = name.trusted && line?.command.keepsContents;
  const keepsContents = typeof keeps === "function" ? line && keeps(givenIn(line, input)) : keeps;
  const isSure = reading && name.trusted && !state.taintedBy;
  const { writes, ...facts } = isSure ? sureFacts(reading.line, reading.usage, effects) : {};
  const manner = {
    ...facts,
    onlyReads: onlyReads(effects) || role === "wrapper" || role === "privileged",
    walks: does,
    skips,
    keepsContents,
    missing: state.missing,
    replacesLinks: line?.command.replacesLinks,
  };
  const claim = startClaim(context);
  const { absolutes, directories } = touchFiles(usage, manner, state.directories[0] ?? UNKNOWN, context);
  if (reading) addHosts(reading, context);
  addProxies(first.text === "export" ? words : prefix, context);
  if (walk && line) recordWalk(walk, line, input, directories, span, context);
  if (pipe && line && name.trusted) describeOutput(pipe, line, walk, input);

  const here = directories.at(-1) ?? UNKNOWN;
  const circumstances = line && circumstancesOf(line, here, state, context);
  // `git checkout a.txt` restores a file, and stays on its branch.
  if (line && !effects.includes("destructive")) noteCheckout(line, input, here, context);

  const written = invocation.written ?? words.map(({ raw }) => raw).join(" ");
  const forms = formsOf(words, name, line, prefix);
  for (const alias of callee.aliases ?? []) forms.push({ words: words.with(0, wordAt(first, alias)), exact: true });
  const isRunner = role === "runner";
  const { spellings, beforeUnknown } = spell(written, forms, absolutes, context.disk.home);
  const command: ShellCommand = addCommand(context, state, span, written, {
    program: name.known,
    words: (line && name.trusted && !isRunner ? withoutGlobals(words, line, true) : words).map(({ text }) => text),
    effects,
    harm: reading && effects.includes("destructive") ? harmOf(reading.line, reading.usage) : undefined,
    loads,
    writes,
    group: () => groupOf(command, callee, state, context),
    isAboutSettings: line && isAboutSettings(subcommandsOf(line)),
    needsHost: line && name.trusted && needsHost(line, effects),
    approvalLimits: reading && (() => approvalLimits(reading, invocation, name.known, effects)),
    exclusion: skips && walk && line && (() => exclusionOf(walk, line)),
    role,
    spellings,
    prefixes: prefixSpellings(invocation, state),
    unguardedBy: line && unguardingOptions(line),
    beforeUnknown,
    byMeaning: byMeaning(forms, reading, absolutes, context.disk.home, circumstances),
  });
  if (reading && name.trusted && name.known === "git" && !context.isElsewhere)
    addGitWork(command, reading, input, here, context.disk);
  return claim(command, keepsContents);
}

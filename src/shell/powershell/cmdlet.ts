// One call of a cmdlet that we know: the files that it touches, and its spellings.

import { UNKNOWN } from "../../basics/unknown.js";
import { combineEffects, hasWorseForms, onlyReads, sureFacts } from "../../programs/effects.js";
import { readLine } from "../../programs/line.js";
import type { NamedRow } from "../../programs/names.js";
import { optionsOf } from "../../programs/option-index.js";
import { NO_INPUT, readingOf, walkOf } from "../../programs/reading.js";
import type { UsedFile } from "../../programs/usage.js";
import { wordAt } from "../../programs/word.js";
import { type Context, cannotRead } from "../context.js";
import { expandWildcards } from "../expand/glob.js";
import { addCommand } from "../invocation/add-command.js";
import { byMeaning } from "../invocation/by-meaning.js";
import { changeDirectory } from "../invocation/directories.js";
import { startClaim, touchFiles } from "../invocation/files.js";
import type { Form } from "../invocation/forms.js";
import { addHosts } from "../invocation/hosts.js";
import { effectsOfRemoving } from "../invocation/removal.js";
import { spell } from "../invocation/spellings.js";
import { addWalk } from "../invocation/trees.js";
import { spanOver } from "../spans.js";
import { type EndStates, endsIn } from "../state/end-states.js";
import type { State } from "../state/state.js";
import type { Token } from "./tokens.js";

/** A cmdlet takes `a,b` for a list, and expands `~` and wildcards by itself. */
function expandFile(file: UsedFile, words: readonly Token[], directory: string, context: Context): UsedFile[] {
  const { word, name } = file;
  const token = words.find(({ span, text }) => span === word.span && text.endsWith(name));
  const [first = name, ...rest] = token?.items ?? [];
  // In `-Path:a,b` the first item starts with the parameter's name.
  const items = [first.slice((token?.text.length ?? name.length) - name.length), ...rest];
  return items.filter(Boolean).flatMap((item) => {
    if (/^[\w.\\]{2,}:/.test(item)) cannotRead(context, word.span, "it names a drive that is not on the disk");
    return expandWildcards(context, item, directory, word.span).map((path) => ({
      ...file,
      name: path,
      isOperand: true,
    }));
  });
}

export function runCmdlet(cmdlet: NamedRow, words: readonly Token[], state: State, context: Context): EndStates {
  const [directory = UNKNOWN] = state.directories;
  const [first, ...rest] = words as [Token, ...Token[]];
  const reading = readingOf(readLine(cmdlet, words), NO_INPUT);
  const { line, usage } = reading;
  addHosts(reading, context);
  const files = usage.files.flatMap((file) => expandFile(file, words, directory, context));
  const effects = combineEffects(reading.effects, effectsOfRemoving(files, directory, context));
  const changesDirectory = optionsOf(cmdlet.command).get("-Path")?.value === "directory";
  const { writes, ...facts } = sureFacts(line, usage, effects);
  const claim = startClaim(context);
  let ends = endsIn(state);
  if (changesDirectory) {
    // `-` and `+` go back and forth through the history, and no argument at all goes home.
    const { word = first, name = usage.words.length > 0 ? "-" : context.disk.home } = files.at(-1) ?? {};
    ends = changeDirectory({ ...word, text: /^[-+]$/.test(name) ? UNKNOWN : name }, state, context);
  } else {
    touchFiles({ ...usage, files }, { ...facts, onlyReads: onlyReads(effects), walks: undefined }, directory, context);
    const walk = walkOf({ ...reading, usage: { ...usage, files } }, NO_INPUT, context.handedOn.length > 0);
    if (walk) context.analysis.printed.push(...addWalk(walk, line, directory, first.span, context));
  }

  const forms: Form[] = cmdlet.names.map((name) => ({ words: [wordAt(first, name), ...rest], exact: true }));
  const { sameAs, approval } = cmdlet.command;
  const written = words.map(({ raw }) => raw).join(" ");
  const { home } = context.disk;
  const command = addCommand(context, state, spanOver(words, first.span), written, {
    program: sameAs ?? first.text.toLowerCase(),
    words: words.map(({ text }) => text),
    effects,
    writes,
    approvalLimits: () => ({
      width: approval === "exact" ? undefined : 1,
      hasWorseForms: hasWorseForms(line, effects),
      dependsOnInput: false,
    }),
    role: changesDirectory ? "harmless" : "command",
    ...spell(written, forms, new Map(), home),
    byMeaning: byMeaning(forms, reading, new Map(), home),
  });
  claim(command);
  return ends;
}

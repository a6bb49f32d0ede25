// One call of a cmdlet that we know: the files that it touches, and its spellings.

import { UNKNOWN } from "../../basics/unknown.js";
import { combineEffects, type EffectOrUnknown, hasWorseForms, onlyReads, sureFacts } from "../../programs/effects.js";
import { type Line, readLine } from "../../programs/line.js";
import type { NamedRow } from "../../programs/names.js";
import { optionsOf } from "../../programs/option-index.js";
import { NO_INPUT, type Reading, readingOf, walkOf } from "../../programs/reading.js";
import type { UsedFile } from "../../programs/usage.js";
import { wordAt } from "../../programs/word.js";
import { type Context, cannotRead } from "../context.js";
import { expandWildcards } from "../expand/glob.js";
import { addCommand } from "../invocation/add-command.js";
import { byMeaning } from "../invocation/by-meaning.js";
import { changeDirectory, popd, pushd } from "../invocation/directories.js";
import { startClaim, touchFiles } from "../invocation/files.js";
import type { Form } from "../invocation/forms.js";
import { addHosts } from "../invocation/hosts.js";
import { effectsOfRemoving } from "../invocation/removal.js";
import { spell } from "../invocation/spellings.js";
import { addWalk, isUnseenFile } from "../invocation/trees.js";
import { pathOf } from "../path-of.js";
import { spanOver } from "../spans.js";
import { type EndStates, endsIn } from "../state/end-states.js";
import type { Item, List } from "../state/lists.js";
import { type State, withUnsureVariables } from "../state/state.js";
import type { Listed } from "../types.js";
import type { CmdletWord } from "./arguments.js";
import { itemsOf, listedIn, textOf, traitsOf, type Value } from "./values.js";

export type CmdletCall = {
  cmdlet: NamedRow;
  words: readonly CmdletWord[];
  /** What is piped to it. */
  input: Value | undefined;
  /** What the blocks among its arguments give. */
  computed: Value;
  /** An argument may hold a secret. */
  hasSecret: boolean;
};

/** `paths` are the files that it names, `listed` those that it finds, and `handedOn` those that it was given. */
export type CmdletResult = { ends: EndStates; paths: string[]; listed: Listed[]; handedOn: Listed[] };

const isVariable = ({ text }: Item): boolean => /^env:[\\/]?\w+$/i.test(text);

type NamedFile = UsedFile & { item: Item };

/** A cmdlet takes `a,b` for a list, and expands `~` and wildcards by itself. A block gives a path for each piped item. */
function expandFile(
  file: UsedFile,
  items: List,
  { computed }: CmdletCall,
  directory: string,
  context: Context,
): NamedFile[] {
  const { span } = file.word;
  return items
    .flatMap((item) => (traitsOf(item).block ? itemsOf(computed) : item))
    .filter(({ text }) => text !== "")
    .flatMap((item) => {
      if (isVariable(item) && (file.use === "read" || file.use === "remove")) return [];
      if (/^[\w.\\]{2,}:/.test(item.text)) cannotRead(context, span, "it names a drive that is not on the disk");
      return expandWildcards(context, item.text, directory, span).map((name) => ({
        ...file,
        name,
        isOperand: true,
        item,
      }));
    });
}

/** An object that is piped gives a parameter the property of the same name. */
function pathsOfObject(item: Item): Item[] {
  const paths = ["path", "literalpath", "pspath"].flatMap((name) => traitsOf(item).table?.get(name) ?? []);
  return paths.length > 0 ? itemsOf(paths) : [item];
}

/** With no `-Path`, a cmdlet takes the paths that are piped to it. To `Select-String`, a string is the text itself. */
function pipedPaths({ cmdlet, words, input }: CmdletCall, line: Line): CmdletWord | undefined {
  const use = optionsOf(cmdlet.command).get("-Path")?.value;
  if (!input || !use || use === "text" || line.options.some(({ known }) => known?.names.includes("-Path")))
    return undefined;
  const takesText = optionsOf(cmdlet.command).has("-InputObject");
  const items = itemsOf(input)
    .flatMap(pathsOfObject)
    .filter((item) => !takesText || traitsOf(item).isFile);
  const span = { ...(words[0] as CmdletWord).span };
  return items.length > 0 ? { text: `-Path:${textOf(items, ",")}`, raw: "-Path", span, items } : undefined;
}

/** As in bash: printing a secret, sending it, or showing a file that no rule got to see, is more than a read. */
function effectsOfValues(
  call: CmdletCall,
  { effects }: Reading,
  files: readonly NamedFile[],
  shows: boolean,
  context: Context,
): EffectOrUnknown[] {
  const isUnseen = ({ name, use, item }: NamedFile): boolean =>
    use === "read" && isUnseenFile(name, { ...context, handedOn: listedIn([item]) });
  if (call.hasSecret && effects.includes("read")) return ["secret"];
  const isSent = call.hasSecret && effects.includes("remote-read");
  return isSent || call.words.some(({ loose }) => loose) || (shows && onlyReads(effects) && files.some(isUnseen))
    ? ["unknown"]
    : [];
}

export function runCmdlet(call: CmdletCall, state: State, outer: Context): CmdletResult {
  const { cmdlet, words } = call;
  const [directory = UNKNOWN] = state.directories;
  const [first, ...rest] = words as [CmdletWord, ...CmdletWord[]];
  const reading = readingOf(readLine(cmdlet, words), NO_INPUT);
  const { line } = reading;
  const piped = pipedPaths(call, line);
  const all = piped ? [...words, piped] : words;
  const { usage, effects: ownEffects } = piped ? readingOf(readLine(cmdlet, all), NO_INPUT) : reading;
  const itemsAt = new Map(all.map(({ span, items }) => [span, items]));
  const files = usage.files.flatMap((file) =>
    expandFile(file, itemsAt.get(file.word.span) ?? [{ text: file.name, kind: "single" }], call, directory, outer),
  );
  const handedOn = listedIn(files.map(({ item }) => item));
  const context = { ...outer, handedOn };
  addHosts(reading, context);
  const changesDirectory = optionsOf(cmdlet.command).get("-Path")?.value === "directory";
  const walk = walkOf({ ...reading, usage: { ...usage, files } }, NO_INPUT, piped !== undefined);
  const onlyLists = walk?.does === "list" || cmdlet.command.onlyLooks !== undefined;
  const effects = combineEffects(
    ownEffects,
    effectsOfRemoving(files, directory, context),
    effectsOfValues(call, reading, files, !onlyLists && !changesDirectory, context),
    state.taintedBy?.some((name) => name.startsWith("$")) ? ["unknown"] : [],
  );
  const { writes, ...facts } = sureFacts(line, usage, effects);
  const claim = startClaim(context);
  const mayUnset = !onlyReads(effects) && all.some(({ items }) => items.some(isVariable));
  let ends = endsIn(mayUnset ? withUnsureVariables(state) : state);
  let listed: Listed[] = [];
  if (changesDirectory) {
    // `-` and `+` go back and forth through the history, and no argument at all goes home.
    const isPush = cmdlet.name === "push-location";
    const { word = first, name = usage.words.length > 0 ? "-" : isPush ? "." : context.disk.home } = files.at(-1) ?? {};
    const target = { ...word, text: /^[-+]$/.test(name) ? UNKNOWN : name };
    ends = isPush ? pushd([first, target], state, context) : changeDirectory(target, state, context);
  } else if (cmdlet.name === "pop-location") ends = popd(words, state, context);
  else {
    const manner = { ...facts, onlyReads: onlyReads(effects), walks: onlyLists ? ("list" as const) : undefined };
    touchFiles({ ...usage, files }, manner, directory, context);
    if (walk) listed = addWalk(walk, line, directory, first.span, context);
    // What it finds under a name that it was handed may be anywhere below that.
    if (walk?.does === "list")
      for (const each of handedOn) listed.push({ ...each, selection: { takes: walk.selection?.takes } });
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
  return { ends, paths: files.map(({ name }) => pathOf(context, name, directory)), listed, handedOn };
}

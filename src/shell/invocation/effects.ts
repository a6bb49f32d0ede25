// A command's effects: those that the table gives, and those that depend on the shell's state or on the disk.

import { flatMap } from "../../basics/lists.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { combineEffects, type EffectOrUnknown, onlyReads } from "../../programs/effects.js";
import { isPlainVariable } from "../../programs/languages/environment.js";
import type { Reading } from "../../programs/reading.js";
import type { Input, Walk } from "../../programs/spec.js";
import type { Usage, UsedFile } from "../../programs/usage.js";
import type { Context } from "../context.js";
import { pathOf } from "../path-of.js";
import type { State } from "../state/state.js";
import { directoryOf, loadedFile, namesResponseFile } from "./project-files.js";
import { effectsOfRemoving } from "./removal.js";
import { isUnseenFile } from "./trees.js";

function effectsOfExisting({ meanings, files }: Usage, start: string, context: Context): EffectOrUnknown[] {
  const names = flatMap(meanings, ({ meaning }) =>
    meaning.destructiveIfExists === undefined ? [] : [meaning.destructiveIfExists],
  );
  if (names.length === 0 || context.isElsewhere) return [];
  const directory = directoryOf(files, start, context);
  const paths = names.map((name) => pathOf(context, name, directory)).filter((path) => !path.includes(UNKNOWN));
  return paths.some((path) => context.disk.resolve(path).kind) ? ["destructive"] : [];
}

/** These look at a value without showing it. */
const TESTS: ReadonlySet<string> = new Set(["test", "[", "export", "local", "declare", "readonly", "typeset", ":"]);

/** Once a script has expanded a secret, any word that we do not know may hold it. */
function effectsOfSecrets({ line, usage, effects }: Reading, input: Input, { analysis }: Context): EffectOrUnknown[] {
  const printed = analysis.hasLoadedSecrets
    ? usage.meanings.flatMap(({ meaning }) => meaning.printsVariables ?? [])
    : [];
  if (!printed.every(isPlainVariable)) return ["secret"];
  if (!analysis.hasExpandedSecret || TESTS.has(line.levels[0]?.name ?? "")) return [];
  const typed = input();
  if (![...line.words, ...(Array.isArray(typed) ? typed : [])].some(({ text }) => text.includes(UNKNOWN))) return [];
  // Sending it to a service, as in `curl "https://example.com/?$TOKEN"`, is more than a read.
  return effects.includes("read") ? ["secret"] : effects.includes("remote-read") ? ["unknown"] : [];
}

/** `cat "$(…)"` may print a denied file. A program such as `wc` shows no text. */
function printsUnseenFile({ usage }: Reading, walk: Walk | undefined, context: Context): boolean {
  if (walk?.does === "list") return false;
  const isUnseen = ({ name, use }: UsedFile): boolean =>
    (use === "read" || use === "load") && isUnseenFile(name, context);
  return context.analysis.hasUnknownInput || usage.files.some(isUnseen);
}

/** The script has set a variable that can make the program do something else. */
export function isReconfigured({ levels }: Reading["line"], state: State): boolean {
  const variables = levels[0]?.command.variables;
  return variables !== undefined && [...state.variables.keys()].some((name) => name !== "HOME" && variables.test(name));
}

/** `loads` is the file of the project through which a command that would only read does more. */
export type EffectsInShell = { effects: EffectOrUnknown[]; loads?: string };

export function effectsInShell(
  reading: Reading,
  input: Input,
  { isTrusted, walk }: { isTrusted: boolean; walk: Walk | undefined },
  state: State,
  context: Context,
): EffectsInShell {
  const { line, usage, effects } = reading;
  if (effects.length === 0 && isTrusted) return { effects };
  const [directory = UNKNOWN] = state.directories;
  const more = [
    ...effectsOfRemoving(usage.files, directory, context),
    ...effectsOfExisting(usage, directory, context),
    ...effectsOfSecrets(reading, input, context),
  ];
  if (!isTrusted || isReconfigured(line, state) || state.taintedBy) more.push("unknown");
  const loaded = effects.includes("run") ? undefined : loadedFile(reading, input, directory, context);
  if (loaded) more.push(loaded.effect);
  if (
    onlyReads(effects) &&
    (printsUnseenFile(reading, walk, context) || namesResponseFile(reading, directory, context))
  )
    more.push("unknown");
  return { effects: more.length > 0 ? combineEffects(effects, more) : effects, loads: loaded?.path };
}

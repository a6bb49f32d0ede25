// A command's effects: those that the table gives, and those that depend on the shell's state or on the disk.

import { flatMap } from "../../basics/lists.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { shellPlace } from "../../paths/shell-path.js";
import { isWithin, parentPath, splitPath } from "../../paths/syntax.js";
import { isTemporary } from "../../paths/temporary.js";
import { combineEffects, type EffectOrUnknown } from "../../programs/effects.js";
import type { Reading } from "../../programs/reading.js";
import type { Input } from "../../programs/spec.js";
import type { Usage, UsedFile } from "../../programs/usage.js";
import type { Context } from "../context.js";
import { pathOf } from "../path-of.js";
import type { State } from "../state/state.js";

/** Whether removing the tree loses the project, its history, or something that is not the project's at all. */
function isIrreplaceable(disk: Disk, path: string, { word }: UsedFile): boolean {
  const { platform } = disk;
  const place = shellPlace(disk, path);
  // Removing a link leaves its target alone, unless a slash follows the name.
  const isLink = disk.kind(place.path) === "link" && !/[\\/]$/.test(word.text);
  const removed = (isLink ? undefined : place.real) ?? place.path;
  const projects = [disk.cwd, disk.resolve(disk.cwd).path];
  const isEveryEntry = word.fromStar && projects.includes(parentPath(removed, platform));
  if (isEveryEntry || projects.some((project) => isWithin(project, removed, platform))) return true;
  if (projects.some((project) => isWithin(removed, project, platform)))
    return splitPath(removed, platform).includes(".git");
  return !isTemporary(disk, removed);
}

/** `files` are the command's files once their wildcards are expanded. */
export function effectsOfRemoving(files: readonly UsedFile[], directory: string, context: Context): EffectOrUnknown[] {
  if (context.isElsewhere) return [];
  return flatMap(files, (file): EffectOrUnknown[] => {
    if (file.use !== "remove-tree") return [];
    const path = pathOf(context, file.name, directory);
    if (path.startsWith(UNKNOWN)) return ["unknown"];
    return isIrreplaceable(context.disk, path, file) ? ["destructive"] : [];
  });
}

function effectsOfExisting({ meanings, files }: Usage, start: string, context: Context): EffectOrUnknown[] {
  const names = flatMap(meanings, ({ meaning }) =>
    meaning.destructiveIfExists === undefined ? [] : [meaning.destructiveIfExists],
  );
  if (names.length === 0 || context.isElsewhere) return [];
  const directory = files.reduce(
    (from, { name, use }) => (use === "directory" ? pathOf(context, name, from) : from),
    start,
  );
  const paths = names.map((name) => pathOf(context, name, directory)).filter((path) => !path.includes(UNKNOWN));
  return paths.some((path) => context.disk.resolve(path).kind) ? ["destructive"] : [];
}

/** These look at a value without showing it. */
const TESTS: ReadonlySet<string> = new Set(["test", "[", "export", "local", "declare", "readonly", "typeset", ":"]);

/** Once a script has expanded a secret, any word that we do not know may hold it. */
function effectsOfSecrets({ line, effects }: Reading, input: Input, { analysis }: Context): EffectOrUnknown[] {
  if (!analysis.hasExpandedSecret || TESTS.has(line.levels[0]?.name ?? "")) return [];
  const typed = input();
  if (![...line.words, ...(Array.isArray(typed) ? typed : [])].some(({ text }) => text.includes(UNKNOWN))) return [];
  // Sending it to a service, as in `curl "https://example.com/?$TOKEN"`, is more than a read.
  return effects.includes("read") ? ["secret"] : effects.includes("remote-read") ? ["unknown"] : [];
}

export function effectsInShell(
  reading: Reading,
  input: Input,
  isTrusted: boolean,
  state: State,
  context: Context,
): EffectOrUnknown[] {
  const { line, usage, effects } = reading;
  if (effects.length === 0 && isTrusted) return effects;
  const [directory = UNKNOWN] = state.directories;
  const variables = line.levels[0]?.command.variables;
  const isReconfigured =
    variables !== undefined && [...state.variables.keys()].some((name) => name !== "HOME" && variables.test(name));
  const more = [
    ...effectsOfRemoving(usage.files, directory, context),
    ...effectsOfExisting(usage, directory, context),
    ...effectsOfSecrets(reading, input, context),
  ];
  if (!isTrusted || isReconfigured || state.taintedBy) more.push("unknown");
  return more.length > 0 ? combineEffects(effects, more) : effects;
}

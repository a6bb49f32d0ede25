// What Windows' programs walk into. They expand wildcards themselves, and `/S` looks for the same name in every folder.
import type { Entry, Selection } from "../../basics/selection.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Walk, WalkLine } from "../spec.js";
import { anyGlob, globTest, type Test } from "./globs.js";

/** Brackets and braces are plain, and `a.*` also matches `a`. */
const asGlob = (wildcard: string): string => wildcard.replace(/[[\]{}]/g, "\\$&").replace(/\.\*$/, "*");

/** Whether a name may match one of the wildcards. One that is not understood matches all. */
export function anyWildcard(wildcards: readonly string[]): Test {
  const tests = wildcards.map((wildcard) => globTest(asGlob(wildcard), { ignoresCase: true }));
  return (name) => tests.some((test) => test?.(name) ?? true);
}

function split(path: string): { folder: string; name: string } {
  const cut = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"), /^[a-z]:/i.test(path) ? 1 : -1) + 1;
  return { folder: path.slice(0, cut) || ".", name: path.slice(cut) };
}

/** The two trees of a walk: the folders that are named, and those in which the last names are looked for. */
function namedWalk(does: Walk["does"], paths: readonly string[], isDeep: boolean, entersFolders: boolean): Walk {
  const maxDepth = isDeep ? undefined : 1;
  const isWild = (path: string): boolean => /[*?]/.test(path);
  const sought = paths
    .filter((path) => (isDeep || isWild(path)) && !path.includes(UNKNOWN))
    .map(split)
    .filter(({ name }) => !/^\.{0,2}$/.test(name));
  const fits = anyWildcard(sought.map(({ name }) => name));
  const takes = ({ name, depth }: Entry): boolean => depth > 0 && fits(name);
  const roots = entersFolders ? paths.filter((path) => !isWild(path)) : [];
  return {
    does,
    roots: [...new Set(sought.map(({ folder }) => folder))],
    selection: { maxDepth, takes },
    also: { does, roots, selection: { maxDepth } },
  };
}

/** For a program that goes deep with the switch `deep`. One that `entersFolders` takes a folder for all its files. */
export const byWildcard =
  (does: Walk["does"], deep: string, entersFolders = false) =>
  ({ has, files, isUnsure }: WalkLine): Walk =>
    namedWalk(does, files, has(deep) || isUnsure, entersFolders);

export function dirWalk({ has, files }: WalkLine): Walk {
  const roots = files.map((path) => (/[*?]/.test(path) ? split(path).folder : path));
  const fits = anyWildcard(files.map((path) => (/[*?]/.test(path) ? split(path).name : "*")));
  const takes = ({ name, depth }: Entry): boolean => depth > 0 && fits(name);
  // With `/S`, a name that is no folder is looked for below.
  const above = has("/S")
    ? files.filter((path) => !/[*?]|(^|[\\/])\.*$/.test(path)).map((path) => split(path).folder)
    : [];
  return {
    does: "list",
    roots: [...roots, ...above],
    selection: { takes, maxDepth: has("/S") ? undefined : 1, printsMore: !has("/B") },
  };
}

export function findstrWalk(line: WalkLine): Walk {
  const { has, values, files, isUnsure } = line;
  if (has("/M") && !isUnsure) return { does: "list", roots: [] };
  const walk = byWildcard("read", "/S")({ ...line, files });
  // `/F` takes the names from a file, or from its input.
  return has("/F") ? { ...walk, roots: [...walk.roots, UNKNOWN] } : values("/D").length > 0 ? inFolders(line) : walk;
}

/** `findstr /D:a;b` looks for its files in those folders. */
function inFolders({ has, values, files }: WalkLine): Walk {
  const folders = values("/D").flatMap((list) => list.split(/[;,]/));
  const paths = folders.flatMap((folder) => files.map((file) => `${folder}/${file.replace(/(?<!\*)$/, "*")}`));
  return namedWalk("read", paths, has("/S"), false);
}

export function xcopyWalk({ has, operands, isUnsure }: WalkLine): Walk | undefined {
  return has("/L") ? undefined : namedWalk("read", operands.slice(0, 1), has("/S", "/E") || isUnsure, true);
}

export function robocopyWalk({ has, values, operands, isUnsure }: WalkLine): Walk {
  const [source = "", destination = "", ...wildcards] = operands;
  const excluded = (option: string): Test =>
    anyGlob(isUnsure ? [] : values(option).map((name) => name.replace(/[[\]{}\\]/g, "\\$&")), { ignoresCase: true });
  const [isFileLeft, isFolderLeft] = [excluded("/XF"), excluded("/XD")];
  const fits = anyWildcard(wildcards.length > 0 && !isUnsure ? [...wildcards, ...values("/IF")] : ["*"]);
  const enters = ({ name }: Entry): boolean => !isFolderLeft(name);
  const selection: Selection = {
    enters,
    takes: (entry) => (entry.kind === "directory" ? enters(entry) : fits(entry.name) && !isFileLeft(entry.name)),
    maxDepth: has("/S", "/E", "/MIR") || isUnsure ? undefined : 1,
    follows: "all",
  };
  if (has("/L")) return { does: "list", roots: [source], selection: { ...selection, printsMore: true } };
  // A folder that the source lacks goes with all that it holds, whatever the wildcards and the depth.
  const purge: Walk = { does: "change", roots: [destination], selection: { enters, takes: enters } };
  return {
    does: has("/MOV", "/MOVE") ? "move" : "read",
    roots: [source],
    selection,
    exclude: { where: "last", words: (globs) => ["-XF", ...globs] },
    also: has("/MIR", "/PURGE") ? purge : undefined,
  };
}

// What git and the searching programs leave out of a tree.
//
// They differ on the odd lines of an ignore file, and so do their versions. So a line that is not plain leaves out
// nothing, and a `!` line that is not plain brings back whatever it could mean.
import { globTest, type Test } from "../basics/glob.js";
import { relativeWithin } from "../engine/path.js";
import type { Disk } from "./disk.js";
import { joinPath, parentPath } from "./syntax.js";

/** Who reads the ignore files. A later one of the `names` overrides an earlier one, wherever the two files are. */
export type Reader = { names: readonly string[]; isGit: boolean };

type Line = { keeps: boolean; isForFolders: boolean; isForNames: boolean; matches: Test };

/** One ignore file. `rank` is its place among the reader's names. */
type Rules = { directory: string; rank: number; lines: readonly Line[] };

/** The ignore files that apply in one directory. The first that has a line for a path decides. */
export type Ignores = { rules: readonly Rules[]; isInRepository: boolean };

const NO_IGNORES: Ignores = { rules: [], isInRepository: false };

const KEEPS_ALL: Line = { keeps: true, isForFolders: false, isForNames: true, matches: () => true };

/**
 * Only ripgrep expands braces. `?` and `[!a]` take one byte of a longer letter, and to ripgrep the last takes a slash.
 */
const READ_DIFFERENTLY = /\{[^{}/]*\}|\?|\[[!^][^\]]+\]/g;
/** A control character, as all over a file in UTF-16, a byte that is not UTF-8, and white space that only some trim. */
const NOT_TEXT = /[\p{Cc}\ufffd]|\s$/u;

function lineOf(text: string): Line | undefined {
  const keeps = text[0] === "!";
  const written = text.slice(keeps ? 1 : 0).replace(/(?<![\\ ]) +$/, "");
  const glob = written.replace(/\/$/, "");
  const wide = glob.replace(READ_DIFFERENTLY, "*");
  const isUnderstood = glob !== "" && !NOT_TEXT.test(written) && (keeps || wide === glob) && !/[{}]/.test(wide);
  // Where `core.ignoreCase` is set, `!.ENV` brings back `.env`.
  const matches = isUnderstood ? globTest(wide.replace(/^\//, ""), { isPath: true, ignoresCase: keeps }) : undefined;
  if (!matches) return keeps ? KEEPS_ALL : undefined;
  return { keeps, isForFolders: glob !== written, isForNames: !glob.includes("/"), matches };
}

/** Started below an ignore file, as in `rg a ./src`, ripgrep misses that file's lines that have a slash inside. */
const hasPath = (text: string): boolean => /\/\S/.test(text.replace(/^\*\*\//, ""));

/** `isAbove` says that the program started below the file's folder. */
function linesIn(disk: Disk, path: string, isGit: boolean, isAbove: boolean): Line[] {
  const texts = disk.readAsUtf8(path)?.split(/\r?\n/);
  if (!texts) return [KEEPS_ALL];
  // Git does not follow a link here, though it once did. Ripgrep stops at the first line that is not UTF-8.
  const stop = isGit ? (disk.kind(path) === "link" ? 0 : -1) : texts.findIndex((text) => text.includes("\ufffd"));
  return texts.flatMap((written, at) => {
    // Git skips a byte order mark. Most versions of ripgrep take it for a part of the first line.
    const text = at === 0 ? written.replace(/^\ufeff/, "") : written;
    const mayBeMissed = (stop >= 0 && at >= stop) || (!isGit && (text !== written || (isAbove && hasPath(text))));
    const line = text[0] === "#" ? undefined : lineOf(text);
    return line && (line.keeps || !mayBeMissed) ? [line] : [];
  });
}

/** `has` says whether the directory holds an entry of that name. */
export function withIgnoresIn(
  disk: Disk,
  outer: Ignores,
  directory: string,
  { names, isGit }: Reader,
  has: (name: string) => boolean,
  isAbove = false,
): Ignores {
  const isRepository = has(".git");
  const isInRepository = isRepository || outer.isInRepository;
  // A `.gitignore` counts only inside a repository, and not in another one that is nested in it.
  const kept = isRepository ? outer.rules.filter(({ rank }) => names[rank] !== ".gitignore") : outer.rules;
  const added = names.flatMap((name, rank) =>
    has(name) && (isInRepository || name !== ".gitignore")
      ? [{ directory, rank, lines: linesIn(disk, joinPath(directory, name, disk.platform), isGit, isAbove) }]
      : [],
  );
  if (!isRepository && added.length === 0) return outer;
  return { rules: [...added, ...kept].sort((a, b) => b.rank - a.rank), isInRepository };
}

/** Those of the directories above a real path. */
export function ignoresAbove(disk: Disk, path: string, reader: Reader): Ignores {
  const parent = parentPath(path, disk.platform);
  if (parent === path || reader.names.length === 0) return NO_IGNORES;
  const has = (name: string): boolean => disk.kind(joinPath(parent, name, disk.platform)) !== undefined;
  return withIgnoresIn(disk, ignoresAbove(disk, parent, reader), parent, reader, has, true);
}

/**
 * `kept` is for what a `!` line names. Only the entry itself is looked at, since a walk does not enter an ignored
 * folder.
 */
export function ignoredState(
  { platform }: Disk,
  { rules }: Ignores,
  path: string,
  isDirectory: boolean,
): "ignored" | "kept" | undefined {
  for (const { directory, lines } of rules) {
    const within = relativeWithin(path, directory, platform);
    const relative = platform === "win32" ? within?.replaceAll("\\", "/") : within;
    if (!relative) continue;
    const name = relative.slice(relative.lastIndexOf("/") + 1);
    const last = lines.findLast(
      ({ isForFolders, isForNames, matches }) =>
        (isDirectory || !isForFolders) && matches(isForNames ? name : relative),
    );
    if (last) return last.keeps ? "kept" : "ignored";
  }
  return undefined;
}

// From the files that a command's arguments name to accesses. This is where the disk settles a guess.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { absoluteSpelling } from "../../paths/shell-path.js";
import { baseName, expandHome, isAbsolute, isWithin, rootOf } from "../../paths/syntax.js";
import type { Command, FileUse, Walk } from "../../programs/spec.js";
import type { Usage } from "../../programs/usage.js";
import { addFile, type Context, type FileName } from "../context.js";
import { pathOf } from "../path-of.js";
import type { Direction, ShellCommand, ShellFile, Spelling, Word } from "../types.js";
import { lookAt, testedPath } from "./looks.js";
import { addWalk, mayBeHandedOn, reachHandedOn } from "./trees.js";

type Handling = { direction: Direction; effect?: ShellFile["effect"]; isGuess?: true };

const HANDLINGS: Record<Exclude<FileUse, "destination" | "directory">, Handling> = {
  read: { direction: "read" },
  load: { direction: "read", effect: "loaded" },
  write: { direction: "write" },
  both: { direction: "both" },
  redirect: { direction: "write", effect: "redirect" },
  remove: { direction: "write", effect: "removed" },
  "remove-tree": { direction: "write", effect: "removed" },
  move: { direction: "both", effect: "removed" },
  fill: { direction: "write", effect: "filled" },
  "maybe-read": { direction: "read", isGuess: true },
  "maybe-write": { direction: "write", isGuess: true },
  guess: { direction: "both", isGuess: true },
};

function exists(context: Context, token: string, directory: string): "file" | "directory" | "link" | undefined {
  const { disk } = context;
  const path = pathOf(context, token, directory);
  if (!isAbsolute(path, disk.platform)) return undefined;
  return /^[^\\/.][^\\/]*$/.test(token) ? disk.kind(path) : disk.resolve(path).kind;
}

const isFolder = (context: Context, name: string, directory: string): boolean =>
  exists(context, `${name}/`, directory) === "directory";

function looksLikePath(context: Context, token: string, directory: string): boolean {
  const { platform, fs } = context.disk;
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(token)) return false;
  if (token[0] === "/" && platform !== "win32") {
    const first = /^\/+[^/]*/.exec(token)?.[0] ?? token;
    // With no disk to look at, nothing rules a path out.
    return !fs || first.includes(UNKNOWN) || exists(context, first, directory) !== undefined;
  }
  // Windows programs take switches such as /F, which Git Bash users also write as //F.
  const isSwitch = platform === "win32" && /^\/([a-z?]|\/\w+)$/i.test(token);
  const shape = platform === "win32" ? /^[~.]|^[a-z]:|[\\/]/i : /^[~.]|\//;
  return (!isSwitch && shape.test(token)) || exists(context, token, directory) !== undefined;
}

/** The files that an argument of unknown use may name. */
function guessFiles(context: Context, text: string, directory: string): string[] {
  if (exists(context, text, directory)) return [text];
  const value = text.replace(/^\w+=/, "");
  // A file may also be named as `@file`, or before a colon as in `./data:/data`.
  const inner = (/^\w*@(.+)/.exec(value) ?? /^([~./][^:]*):/.exec(value))?.[1];
  return [
    ...(inner && exists(context, inner, directory) ? [inner] : []),
    ...(looksLikePath(context, value, directory) ? [value] : []),
  ];
}

type Used = Pick<Usage, "files" | "meanings">;

/** `host:`, `host:~`, `host:a/.` and `host:a/` stand for what a folder holds. */
const keepsItsName = (remotePath: string): boolean => !/(^|\/)\.{0,2}$|^~$/.test(remotePath);

/** A copy into a directory creates each source's name there. */
function addDestination(
  target: FileName,
  { files, meanings }: Used,
  { replacesLinks, copiesContents: isPlainCopy, sparesExisting, missing }: Manner,
  context: Context,
  directory: string,
): void {
  const local = files.filter(({ use, isOperand }) => isOperand && use !== "destination").map(({ name }) => name);
  const remote = meanings.flatMap(({ meaning }) => meaning.remoteSources ?? []);
  const sources = [...local, ...remote];
  const isDirectory = sources.length > 1 || target.text.endsWith("/") || isFolder(context, target.text, directory);
  // Another machine may expand a name into others. To rsync and BSD's cp, `a/` means all that `a` holds.
  const areNamesUnknown = local.length === 0 || remote.length > 0 || local.some((name) => name.endsWith("/"));
  const onDirectory = areNamesUnknown ? "filled" : undefined;
  const keeps = replacesLinks ? "target" : undefined;
  const copies = (names: readonly string[]): string[] | undefined =>
    remote.length > 0 || local.length === 0 ? undefined : names.map((name) => pathOf(context, name, directory));
  const ontoTarget = isDirectory ? local.filter((name) => name.endsWith("/")) : local;
  addFile(context, target, directory, "write", isDirectory ? onDirectory : "created", {
    keeps,
    sources: copies(ontoTarget),
    isPlainCopy,
    onlyIfMissing: sparesExisting || testedPath(context, target.text, directory) === missing,
  });
  for (const name of isDirectory ? [...local, ...remote.filter(keepsItsName)] : []) {
    const text = `${target.text.replace(/\/$/, "")}/${baseName(name, context.disk.platform)}`;
    addFile(context, { text, span: target.span }, directory, "write", "created", { keeps, sources: copies([name]) });
  }
}

/** The absolute spelling of each operand that is a file, where that is not how it was written. */
export type Absolutes = Map<Word, { path: string; madeAbsolute: Spelling["madeAbsolute"] }>;

/** What the command as a whole does. `walks` is what its row says that it does to the files that it reaches. */
export type Manner = {
  onlyReads: boolean;
  walks: Walk["does"] | undefined;
  skips?: Walk["skips"];
  keepsContents?: boolean;
  replacesLinks?: boolean;
  copiesContents?: boolean;
  sparesExisting?: boolean;
  /** The file that a test has found missing, or else the command would not run. */
  missing?: string;
  onlyLooks?: Command["onlyLooks"];
};

const KEEPS = { keeps: "contents" } as const;

const WALKED: Partial<Record<FileUse, Walk["does"]>> = { "remove-tree": "change", move: "move" };

function whereMadeAbsolute(written: string, path: string, { cwd, platform }: Disk): Spelling["madeAbsolute"] {
  if (isAbsolute(written, platform) || path === rootOf(path, platform)) return undefined;
  return isWithin(path, cwd, platform) ? "inside" : "outside";
}

/** Call it before a command's files and trees are recorded. What it returns marks them as that command's. */
export function startClaim({
  analysis: { files, trees },
}: Context): (by: ShellCommand, keepsContents?: boolean) => ShellCommand {
  const [firstFile, firstTree] = [files.length, trees.length];
  return (by, keepsContents) => {
    for (const file of files.slice(firstFile)) file.by = by;
    for (const tree of trees.slice(firstTree)) Object.assign(tree, { by }, keepsContents && KEEPS);
    return by;
  };
}

/** Also returns the directories that the command is in, one after the other. */
export function touchFiles(
  used: Used,
  manner: Manner,
  startDirectory: string,
  context: Context,
): { absolutes: Absolutes; directories: string[] } {
  const { disk, analysis } = context;
  const { onlyReads, walks, skips, keepsContents, onlyLooks } = manner;
  const absolutes: Absolutes = new Map();
  const directories = [startDirectory];
  if (context.isElsewhere) return { absolutes, directories };
  let directory = startDirectory;
  for (const { word, name, use, isOperand } of used.files) {
    // A filter on files does not keep a program out of a directory.
    if (isOperand && use === "read" && skips?.(name) && exists(context, name, directory) === "file") continue;
    const before = analysis.files.length;
    // The shell leaves `--file=~/x` alone, but many programs do not.
    const named = { text: isOperand ? name : expandHome(name, disk.home, disk.platform), span: word.span };
    if (use === "destination") addDestination(named, used, manner, context, directory);
    else if (use === "directory") {
      directory = addFile(context, named, directory, onlyReads ? "read" : "both", undefined, KEEPS);
      directories.push(directory);
    } else {
      const { direction, effect, isGuess } = HANDLINGS[use];
      const [way, does] = [onlyReads && use === "guess" ? "read" : direction, WALKED[use]];
      // A row that says how it changes a tree, as find's does, also knows its filters.
      if (does && walks !== "change") addWalk({ does, roots: [name] }, undefined, directory, word.span, context);
      else if (mayBeHandedOn(name) && !(walks === "list" && way === "read"))
        reachHandedOn(way, false, word.span, context);
      const isListed = onlyLooks === "lists" && (/[\\/]$/.test(name) || isFolder(context, name, directory));
      const look = isOperand && !isListed ? lookAt(word.raw, onlyLooks, context) : undefined;
      // `tar -C` moves its operands but not its archive, so an option's file is looked for in both places.
      for (const from of isOperand || directory === startDirectory ? [directory] : [startDirectory, directory]) {
        for (const text of isGuess ? guessFiles(context, named.text, from) : [named.text])
          addFile(
            context,
            { text, span: word.span },
            from,
            way,
            effect,
            keepsContents ? KEEPS : { isGuess: use === "guess", look },
          );
      }
    }
    if (!isOperand || name !== word.text || analysis.files.length === before) continue;
    const path = absoluteSpelling(disk, pathOf(context, name, directory));
    if (path !== undefined && path !== name)
      absolutes.set(word, { path, madeAbsolute: whereMadeAbsolute(name, path, disk) });
  }
  return { absolutes, directories };
}

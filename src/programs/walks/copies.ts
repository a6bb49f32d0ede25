// What the programs that pack, copy, compare, list and change whole trees walk into.
import type { Entry, Selection } from "../../basics/selection.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Walk, WalkLine } from "../spec.js";
import { anyGlob, atAnyDepth, type Test } from "./globs.js";
import { listOf } from "./words.js";

function leavingOut(isExcluded: (entry: Entry) => boolean, follows: boolean): Selection {
  const isKept = (entry: Entry): boolean => !isExcluded(entry);
  return { enters: isKept, takes: isKept, follows: follows ? "all" : undefined };
}

const byName = (test: Test) => (entry: Entry) => test(entry.name);

/** Names that come from the input, as with `-T -`, are whatever an earlier command printed. */
const withInput = (roots: readonly string[], readsNames: boolean): string[] => [
  ...roots,
  ...(readsNames ? [UNKNOWN] : []),
];

const longOptions = (name: string) => (globs: readonly string[]) => globs.map((glob) => `${name}=${glob}`);

export function tarWalk({ has, values, sequence, files, isUnsure }: WalkLine): Walk | undefined {
  if (!has("-c", "-r", "-u") && !isUnsure) return undefined;
  const isPlain = !isUnsure && !has("--anchored", "--no-wildcards", "--no-wildcards-match-slash");
  // GNU's tar applies an exclusion only to the names after it, and matches it from any slash on.
  const excluded = sequence.filter(({ is, isAfterOperand }) => isPlain && is("--exclude") && !isAfterOperand);
  const test = anyGlob(excluded.map(({ value = "" }) => value));
  const isExcluded = ({ shown }: Pick<Entry, "shown">): boolean =>
    shown.split("/").some((_, at, names) => test(names.slice(at).join("/")));
  const isFlat =
    has("--no-recursion") &&
    !has("--recursion") &&
    !sequence.some(({ is, isAfterOperand }) => is("--no-recursion") && isAfterOperand);
  return {
    does: "read",
    roots: withInput(
      isFlat ? [] : files,
      values("-T").some((list) => /^(-|\/dev\/stdin)$/.test(list)),
    ),
    selection: leavingOut(isExcluded, has("-h")),
    skips: (shown) => isExcluded({ shown }),
    exclude: { where: "before-operands", words: longOptions("--exclude") },
  };
}

export function zipWalk({ has, values, operands }: WalkLine): Walk | undefined {
  if (!has("-r", "-R", "-@")) return undefined;
  const test = anyGlob(values("-x").map((glob) => glob.replace(/^\.\//, "")));
  const skips = (path: string): boolean => !has("-ws", "-nw") && test(path.replace(/^\.\//, ""));
  return {
    does: "read",
    skips,
    roots: withInput(has("-R") ? ["."] : operands.slice(1), has("-@")),
    selection: {
      takes: ({ shown }) => !skips(shown),
      follows: has("-y") ? undefined : "all",
    },
    exclude: {
      where: "last",
      words: (globs) => ["-x", ...atAnyDepth(globs)],
    },
  };
}

export const RSYNC_DELETES = [
  "--delete",
  ...["after", "before", "during", "delay", "excluded"].map((how) => `--delete-${how}`),
];

export function rsyncWalk({ has, sequence, operands, isUnsure }: WalkLine): Walk | undefined {
  if (!has("-r", "-a", "-d") && !isUnsure) return undefined;
  // The first rule that matches decides, so the exclusions count up to the first rule of another kind.
  const other = sequence.findIndex(
    ({ is, value }) => is("--include", "--include-from", "--exclude-from", "-f", "-F") || /^(!$|\+ )/.test(value ?? ""),
  );
  const globs = sequence
    .slice(0, other < 0 ? undefined : other)
    .flatMap(({ is, value = "" }) => (is("--exclude") ? [value] : []));
  const plain =
    isUnsure || sequence.some(({ value }) => value === "!") ? [] : globs.filter((glob) => !/\/.|\*\*/.test(glob));
  const [isName, isFolder] = [anyGlob(plain), anyGlob(plain.map((glob) => glob.replace(/\/$/, "")))];
  const isLocal = (operand: string): boolean => !/^[^/]{2,}:/.test(operand);
  const isExcluded = ({ name, kind }: Entry): boolean => (kind === "directory" ? isFolder : isName)(name);
  const [sources, destination = ""] = [operands.slice(0, -1), operands.at(-1)];
  const onlyLists = has("-n", "--list-only") || sources.length === 0;
  const exclude = { where: "first", words: longOptions("--exclude") } as const;
  const deletion: Walk = {
    does: "change",
    // A source that ends in a slash is copied onto the destination itself, and any other into it.
    roots: sources.map(
      (source) => `${destination.replace(/\/$/, "")}/${/[^/:]*$/.exec(source)?.[0].replace(/^\.\.?$/, "")}`,
    ),
    selection: has("--delete-excluded") ? {} : leavingOut(isExcluded, false),
    exclude,
  };
  return {
    does: onlyLists ? "list" : "read",
    roots: sources.filter(isLocal),
    selection: { ...leavingOut(isExcluded, has("-L", "-k", "--copy-unsafe-links")), printsMore: true },
    exclude,
    also: has(...RSYNC_DELETES) && !onlyLists && isLocal(destination) ? deletion : undefined,
  };
}

/** Without `-r` it still compares the files that are directly in two directories. */
export function diffWalk({ has, values, files, isUnsure }: WalkLine): Walk {
  // For some BSDs the last format wins.
  const isBrief =
    has("-q") && !has("-u", "-U", "--unified", "-c", "-C", "--context", "-e", "-n", "-y", "-D", "--normal");
  return {
    does: isBrief ? "list" : "read",
    roots: [...files, ...values("--from-file", "--to-file")],
    selection: {
      ...leavingOut(byName(anyGlob(values("-x"))), !has("--no-dereference")),
      maxDepth: has("-r") || isUnsure ? undefined : 1,
      printsMore: true,
    },
    exclude: { where: "after-options", words: longOptions("--exclude") },
  };
}

/** For a program that walks its files once it has one of these options, or always if there are none. */
export const recursively =
  (does: Walk["does"], options: readonly string[], following: readonly string[] | "always" = []) =>
  ({ has, files, isUnsure }: WalkLine): Walk | undefined => {
    if (options.length > 0 && !has(...options) && !isUnsure) return undefined;
    return {
      does,
      roots: files,
      selection: { follows: following === "always" || has(...following) ? "all" : undefined },
    };
  };

export function lsWalk({ has, files }: WalkLine): Walk {
  if (has("-d")) return listOf(files);
  const selection = {
    maxDepth: has("-R") ? undefined : 1,
    skipsHidden: !has("-a", "-A", "-f"),
    printsNames: true,
    printsMore: has("-l", "-g", "-o", "-n", "-i", "-s", "-F", "-m", "-C", "-x", "-Q", "--format"),
    takes: ({ depth }: Entry) => depth > 0,
  };
  return listing(files, selection);
}

const listing = (files: readonly string[], selection: Selection): Walk => ({
  does: "list",
  roots: files.length > 0 ? files : ["."],
  selection,
});

/** Without `-a` it names only directories. */
export function duWalk({ has, files }: WalkLine): Walk {
  const takes = ({ kind }: Entry): boolean => has("-a") || kind === "directory";
  const walk = has("-s") ? listOf(files) : listing(files, { takes });
  return { ...walk, selection: { ...walk.selection, printsMore: true } };
}

/** With `--fromfile` it prints the lines of its files. */
export const treeWalk = ({ has, files }: WalkLine): Walk | undefined =>
  has("--fromfile")
    ? undefined
    : listing(files, { skipsHidden: !has("-a"), follows: has("-l") ? "all" : undefined, printsMore: true });

/** For a program that shows only facts about its files, such as their sizes. */
export const showsNoText = (): Walk => ({ does: "list", roots: [] });

/** The same, for a program that does show what they hold once it has one of these options. */
export const showsTextWith =
  (...options: string[]) =>
  ({ has }: WalkLine): Walk | undefined =>
    has(...options) ? undefined : showsNoText();

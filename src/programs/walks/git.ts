// The files that git's pathspecs reach, for the subcommands that print their contents or their names.
import { flatMap } from "../../basics/lists.js";
import { once } from "../../basics/once.js";
import type { Entry, Selection } from "../../basics/selection.js";
import type { Walk, WalkLine } from "../spec.js";
import { anyGlob, atAnyDepth, globTest } from "./globs.js";

export const EXCLUDING = /^:(?:[!^]|\(exclude\))/;
const IGNORED = [".gitignore"];

/** A pathspec matches a path, or a directory above it. Its `*` crosses slashes. */
const withBelow = (spec: string): string[] => [spec, `${spec.replace(/\/$/, "")}/*`];
const pathOf = ({ shown }: Entry): string => shown.replace(/^\.\//, "");
const isOutsideGit = ({ name }: Entry): boolean => name !== ".git";

function pathspecWalk(does: Walk["does"], specs: readonly string[], base: Selection, canExclude: boolean): Walk {
  const plain = specs.map((spec) => spec.replace(/^\.\/(?=.)/, ""));
  const isExcluded = anyGlob(
    flatMap(plain, (spec) => (EXCLUDING.test(spec) ? withBelow(spec.replace(EXCLUDING, "")) : [])),
  );
  const wanted = plain.filter((spec) => !EXCLUDING.test(spec));
  const isPattern = (spec: string): boolean => /^:|[*?[]/.test(spec);
  const hasPattern = wanted.some(isPattern);
  // Magic such as `:(icase)` is not understood, and so leaves nothing out.
  const tests = once(() =>
    wanted.flatMap(withBelow).map((spec) => (/^[:.]/.test(spec) && !/^\.\w/.test(spec) ? undefined : globTest(spec))),
  );
  const takes = (entry: Entry): boolean =>
    !isExcluded(pathOf(entry)) && (!hasPattern || tests().some((test) => test?.(pathOf(entry)) ?? true));
  const words = (globs: readonly string[]): string[] => [
    ...(wanted.length === 0 ? ["--", "."] : []),
    // With no `--` before it, git refuses the short form `:!name` unless that file exists.
    ...atAnyDepth(globs).map((glob) => `:(exclude)${glob}`),
  ];
  return {
    does,
    roots: hasPattern || wanted.length === 0 ? ["."] : wanted,
    selection: { ...base, enters: isOutsideGit, takes },
    exclude: canExclude ? { where: "last", words } : undefined,
  };
}

const TRACKED: Selection = { onlyTracked: "or-unignored", ignoreFiles: IGNORED };

/** With one of these in place of the patch, a diff shows only names and numbers. */
const NO_TEXT =
  "-s --quiet --raw --stat --numstat --shortstat --compact-summary --dirstat --summary --name-only --name-status".split(
    " ",
  );
/** Each of these prints lines of the files, whatever else is given. */
const TEXT =
  "-p -U -c --cc --dd --diff-merges --remerge-diff --patch-with-stat --patch-with-raw --binary --check --word-diff --color-words".split(
    " ",
  );

type Patches = "always" | "by-default" | "if-asked";

/** An option that we cannot see or do not know may ask for the text, or take back the one that asked for names. */
const showsText = ({ has, isUnsure }: WalkLine, patches: Patches): boolean =>
  patches === "always" || isUnsure || has(...TEXT) || (patches === "by-default" && !has(...NO_TEXT));

/** For `git show`, `log` and their like. An operand that is no directory and no pattern, such as a revision, reaches nothing. */
export const patchWalk =
  (patches: Patches) =>
  (line: WalkLine): Walk | undefined => {
    const specs = line.operands.filter((operand) => !/^[^:].*:/.test(operand));
    if (!showsText(line, patches) || specs.every((spec) => EXCLUDING.test(spec))) return undefined;
    return pathspecWalk("read", specs, TRACKED, true);
  };

const MAY_BE_OUTSIDE = /^([\\/]|[a-z]:)|(^|[\\/])\.\.([\\/]|$)/i;

/** Given two paths of which one is outside the repository, it compares all their files, as with `--no-index`. */
export function diffWalk(line: WalkLine): Walk | undefined {
  const { has, operands, operandsAfterDashes } = line;
  const isPair = operands.length === 2 && operandsAfterDashes.length !== 1;
  if (!has("--no-index") && !(isPair && operands.some((operand) => MAY_BE_OUTSIDE.test(operand))))
    return patchWalk("by-default")(line);
  return showsText(line, "by-default") ? { does: "read", roots: operands } : undefined;
}

export function gitGrepWalk({ has, operands, operandsAfterDashes, isUnsure }: WalkLine): Walk {
  const others = has("-e", "-f") ? operands : operands.slice(1);
  const specs = operandsAfterDashes.length > 0 ? others.slice(-operandsAfterDashes.length) : others;
  const isUntracked = has("--untracked", "--no-index");
  const isEverything = has("--no-exclude-standard") || (has("--no-index") && !has("--exclude-standard"));
  const tracked: Selection = specs.length > 0 ? TRACKED : { onlyTracked: "or-nothing" };
  const base = isUntracked ? { ignoreFiles: isEverything ? [] : IGNORED } : tracked;
  return pathspecWalk(
    has("-l", "-L", "-c", "-q") && !isUnsure ? "list" : "read",
    specs,
    { ...base, printsMore: has("-c") },
    true,
  );
}

export function lsFilesWalk({ has, operands }: WalkLine): Walk {
  const others: Selection = { ignoreFiles: has("--exclude-standard") && !has("-i") ? IGNORED : [] };
  const printsMore = has("-t", "-v", "-s", "--stage", "--eol", "--format");
  return pathspecWalk("list", operands, { ...(has("-o") ? others : TRACKED), printsMore }, true);
}

/** It names what is new or changed, which may be any file that is not ignored. `-v` adds the diff of all, whatever the pathspecs. */
export const statusWalk = ({ has, operands }: WalkLine): Walk =>
  has("-v")
    ? pathspecWalk("read", [":/"], TRACKED, false)
    : pathspecWalk("list", operands, { ignoreFiles: has("--ignored") ? [] : IGNORED, printsMore: true }, true);

/** For `git restore` and `git checkout`, which overwrite the tracked files of their pathspecs. */
export function restoreWalk({ has, operands }: WalkLine): Walk | undefined {
  const onlyUnstages = has("--staged") && !has("--worktree");
  if (operands.length === 0 || onlyUnstages || has("-b", "-B", "--orphan", "--detach")) return undefined;
  return pathspecWalk("change", operands, TRACKED, true);
}

export function cleanWalk({ has, values, operands, isUnsure }: WalkLine): Walk | undefined {
  if (has("-n") && !isUnsure) return undefined;
  const walk = pathspecWalk("change", operands, { ignoreFiles: has("-x", "-X") ? [] : IGNORED }, false);
  // With `-X`, a pattern adds to what is removed.
  const isSpared = anyGlob(has("-X") || values("-e").some((glob) => glob[0] === "!") ? [] : values("-e"), {
    isPath: true,
  });
  const selection: Selection = {
    ...walk.selection,
    skipsTracked: true,
    enters: (entry) => isOutsideGit(entry) && !isSpared(entry.name),
    takes: (entry) => entry.kind !== "directory" && !isSpared(entry.name) && (walk.selection?.takes?.(entry) ?? true),
  };
  const words = (globs: readonly string[]): string[] => globs.flatMap((glob) => ["-e", glob]);
  return { ...walk, selection, exclude: { where: "after-options", words } };
}

// The files that git's pathspecs reach, for the subcommands that print their contents or their names.
import { flatMap } from "../../basics/lists.js";
import { once } from "../../basics/once.js";
import type { Entry, Selection } from "../../basics/selection.js";
import type { Walk, WalkLine } from "../spec.js";
import { anyGlob, atAnyDepth, globTest } from "./globs.js";

export const EXCLUDING = /^:(?:[!^]|\(exclude\))/;

/** A pathspec matches a path, or a directory above it. Its `*` crosses slashes. */
const withBelow = (spec: string): string[] => [spec, `${spec.replace(/\/$/, "")}/*`];
const pathOf = ({ shown }: Entry): string => shown.replace(/^\.\//, "");
const isOutsideGit = ({ name }: Entry): boolean => name !== ".git";

/** `:/`, `:(top)`, `..` and an absolute path may lead above the directory where git runs. */
const MAY_LEAD_UP = /^:(\/|\(.*top)|^([\\/]|[a-z]:)|(^|[\\/])\.\.([\\/]|$)/i;
/** Magic such as `:(icase)`, and a path that git first tidies. Neither is understood, and so leaves nothing out. */
const NOT_PLAIN = /^([:/]|[a-z]:)|(^|\/)\.\.?(\/|$)|\/\//i;
const OTHER_MATCHING = ["--literal-pathspecs", "--glob-pathspecs", "--noglob-pathspecs", "--icase-pathspecs"];

/** With another git directory or work tree, what the nearest repository tracks and ignores says nothing. */
const usesAnother = ({ has, values }: WalkLine): boolean =>
  has("--work-tree") || values("--git-dir").some((name) => !/^(\.\/)?\.git\/?$/.test(name));

function pathspecWalk(does: Walk["does"], line: WalkLine, specs: readonly string[], base: Selection): Walk {
  const { has, values } = line;
  const plain = specs.map((spec) => spec.replace(/^\.\/(?=.)/, ""));
  const isExcluded = anyGlob(
    flatMap(plain, (spec) => (EXCLUDING.test(spec) ? withBelow(spec.replace(EXCLUDING, "")) : [])),
  );
  const wanted = plain.filter((spec) => !EXCLUDING.test(spec));
  const hasPattern = wanted.some((spec) => /^:|[*?[]/.test(spec)) || has("--icase-pathspecs");
  const tests = once(() =>
    wanted.flatMap(withBelow).map((spec) => (NOT_PLAIN.test(spec) ? undefined : globTest(spec))),
  );
  const fits = (path: string): boolean =>
    // An exclusion holds only below the directory where git runs.
    (path.startsWith("../") || !isExcluded(path)) && (!hasPattern || tests().some((test) => test?.(path) ?? true));
  const git: Selection["git"] = base.git && {
    ...base.git,
    entersSubmodules:
      has("--recurse-submodules", "--submodule") || values("-c").some((text) => /submodule/i.test(text)),
    startsAtTop: hasPattern && wanted.some((spec) => MAY_LEAD_UP.test(spec)),
  };
  const words = (globs: readonly string[]): string[] => [
    ...(wanted.length === 0 ? ["--", "."] : []),
    // With no `--` before it, git refuses the short form `:!name` unless that file exists.
    ...atAnyDepth(globs).map((glob) => `:(exclude)${glob}`),
  ];
  return {
    does,
    roots: hasPattern || wanted.length === 0 ? [".", ...values("--work-tree")] : wanted,
    selection: {
      ...(usesAnother(line) ? { printsMore: base.printsMore } : { ...base, git }),
      enters: isOutsideGit,
      takes: has(...OTHER_MATCHING) ? undefined : (entry) => fits(pathOf(entry)),
    },
    exclude: { where: "last", words },
  };
}

const TRACKED: Selection = { git: { takes: "tracked" } };

/** What git does not track, and with `both` also what it does. */
const untracked = (takes: "untracked" | "both", skipsIgnored: boolean): Selection => ({
  git: { takes },
  ignoreFiles: skipsIgnored ? [".gitignore"] : [],
});

/** With one of these in place of the patch, a diff shows only names and numbers. */
const NO_TEXT =
  "-s --quiet --raw --stat --numstat --shortstat --compact-summary --dirstat --summary --name-only --name-status".split(
    " ",
  );
/** Each of these prints lines of the files, whatever else is given. */
const TEXT = `--patch -U --cc --dd --diff-merges --remerge-diff --patch-with-stat --patch-with-raw --binary --check
  --word-diff --color-words`.split(/\s+/);

type Patches = "always" | "by-default" | "if-asked";

/** An option that we cannot see or do not know may ask for the text, or take back the one that asked for names. */
const showsText = ({ has, sequence, isUnsure }: WalkLine, patches: Patches): boolean =>
  patches === "always" ||
  isUnsure ||
  has(...TEXT) ||
  // With a value, it is git's own `-c`.
  sequence.some(({ is, value }) => is("-c") && value === undefined) ||
  (patches === "by-default" && !has(...NO_TEXT));

/**
 * For `git show`, `log` and their like. An operand that is no directory and no pattern, such as a revision, reaches
 * nothing.
 */
export const patchWalk =
  (patches: Patches) =>
  (line: WalkLine): Walk | undefined => {
    const specs = line.operands.filter((operand) => !/^[^:].*:/.test(operand));
    if (!showsText(line, patches) || specs.every((spec) => EXCLUDING.test(spec))) return undefined;
    return pathspecWalk("read", line, specs, TRACKED);
  };

/** Given two paths of which one is outside the repository, it compares all their files, as with `--no-index`. */
export function diffWalk(line: WalkLine): Walk | undefined {
  const { has, operands, operandsAfterDashes } = line;
  if (!showsText(line, "by-default")) return undefined;
  const ofAllFiles: Walk = { does: "read", roots: operands };
  if (has("--no-index")) return ofAllFiles;
  const ofTracked = patchWalk("by-default")(line);
  const isPair = operands.length === 2 && operandsAfterDashes.length !== 1;
  return isPair && operands.some((operand) => MAY_LEAD_UP.test(operand))
    ? { ...ofAllFiles, also: ofTracked }
    : ofTracked;
}

/** The files of such a revision are taken to be those that git tracks now. Any other name may be a file's. */
const REVISION = /^(HEAD|@)([~^]\d*)*$/;

export function gitGrepWalk(line: WalkLine): Walk {
  const { has, operands, operandsAfterDashes, isUnsure } = line;
  const others = has("-e", "-f") ? operands : operands.slice(1);
  const specs =
    operandsAfterDashes.length > 0
      ? others.slice(-operandsAfterDashes.length)
      : others.filter((each) => !REVISION.test(each));
  const skipsIgnored = !isUnsure && !has("--no-exclude-standard") && has("--exclude-standard", "--untracked");
  const base: Selection = has("--untracked", "--no-index")
    ? untracked("both", skipsIgnored)
    : { git: { takes: "tracked", namesNoPath: specs.length === 0 } };
  const does = has("-l", "-L", "--count", "-q") && !isUnsure ? "list" : "read";
  return pathspecWalk(does, line, specs, { ...base, printsMore: has("--count") });
}

export function lsFilesWalk(line: WalkLine): Walk {
  const { has, operands } = line;
  const base = has("-o", "-k") ? untracked("both", has("--exclude-standard") && !has("-i")) : TRACKED;
  const printsMore = has("-t", "-v", "-f", "-s", "-u", "--eol", "--format");
  return pathspecWalk("list", line, operands, { ...base, printsMore });
}

/** It names what is new or changed, which may be any file that is not ignored. */
export function statusWalk(line: WalkLine): Walk {
  const { has, operands } = line;
  // This adds the diff of every file, whatever the pathspecs.
  if (has("-v")) return { ...pathspecWalk("read", line, [":/"], TRACKED), exclude: undefined };
  return pathspecWalk("list", line, operands, { ...untracked("both", !has("--ignored")), printsMore: true });
}

/** For `git restore` and `git checkout`, which overwrite the tracked files of their pathspecs. */
export function restoreWalk(line: WalkLine): Walk | undefined {
  const { has, operands, operandsAfterDashes, isUnsure } = line;
  const onlyUnstages = has("--staged") && !has("--worktree");
  if (operands.length === 0 || onlyUnstages || has("-b", "-B", "--orphan", "--detach")) return undefined;
  // To `checkout`, the first of several operands may be a revision.
  const namesNoRevision =
    operands.length === 1 || operands[0] === "." || operandsAfterDashes.length === operands.length;
  const isFromIndex = namesNoRevision && !isUnsure && !has("--source", "--staged");
  return pathspecWalk("change", line, operands, { git: { takes: "tracked", isFromIndex } });
}

export function cleanWalk(line: WalkLine): Walk | undefined {
  const { has, values, operands, isUnsure } = line;
  if (has("-n") && !isUnsure) return undefined;
  const walk = pathspecWalk("change", line, operands, untracked("untracked", !has("-x", "-X")));
  // With `-X`, a pattern adds to what is removed.
  const isSpared = anyGlob(has("-X") || values("-e").some((glob) => glob[0] === "!") ? [] : values("-e"), {
    isPath: true,
  });
  const selection: Selection = {
    ...walk.selection,
    enters: (entry) => isOutsideGit(entry) && !isSpared(entry.name),
    takes: (entry) => entry.kind !== "directory" && !isSpared(entry.name) && (walk.selection?.takes?.(entry) ?? true),
  };
  const words = (globs: readonly string[]): string[] => globs.flatMap((glob) => ["-e", glob]);
  return { ...walk, selection, exclude: { where: "after-options", words } };
}

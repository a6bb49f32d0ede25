// What `Get-ChildItem` lists, and what the cmdlets after it in a pipeline do with those files.
import type { Entry } from "../../basics/selection.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Walk, WalkLine } from "../spec.js";
import { depthIn, globTest, type Test } from "./globs.js";

const itemsOf = (values: readonly string[]): string[] => values.flatMap((value) => value.split(","));
const WILD_NAME = /[^\\/]*[*?][^\\/]*$/;

/** `ifUnsure` is what a wildcard that is not understood counts as. */
function anyName(wildcards: readonly string[], ifUnsure: boolean): Test {
  const tests = wildcards.map((text) => (/[`[]/.test(text) ? undefined : globTest(text, { ignoresCase: true })));
  return (name) => tests.some((test) => test?.(name) ?? ifUnsure);
}

/** To Windows, `*.*` is any name, even one with no dot. */
const wanting = (wildcards: readonly string[]): Test =>
  wildcards.length === 0 || wildcards.includes("*.*") ? () => true : anyName(wildcards, true);

/** Several are one word with commas, which must not need quotes. */
const excluding = (globs: readonly string[]): string[] =>
  globs.length === 1 || globs.every((glob) => /^[\w.-]+$/.test(glob)) ? ["-Exclude", globs.join(",")] : [];

export function childItemWalk({ has, values, files, isUnsure }: WalkLine): Walk {
  const paths = itemsOf(values("-Path"));
  const isDeep = has("-Recurse", "-Depth");
  // With `-Recurse`, a wildcard at the end of a path is looked for in every directory below.
  const wild = isDeep ? paths.flatMap((path) => WILD_NAME.exec(path) ?? []) : [];
  const above = isDeep
    ? paths.filter((path) => WILD_NAME.test(path)).map((path) => path.replace(WILD_NAME, "") || ".")
    : [];
  const isAllWild = wild.length === paths.length && !wild.includes("*");
  const tests = [wanting(values("-Filter")), wanting(itemsOf(values("-Include"))), wanting(isAllWild ? wild : [])];
  const isExcluded = anyName(itemsOf(values("-Exclude")), false);
  const takes = ({ name, kind, depth }: Entry): boolean =>
    depth > 0 &&
    !has(kind === "directory" ? "-File" : "-Directory") &&
    !isExcluded(name) &&
    tests.every((test) => test(name));
  const depth = isDeep ? depthIn(values("-Depth")) : 0;
  const follows = has("-FollowSymlink") ? "all" : undefined;
  return {
    does: "list",
    roots: paths.length > 0 ? [...files, ...above] : ["."],
    selection: isUnsure ? {} : { takes, follows, maxDepth: depth === undefined ? undefined : depth + 1 },
    exclude: has("-Exclude") ? undefined : { where: "last", words: excluding },
  };
}

/** With no `-Path`, a cmdlet takes the files that are piped to it. It enters a directory always, never, or with `-Recurse`. */
export const pipedOrNamed =
  (does: Walk["does"], enters: boolean | "-Recurse") =>
  ({ has, files, hasInput }: WalkLine): Walk | undefined => {
    const isDeep = enters === "-Recurse" ? has(enters) : enters;
    if (hasInput && !has("-Path")) return { does, roots: [UNKNOWN], selection: isDeep ? {} : { maxDepth: 0 } };
    // The use of its `-Path` already covers a tree that is moved or removed.
    return isDeep && does === "read" ? { does, roots: files } : undefined;
  };

// What `grep`, `ag` and `ack` walk into, and which lines `grep` lets through.
import { once } from "../../basics/once.js";
import type { Entry } from "../../basics/selection.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Given, Walk, WalkLine } from "../spec.js";
import { anyGlob, depthIn, globTest, regexTest, type Test } from "./globs.js";

const EXCLUDE: Walk["exclude"] = { where: "after-options", words: (globs) => globs.map((glob) => `--exclude=${glob}`) };

/** The last filter that matches decides. If none does, the file is taken unless the first filter is an `--include`. */
function takenByGrep({ sequence }: WalkLine): (entry: Pick<Entry, "name">) => boolean {
  const filtersOf = once(() =>
    sequence
      .filter(({ is }) => is("--include", "--exclude"))
      .map(({ is, value = "" }) => ({ includes: is("--include"), test: globTest(value) })),
  );
  return ({ name }) => {
    const filters = filtersOf();
    return filters.findLast(({ includes, test }) => test?.(name) ?? includes)?.includes ?? !filters[0]?.includes;
  };
}

export function grepWalk(line: WalkLine): Walk | undefined {
  const { has, values, files, isUnsure } = line;
  const isRecursive = has("-r", "-R") || values("-d").some((action) => "recurse".startsWith(action));
  const showsNoText = has("-l", "-L", "-c", "-q");
  if (!isRecursive && !(isUnsure && files.length > 0)) return showsNoText ? { does: "list", roots: [] } : undefined;
  const isExcluded = anyGlob(values("--exclude-dir").map((glob) => glob.replace(/\/+$/, "")));
  const selection = {
    enters: ({ name }: Entry) => !isExcluded(name),
    takes: takenByGrep(line),
    follows: has("-R", "-S") ? "all" : undefined,
    printsMore: has("-c"),
  } as const;
  return {
    does: showsNoText ? "list" : "read",
    roots: files.length > 0 ? files : ["."],
    selection: isUnsure ? {} : selection,
    exclude: EXCLUDE,
  };
}

/** grep applies its filters to the files that are named too, where a glob may match from any slash on. */
export function grepWalkWithNamed(line: WalkLine): Walk | undefined {
  const walk = grepWalk(line);
  if (line.isUnsure || line.files.length === 0) return walk;
  const hasFilters = line.has("--include", "--exclude");
  function skips(operand: string): boolean {
    if (!hasFilters) return false;
    const included = line.values("--include").map((glob) => globTest(glob));
    const endings = operand.split("/").map((_, at, names) => names.slice(at).join("/"));
    const name = endings.pop() ?? "";
    const mayBeIncluded = endings.some((ending) => included.some((test) => test?.(ending) ?? true));
    return !operand.includes(UNKNOWN) && !mayBeIncluded && !takenByGrep(line)({ name });
  }
  return { does: walk?.does ?? "read", roots: walk?.roots ?? [], selection: walk?.selection, exclude: EXCLUDE, skips };
}

export function linesKeptByGrep({ has, values, operands }: Given): Test | undefined {
  const [pattern, other] = has("-e") ? [...values("-e"), ...operands] : operands;
  // These change what is printed, or what counts as a match.
  const isPlain = !has("-f", "-o", "-w", "-x", "-z", "-F", "-G", "-P", "-A", "-B", "-C", "-NUM", "--no-ignore-case");
  const test =
    isPlain && pattern !== undefined && other === undefined ? regexTest(pattern, has("-E"), has("-i")) : undefined;
  return test && has("-v") ? (line) => !test(line) : test;
}

export function agWalk({ has, values, files, hasInput, isUnsure }: WalkLine): Walk | undefined {
  if (files.length === 0 && hasInput) return undefined;
  const isIgnored = anyGlob(values("--ignore"));
  const isKept = ({ name }: Entry): boolean => !isIgnored(name);
  const depth = has("-n") && !has("-r") ? 0 : depthIn(values("--depth"));
  const selection = {
    enters: isKept,
    takes: isKept,
    maxDepth: depth === undefined ? undefined : depth + 1,
    follows: has("-f") ? "all" : undefined,
    skipsHidden: !has("--hidden", "-u"),
    printsMore: has("-c"),
    ignoreFiles: has("-u", "-U", "-a", "-t") ? [] : [".gitignore", ".ignore"],
  } as const;
  return {
    does: has("-l", "-L", "-c", "-g") ? "list" : "read",
    roots: files.length > 0 ? files : ["."],
    selection: isUnsure ? {} : selection,
    exclude: { where: "after-options", words: (globs) => globs.flatMap((glob) => ["--ignore", glob]) },
  };
}

export function ackWalk({ has, files, hasInput }: WalkLine): Walk | undefined {
  if (files.length === 0 && hasInput) return undefined;
  const selection = { follows: has("--follow") ? "all" : undefined, printsMore: has("-c") } as const;
  return {
    does: has("-l", "-L", "-c", "-f", "-g") ? "list" : "read",
    roots: files.length > 0 ? files : ["."],
    selection,
  };
}

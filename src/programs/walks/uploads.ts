// What the programs that send a whole tree to a bucket, a container or a cluster walk into.
import { once } from "../../basics/once.js";
import type { Entry } from "../../basics/selection.js";
import type { Walk, WalkLine } from "../spec.js";
import { atAnyDepth, globTest, regexTest, type Test } from "./globs.js";

export const isBucket = (name: string): boolean => /^(s3|gs):\/\//.test(name);

const localSources = (operands: readonly string[]): string[] => operands.slice(0, -1).filter((name) => !isBucket(name));

/** Python's `fnmatch` takes `\` and `[^` as they are, unlike a shell. An absolute pattern is not about the relative path. */
const fnmatch = (glob: string, ignoresCase: boolean): Test | undefined =>
  /\\|\[\^|^\/|^\w:/.test(glob) ? undefined : globTest(glob, { ignoresCase });

/** For `aws s3`. Each filter is matched against the path from the source, and the last one that matches decides. */
export const s3Walk =
  (isSync: boolean) =>
  ({ has, operands, sequence, isUnsure }: WalkLine): Walk | undefined => {
    if (!isUnsure && (has("--dryrun") || !(isSync || has("--recursive")))) return undefined;
    const filters = once(() =>
      sequence
        .filter(({ is }) => !isUnsure && is("--include", "--exclude"))
        // On Windows the case does not count, so an `--include` may bring back more.
        .map(({ is, value = "" }) => ({ includes: is("--include"), test: fnmatch(value, is("--include")) })),
    );
    const takes = ({ relative }: Entry): boolean =>
      filters().findLast(({ includes, test }) => test?.(relative) ?? includes)?.includes ?? true;
    const skipsLinks = has("--no-follow-symlinks") && !has("--follow-symlinks") && !isUnsure;
    return {
      does: "read",
      roots: localSources(operands),
      selection: { takes, follows: skipsLinks ? undefined : "all" },
      exclude: { where: "last", words: (globs) => atAnyDepth(globs).map((glob) => `--exclude=${glob}`) },
    };
  };

/**
 * Google's tools match a pattern from the path's start, so `.*\.log$` is a search for `\.log$`. A pattern with a choice
 * that starts in another way is not understood.
 */
const excludedByRegex = (regex = ""): Test | undefined =>
  regex.split("|").every((choice) => choice.startsWith(".*"))
    ? regexTest(regex.replace(/(?<=^|\|)\.\*(?=[^|])/g, ""), true, false)
    : undefined;

/**
 * For `gsutil` and `gcloud storage`. `dryRun` is the option's name in `rsync`; `cp` and `mv` have none. Without `-r` those
 * two skip a directory, but `rsync` still sends the files that are directly in it.
 */
export const googleWalk =
  (dryRun?: string) =>
  ({ has, values, operands, isUnsure }: WalkLine): Walk | undefined => {
    const isRecursive = has("-r") || isUnsure;
    if (!isUnsure && (dryRun ? has(dryRun) : !isRecursive)) return undefined;
    const isExcluded = isUnsure ? undefined : excludedByRegex(values("-x").at(-1));
    return {
      does: "read",
      roots: localSources(operands),
      selection: {
        takes: ({ relative }) => !isExcluded?.(relative),
        maxDepth: isRecursive ? undefined : 1,
        follows: "all",
      },
    };
  };

/** For `az storage`, whose `--pattern` names the files to send. */
export function azureWalk({ has, values, isUnsure }: WalkLine): Walk | undefined {
  if (!isUnsure && has("--dryrun")) return undefined;
  const pattern = isUnsure ? undefined : values("--pattern").at(-1);
  const isWanted = pattern ? fnmatch(pattern, true) : undefined;
  return {
    does: "read",
    roots: values("--source"),
    selection: { takes: ({ relative }) => isWanted?.(relative) ?? true, follows: "all" },
  };
}

/** `kubectl create secret --from-file=DIR` takes the plain files that are directly in the directory. */
export const fromFileWalk = ({ values }: WalkLine): Walk => ({
  does: "read",
  roots: values("--from-file"),
  selection: { maxDepth: 1 },
});

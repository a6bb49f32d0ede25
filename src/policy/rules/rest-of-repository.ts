// An ask or a deny that is written from the project, such as `secrets/*`, also holds in the rest of the repository and in
// its other worktrees. Those may be open without a prompt, and hold the same kinds of files.
import { namesRepository } from "../../config/placeholders.js";
import type { Rule } from "../../config/types.js";
import { compileMatcher, type MatchOptions } from "../../engine/wildcard.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { isAbsolute, isWithin, partBelow } from "../../paths/syntax.js";
import { withStandIns } from "./literal-wildcards.js";
import { isCatchAll } from "./patterns.js";

export type RestOfRepository = {
  /** Floating patterns that match at least the files which these rules guard there. */
  sought: readonly string[];
  /** `own` is the last rule below `below` that matches the path as it is written. The result is never looser. */
  last(path: string, own: number, below?: number): number;
  dispose(): void;
};

/** The pattern for a path from a worktree's root, which starts with `/`. A relative one holds from any folder. */
function fromRoot(written: string, pattern: string, root: string, { platform }: Machine): string | undefined {
  if (pattern[0] === "*" || namesRepository(written)) return undefined;
  const isRelative = !isAbsolute(pattern, platform) && !/^[\\/$]/.test(pattern);
  const relative = isRelative ? pattern : /^\.[\\/](?!\.\.)(.*)/s.exec(written)?.[1];
  const rest = relative ?? partBelow(pattern, withStandIns(root), platform);
  // A rule on the whole project says nothing of a kind of file.
  if (!rest || isCatchAll(rest)) return undefined;
  return relative === undefined ? `/${rest}` : `*/${rest}`;
}

/** Undefined if the project is all of the repository, or no rule needs this. `patterns` are those of the rules. */
export function compileRest(
  rules: readonly Rule[],
  patterns: readonly string[],
  machine: Machine,
  fold: MatchOptions,
): RestOfRepository | undefined {
  const { worktrees = [], platform, cwd } = machine;
  const [own] = worktrees;
  if (own === undefined || (worktrees.length === 1 && own === cwd)) return undefined;
  const project = openDisk(machine).resolve(cwd).path;
  // The project's own name may lead through a link.
  const real = (pattern: string): string => {
    const rest = project === cwd ? undefined : partBelow(pattern, withStandIns(cwd), platform);
    return rest ? `${withStandIns(project)}/${rest}` : pattern;
  };
  const moved = rules.flatMap((rule, index) => {
    const pattern = fromRoot(rule.pattern, real(patterns[index] ?? "*"), own, machine);
    return pattern === undefined ? [] : [{ index, pattern, action: rule.action }];
  });
  const guards = moved.filter(({ action }) => action !== "allow");
  if (guards.length === 0) return undefined;
  const matcher = compileMatcher(
    moved.map(({ pattern }) => pattern),
    fold,
  );
  const apart = worktrees.filter((root) => !isWithin(project, root, platform));

  return {
    sought: guards.map(({ pattern }) => pattern.replace(/^\//, "*/")),
    last(path, own, below = rules.length) {
      if (!isAbsolute(path, platform)) return own;
      const isInProject = isWithin(path, project, platform) || isWithin(path, cwd, platform);
      let last = own;
      for (const root of isInProject ? apart : worktrees) {
        const rest = partBelow(path, root, platform);
        if (!rest) continue;
        const found = moved[matcher.lastMatch(`/${rest}`, moved.findLastIndex(({ index }) => index < below) + 1)];
        const tightens = found?.action === "deny" || (found?.action === "ask" && rules[last]?.action !== "deny");
        if (tightens) last = Math.max(last, found.index);
      }
      return last;
    },
    dispose: () => matcher.dispose(),
  };
}

// A search that is denied for the files that it would reach can be run without them. This finds that command.
import type { Entry } from "../basics/selection.js";
import type { Exclusion } from "../shell/types.js";
import type { FullCheck, FullDecision } from "./check.js";

/** With more files than this, the rules' own patterns are shorter than a list of names. */
const MOST_NAMES = 4;

const quote = (word: string): string => (/^[\w./=:,+@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A name as a glob. Programs differ in how a wildcard is escaped, but to all of them `?` is any one character. */
const globOf = ({ name }: Entry): string => name.replace(/[*[\]{}\\!#\s,]/g, "?");

function globsFor(checks: readonly FullCheck[]): string[] {
  const names = new Set(checks.flatMap(({ reached }) => (reached ? [globOf(reached.entry)] : [])));
  if (names.size <= MOST_NAMES) return [...names];
  const isAboutNames = (pattern: string): boolean => /^\*[\w.*-]*[\w-][\w.*-]*$/.test(pattern);
  const globs = checks.flatMap(({ rule, reached }) =>
    !reached ? [] : rule && isAboutNames(rule.pattern) ? rule.pattern : globOf(reached.entry),
  );
  return [...new Set(globs)];
}

function withExclusions(command: string, checks: readonly FullCheck[]): string | undefined {
  const byOffset = new Map<number, { exclusion: Exclusion; checks: FullCheck[] }>();
  for (const check of checks) {
    const exclusion = check.reached?.tree.exclusion;
    if (!exclusion) return undefined;
    if (!byOffset.get(exclusion.at)?.checks.push(check)) byOffset.set(exclusion.at, { exclusion, checks: [check] });
  }
  // From the end, so that the earlier offsets stay true.
  return [...byOffset]
    .sort(([a], [b]) => b - a)
    .reduce(
      (text, [at, { exclusion, checks: own }]) =>
        `${text.slice(0, at)} ${exclusion.words(globsFor(own)).map(quote).join(" ")}${text.slice(at)}`,
      command,
    );
}

/**
 * The same call with exclusions, if that reaches no file that a rule asks about or denies. It is decided again to make
 * sure, so a wrong guess at a program's syntax gives no advice rather than bad advice.
 */
export function findWayRound(
  { checks, command }: FullDecision,
  decide: (command: string) => FullDecision,
): string | undefined {
  const isDeniedAnyway = checks.some(({ action, reached }) => action === "deny" && !reached);
  const reached = checks.filter((check) => check.reached && check.action !== "allow");
  const candidate =
    command !== undefined && !isDeniedAnyway && reached.length > 0 ? withExclusions(command, reached) : undefined;
  if (candidate === undefined) return undefined;
  const otherAsks = (all: readonly FullCheck[]): number =>
    all.filter((check) => check.action !== "allow" && !check.reached).length;
  const tried = decide(candidate).checks;
  const isClear = tried.every((check) => check.action === "allow" || (check.action === "ask" && !check.reached));
  return isClear && otherAsks(tried) <= otherAsks(checks) ? candidate : undefined;
}

// A search that is denied for the files that it would reach can be run without them. This finds that command.
import { quoteIfNeeded } from "../../basics/shell-quote.js";
import type { Exclusion } from "../../shell/types.js";
import type { FullCheck, FullDecision } from "../check.js";

/** With more files than this, the rules' own patterns are shorter than a list of names. */
const MOST_NAMES = 4;

/** A file that the command opens without having been given its name. */
type Stray = { check: FullCheck; name: string; exclusion: Exclusion | undefined };

/** It is reached by a walk, or is one of the names that a glob gave, as in `grep KEY *`. */
function strayOf(check: FullCheck, all: readonly FullCheck[], text: string): Stray | undefined {
  const { reached, span, place, value } = check;
  if (reached) return { check, name: reached.entry.name, exclusion: reached.tree.exclusion };
  if (!span || !place || !/[*?[]/.test(text.slice(span.start, span.end))) return undefined;
  const exclusion = all
    .find(({ command }) => command?.exclusion && command.span.start <= span.start && span.end <= command.span.end)
    ?.command?.exclusion?.();
  return exclusion && { check, name: value.replace(/^.*[\\/]/s, ""), exclusion };
}

/** A name as a glob. Programs differ in how a wildcard is escaped, but to all of them `?` is any one character. */
const globOf = ({ name }: Stray): string => name.replace(/[*[\]{}\\!#\s,]/g, "?");

function globsFor(strays: readonly Stray[]): string[] {
  const names = new Set(strays.map(globOf));
  if (names.size <= MOST_NAMES) return [...names];
  const isAboutNames = (pattern: string): boolean => /^\*[\w.*-]*[\w-][\w.*-]*$/.test(pattern);
  const globs = strays.map((stray) => {
    const { rule } = stray.check;
    return rule && isAboutNames(rule.pattern) ? rule.pattern : globOf(stray);
  });
  return [...new Set(globs)];
}

function withExclusions(command: string, strays: readonly Stray[]): string | undefined {
  const byOffset = new Map<number, { exclusion: Exclusion; strays: Stray[] }>();
  for (const stray of strays) {
    const { exclusion } = stray;
    if (!exclusion) return undefined;
    if (!byOffset.get(exclusion.at)?.strays.push(stray)) byOffset.set(exclusion.at, { exclusion, strays: [stray] });
  }
  // From the end, so that the earlier offsets stay true.
  return [...byOffset]
    .sort(([a], [b]) => b - a)
    .reduce(
      (text, [at, { exclusion, strays: own }]) =>
        `${text.slice(0, at)} ${exclusion.words(globsFor(own)).map(quoteIfNeeded).join(" ")}${text.slice(at)}`,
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
  if (command === undefined) return undefined;
  const stopping = checks.filter(({ action, reached }) => action === "deny" || (action === "ask" && reached));
  const strays = stopping.flatMap((check) => strayOf(check, checks, command) ?? []);
  const candidate =
    strays.length > 0 && strays.length === stopping.length ? withExclusions(command, strays) : undefined;
  if (candidate === undefined) return undefined;
  const otherAsks = (all: readonly FullCheck[]): number =>
    all.filter((check) => check.action !== "allow" && !check.reached).length;
  const tried = decide(candidate).checks;
  const isClear = tried.every((check) => check.action === "allow" || (check.action === "ask" && !check.reached));
  return isClear && otherAsks(tried) <= otherAsks(checks) ? candidate : undefined;
}

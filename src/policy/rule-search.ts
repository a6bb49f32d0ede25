// The asks and denies of a path surface, as a search through a tree.
//
// A rule that starts with `*` is *floating*: it can match anywhere. Any other is *anchored*, and the automaton can tell
// from a directory's path whether one could match below it.
import { compileMatcher, type Matcher } from "../engine/wildcard.js";
import type { Disk } from "../paths/disk.js";
import type { Listing } from "../paths/environment.js";
import { type Place, relativeToReal } from "../paths/place.js";
import { isAbsolute, isWithin, separatorOf, splitPath } from "../paths/syntax.js";
import { NOTHING, type Search } from "../paths/walk.js";
import { foldOf, isCatchAll } from "./patterns.js";
import type { RuleTable } from "./rule-table.js";

/** These are full of test keys and CA bundles, so a floating rule is not searched for in one unless it names it. */
const THIRD_PARTY: ReadonlySet<string> = new Set([
  ".git",
  ".hg",
  ".jj",
  ".svn",
  ".pnpm-store",
  ".terraform",
  ".tox",
  "__pycache__",
  "bower_components",
  "dist-packages",
  "node_modules",
  "site-packages",
]);

export const isFloating = (pattern: string): boolean => pattern[0] === "*";

/** Some floating rules, and those of them that count inside each third party's folder. */
type Floating = { matcher: Matcher; sieve: Matcher; inside(folder: string): Floating | undefined };

/**
 * Matches any text that holds the pattern's longest run of plain characters. Such a run has no separator, so it lies
 * within one name, and one search over all of a directory's names can rule them all out.
 */
const sieveOf = (pattern: string): string =>
  `*${pattern.split(/[*?\\/ ]/).reduce((longest, run) => (run.length > longest.length ? run : longest))}*`;

function compileFloating(patterns: readonly string[], table: RuleTable): Floating | undefined {
  if (patterns.length === 0) return undefined;
  const narrowed = new Map<string, Floating | undefined>();
  return {
    matcher: compileMatcher(patterns, foldOf("path", table.machine.platform)),
    sieve: compileMatcher(patterns.map(sieveOf), foldOf("path", table.machine.platform)),
    inside(folder) {
      const counts = (pattern: string): boolean => isCatchAll(pattern) || pattern.includes(folder);
      if (!narrowed.has(folder)) narrowed.set(folder, compileFloating(patterns.filter(counts), table));
      return narrowed.get(folder);
    },
  };
}

type Guards = {
  anchored: Matcher | undefined;
  floating: Floating | undefined;
  /** What was found in a listing, which stays true for as long as that is kept. */
  found: WeakMap<Listing, { search: RuleSearch; names: string[] }>;
};

const compiled = new WeakMap<RuleTable, Guards>();

function guardsOf(table: RuleTable): Guards {
  const known = compiled.get(table);
  if (known) return known;
  const patterns = table.patterns.filter((_, index) => table.rules[index]?.action !== "allow");
  const anchored = patterns.filter((pattern) => !isFloating(pattern));
  const guards: Guards = {
    anchored: anchored.length > 0 ? compileMatcher(anchored, foldOf("path", table.machine.platform)) : undefined,
    floating: compileFloating(patterns.filter(isFloating), table),
    found: new WeakMap(),
  };
  compiled.set(table, guards);
  return guards;
}

const isSameList = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((text, at) => text === b[at]);

/** Each prefix is a spelling of the directory, with a final separator. Only those are kept on which a rule could match. */
class RuleSearch implements Search {
  constructor(
    private readonly guards: Guards,
    private readonly separator: string,
    private readonly floating: Floating | undefined,
    private readonly forFloating: readonly string[],
    private readonly forAnchored: readonly string[],
  ) {}

  private matches(name: string): boolean {
    const { floating, guards } = this;
    if (floating)
      for (const prefix of this.forFloating) if (floating.matcher.lastMatch(prefix + name) >= 0) return true;
    for (const prefix of this.forAnchored) if ((guards.anchored?.lastMatch(prefix + name) ?? -1) >= 0) return true;
    return false;
  }

  private isSame(other: RuleSearch): boolean {
    return (
      this.floating === other.floating &&
      isSameList(this.forFloating, other.forFloating) &&
      isSameList(this.forAnchored, other.forAnchored)
    );
  }

  private mayMatchAny(names: readonly string[]): boolean {
    if (names.length === 0) return false;
    if (this.forAnchored.length > 0) return true;
    return (this.floating?.sieve.lastMatch(this.forFloating.join("") + names.join("/")) ?? -1) >= 0;
  }

  namesIn(listing: Listing): readonly string[] {
    const known = this.guards.found.get(listing);
    if (known?.search.isSame(this)) return known.names;
    const names: string[] = [];
    for (const list of [listing.files, listing.links, listing.directories])
      if (this.mayMatchAny(list)) for (const name of list) if (this.matches(name)) names.push(name);
    this.guards.found.set(listing, { search: this, names });
    return names;
  }

  below(name: string): Search | undefined {
    const { guards, separator } = this;
    const extended = (prefixes: readonly string[]): string[] => prefixes.map((prefix) => prefix + name + separator);
    const floating = THIRD_PARTY.has(name) ? this.floating?.inside(name) : this.floating;
    const forAnchored = extended(this.forAnchored).filter((prefix) => guards.anchored?.mayMatchAfter(prefix));
    if (!floating && forAnchored.length === 0) return undefined;
    return new RuleSearch(guards, separator, floating, extended(this.forFloating), forAnchored);
  }
}

/** Undefined if no ask or deny of the table could match below the directory. */
export function searchForRules(table: RuleTable, disk: Disk, directory: Place): Search | undefined {
  const guards = guardsOf(table);
  const { platform, cwd } = disk;
  const { real = directory.path, spellings } = directory;
  const separator = separatorOf(platform);
  const prefixes = [
    ...new Set(
      spellings.flatMap(({ text }) =>
        text === "." ? ["", `.${separator}`] : [text.endsWith(separator) ? text : text + separator],
      ),
    ),
  ];
  // A project is not a third party's because of where it lies.
  const names = splitPath(relativeToReal(disk, real, cwd) ?? real, platform).filter((name) => THIRD_PARTY.has(name));
  const floating = names.reduce((rules, name) => rules?.inside(name), guards.floating);
  const forAnchored = prefixes.filter((prefix) => guards.anchored?.mayMatchAfter(prefix));
  if (!floating && forAnchored.length === 0)
    return guards.anchored && isWithin(disk.resolve(cwd).path, real, platform) && real !== disk.resolve(cwd).path
      ? NOTHING
      : undefined;
  // A leading star takes any start, so a floating rule that matches a relative path also matches the absolute one.
  return new RuleSearch(
    guards,
    separator,
    floating,
    prefixes.filter((prefix) => isAbsolute(prefix, platform)),
    forAnchored,
  );
}

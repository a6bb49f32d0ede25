// The asks and denies of a path surface, as a search through a tree.
//
// A rule that starts with `*` is *floating*: it can match anywhere. Any other is *anchored*, and the automaton can tell
// from a directory's path whether one could match below it.
import { compileMatcher, type Matcher } from "../../engine/wildcard.js";
import type { Disk } from "../../paths/disk.js";
import { type Listing, NO_NAMES, namesOf } from "../../paths/environment.js";
import { type Place, relativeToReal } from "../../paths/place.js";
import { isAbsolute, isWithin, separatorOf, splitPath } from "../../paths/syntax.js";
import { NOTHING, type Search } from "../../paths/walk.js";
import { withoutStandIns } from "./literal-wildcards.js";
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

type Guards = { anchored: Matcher | undefined; floating: Floating | undefined };

const compiled = new WeakMap<RuleTable, Guards>();

function guardsOf(table: RuleTable): Guards {
  const known = compiled.get(table);
  if (known) return known;
  // A wildcard in a stand-in's place finds a few more files, and each is then checked by the table itself.
  const patterns = table.patterns
    .filter((_, index) => table.rules[index]?.action !== "allow")
    .concat(table.alsoSought)
    .map(withoutStandIns);
  const anchored = patterns.filter((pattern) => !isFloating(pattern));
  const guards: Guards = {
    anchored: anchored.length > 0 ? compileMatcher(anchored, foldOf("path", table.machine.platform)) : undefined,
    floating: compileFloating(patterns.filter(isFloating), table),
  };
  compiled.set(table, guards);
  return guards;
}

/** Where a search starts. A prefix is a spelling of that directory, with a final separator. */
type Start = { guards: Guards; separator: string; forFloating: readonly string[]; joined: string };

/** The prefixes after which an anchored rule could still match. */
function stillOpen({ anchored }: Guards, prefixes: readonly string[], relative: string): readonly string[] {
  const open = prefixes.filter((prefix) => anchored?.mayMatchAfter(prefix + relative));
  return open.length > 0 ? open : NO_NAMES;
}

class RuleSearch implements Search {
  /** `relative` leads from the start to this directory. It is empty, or ends in a separator. */
  constructor(
    private readonly start: Start,
    private readonly relative: string,
    private readonly floating: Floating | undefined,
    private readonly forAnchored: readonly string[],
  ) {}

  private matching(listing: Listing): string[] {
    const { start, relative, floating, forAnchored } = this;
    const matches = (matcher: Matcher | undefined, prefixes: readonly string[], name: string): boolean =>
      matcher !== undefined && prefixes.some((prefix) => matcher.lastMatch(prefix + relative + name) >= 0);
    const isWanted = (name: string): boolean =>
      matches(floating?.matcher, start.forFloating, name) || matches(start.guards.anchored, forAnchored, name);
    // A rule may name a directory with a final separator.
    const directories = new Set(listing.directories);
    return namesOf(listing).filter(
      (name) => isWanted(name) || (directories.has(name) && isWanted(name + start.separator)),
    );
  }

  namesIn(listing: Listing): readonly string[] {
    const { start, relative, floating, forAnchored } = this;
    const mayMatch = forAnchored.length > 0 || floating?.sieve.lastMatch(start.joined + relative + listing.text) !== -1;
    return mayMatch ? this.matching(listing) : NO_NAMES;
  }

  below(name: string): Search | undefined {
    const { start } = this;
    const relative = this.relative + name + start.separator;
    const floating = THIRD_PARTY.has(name) ? this.floating?.inside(name) : this.floating;
    const forAnchored = this.forAnchored.length > 0 ? stillOpen(start.guards, this.forAnchored, relative) : NO_NAMES;
    return floating || forAnchored.length > 0 ? new RuleSearch(start, relative, floating, forAnchored) : undefined;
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
  const forAnchored = stillOpen(guards, prefixes, "");
  if (!floating && forAnchored.length === 0)
    return guards.anchored && isWithin(disk.resolve(cwd).path, real, platform) && real !== disk.resolve(cwd).path
      ? NOTHING
      : undefined;
  // A leading star takes any start, so a floating rule that matches a relative path also matches the absolute one.
  const forFloating = prefixes.filter((prefix) => isAbsolute(prefix, platform));
  return new RuleSearch({ guards, separator, forFloating, joined: forFloating.join("") }, "", floating, forAnchored);
}

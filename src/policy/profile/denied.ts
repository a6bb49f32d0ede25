// Finds the files that the rules deny, among those that a confined command is shown.
import { DIRECTED_SURFACES, directed, undirected } from "../../config/surfaces.js";
import type { Disk } from "../../paths/disk.js";
import type { WorkTree } from "../../paths/environment.js";
import { repositoryOf } from "../../paths/git.js";
import { locate, type Place } from "../../paths/place.js";
import { absolutePath } from "../../paths/syntax.js";
import { MOST_ENTRIES, walkTree } from "../../paths/walk.js";
import { matchPlace } from "../checks/files.js";
import { lendPattern } from "../lifts/lending.js";
import type { CompiledPolicy } from "../policy.js";
import { withoutStandIns } from "../rules/literal-wildcards.js";
import { hasWildcard, isCatchAll, leadingLiteral } from "../rules/patterns.js";
import { isFloating, searchForRules } from "../rules/rule-search.js";
import type { Layer } from "../rules/rule-set.js";
import { compileTable, type RuleTable } from "../rules/rule-table.js";
import { areaAt, byDepth, folderOf, isAtOrBelow, isKernelPath, isShown, isWritable } from "./layout.js";
import type { Area, Restrictions, Surroundings } from "./types.js";

type Way = "read" | "write";
type Denial = { table: RuleTable; index: number; mayBeLent: boolean };

/** `"external_directory": "deny"` is left out here and below, since no program starts without the system's files. */
const counts = (surface: string, pattern: string): boolean => undirected(surface) === "path" || !isCatchAll(pattern);

const searches = new WeakMap<readonly Layer[], { all: RuleTable; anchored: RuleTable }>();

/** The denies of every layer and file surface in one table, so that one walk finds what any of them matches. */
function deniesOf({ layers, machine }: CompiledPolicy): { all: RuleTable; anchored: RuleTable } {
  const known = searches.get(layers);
  if (known) return known;
  const denies = layers
    .flatMap(({ ruleSet }) => DIRECTED_SURFACES.flatMap((surface) => ruleSet.table(surface).rules))
    .filter(({ action, surface, pattern }) => action === "deny" && counts(surface, pattern));
  const rules = [...new Map(denies.map((rule) => [rule.pattern, rule])).values()];
  const anchored = rules.filter(({ pattern }) => !isFloating(pattern));
  const tables = { all: compileTable(rules, "path", machine), anchored: compileTable(anchored, "path", machine) };
  searches.set(layers, tables);
  return tables;
}

function denialsOf({ layers, lending }: CompiledPolicy, place: Place, way: Way): Denial[] {
  const surfaces = (place.outside ? ["path", "external_directory"] : ["path"]).map((name) => directed(name, way));
  return layers.flatMap(({ ruleSet }) =>
    surfaces.flatMap((surface) => {
      const table = ruleSet.table(surface);
      const index = matchPlace(table, place);
      const rule = table.rules[index];
      if (rule?.action !== "deny" || !counts(surface, rule.pattern)) return [];
      return [{ table, index, mayBeLent: surface === directed("path", "read") && lending.yields(rule) }];
    }),
  );
}

/**
 * Whether a later rule, or lending, may let some file in the folder through. Outside the project, only a pattern that
 * names it counts.
 */
function hasException({ lending }: CompiledPolicy, { table, index, mayBeLent }: Denial, folder: Place): boolean {
  const prefixes = folder.spellings.map(({ text }) => (text === "." ? "" : text.replace(/\/?$/, "/")));
  const later = table.patterns.filter((_, at) => at > index && table.rules[at]?.action !== "deny");
  return [...later, ...(mayBeLent ? lending.patterns() : [])].some((pattern) => {
    if (isFloating(pattern)) return !folder.outside;
    const literal = withoutStandIns(leadingLiteral(pattern));
    return prefixes.some(
      (prefix) => literal.startsWith(prefix) || (hasWildcard(pattern) && prefix.startsWith(literal)),
    );
  });
}

/** Stands for any file in a folder. No rule names it, so only a final `*` matches it. */
const ANY_NAME = "\u0001";

function isDenied(policy: CompiledPolicy, disk: Disk, place: Place, way: Way): boolean {
  if (!place.isDirectory) return denialsOf(policy, place, way).length > 0;
  const inside = locate(disk, `${place.path === "/" ? "" : place.path}/${ANY_NAME}`);
  const coversAll = (denial: Denial): boolean =>
    Boolean(denial.table.patterns[denial.index]?.endsWith("*")) && !hasException(policy, denial, place);
  return denialsOf(policy, inside, way).some(coversAll);
}

/** Whether a file is denied, and only by rules that lending gets past. */
function isLendable(policy: CompiledPolicy, place: Place): boolean {
  const denials = policy.lending.isOn && !place.isDirectory ? denialsOf(policy, place, "read") : [];
  return denials.length > 0 && denials.every(({ mayBeLent }) => mayBeLent) && !policy.lending.firmRule(place);
}

/** Where an anchored rule starts: its file, or the folder before its first wildcard. */
function startOf(pattern: string, { cwd, platform }: Disk): string {
  const literal = withoutStandIns(leadingLiteral(pattern));
  return absolutePath(hasWildcard(pattern) ? literal.slice(0, literal.lastIndexOf("/") + 1) : literal, cwd, platform);
}

/** `searched` are the areas as they were asked for, and `areas` as they are laid out. */
export function findDenied(
  policy: CompiledPolicy,
  disk: Disk,
  areas: readonly Area[],
  searched: readonly Area[],
  { isInGit, isLeftToGit }: Surroundings,
): Restrictions {
  const { all, anchored } = deniesOf(policy);
  const found: Restrictions = { masks: [], readOnly: [], absent: [], notEnforced: [], problem: undefined };
  const tracked: string[] = [];
  const lent: string[] = [];
  const seen = new Set<string>();
  const maskedFolders: string[] = [];
  const readOnlyFolders: string[] = [];
  const isIn = (folders: readonly string[], path: string): boolean => folders.some((each) => isAtOrBelow(path, each));
  const isThere = (path: string): boolean =>
    isShown(areaAt(areas, path)) && !isKernelPath(path) && !isIn(maskedFolders, path);

  /** Says whether it was masked. */
  function maskUnlessShown(
    { isDirectory }: Place,
    real: string,
    repository: WorkTree | undefined,
    mayBeLent: boolean,
  ): boolean {
    const inGit = repository !== undefined && isInGit(real, repository);
    // A command has to start somewhere, so a folder that holds the project is masked file by file.
    const isNeeded = isDirectory && areas.some((area) => isAtOrBelow(area.path, real) && area.search === "whole");
    if (!inGit && !isNeeded) {
      found.masks.push({ path: real, isDirectory, ...(mayBeLent && { lendAs: lendPattern(disk, real) }) });
      if (isDirectory) maskedFolders.push(real);
      return true;
    }
    if (!isDirectory) tracked.push(real);
    return false;
  }

  function judge(path: string): void {
    if (seen.has(path)) return;
    seen.add(path);
    const place = locate(disk, path);
    const { real, isDirectory } = place;
    if (real === undefined || !disk.resolve(real).kind || !isThere(real)) return;
    const mayBeLent = isLendable(policy, place);
    const isLent = mayBeLent && policy.lending.lends(disk, place);
    if (isLent || isDenied(policy, disk, place, "read")) {
      const repository = repositoryOf(disk, isDirectory ? real : folderOf(real));
      if (repository && isLeftToGit?.(real, repository, !isLent && !isDirectory)) return;
      if (isLent) lent.push(real);
      else if (maskUnlessShown(place, real, repository, mayBeLent)) return;
    }
    const isKept = tracked.includes(real) || lent.includes(real) || isDenied(policy, disk, place, "write");
    if (!isKept || !isWritable(areaAt(areas, real)) || isIn(readOnlyFolders, real)) return;
    found.readOnly.push(real);
    if (isDirectory) readOnlyFolders.push(real);
  }

  /** The folders come first, so that one mask on a folder can stand for all its files. */
  function judgeFrom(root: string, path: string): void {
    if (seen.has(path)) return;
    if (path.length > root.length) judgeFrom(root, folderOf(path));
    if (!isIn(maskedFolders, path)) judge(path);
  }

  let budget = MOST_ENTRIES;
  function search(path: string, table: RuleTable, maxDepth?: number): void {
    const root = locate(disk, path);
    judge(root.path);
    if (root.real === undefined || !isThere(root.real)) return;
    const base = root.real === "/" ? "" : root.real;
    const selection = { maxDepth, enters: ({ relative }: { relative: string }) => isThere(`${base}/${relative}`) };
    const searchAt = (folder: Place): ReturnType<typeof searchForRules> => searchForRules(table, disk, folder);
    const tree = { root, typed: root.path, selection, searchAt };
    budget -= walkTree(disk, tree, (each) => judgeFrom(root.path, each), Math.max(0, budget));
  }

  const whole: string[] = [];
  /** A search ends at what is hidden, and so misses what is shown inside that. */
  const isReached = (path: string): boolean =>
    whole.includes(path) || (path !== "/" && isShown(areaAt(areas, path)) && isReached(folderOf(path)));
  const starts = [...new Set(anchored.patterns.map((pattern) => startOf(pattern, disk)))];
  for (const start of starts) judge(locate(disk, start.replace(/(?<=.)\/$/, "")).path);
  for (const { path, search: depth } of searched.filter((area) => area.search).sort(byDepth)) {
    // A folder such as `node_modules` is passed over, but not if the project lies in it.
    if (isReached(path) && path !== disk.cwd) continue;
    search(path, all, depth === "top" ? 1 : undefined);
    if (depth === "whole") whole.push(path);
  }
  for (const start of starts.map((path) => path.replace(/(?<=.)\/$/, ""))) {
    const isCovered = isReached(start) && disk.resolve(start).path === start;
    if (!isCovered && disk.resolve(start).kind === "directory") search(start, anchored);
  }

  found.notEnforced.push({ why: "git tracks it and can show it, so it is only read-only", rules: [], paths: tracked });
  if (budget < 0) found.problem = `the folders to search hold more than ${MOST_ENTRIES.toLocaleString("en")} entries`;
  return { ...found, lent };
}

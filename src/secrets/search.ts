// Finds the secret files: in the repository, and where a rule names them in the home directory or the agent's.
import type { Selection } from "../basics/selection.js";
import type { Rule } from "../config/types.js";
import { type Disk, type Machine, openDisk } from "../paths/disk.js";
import { type Listing, NO_NAMES } from "../paths/environment.js";
import { repositoryOf } from "../paths/git.js";
import { locate, type Place } from "../paths/place.js";
import { absolutePath, isWithin, parentPath, separatorOf, tidyPath } from "../paths/syntax.js";
import { MOST_ENTRIES, type Search, walkTree } from "../paths/walk.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { withoutStandIns } from "../policy/rules/literal-wildcards.js";
import { hasWildcard, isCatchAll, leadingLiteral, pathPattern } from "../policy/rules/patterns.js";
import { isFloating, searchForRules } from "../policy/rules/rule-search.js";
import { compileTable, type RuleTable } from "../policy/rules/rule-table.js";
import { isSecretFile, readDenies, withItsParents } from "./files.js";

export type Skipped = { path: string; why: string };

/** Each file's times are looked at for every tool result, so they have to be few. */
const MOST_FILES = 300;
const MOST_IN_FOLDER = 100;
/** Outside the repository, for each folder in one that a rule names. Tools keep their logs beside their logins. */
const MOST_IN_BRANCH = 100;

const TOO_MANY = "it holds too many denied files, so only some of them were read";

/** Where there are too many, the names that are likeliest to hold secrets go first. */
const LIKELY = /(^|[\\/])\.[^\\/]*$|(\.env|credentials?|secrets?)(\.[^\\/]*)?$/i;
const byLikelihood = (a: string, b: string): number => Number(LIKELY.test(b)) - Number(LIKELY.test(a));

/** The names that were wanted in each listing. A listing is the same object until its folder changes. */
type Found = WeakMap<Listing, readonly string[]>;

/** `found` is by the spellings of the folder where a search starts, since the rules are matched against those. */
type Sought = { table: RuleTable; found: Map<string, Found> };

/** Wants no folders, and one file more than is read from a folder. */
class FileSearch implements Search {
  constructor(
    private readonly search: Search,
    private readonly found: Found,
  ) {}

  namesIn(listing: Listing): readonly string[] {
    const known = this.found.get(listing);
    if (known) return known;
    const all = this.search.namesIn(listing);
    const folders = new Set(all.length > 0 ? listing.directories : NO_NAMES);
    const files = all.filter((name) => !folders.has(name)).sort(byLikelihood);
    const names = files.length > 0 ? files.slice(0, MOST_IN_FOLDER + 1) : NO_NAMES;
    this.found.set(listing, names);
    return names;
  }

  below(name: string): Search | undefined {
    const search = this.search.below(name);
    return search && new FileSearch(search, this.found);
  }
}

/** For the policies that share a working directory, so that one walk serves them all. */
type Plan = {
  policies: readonly CompiledPolicy[];
  inRepository: Sought;
  elsewhere: Sought;
  /** The files that rules name, and the folders before their first wildcards. */
  starts: readonly { path: string; isFolder: boolean }[];
};

function startOf(pattern: string, { cwd, platform }: Machine): Plan["starts"][number] {
  const literal = withoutStandIns(leadingLiteral(pattern));
  const cut = Math.max(literal.lastIndexOf("/"), literal.lastIndexOf(separatorOf(platform))) + 1;
  const isFolder = hasWildcard(pattern);
  return {
    path: tidyPath(absolutePath(isFolder ? literal.slice(0, cut) : literal, cwd, platform), platform),
    isFolder,
  };
}

function makePlan(policies: readonly CompiledPolicy[], machine: Machine): Plan {
  const { home, agentDir, platform } = machine;
  const rules = [...new Map(policies.flatMap(readDenies).map((rule) => [rule.pattern, rule])).values()];
  const specific = rules.filter(({ pattern }) => !isCatchAll(pattern));
  // `*?` matches as much as `*`, but is not searched for in the likes of `node_modules`.
  const all = rules.map((rule) => (isCatchAll(rule.pattern) ? { ...rule, pattern: "*?" } : rule));
  const seek = (some: Rule[]): Sought => ({ table: compileTable(some, "path", machine), found: new Map() });
  const startsOf = (patterns: string[]): Plan["starts"] =>
    patterns.filter((each) => !isFloating(each)).map((each) => startOf(pathPattern(each, machine, "deny"), machine));
  // `*/.aws/*` names a folder in the home directory as well as `~/.aws/*` does.
  const named = startsOf(specific.map(({ pattern }) => pattern.replace(/^\*+(?=[\\/])/, "~")));
  const starts = [
    ...[home, agentDir].map((path) => ({ path, isFolder: true })),
    ...named.filter(({ path }) => isWithin(path, home, platform) || isWithin(path, agentDir, platform)),
    ...startsOf(policies.flatMap(({ composition }) => composition.settings.secrets.lend)),
  ];
  const unique = new Map(starts.map((start) => [`${start.isFolder} ${start.path}`, start]));
  return { policies, inRepository: seek(all), elsewhere: seek(specific), starts: [...unique.values()] };
}

export const areSamePolicies = (a: readonly CompiledPolicy[], b: readonly CompiledPolicy[]): boolean =>
  a.length === b.length && a.every(({ layers }, at) => layers === b[at]?.layers);

const plans = new WeakMap<object, Plan>();

function planFor(first: CompiledPolicy, policies: readonly CompiledPolicy[]): Plan {
  const known = plans.get(first.layers);
  const plan = known && areSamePolicies(known.policies, policies) ? known : makePlan(policies, first.machine);
  plans.set(first.layers, plan);
  return plan;
}

/** Holds the home directory, or is the top of a disk. */
const isVast = ({ home, platform, resolve }: Disk, real: string): boolean =>
  isWithin(resolve(home).path, real, platform) || parentPath(real, platform) === real;

/** The repository, or else the project. Undefined if both are too much to walk. */
function rootOf(disk: Disk): string | undefined {
  const project = disk.resolve(disk.cwd).path;
  return [repositoryOf(disk, project)?.root, project].find((path) => path !== undefined && !isVast(disk, path));
}

/** The files that a deny matches, by their folders. A later rule may yet allow them. */
type Candidates = { folders: Map<string, Set<string>>; skipped: Map<string, string> };

function collect(disk: Disk, plan: Plan, withIndex: boolean, { folders, skipped }: Candidates): void {
  const separator = separatorOf(disk.platform);

  function add(path: string): void {
    const folder = path.slice(0, path.lastIndexOf(separator));
    folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(path));
  }

  function walk(
    path: string,
    { table, found }: Sought,
    selection: Selection,
    onFile = (_relative: string) => {},
  ): void {
    function searchAt(folder: Place): Search | undefined {
      const search = searchForRules(table, disk, folder);
      const spelled = folder.spellings.map(({ text }) => text).join("\0");
      if (!found.has(spelled)) found.set(spelled, new WeakMap());
      return search && new FileSearch(search, found.get(spelled) as Found);
    }
    const seen = walkTree(disk, { root: locate(disk, path), typed: path, selection, searchAt }, (file, entry) => {
      add(file);
      onFile(entry.relative);
    });
    if (seen > MOST_ENTRIES)
      skipped.set(path, `only ${MOST_ENTRIES.toLocaleString("en")} of its entries were searched`);
  }

  function walkBranches(path: string): void {
    const counts = new Map<string, number>();
    function hasRoom(relative: string): boolean {
      const [branch = ""] = relative.split("/", 1);
      const count = (counts.get(branch) ?? 0) + 1;
      counts.set(branch, count);
      if (count > MOST_IN_BRANCH) skipped.set(path + separator + branch, TOO_MANY);
      return count <= MOST_IN_BRANCH;
    }
    walk(path, plan.elsewhere, { enters: ({ relative }) => hasRoom(relative) }, hasRoom);
  }

  const root = rootOf(disk);
  walk(root ?? disk.cwd, plan.inRepository, root === undefined ? { maxDepth: 1 } : {});
  if (withIndex && root !== undefined && disk.kind(`${root}${separator}.git`))
    walk(root, plan.inRepository, { git: { takes: "tracked" } });
  const walked = root === undefined ? [] : [root];
  for (const other of disk.worktrees?.slice(1) ?? []) {
    if (walked.some((each) => isWithin(other, each, disk.platform))) continue;
    walk(other, plan.inRepository, {});
    walked.push(other);
  }
  const { agentDir } = (plan.policies[0] as CompiledPolicy).machine;
  for (const { path, isFolder } of plan.starts) {
    const { kind, path: real } = disk.resolve(path);
    if (kind === "file") add(path);
    else if (kind === undefined || !isFolder) continue;
    else if (path === agentDir || isVast(disk, real)) walk(path, plan.elsewhere, { maxDepth: 1 });
    else if (real !== path || !walked.some((each) => isWithin(path, each, disk.platform))) walkBranches(path);
  }
}

/** With `withIndex`, also the files that git tracks and that are not on the disk. */
export function findSecretFiles(
  policy: CompiledPolicy,
  disk: Disk,
  withIndex: boolean,
): { paths: string[]; skipped: Skipped[] } {
  const candidates: Candidates = { folders: new Map(), skipped: new Map() };
  const policies = withItsParents(policy);
  for (const cwd of new Set(policies.map(({ machine }) => machine.cwd))) {
    const sharing = policies.filter(({ machine }) => machine.cwd === cwd);
    const first = sharing[0] as CompiledPolicy;
    collect(first === policy ? disk : openDisk(first.machine), planFor(first, sharing), withIndex, candidates);
  }

  const { folders, skipped } = candidates;
  // The fewer a folder holds, the sooner it comes, so a crowded one takes no room from the others.
  const ranked = [...folders]
    .sort(([, a], [, b]) => a.size - b.size)
    .flatMap(([folder, files]) => {
      if (files.size > MOST_IN_FOLDER) skipped.set(folder, TOO_MANY);
      return [...files].slice(0, MOST_IN_FOLDER);
    });
  const paths = ranked.length > MOST_FILES ? ranked.sort(byLikelihood) : ranked;
  for (const path of paths.splice(MOST_FILES))
    skipped.set(path.slice(0, path.lastIndexOf(separatorOf(disk.platform))), TOO_MANY);
  return {
    paths: paths.filter((path) => isSecretFile(policy, disk, path)),
    skipped: [...skipped].map(([path, why]) => ({ path, why })),
  };
}

// The checks on the files that a command reaches by walking a directory. Each is checked on `path` as if it were named.
import { flatMap } from "../../basics/lists.js";
import { once } from "../../basics/once.js";
import type { Entry } from "../../basics/selection.js";
import { directed } from "../../config/surfaces.js";
import type { Disk } from "../../paths/disk.js";
import { namesOf } from "../../paths/environment.js";
import { gitOn, repositoryOf } from "../../paths/git.js";
import { locate, type Place, showPath, textPlace } from "../../paths/place.js";
import { baseName, isWithin, joinPath } from "../../paths/syntax.js";
import { MOST_ENTRIES, type Search, walkTree } from "../../paths/walk.js";
import type { TreeAccess } from "../access/accesses.js";
import type { AgentFiles } from "../agent.js";
import { type CheckResult, type FullCheck, makeCheck } from "../check.js";
import { isFloating, searchForRules } from "../rules/rule-search.js";
import { type RuleSet, resultAt } from "../rules/rule-set.js";
import { lastOfAny } from "../rules/rule-table.js";
import { resultForPlace } from "./files.js";
import { checkPolicyFile, guardedGroups } from "./policy-files.js";

/** For one walk. Each file that asks needs its own check, since an approval may cover only some. */
const MOST_FILES = 1000;

/** What is left of one decision's entries. */
export type WalkBudget = { entries: number };

/** A program that does not follow a link meets only the link's own name. */
function placeOf(disk: Disk, path: string, { kind, shown }: Entry, tree: TreeAccess): Place {
  if (kind !== "link" || tree.selection.follows) return locate(disk, path, tree.isTypedFromProject ? shown : undefined);
  const name = baseName(path, disk.platform);
  const { spellings } = locate(disk, path.slice(0, -name.length - 1) || path);
  return textPlace(
    path,
    false,
    ...spellings.map(({ text }) => (text === "." ? name : joinPath(text, name, disk.platform))),
  );
}

/**
 * A floating deny only asks about a change, or nobody could remove a folder with a `.env` in it. An earlier deny that
 * names the place still denies.
 */
function resultForChange(ruleSet: RuleSet, surface: string, place: Place, result: CheckResult): CheckResult {
  const { rule } = result;
  if (rule?.action !== "deny" || !isFloating(rule.pattern)) return result;
  const table = ruleSet.table(surface);
  const texts = place.spellings.map(({ text }) => text);
  let index = table.rules.indexOf(rule);
  while (table.rules[index]?.action === "deny" && isFloating(table.patterns[index] ?? ""))
    index = lastOfAny(table, texts, index);
  if (table.rules[index]?.action === "deny") return resultAt(ruleSet, table, index);
  return { action: "ask", cause: { kind: "holds-denied" }, rule };
}

const tooManyEntries = (): string => `it walks more than the limit of ${MOST_ENTRIES.toLocaleString("en")} entries`;

function pastLimit({ root, direction, span }: TreeAccess, detail: string): FullCheck {
  return makeCheck(
    { surface: "path", value: showPath(root.path), direction, span },
    { action: "ask", cause: { kind: "limit", detail } },
  );
}

/** A folder that we cannot list may hold any file. */
function intoShut(disk: Disk, { direction, span }: TreeAccess, folder: string): FullCheck {
  const detail = "it walks into a folder that cannot be listed, so the files there cannot be checked";
  return makeCheck(
    { surface: "path", value: showPath(folder), direction, span, place: locate(disk, folder) },
    { action: "ask", cause: { kind: "limit", detail } },
  );
}

export function checkTree(ruleSet: RuleSet, disk: Disk, tree: TreeAccess, budget: WalkBudget): FullCheck[] {
  const { root, typed, selection, direction, isChange, span } = tree;
  const surface = directed("path", direction);
  const table = ruleSet.table(surface);
  if (table.rules.length === 0) return [];
  const checks: FullCheck[] = [];
  // A rule such as `secrets/*` matches the directory too. One check on that stands for all the files that it matches.
  const onRoot = once(() => resultForPlace(ruleSet, surface, root));
  let hasRootCheck = false;
  let unlisted = 0;

  function found(path: string, entry: Entry): void {
    // Reading a directory shows only names, and so does a link that is not followed.
    if (!isChange && (entry.kind === "directory" || (entry.kind === "link" && !selection.follows))) return;
    const place = placeOf(disk, path, entry, tree);
    const matched = resultForPlace(ruleSet, surface, place);
    if (!matched.rule || matched.action === "allow") return;
    if (matched.rule === onRoot().rule) {
      if (!hasRootCheck)
        checks.push(makeCheck({ surface: "path", value: showPath(root.path), direction, span, place: root }, onRoot()));
      hasRootCheck = true;
      return;
    }
    const result = isChange ? resultForChange(ruleSet, surface, place, matched) : matched;
    // Past the limit, one more deny is enough to decide.
    const isListed = checks.length < MOST_FILES || (result.action === "deny" && checks.at(-1)?.action !== "deny");
    if (isListed)
      checks.push(
        makeCheck({ surface: "path", value: showPath(path), direction, span, place, reached: { tree, entry } }, result),
      );
    else unlisted++;
  }

  const searchAt = (directory: Place): Search | undefined => searchForRules(table, disk, directory);
  const shut = new Set<string>();
  const walked = { root, typed, selection, searchAt, onShut: (folder: string) => shut.add(folder) };
  const seen = walkTree(disk, walked, found, Math.max(0, budget.entries));
  budget.entries -= seen;
  checks.sort((a, b) => (a.reached?.entry.depth ?? 0) - (b.reached?.entry.depth ?? 0) || (a.value < b.value ? -1 : 1));
  if (seen > 0 && budget.entries < 0) checks.push(pastLimit(tree, tooManyEntries()));
  else if (unlisted > 0) checks.push(pastLimit(tree, "it reaches more than the limit of 1,000 files that have rules"));
  for (const folder of [...shut].slice(0, MOST_FILES)) checks.push(intoShut(disk, tree, folder));
  return checks;
}

/** Searches for some files and folders, and for all that is in them. */
export function searchForPaths(disk: Disk, paths: readonly string[], directory: string): Search | undefined {
  const { platform } = disk;
  const near = paths.filter((path) => isWithin(path, directory, platform) || isWithin(directory, path, platform));
  if (near.length === 0) return undefined;
  const isWanted = (name: string): boolean =>
    near.some((path) => isWithin(joinPath(directory, name, platform), path, platform));
  return {
    namesIn: (listing) => namesOf(listing).filter(isWanted),
    below: (name) => searchForPaths(disk, near, joinPath(directory, name, platform)),
  };
}

/** For a walk that changes files, as `find . -delete` does. One guarded file is enough to ask. */
export function checkTreeForPolicyFiles(
  trusted: RuleSet,
  disk: Disk,
  tree: TreeAccess,
  files: AgentFiles,
): FullCheck | undefined {
  const { root, typed, selection, direction, span } = tree;
  if (direction !== "write" || !root.isDirectory) return undefined;
  const groups = guardedGroups(disk, files);
  const paths = flatMap(
    flatMap(groups, (group) => group.paths),
    ({ path }) => [path, disk.resolve(path).path],
  );
  const searchAt = ({ real = "" }: Place): Search | undefined => searchForPaths(disk, paths, real);
  const repository = selection.git?.isFromIndex ? repositoryOf(disk, root.real ?? root.path) : undefined;
  const staysAsItIs = (path: string): boolean =>
    repository !== undefined && gitOn(disk).holds(disk.resolve(path).path, repository) === true;
  let check: FullCheck | undefined;
  const seen = walkTree(disk, { root, typed, selection, searchAt }, (path) => {
    if (check || staysAsItIs(path)) return;
    check = checkPolicyFile(trusted, disk, { kind: "file", place: locate(disk, path), direction, span }, groups);
  });
  return check ?? (seen > MOST_ENTRIES ? pastLimit(tree, tooManyEntries()) : undefined);
}

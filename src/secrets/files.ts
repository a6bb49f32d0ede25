// Which files and names a policy takes for secret.
import { directed } from "../config/surfaces.js";
import type { Rule } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import { type Disk, openDisk } from "../paths/disk.js";
import { locate, type Place, physicalPath } from "../paths/place.js";
import { absolutePath } from "../paths/syntax.js";
import { matchPlace } from "../policy/checks/files.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { isCatchAll } from "../policy/rules/patterns.js";
import { allowRule, compileTable, type RuleTable } from "../policy/rules/rule-table.js";
import type { KnownSecret } from "./values.js";

const PATH = directed("path", "read");
const INSIDE = [PATH, "read"];
const OUTSIDE = [...INSIDE, directed("external_directory", "read")];

/** To deny a whole tool, or all that is outside the project, says nothing of any one file. */
const deniesFiles = (surface: string, rule: Rule | undefined): boolean =>
  rule?.action === "deny" && (surface === PATH || !isCatchAll(rule.pattern));

/** The rules of every layer that deny reading some file. */
export const readDenies = ({ layers }: CompiledPolicy): Rule[] =>
  layers.flatMap(({ ruleSet }) =>
    OUTSIDE.flatMap((surface) => ruleSet.table(surface).rules.filter((rule) => deniesFiles(surface, rule))),
  );

export const withItsParents = (policy: CompiledPolicy): CompiledPolicy[] => [policy, ...(policy.parents?.() ?? [])];

const isDenied = ({ layers }: CompiledPolicy, place: Place): boolean =>
  layers.some(({ ruleSet }) =>
    (place.outside ? OUTSIDE : INSIDE).some((surface) => {
      const table = ruleSet.table(surface);
      return deniesFiles(surface, table.rules[matchPlace(table, place)]);
    }),
  );

const publicTables = new WeakMap<object, RuleTable>();

/** The patterns are matched as allows are, so a link in a public folder does not make public what it leads to. */
function isPublicPlace({ composition, machine }: CompiledPolicy, place: Place): boolean {
  let table = publicTables.get(composition);
  if (!table) {
    const rules = composition.settings.secrets.public.map((pattern) => allowRule("path", pattern));
    table = compileTable(rules, "path", machine);
    publicTables.set(composition, table);
  }
  return matchPlace(table, place) >= 0;
}

/** The policies that have a say on a file, each with the file as it sees it. */
function views(policy: CompiledPolicy, disk: Disk, path: string): [CompiledPolicy, Place][] {
  const absolute = physicalPath(disk, absolutePath(path, disk.cwd, disk.platform));
  const here = locate(disk, absolute);
  return withItsParents(policy).flatMap((each): [CompiledPolicy, Place][] => {
    if (each.machine.cwd === policy.machine.cwd) return [[each, here]];
    // A parent that works elsewhere is also among them as seen from here, so this one speaks only for its own project.
    const there = locate(openDisk(each.machine), absolute);
    return there.outside ? [] : [[each, there]];
  });
}

/** Whether a rule denies reading the file, which need not exist, and it is not public. A lent file is denied too. */
export const isSecretFile = (policy: CompiledPolicy, disk: Disk, path: string): boolean =>
  views(policy, disk, path).some(([each, place]) => isDenied(each, place) && !isPublicPlace(each, place));

const isPublicFile = (policy: CompiledPolicy, disk: Disk, path: string): boolean =>
  views(policy, disk, path).every(([each, place]) => isPublicPlace(each, place));

/** A subagent cannot make public what its parents do not. */
export const isPublicName = (policy: CompiledPolicy, name: string): boolean =>
  withItsParents(policy).every(({ composition }) =>
    composition.settings.secrets.public.some((pattern) => wildcardMatch(pattern, name)),
  );

/** `path` is that of the file which holds it, if one does. */
export type Learnt = { secret: KnownSecret; path: string | undefined };

/** Each value once, under the first of its names that is not public. */
export function withoutPublic(policy: CompiledPolicy, disk: Disk, learnt: readonly Learnt[]): KnownSecret[] {
  const paths = new Set(learnt.map(({ path }) => path));
  const publicPaths = new Set([...paths].filter((path) => path !== undefined && isPublicFile(policy, disk, path)));
  const byValue = new Map<string, KnownSecret>();
  for (const { secret, path } of learnt) {
    if (byValue.has(secret.value) || publicPaths.has(path) || isPublicName(policy, secret.name)) continue;
    byValue.set(secret.value, secret);
  }
  return [...byValue.values()];
}

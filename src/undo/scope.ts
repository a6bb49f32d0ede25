// What the policy says of a snapshot: which files stay out of it, and its limits.
import { createHash } from "node:crypto";
import { join, relative, sep } from "node:path";
import { directed } from "../config/surfaces.js";
import { openDisk } from "../paths/disk.js";
import { locate } from "../paths/place.js";
import { matchPlace } from "../policy/checks/files.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { isCatchAll } from "../policy/rules/patterns.js";
import { compileTable } from "../policy/rules/rule-table.js";
import { nameOf, textOf } from "./names.js";
import type { Name } from "./types.js";

export type Scope = {
  /** Differs if other files would be left out. */
  key: string;
  mostFileBytes: number;
  mostStoreBytes: number;
  /** How much of what is new one snapshot copies. */
  mostNewBytes: number;
  keepMs: number;
  isDenied(name: Name): boolean;
  /** The agent's records and ours, where they lie in the project. */
  own: ReadonlySet<Name>;
};

const MB = 1_000_000;
const DAY_MS = 24 * 3600 * 1000;

const READING = directed("path", "read");
const OUTSIDE = directed("external_directory", "read");

/** A `*` on the last two shuts a tool or the boundary, and says nothing of a file. */
const SURFACES = [READING, "read", OUTSIDE];

export function scopeOf(policy: CompiledPolicy, root: string): Scope {
  const { machine, composition, files } = policy;
  const { maxFileMB, maxStoreMB, keepDays } = composition.settings.undo;
  const tables = [policy, ...(policy.parents?.() ?? [])]
    .flatMap(({ layers }) => layers)
    .flatMap(({ ruleSet }) => SURFACES.map((surface) => ({ surface, table: ruleSet.table(surface) })));
  const denies = (surface: string, rule?: { action: string; pattern: string }): boolean =>
    rule?.action === "deny" && (surface === READING || !isCatchAll(rule.pattern));
  const rules = tables.flatMap(({ surface, table }) => table.rules.filter((rule) => denies(surface, rule)));
  const disk = openDisk(machine);
  const cwd = disk.resolve(machine.cwd).path;
  const isPlain = cwd === machine.cwd && disk.resolve(machine.home).path === machine.home;
  let anyDeny: ReturnType<typeof compileTable> | undefined;

  function isDenied(name: Name): boolean {
    const path = sep === "/" ? `${root}/${textOf(name)}` : join(root, textOf(name));
    // Fast path: where no link leads to the project, a file has two spellings, and few match any deny at all.
    anyDeny ??= compileTable(rules, "path", machine);
    if (isPlain && anyDeny.last(path) < 0 && anyDeny.last(path.slice(cwd.length + 1)) < 0) return false;
    const place = locate(disk, path);
    return tables.some(
      ({ surface, table }) =>
        (surface !== OUTSIDE || place.outside) && denies(surface, table.rules[matchPlace(table, place)]),
    );
  }

  const written = tables.map(({ table }) => table.rules.map(({ pattern, action }) => [pattern, action]));
  const own = [files.undo, files.logs, ...files.records].map((path) => relative(root, disk.resolve(path).path));
  return {
    key: createHash("sha256")
      .update(JSON.stringify([written, maxFileMB, maxStoreMB]))
      .digest("hex"),
    mostFileBytes: maxFileMB * MB,
    mostStoreBytes: maxStoreMB * MB,
    mostNewBytes: (maxStoreMB * MB) / 8,
    keepMs: keepDays * DAY_MS,
    isDenied,
    own: new Set(own.map((path) => nameOf(path.replaceAll(sep, "/")))),
  };
}

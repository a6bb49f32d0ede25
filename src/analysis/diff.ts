import { stricterMode } from "../config/modes.js";
import { FALLBACK } from "../config/rules.js";
import type { Settings } from "../config/settings.js";
import { BUILT_IN_SURFACES, callFor, NETWORK, surfaceNamed, tablesOf, undirected } from "../config/surfaces.js";
import { type Action, isStricter, type PolicySource } from "../config/types.js";
import { type MatchOptions, wildcardMatch } from "../engine/wildcard.js";
import type { Environment } from "../paths/environment.js";
import type { FullDecision } from "../policy/check.js";
import { withEffect } from "../policy/effect-rules.js";
import { withoutMadeUpPort } from "../policy/hosts.js";
import { decideOnSurface } from "../policy/look-up.js";
import { foldOf } from "../policy/patterns.js";
import { type CompiledPolicy, compilePolicy } from "../policy/policy.js";
import type { RuleSet } from "../policy/rule-set.js";
import { compileTable } from "../policy/rule-table.js";
import { privilegedPrograms } from "../programs/catalog.js";
import { EFFECTS } from "../programs/effects.js";
import { type Difference, differences, type Side } from "./differences.js";
import { budget, OutOfSteps } from "./words.js";

export type RuleChange = { surface: string; value: string; before: Action; after: Action };

export type SettingChange = { setting: string; before: unknown; after: unknown; loosened: boolean };

export type PolicyDiff = {
  /** Loosened first. Each value is a witness: it has been looked up in both policies. */
  changes: RuleChange[];
  settings: SettingChange[];
  /** The surfaces on which the search ran out of budget, so that there may be more changes. */
  unknown: string[];
};

/** For each surface. They take some seconds. */
const STEPS = 150_000_000;

/** Stands for the tools that are not built in, whose names are what their rules match. */
const OTHER_TOOLS = "other tools";

/** The settings whose change may let more through. Any change to the last three may. */
const LOOSENS: { [Key in keyof Settings]?: (before: Settings[Key], after: Settings[Key]) => boolean } = {
  yoloMode: (_, after) => after,
  defaultMode: (before, after) => stricterMode(before, after) === before,
  allowAutoMode: (_, after) => after,
  piInfrastructureReadPaths: (before, after) => after.some((path) => !before.includes(path)),
  authorizerChain: () => true,
  shellTools: () => true,
  commandEffects: () => true,
};

export const isLoosened = ({ before, after }: RuleChange): boolean => isStricter(before, after);

function settingChanges(old: Settings, fresh: Settings): SettingChange[] {
  const canonical = (value: unknown): string | undefined =>
    JSON.stringify(value, (_, part) =>
      part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part,
    );
  return (Object.keys(old) as (keyof Settings)[])
    .filter((setting) => canonical(old[setting]) !== canonical(fresh[setting]))
    .map((setting) => {
      const [before, after] = [old[setting], fresh[setting]];
      return { setting, before, after, loosened: LOOSENS[setting]?.(before as never, after as never) ?? false };
    });
}

/** Locked rules have layers of their own, which the search for witnesses does not look into. So they are listed. */
function lockChanges(old: CompiledPolicy, fresh: CompiledPolicy): SettingChange[] {
  const [before = [], after = []] = [old, fresh].map(({ composition }) =>
    composition.layers
      .flatMap(({ counts, rules }) => (counts === "locked" ? rules.slice(1) : []))
      .map(({ action, surface, pattern }) => `${action} ${surface} ${pattern}`),
  );
  const isSame = before.length === after.length && before.every((rule, at) => rule === after[at]);
  return isSame ? [] : [{ setting: "locked rules", before, after, loosened: before.length > 0 }];
}

function sideOf({ ruleSets, machine }: CompiledPolicy, surface: string): Side {
  const ruleSet = ruleSets.at(-1) as RuleSet;
  if (surface !== OTHER_TOOLS)
    return {
      table: ruleSet.table(surface),
      otherwise: surfaceNamed(surface).fallbackApplies ? ruleSet.fallback.action : "allow",
    };
  const rules = ruleSet.rules
    .filter(
      (rule) =>
        rule.surface !== FALLBACK && !BUILT_IN_SURFACES.includes(rule.surface) && wildcardMatch(rule.pattern, "*"),
    )
    .map((rule) => ({ ...rule, pattern: rule.surface }));
  return { table: compileTable(rules, surface, machine), otherwise: ruleSet.fallback.action };
}

/** What a rule lifts by naming it: each cause, a tool that runs into it, and such rules' surfaces and patterns. */
const NAMED_ONLY = [
  { cause: "privileged", tool: "bash", surfaces: ["bash"], names: new RegExp(privilegedPrograms().join("|")) },
  {
    cause: "policy-file",
    tool: "write",
    surfaces: ["write", "path_write", "external_directory_write"],
    names: /^[^*?]+$/,
  },
  { cause: "policy-file", tool: "edit", surfaces: ["edit"], names: /^[^*?]+$/ },
  { cause: "infrastructure", tool: "read", surfaces: ["external_directory_read"], names: /[^*]/ },
];

/** Under `"*": "allow"`, adding `"sudo *": "allow"` changes no lookup and yet lets more through. Only a call shows it. */
function* namedChanges(old: CompiledPolicy, fresh: CompiledPolicy): Iterable<RuleChange> {
  for (const { cause, tool, surfaces, names } of NAMED_ONLY) {
    const tables = surfaces.flatMap((surface) => [old, fresh].map((policy) => sideOf(policy, surface).table));
    const patterns = tables.flatMap(({ patterns }) => patterns).filter((pattern) => names.test(pattern));
    for (const value of new Set(patterns.map((pattern) => pattern.replace(/[*?]+/g, "x")))) {
      const [a, b] = [old, fresh].map((policy) => policy.decide(callFor(tool, value))) as [FullDecision, FullDecision];
      const [before, after] = [a, b].map(({ checks }) => checks.some((each) => each.cause.kind === cause));
      const isSameLookup = surfaces.every(
        (each) => decideOnSurface(old, each, value).action === decideOnSurface(fresh, each, value).action,
      );
      if (before !== after && a.action !== b.action && isSameLookup)
        yield { surface: tool, value, before: a.action, after: b.action };
    }
  }
}

/** A change that reading and writing share is shown once, on the bare surface. */
function mergeDirections(changes: readonly RuleChange[]): RuleChange[] {
  const keyOf = ({ surface, value, before, after }: RuleChange): string =>
    JSON.stringify([surface, value, before, after]);
  const all = new Set(changes.map(keyOf));
  const merged = changes.map((change) => {
    const bare = undirected(change.surface);
    const isShared = tablesOf(bare).every((surface) => all.has(keyOf({ ...change, surface })));
    return isShared ? { ...change, surface: bare } : change;
  });
  return [...new Map(merged.map((change) => [keyOf(change), change])).values()];
}

/** A change that only commands with some effect see has that effect before its witness, as in `@destructive git x`. */
function* differencesByEffect(before: Side, after: Side, fold: MatchOptions): Iterable<Difference> {
  const spend = budget(STEPS);
  const answerOf = ({ table, otherwise }: Side, value: string): Action =>
    table.rules[table.last(value)]?.action ?? otherwise;
  yield* differences(before, after, fold, spend);
  for (const effect of EFFECTS) {
    const [old, fresh] = [before, after].map((side) => ({ ...side, table: side.table.forEffect(effect) })) as [
      Side,
      Side,
    ];
    if (old.table === before.table && fresh.table === after.table) continue;
    for (const found of differences(old, fresh, fold, spend)) {
      const isPlain = answerOf(before, found.value) === found.before && answerOf(after, found.value) === found.after;
      if (!isPlain) yield { ...found, value: withEffect(effect, found.value).trim() };
    }
  }
}

export function diff(old: CompiledPolicy, fresh: CompiledPolicy): PolicyDiff {
  // Without rules of its own, PowerShell would only repeat what bash shows.
  const hasPowerShell = [old, fresh].some(({ ruleSets }) =>
    ruleSets.at(-1)?.rules.some(({ surface }) => surface !== FALLBACK && wildcardMatch(surface, "powershell")),
  );
  const surfaces = BUILT_IN_SURFACES.filter(
    (surface) => !surfaceNamed(surface).directions && (surface !== "powershell" || hasPowerShell),
  );
  const changes: RuleChange[] = [];
  const unknown: string[] = [];
  for (const surface of [...surfaces, OTHER_TOOLS]) {
    const asChange = ({ value, before, after }: Difference): RuleChange =>
      surface === OTHER_TOOLS
        ? { surface: value, value: "*", before, after }
        : { surface, value: surface === NETWORK ? withoutMadeUpPort(value) : value, before, after };
    try {
      const fold = foldOf(surface, old.machine.platform);
      for (const found of differencesByEffect(sideOf(old, surface), sideOf(fresh, surface), fold))
        changes.push(asChange(found));
    } catch (error) {
      // A pattern of thousands of characters can outrun the stack.
      if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
      unknown.push(surface);
    }
  }
  return {
    changes: mergeDirections([...changes, ...namedChanges(old, fresh)]).sort(
      (a, b) => Number(isLoosened(b)) - Number(isLoosened(a)),
    ),
    settings: [...settingChanges(old.composition.settings, fresh.composition.settings), ...lockChanges(old, fresh)],
    unknown,
  };
}

/** What changed in meaning, surface by surface. Every source is taken as trusted. */
export function diffPolicies(
  before: readonly PolicySource[],
  after: readonly PolicySource[],
  environment: Environment,
): PolicyDiff {
  const [old, fresh] = [before, after].map((sources) =>
    compilePolicy(
      sources.map((source) => ({ ...source, trusted: true })),
      environment,
    ),
  ) as [CompiledPolicy, CompiledPolicy];
  try {
    return diff(old, fresh);
  } finally {
    old.dispose();
    fresh.dispose();
  }
}

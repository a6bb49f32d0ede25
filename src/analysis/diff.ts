import { compilePolicy } from "../agents/compile.js";
import { FALLBACK } from "../config/rules.js";
import { BUILT_IN_SURFACES, surfaceNamed, tablesOf, undirected } from "../config/surfaces.js";
import type { PolicySource, PolicyTest } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import type { Environment } from "../paths/environment.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { OTHER_TOOLS } from "./answers.js";
import { isLoosened, type RuleChange } from "./rule-change.js";
import { namedChanges, respelledChanges } from "./sampled-changes.js";
import { isSandboxOn, removedTests, type SettingChange, settingChanges } from "./setting-changes.js";
import { changesOn } from "./surface-changes.js";
import { OutOfSteps } from "./words.js";

export { isLoosened, type RuleChange, type SettingChange };

export type PolicyDiff = {
  /** Loosened first. */
  changes: RuleChange[];
  settings: SettingChange[];
  /** The old policy's tests that the new one lacks, or in which it expects something else. */
  removedTests: PolicyTest[];
  /** The surfaces on which the search ran out of budget, so that there may be more changes. */
  unknown: string[];
};

/** A change that reading and writing share belongs to the bare surface. */
function joinDirections(changes: readonly RuleChange[]): RuleChange[] {
  const keyOf = ({ surface, value, before, after, lock }: RuleChange): string =>
    JSON.stringify([surface, value, before, after, lock]);
  const all = new Set(changes.map(keyOf));
  return changes.map((change) => {
    const bare = undirected(change.surface);
    const isShared = tablesOf(bare).every((surface) => all.has(keyOf({ ...change, surface })));
    return isShared ? { ...change, surface: bare } : change;
  });
}

/** Best is a row whose call gets the stated answers, and next one that takes the command's effect into account. */
const meritOf = ({ note, effect }: RuleChange): number => 2 * Number(!note) + Number(effect !== undefined);

/** Several searches may come upon one value. It gets one row for each way that it has moved, so no loosening is lost. */
function withoutRepeats(changes: readonly RuleChange[]): RuleChange[] {
  const best = new Map<string, RuleChange>();
  for (const change of changes) {
    const key = JSON.stringify([change.surface, change.value, isLoosened(change)]);
    const known = best.get(key);
    if (!known || meritOf(change) > meritOf(known)) best.set(key, change);
  }
  return [...best.values()];
}

export function diffCompiled(old: CompiledPolicy, fresh: CompiledPolicy): PolicyDiff {
  // Without rules of its own, PowerShell would only repeat what bash shows.
  const hasPowerShell = [...old.layers, ...fresh.layers].some(({ ruleSet }) =>
    ruleSet.rules.some(({ surface }) => surface !== FALLBACK && wildcardMatch(surface, "powershell")),
  );
  const surfaces = BUILT_IN_SURFACES.filter(
    (surface) => !surfaceNamed(surface).directions && (surface !== "powershell" || hasPowerShell),
  );
  const changes: RuleChange[] = [];
  const unknown: string[] = [];
  for (const surface of [...surfaces, OTHER_TOOLS]) {
    try {
      for (const change of changesOn(surface, old, fresh)) changes.push(change);
    } catch (error) {
      // A pattern of thousands of characters can outrun the stack.
      if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
      unknown.push(surface);
    }
  }
  const note = "This holds in the sandbox, which only lifts an ask that no rule names.";
  const confined = [old, fresh].every(({ composition, machine }) => isSandboxOn(composition.settings, machine));
  const inSandbox = [...(confined ? respelledChanges(old, fresh, { confined }) : [])].map((change) => ({
    ...change,
    note,
  }));
  const all = [...changes, ...namedChanges(old, fresh), ...respelledChanges(old, fresh), ...inSandbox];
  return {
    changes: withoutRepeats(joinDirections(all)).sort((a, b) => Number(isLoosened(b)) - Number(isLoosened(a))),
    settings: settingChanges(old.composition.settings, fresh.composition.settings, fresh.machine),
    removedTests: removedTests(old.composition.tests, fresh.composition.tests),
    unknown,
  };
}

/** What changed in meaning, surface by surface. Every source is taken as trusted. */
export function diffPolicies(
  before: readonly PolicySource[],
  after: readonly PolicySource[],
  environment: Environment,
): PolicyDiff {
  const compile = (sources: readonly PolicySource[]): CompiledPolicy =>
    compilePolicy(
      sources.map((source) => ({ ...source, trusted: true })),
      environment,
    );
  const [old, fresh] = [compile(before), compile(after)];
  try {
    return diffCompiled(old, fresh);
  } finally {
    old.dispose();
    fresh.dispose();
  }
}

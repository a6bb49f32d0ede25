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

/** A change that reading and writing share is shown once, on the bare surface, with a call that shows it if one does. */
function mergeDirections(changes: readonly RuleChange[]): RuleChange[] {
  const keyOf = ({ surface, value, before, after, lock }: RuleChange): string =>
    JSON.stringify([surface, value, before, after, lock]);
  const all = new Set(changes.map(keyOf));
  const merged = new Map<string, RuleChange>();
  for (const change of changes) {
    const bare = undirected(change.surface);
    const isShared = tablesOf(bare).every((surface) => all.has(keyOf({ ...change, surface })));
    const shown = isShared ? { ...change, surface: bare } : change;
    const known = merged.get(keyOf(shown));
    if (!known || (known.note && !shown.note)) merged.set(keyOf(shown), shown);
  }
  return [...merged.values()];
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
  const confined = [old, fresh].every(({ composition }) => isSandboxOn(composition.settings));
  const inSandbox = [...(confined ? respelledChanges(old, fresh, { confined }) : [])].map((change) => ({
    ...change,
    note,
  }));
  return {
    changes: mergeDirections([
      ...changes,
      ...namedChanges(old, fresh),
      ...respelledChanges(old, fresh),
      ...inSandbox,
    ]).sort((a, b) => Number(isLoosened(b)) - Number(isLoosened(a))),
    settings: settingChanges(old.composition.settings, fresh.composition.settings),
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

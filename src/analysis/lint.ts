import { compilePolicy } from "../agents/compile.js";
import { isFromPreset } from "../config/presets.js";
import type { Diagnostic, PolicySource, Position, Rule } from "../config/types.js";
import { openDisk } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import type { FullCheck } from "../policy/check.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { isPolicy } from "../policy/rules/compose.js";
import type { RuleSet } from "../policy/rules/rule-set.js";
import { type Finding, keyOf, placeOf, settingAt } from "./advice.js";
import { lintLending } from "./lint-lending.js";
import { MISTAKES } from "./mistakes.js";
import { lintOrder } from "./order.js";

export type LintDiagnostic = Diagnostic & {
  /** The end of `message`. Following it never loosens the policy. What the loader reports has its fix in the message alone. */
  fix?: string;
  /** Every rule that a mistake of order covers, or that has the same mistake. */
  rules?: Position[];
};

type List = { ruleSet: RuleSet; rules: Rule[] };

const positionOf = ({ source, line, column }: Position): Position => ({ source, line, column });

function toDiagnostic({ code, at, problem, fix, isHint, rules }: Finding): LintDiagnostic {
  return {
    severity: isHint ? "hint" : "warning",
    code,
    message: fix ? `${problem} ${fix}` : problem,
    ...(fix && { fix }),
    ...positionOf(at),
    ...(rules && { rules: rules.map(positionOf) }),
  };
}

/** An untrusted rule cannot shadow a trusted one, so each is linted in the first list that holds it. */
function listsOf({ layers }: CompiledPolicy): List[] {
  const seen = new Set<string>();
  return layers.map(({ origin, ruleSet }) => {
    const isOwn = (rule: Rule): boolean => (origin === "locked" ? Boolean(rule.locked) : origin !== "last-good");
    // Backwards, because a file may be extended twice, and a key such as `paths` gives two rules. The last copy counts.
    const rules = ruleSet.rules
      .toReversed()
      .filter((rule) => rule.line > 0 && isOwn(rule) && seen.size < seen.add(placeOf(rule)).size);
    return { ruleSet, rules: rules.reverse() };
  });
}

function lintRules(lists: readonly List[], policy: CompiledPolicy): Finding[] {
  const { machine } = policy;
  const disk = openDisk(machine);
  const found = new Map<string, Finding & { rules: Rule[] }>();
  for (const { ruleSet, rules } of lists) {
    for (const rule of rules.filter((each) => !isFromPreset(each))) {
      for (const [code, find] of Object.entries(MISTAKES)) {
        const problem = find(rule, { policy, ruleSet, machine, disk });
        if (!problem) continue;
        const at = problem.isInKey ? keyOf(rule, policy) : rule;
        const key = problem.cause === undefined ? placeOf(at) : `${code} ${problem.cause} ${rule.source}`;
        if (!found.has(key)) found.set(key, { ...problem, code, at, rules: [] });
        found.get(key)?.rules.push(rule);
        // A rule that is miswritten often trips later checks too.
        break;
      }
    }
  }
  return [...found.values()].map(({ rules, ...first }) => {
    if (rules.length === 1) return first;
    if (first.isInKey) return { ...first, rules };
    const more = rules.length === 2 ? "1 more rule" : `${rules.length - 1} more rules`;
    return { ...first, rules, problem: `${first.problem} The same goes for ${more}.` };
  });
}

function lintMode({ composition: { settings, files } }: CompiledPolicy): Finding[] {
  const file = files.findLast(({ owner, config }) => owner === "trusted" && config.settings.defaultMode === "auto");
  if (!file || settings.defaultMode !== "auto" || settings.allowAutoMode) return [];
  return [
    {
      code: "mode-not-allowed",
      at: settingAt(file.config, "defaultMode"),
      problem: '"defaultMode" is "auto", which "allowAutoMode": false forbids, so Pi starts in "ask".',
      fix: 'Set "defaultMode" to "ask".',
    },
  ];
}

/** A project's rules take the starter's place for whoever has no global policy. */
function lintStarter(policy: CompiledPolicy): Finding[] {
  const { beneath, files } = policy.composition;
  const own = files.findLast(
    ({ scope, owner, config }) => scope === "project" && owner === "trusted" && isPolicy(config),
  );
  if (beneath !== "secrets" || !own) return [];
  const { checks } = policy.decide({ tool: "bash", input: { command: "ls" } }, { mode: "ask", confined: false });
  const isUnwritten = ({ cause }: FullCheck): boolean => cause.kind === "fallback" && cause.line === undefined;
  if (!checks.some(isUnwritten)) return [];
  return [
    {
      code: "replaces-starter",
      at: own.config.landmarks.permission ?? { source: own.config.name, line: 1, column: 1 },
      problem:
        'With no global config, this file takes the place of the starter, so even `ls` asks. With "extends": ["starter"] it would add to the starter, and "*": "ask" would say that you mean it.',
    },
  ];
}

export function lint(policy: CompiledPolicy): LintDiagnostic[] {
  const lists = listsOf(policy);
  const inOrder = lintOrder(lists, policy);
  // What is said of a rule assumes that it applies, so a covered one has no other mistake until it does.
  const covered = new Set(inOrder.flatMap(({ isHint, rules = [] }) => (isHint ? [] : rules)));
  const live = lists.map(({ ruleSet, rules }) => ({ ruleSet, rules: rules.filter((rule) => !covered.has(rule)) }));
  const found = [
    ...inOrder,
    ...lintRules(live, policy),
    ...lintMode(policy),
    ...lintStarter(policy),
    ...lintLending(policy),
  ];
  const sources = policy.composition.files.map(({ config }) => config.name);
  const rank = ({ source }: Diagnostic): number => sources.indexOf(source);
  return [...policy.diagnostics, ...found.map(toDiagnostic)].sort(
    (a, b) => rank(a) - rank(b) || a.line - b.line || a.column - b.column,
  );
}

/** What the loader reports, the rules that no value can reach, and the usual mistakes. */
export function lintPolicy(sources: readonly PolicySource[], environment: Environment): LintDiagnostic[] {
  const policy = compilePolicy(sources, environment);
  try {
    return lint(policy);
  } finally {
    policy.dispose();
  }
}

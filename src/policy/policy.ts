// The one function that decides: a call becomes a request, each list of rules checks it, and the strictest check wins.
import { tablesOf } from "../config/surfaces.js";
import { type Action, isStricter, type PolicySource, type Rule, strictest, type ToolCall } from "../config/types.js";
import { describeMachine, type Machine, openDisk } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import { piFiles } from "../paths/pi-files.js";
import { expandHome } from "../paths/syntax.js";
import { compileApprovals } from "./approvals.js";
import { type FullCheck, found, toCheck } from "./check.js";
import { declaredEffects } from "./command-effects.js";
import { type Composition, compose } from "./compose.js";
import { compileInfrastructure, type Infrastructure } from "./infrastructure.js";
import { type Context, judge, ruleValues } from "./judge.js";
import { checkPolicyFile, policyFiles } from "./policy-files.js";
import { readCall } from "./request.js";
import { type CheckResult, createRuleSet, type RuleSet } from "./rule-set.js";
import { hidesDeny, settler } from "./settle.js";
import type { Policy, PolicyOptions } from "./types.js";

export type FullDecision = {
  action: Action;
  checks: FullCheck[];
  /** The text that the checks' spans point into. */
  command: string | undefined;
};

/** What the extension, the CLI and the playground need beyond the public API. */
export type CompiledPolicy = Pick<Policy, "diagnostics" | "evaluate" | "dispose"> & {
  composition: Composition;
  machine: Machine;
  options: PolicyOptions;
  /** The trusted rules first, then all rules if some are untrusted. */
  ruleSets: readonly RuleSet[];
  decide(call: ToolCall): FullDecision;
};

/** Another list's checks, where they are stricter and at least `floor`. */
function tighten(checks: FullCheck[], others: readonly FullCheck[], floor: Action): void {
  const keyOf = ({ surface, direction, span, value }: FullCheck): string =>
    `${surface} ${direction} ${span?.start} ${value}`;
  const stricter = others.filter(({ action }) => !isStricter(floor, action));
  const indexes = new Map(stricter.length > 0 ? checks.map((check, index) => [keyOf(check), index]) : []);
  for (const other of stricter) {
    const index = indexes.get(keyOf(other)) ?? checks.length;
    const known = checks[index];
    if (!known || isStricter(other.action, known.action) || (known.action === "ask" && hidesDeny(other)))
      checks[index] = other;
  }
}

export function compilePolicy(
  sources: readonly PolicySource[],
  environment: Environment,
  options: PolicyOptions = {},
): CompiledPolicy {
  const machine = describeMachine(environment);
  const composition = compose(sources);
  const { settings, broken, diagnostics } = composition;
  const [trusted, ...others] = [composition.rules, composition.withUntrusted].flatMap((rules) =>
    rules ? [createRuleSet(rules, machine)] : [],
  ) as [RuleSet, ...RuleSet[]];
  const lastGood = composition.lastGood.map((rules) => createRuleSet(rules, machine));
  const approvals = compileApprovals(options.approvals ?? [], machine);
  const files = piFiles(machine);
  const guarded = [...policyFiles(files), ...(options.policyFiles ?? [])];
  const requestContext = { settings, options, declared: declaredEffects(settings.commandEffects) };
  const ruleSets = [trusted, ...others];
  const settle = settler(composition, ruleSets, approvals, options.autoApprove);
  let infrastructure: Infrastructure | undefined;
  let disposed = false;

  function decideOrThrow(call: ToolCall): FullDecision {
    const disk = openDisk(machine);
    const request = readCall(call, disk, requestContext);
    const command = request.shell?.text;
    const isInfrastructure: Context["isInfrastructure"] = (use) => {
      infrastructure ??= compileInfrastructure(files, settings.piInfrastructureReadPaths, machine);
      return infrastructure.covers(disk, use);
    };
    const context = { disk, isInfrastructure, skills: options.skills };
    const checks = judge(trusted, request, context);
    for (const ruleSet of others) tighten(checks, judge(ruleSet, request, context), "ask");
    for (const ruleSet of lastGood) tighten(checks, judge(ruleSet, request, context), "deny");
    for (const { kind, detail, span } of request.unreadable) {
      const value = command?.slice(span?.start, span?.end) ?? "*";
      checks.push(found({ surface: request.surface, value, span }, { action: "ask", cause: { kind, detail } }));
    }
    for (const use of request.files) {
      const check = checkPolicyFile(trusted, disk, use, guarded);
      if (check) checks.push(check);
    }
    const settled = checks.map((check) => settle(check, command));
    return { action: strictest(settled), checks: settled, command };
  }

  function decide(call: ToolCall): FullDecision {
    try {
      if (disposed) throw new Error("the policy has been disposed");
      return decideOrThrow(call);
    } catch (error) {
      const cause = { kind: "error", detail: error instanceof Error ? error.message : String(error) } as const;
      return {
        action: "deny",
        checks: [{ surface: String(call?.tool), value: "*", action: "deny", cause }],
        command: undefined,
      };
    }
  }

  function evaluate(surface: string, value: string): { action: Action; rule?: Rule } {
    if (disposed) throw new Error("The policy has been disposed");
    const values = [expandHome(value, machine.home, machine.platform)];
    const surfaces = tablesOf(surface);
    const results = (ruleSet: RuleSet): CheckResult[] => {
      const all = surfaces.map((each) => ruleValues(ruleSet, each, values));
      return surface === "path" && all.some(({ rule }) => rule) ? all.filter(({ rule }) => rule) : all;
    };
    const held = lastGood.flatMap(results).filter(({ action }) => action === "deny");
    const { action, rule } = [...ruleSets.flatMap(results), ...held].reduce((a, b) =>
      isStricter(b.action, a.action) ? b : a,
    );
    if (broken && action === "allow") return { action: "ask" };
    return rule ? { action, rule } : { action };
  }

  function dispose(): void {
    disposed = true;
    for (const compiled of [...ruleSets, ...lastGood, approvals, infrastructure]) compiled?.dispose();
  }

  return { diagnostics, composition, machine, options, ruleSets, decide, evaluate, dispose };
}

export function publicPolicy({ diagnostics, decide, evaluate, dispose }: CompiledPolicy): Policy {
  function publicDecide(call: ToolCall): ReturnType<Policy["decide"]> {
    const { action, checks } = decide(call);
    return { action, checks: checks.map(toCheck) };
  }
  return { diagnostics, decide: publicDecide, evaluate, dispose };
}

/** Throws only for wrong arguments. What is wrong with a source's text is in `diagnostics`. */
export function createPolicy(
  sources: readonly PolicySource[],
  environment: Environment,
  options?: PolicyOptions,
): Policy {
  return publicPolicy(compilePolicy(sources, environment, options));
}

// The one way to a decision: a call becomes accesses, each layer checks them, asks are lifted where they may be, and
// the strictest check wins.

import { piFiles } from "../agents/pi/files.js";
import { messageOf } from "../basics/errors.js";
import type { Mode } from "../config/modes.js";
import { UNCONFINED_TOOL } from "../config/surfaces.js";
import type { PolicySource, ToolCall } from "../config/types.js";
import { type Disk, describeMachine, type Machine, openDisk } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import { MOST_ENTRIES } from "../paths/walk.js";
import { type Access, type FileAccess, listAccesses } from "./access/accesses.js";
import { findWayRound } from "./advice/way-round.js";
import { decisionOf, type FullCheck, type FullDecision, strictestOf, toCheck } from "./check.js";
import { checkAccesses } from "./checks/checkers.js";
import { compileInfrastructure, type Infrastructure } from "./checks/infrastructure.js";
import { checkLookUp, type LookUp } from "./checks/names.js";
import { checkPlan } from "./checks/plan.js";
import { policyFiles } from "./checks/policy-files.js";
import { compileApprovals } from "./lifts/approvals.js";
import { askToLeave, checkRide, liftConfined, placementOf } from "./lifts/confinement.js";
import { liftEdits } from "./lifts/edits.js";
import { deniesSomeCommand } from "./lifts/lifts.js";
import { createResolver } from "./lifts/resolve.js";
import { evaluate } from "./look-up.js";
import { modeInForce } from "./mode.js";
import { type Composition, compose } from "./rules/compose.js";
import { addLayer, checkLayers } from "./rules/layers.js";
import { createRuleSet, type Layer, type RuleSet, type Standing } from "./rules/rule-set.js";
import type { Approval, Decision, FullOptions, Policy, PolicyOptions, Terms } from "./types.js";

/** What the extension, the CLI and the playground need beyond the public API. */
export type CompiledPolicy = Pick<Policy, "diagnostics" | "dispose"> & {
  composition: Composition;
  machine: Machine;
  options: FullOptions;
  mode: Mode;
  /** The ranked rules of the user and the project: the trusted ones, then all of them if some are untrusted. */
  ruleSets: readonly RuleSet[];
  layers: readonly Layer[];
  /** It does not throw: an internal error is a deny. */
  decide(call: ToolCall, terms?: Terms): FullDecision;
  /** What the layers say of one value. No approval or yolo is applied. */
  lookUp(query: LookUp): FullCheck;
  accessesOf(call: ToolCall): Access[];
  applyYolo(check: FullCheck, terms?: Terms): FullCheck;
  /** A subagent's parents, whose denies hold for it too. */
  parents?(): CompiledPolicy[];
};

const PLAN: Standing = { origin: "mode", counts: "where-stricter" };

const forScratch = ({ scratch }: FullOptions): Approval[] =>
  scratch ? ["external_directory", "write", "edit"].map((surface) => ({ surface, pattern: `${scratch}/*` })) : [];

export function compilePolicy(
  sources: readonly PolicySource[],
  environment: Environment,
  options: FullOptions = {},
): CompiledPolicy {
  const machine = describeMachine(environment);
  const composition = compose(sources, machine);
  const { settings, diagnostics } = composition;
  const layers = composition.layers.map(
    ({ origin, counts, rules }): Layer => ({ origin, counts, ruleSet: createRuleSet(rules, machine) }),
  );
  const ruleSets = layers
    .filter(({ origin }) => origin === "trusted" || origin === "untrusted")
    .map(({ ruleSet }) => ruleSet);
  const trusted = ruleSets[0] as RuleSet;
  const approvals = compileApprovals([...(options.approvals ?? []), ...forScratch(options)], machine);
  const modeUnder = (terms: Terms = {}): Mode => modeInForce(options, settings, terms.mode);
  const { resolve, askIfBroken, applyYolo } = createResolver(composition, layers, approvals);
  const files = piFiles(machine);
  const guarded = [...policyFiles(files), ...(options.policyFiles ?? [])];
  const callContext = { settings, options };
  let infrastructure: Infrastructure | undefined;
  let disposed = false;

  function isInfrastructure(disk: Disk, file: FileAccess): boolean {
    infrastructure ??= compileInfrastructure(files, settings.piInfrastructureReadPaths, machine);
    return infrastructure.covers(disk, file);
  }

  const diskFor = ({ tool }: ToolCall): Disk =>
    openDisk(machine, tool === "bash" || tool === UNCONFINED_TOOL ? options.scratch : undefined);
  const deniesACommand = (): boolean => layers.some((layer) => deniesSomeCommand(layer, ["bash"]));

  function decideOrThrow(call: ToolCall, terms: Terms): FullDecision {
    if (disposed) throw new Error("the policy has been disposed");
    const mode = modeUnder(terms);
    const disk = diskFor(call);
    const { accesses, command } = listAccesses(call, disk, callContext);
    const context = {
      disk,
      isInfrastructure,
      skills: options.skills,
      policyFiles: { policy: guarded, run: files.run },
      walkBudget: { entries: MOST_ENTRIES },
    };
    const checks = checkLayers(layers, (ruleSet) => {
      context.walkBudget = { entries: MOST_ENTRIES };
      return checkAccesses("byRules", accesses, ruleSet, context);
    });
    for (const check of checkAccesses("builtIn", accesses, trusted, context)) checks.push(check);
    const placement = (terms.confined ?? options.confined) && call.tool === "bash" ? placementOf(accesses) : undefined;
    const all = mode === "plan" ? addLayer(checks, PLAN, checkPlan(accesses, placement === "inside")) : checks;
    if (placement === "outside") all.push(...checkRide(accesses, command ?? "*"));
    if (call.tool === UNCONFINED_TOOL) all.push(askToLeave(command ?? "*"));
    let resolved = all.map((check) => resolve(check, command, mode));
    if (mode === "edits" && !composition.broken) resolved = liftEdits(resolved, accesses, disk, approvals);
    if (placement === "inside" && !composition.broken)
      resolved = liftConfined(resolved, disk, approvals, deniesACommand);
    return decisionOf(resolved, { command, accesses, placement });
  }

  function decide(call: ToolCall, terms: Terms = {}): FullDecision {
    try {
      const decision = decideOrThrow(call, terms);
      if (decision.action !== "deny") return decision;
      const field = settings.shellTools[call.tool]?.commandArgument ?? "command";
      const decideOther = (command: string): FullDecision =>
        decideOrThrow({ ...call, input: { ...(call.input as object), [field]: command } }, terms);
      return { ...decision, wayRound: findWayRound(decision, decideOther) };
    } catch (error) {
      const cause = { kind: "error", detail: messageOf(error) } as const;
      return decisionOf([{ surface: String(call?.tool), value: "*", action: "deny", cause }]);
    }
  }

  function lookUp(query: LookUp): FullCheck {
    if (disposed) throw new Error("The policy has been disposed");
    return askIfBroken(strictestOf(checkLayers(layers, (ruleSet) => [checkLookUp(ruleSet, query)])));
  }

  const accessesOf = (call: ToolCall): Access[] => listAccesses(call, diskFor(call), callContext).accesses;

  function dispose(): void {
    disposed = true;
    for (const { ruleSet } of layers) ruleSet.dispose();
    approvals.dispose();
    infrastructure?.dispose();
  }

  return {
    diagnostics,
    composition,
    machine,
    options,
    mode: modeUnder(),
    ruleSets,
    layers,
    decide,
    lookUp,
    accessesOf,
    applyYolo: (check, terms) => applyYolo(check, modeUnder(terms)),
    dispose,
  };
}

export function publicPolicy(policy: CompiledPolicy): Policy {
  return {
    diagnostics: policy.diagnostics,
    decide(call): Decision {
      const { action, checks } = policy.decide(call);
      return { action, checks: checks.map(toCheck) };
    },
    evaluate: (surface, value) => evaluate(policy, surface, value),
    dispose: policy.dispose,
  };
}

/** Throws only for wrong arguments. What is wrong with a source's text is in `diagnostics`. */
export function createPolicy(
  sources: readonly PolicySource[],
  environment: Environment,
  options?: PolicyOptions,
): Policy {
  return publicPolicy(compilePolicy(sources, environment, options));
}

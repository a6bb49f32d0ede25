// The one way to a decision: a call becomes accesses, each layer checks them, asks are lifted where they may be, and
// the strictest check wins.

import { messageOf } from "../basics/errors.js";
import type { Mode } from "../config/modes.js";
import { CONNECTION, UNCONFINED_TOOL } from "../config/surfaces.js";
import type { PolicySource, ToolCall } from "../config/types.js";
import { type Disk, describeMachine, type Machine, openDisk } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import type { Place } from "../paths/place.js";
import { projectRepository, settingsFolders, worktreesOf } from "../paths/repository.js";
import { type CallAccesses, connectionAccesses, type FileAccess } from "./access/accesses.js";
import { findWayRound } from "./advice/way-round.js";
import type { Agent, AgentFiles } from "./agent.js";
import { decisionOf, type FullCheck, type FullDecision, makeCheck, strictestOf, toCheck } from "./check.js";
import { checkAccesses } from "./checks/checkers.js";
import { compileInfrastructure, type Infrastructure } from "./checks/infrastructure.js";
import { checkLookUp, type LookUp } from "./checks/names.js";
import { checkPlan } from "./checks/plan.js";
import { compileApprovals } from "./lifts/approvals.js";
import { checkLeavingSandbox, placementOf } from "./lifts/confinement.js";
import { compileLending, type Lending, withLendable } from "./lifts/lending.js";
import { byYolo, liftCheck, liftChecks } from "./lifts/lifters.js";
import { compileOutside, type OutsideList } from "./lifts/outside.js";
import { evaluate } from "./look-up.js";
import { modeInForce } from "./mode.js";
import { type Composition, compose } from "./rules/compose.js";
import { addLayer, checkLayers } from "./rules/layers.js";
import { createRuleSet, type Layer, type RuleSet, type Standing } from "./rules/rule-set.js";
import type { Situation } from "./situation.js";
import type { Approval, Decision, FullOptions, Policy, Terms } from "./types.js";

/** What a call would do, on the disk as it was seen. */
export type Reading = CallAccesses & { disk: Disk };

/** What the extension, the CLI and the playground need beyond the public API. */
export type CompiledPolicy = Pick<Policy, "diagnostics" | "dispose"> & {
  agent: Agent;
  /** The agent's files on this machine, with the `policyFiles` option. */
  files: AgentFiles;
  composition: Composition;
  machine: Machine;
  options: FullOptions;
  mode: Mode;
  /** The ranked rules of the user and the project: the trusted ones, then all of them if some are untrusted. */
  ruleSets: readonly RuleSet[];
  layers: readonly Layer[];
  lending: Lending;
  outside: OutsideList;
  /** It does not throw: an internal error is a deny. `reading` must be of this very moment, since it has seen the disk. */
  decide(call: ToolCall, terms?: Terms, reading?: Reading): FullDecision;
  /** What the layers say of one value. No approval or yolo is applied. */
  lookUp(query: LookUp): FullCheck;
  /** The first half of a decision. */
  read(call: ToolCall): Reading;
  applyYolo(check: FullCheck, terms?: Terms): FullCheck;
  /** A subagent's parents, whose denies hold for it too. */
  parents?(): CompiledPolicy[];
};

const PLAN: Standing = { origin: "mode", counts: "where-stricter" };

const forScratch = ({ scratch }: FullOptions): Approval[] =>
  scratch ? ["external_directory", "write", "edit"].map((surface) => ({ surface, pattern: `${scratch}/*` })) : [];

function withWorktrees(machine: Machine): Machine {
  if (machine.worktrees) return machine;
  const disk = openDisk(machine);
  return { ...machine, worktrees: worktreesOf(disk, projectRepository(disk)) };
}

/** What is guarded in the project is guarded in the folders above it and in the other worktrees too. */
function filesInRepository(agent: Agent, machine: Machine): AgentFiles {
  const own = agent.filesOn(machine);
  const all = [own, ...settingsFolders(openDisk(machine)).map((cwd) => agent.filesOn({ ...machine, cwd }))];
  if (all.length === 1) return own;
  return {
    ...own,
    policy: [...new Set(all.flatMap(({ policy }) => policy))],
    hookSettings: [...new Set(all.flatMap(({ hookSettings }) => hookSettings))],
    folders: [...new Set(all.flatMap(({ folders }) => folders))],
    run: (disk) => [...new Map(all.flatMap(({ run }) => run(disk)).map((each) => [each.path, each])).values()],
  };
}

export function compileFor(
  agent: Agent,
  sources: readonly PolicySource[],
  environment: Environment,
  options: FullOptions = {},
): CompiledPolicy {
  const machine = withWorktrees(describeMachine(environment));
  const composition = compose(sources, machine);
  const { settings, diagnostics, broken } = composition;
  const { yoloMode } = settings;
  const layers = composition.layers.map(
    ({ origin, counts, rules }): Layer => ({ origin, counts, ruleSet: createRuleSet(rules, machine) }),
  );
  const ruleSets = layers
    .filter(({ origin }) => origin === "trusted" || origin === "untrusted")
    .map(({ ruleSet }) => ruleSet);
  const trusted = ruleSets[0] as RuleSet;
  const approvals = compileApprovals([...(options.approvals ?? []), ...forScratch(options)], machine);
  const lending = compileLending(composition, layers, machine);
  const outside = compileOutside(composition, options.approvals ?? [], machine);
  const isMasked = (disk: Disk, place: Place): boolean => lending.isDenied(place) && !lending.lends(disk, place);
  const context = { settings: { ...settings, holdsSecrets: lending.isDenied, isMasked }, options };
  const modeUnder = (terms: Terms = {}): Mode => modeInForce(options, settings, terms.mode);
  const agentFiles = filesInRepository(agent, machine);
  const files = { ...agentFiles, policy: [...agentFiles.policy, ...(options.policyFiles ?? [])] };
  let infrastructure: Infrastructure | undefined;
  let disposed = false;

  function isInfrastructure(disk: Disk, file: FileAccess): boolean {
    infrastructure ??= compileInfrastructure(files, settings.piInfrastructureReadPaths, machine);
    return infrastructure.covers(disk, file);
  }

  function read(call: ToolCall): Reading {
    const { tool } = call;
    if (typeof tool !== "string") throw new TypeError("a call needs the name of its tool");
    const disk = openDisk(machine, tool === "bash" || tool === UNCONFINED_TOOL ? options.scratch : undefined);
    return { disk, ...(tool === CONNECTION ? connectionAccesses(call.input) : agent.accessesOf(call, disk, context)) };
  }

  function situationOf({ tool }: ToolCall, { disk, accesses, command }: Reading, terms: Terms = {}): Situation {
    const placement =
      (terms.confined ?? options.confined) && tool === "bash" ? placementOf(accesses, outside) : undefined;
    const mode = modeUnder(terms);
    const { skills, scratch } = options;
    return {
      tool,
      accesses,
      command,
      disk,
      mode,
      placement,
      outside,
      hostPorts: (terms.sharesLoopback ?? options.sharesLoopback) ? "all" : settings.sandbox.ports,
      saved: terms.saved,
      scratch,
      layers,
      approvals,
      lending,
      yoloMode,
      skills,
      files,
      isInfrastructure,
    };
  }

  /** A broken file may have lost a deny, so nothing is allowed unasked. */
  function askIfBroken(check: FullCheck): FullCheck {
    if (!broken || check.action !== "allow") return check;
    return makeCheck(check, { action: "ask", cause: { kind: "broken-config" } });
  }

  function decideOrThrow(call: ToolCall, terms?: Terms, reading?: Reading): FullDecision {
    if (disposed) throw new Error("the policy has been disposed");
    const situation = situationOf(call, reading ?? read(call), terms);
    const byRules = checkLayers(layers, (ruleSet) => checkAccesses("byRules", ruleSet, situation));
    const builtIn = checkAccesses("builtIn", trusted, situation);
    const checks = addLayer(byRules.concat(builtIn), PLAN, checkPlan(situation)).concat(checkLeavingSandbox(situation));
    return decisionOf(
      broken ? checks.map(askIfBroken) : withLendable(liftChecks(checks, situation), situation),
      situation,
    );
  }

  function decide(call: ToolCall, terms?: Terms, reading?: Reading): FullDecision {
    try {
      const decision = decideOrThrow(call, terms, reading);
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

  const applyYolo = (check: FullCheck, terms?: Terms): FullCheck =>
    broken ? check : liftCheck(check, "yolo", byYolo({ mode: modeUnder(terms), yoloMode }), layers);

  function dispose(): void {
    disposed = true;
    for (const { ruleSet } of layers) ruleSet.dispose();
    approvals.dispose();
    lending.dispose();
    outside.dispose();
    infrastructure?.dispose();
  }

  return {
    agent,
    files,
    diagnostics,
    composition,
    machine,
    options,
    mode: modeUnder(),
    ruleSets,
    layers,
    lending,
    outside,
    decide,
    lookUp,
    read,
    applyYolo,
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

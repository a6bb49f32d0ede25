// The one function that decides: a call becomes a request, each list of rules checks it, and the strictest check wins.
import { tablesOf } from "../config/surfaces.js";
import { type Action, isStricter, type PolicySource, type Rule, strictest, type ToolCall } from "../config/types.js";
import { describeMachine, type Machine, openDisk } from "../paths/disk.js";
import type { Environment } from "../paths/environment.js";
import { piFiles } from "../paths/pi-files.js";
import { expandHome } from "../paths/syntax.js";
import { compileApprovals } from "./approvals.js";
import { declaredEffects } from "./command-effects.js";
import { type Composition, compose } from "./compose.js";
import { type Finding, found, toCheck } from "./finding.js";
import { compileInfrastructure, type Infrastructure } from "./infrastructure.js";
import { type Context, judge, ruleValues } from "./judge.js";
import { checkPolicyFile, policyFiles } from "./policy-files.js";
import { readCall } from "./request.js";
import { createRulebook, type Rulebook, type Ruling } from "./rulebook.js";
import { hidesDeny, settler } from "./settle.js";
import type { Policy, PolicyOptions } from "./types.js";

export type Verdict = {
  action: Action;
  findings: Finding[];
  /** The text that the findings' spans point into. */
  command: string | undefined;
};

/** What the extension, the CLI and the playground need beyond the public API. */
export type CompiledPolicy = Pick<Policy, "diagnostics" | "evaluate" | "dispose"> & {
  composition: Composition;
  machine: Machine;
  options: PolicyOptions;
  /** The trusted rules first, then all rules if some are untrusted. */
  books: readonly Rulebook[];
  verdict(call: ToolCall): Verdict;
};

/** Another list's findings, where they are stricter and at least `floor`. */
function tighten(findings: Finding[], others: readonly Finding[], floor: Action): void {
  const keyOf = ({ surface, direction, span, value }: Finding): string =>
    `${surface} ${direction} ${span?.start} ${value}`;
  const stricter = others.filter(({ action }) => !isStricter(floor, action));
  const indexes = new Map(stricter.length > 0 ? findings.map((finding, index) => [keyOf(finding), index]) : []);
  for (const other of stricter) {
    const index = indexes.get(keyOf(other)) ?? findings.length;
    const known = findings[index];
    if (!known || isStricter(other.action, known.action) || (known.action === "ask" && hidesDeny(other)))
      findings[index] = other;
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
    rules ? [createRulebook(rules, machine)] : [],
  ) as [Rulebook, ...Rulebook[]];
  const lastGood = composition.lastGood.map((rules) => createRulebook(rules, machine));
  const approvals = compileApprovals(options.approvals ?? [], machine);
  const files = piFiles(machine);
  const guarded = [...policyFiles(files), ...(options.policyFiles ?? [])];
  const requestContext = { settings, options, declared: declaredEffects(settings.commandEffects) };
  const books = [trusted, ...others];
  const settle = settler(composition, books, approvals, options.autoApprove);
  let infrastructure: Infrastructure | undefined;
  let disposed = false;

  function decide(call: ToolCall): Verdict {
    const disk = openDisk(machine);
    const request = readCall(call, disk, requestContext);
    const command = request.shell?.text;
    const isInfrastructure: Context["isInfrastructure"] = (use) => {
      infrastructure ??= compileInfrastructure(files, settings.piInfrastructureReadPaths, machine);
      return infrastructure.covers(disk, use);
    };
    const context = { disk, isInfrastructure, skills: options.skills };
    const findings = judge(trusted, request, context);
    for (const book of others) tighten(findings, judge(book, request, context), "ask");
    for (const book of lastGood) tighten(findings, judge(book, request, context), "deny");
    for (const { kind, detail, span } of request.unreadable) {
      const value = command?.slice(span?.start, span?.end) ?? "*";
      findings.push(found({ surface: request.surface, value, span }, { action: "ask", cause: { kind, detail } }));
    }
    for (const use of request.files) {
      const finding = checkPolicyFile(trusted, disk, use, guarded);
      if (finding) findings.push(finding);
    }
    const settled = findings.map((finding) => settle(finding, command));
    return { action: strictest(settled), findings: settled, command };
  }

  function verdict(call: ToolCall): Verdict {
    try {
      if (disposed) throw new Error("the policy has been disposed");
      return decide(call);
    } catch (error) {
      const cause = { kind: "error", detail: error instanceof Error ? error.message : String(error) } as const;
      return {
        action: "deny",
        findings: [{ surface: String(call?.tool), value: "*", action: "deny", cause }],
        command: undefined,
      };
    }
  }

  function evaluate(surface: string, value: string): { action: Action; rule?: Rule } {
    if (disposed) throw new Error("The policy has been disposed");
    const values = [expandHome(value, machine.home, machine.platform)];
    const surfaces = tablesOf(surface);
    const rulings = (book: Rulebook): Ruling[] => {
      const all = surfaces.map((each) => ruleValues(book, each, values));
      return surface === "path" && all.some(({ rule }) => rule) ? all.filter(({ rule }) => rule) : all;
    };
    const held = lastGood.flatMap(rulings).filter(({ action }) => action === "deny");
    const { action, rule } = [...books.flatMap(rulings), ...held].reduce((a, b) =>
      isStricter(b.action, a.action) ? b : a,
    );
    if (broken && action === "allow") return { action: "ask" };
    return rule ? { action, rule } : { action };
  }

  function dispose(): void {
    disposed = true;
    for (const compiled of [...books, ...lastGood, approvals, infrastructure]) compiled?.dispose();
  }

  return { diagnostics, composition, machine, options, books, verdict, evaluate, dispose };
}

export function publicPolicy({ diagnostics, verdict, evaluate, dispose }: CompiledPolicy): Policy {
  function decide(call: ToolCall): ReturnType<Policy["decide"]> {
    const { action, findings } = verdict(call);
    return { action, checks: findings.map(toCheck) };
  }
  return { diagnostics, decide, evaluate, dispose };
}

/** Throws only for wrong arguments. What is wrong with a source's text is in `diagnostics`. */
export function createPolicy(
  sources: readonly PolicySource[],
  environment: Environment,
  options?: PolicyOptions,
): Policy {
  return publicPolicy(compilePolicy(sources, environment, options));
}

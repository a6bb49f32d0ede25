// What a policy would have done with the calls of past sessions. Nothing is executed.
import type { Action, PolicySource, ToolCall } from "../config/types.js";
import type { Environment } from "../paths/environment.js";
import { isAbsolute } from "../paths/syntax.js";
import { suggestApprovals } from "../policy/advice/suggest.js";
import type { FullDecision } from "../policy/check.js";
import { needsWholeCommand } from "../policy/lifts/lifts.js";
import { type CompiledPolicy, compilePolicy } from "../policy/policy.js";
import { isLiteralPath } from "../policy/rules/patterns.js";
import type { PolicyOptions } from "../policy/types.js";
import { decidingChecks, describeCause, describeSubject } from "../report/describe.js";
import { readSessionLine } from "./session-file.js";
import { bestRules, type Suggestion } from "./suggestions.js";

export type ReplayReport = Record<Action, number> & {
  /** Those that were decided. */
  calls: number;
  /** Nested calls whose arguments Pi did not keep. */
  undecided: number;
  /** Calls that made so many nested ones that Pi stopped recording them. */
  cutShort: number;
  damaged: number;
  suggestions: Suggestion[];
  /** With `confined`: how many calls would ask without the sandbox. */
  askUnconfined?: number;
};

/** A call that would not simply run. `line` is its place in the session's file. */
export type ListedCall = ToolCall & {
  session: string;
  line: number;
  action: "ask" | "deny" | "undecided";
  reasons: string[];
};

export type Session = { name: string; lines: AsyncIterable<string> | Iterable<string> };

export type ReplayOptions = PolicyOptions & {
  /** Decide every call in the environment's directory, not in the one that its session ran in. */
  keepCwd?: boolean;
  onDamaged?(name: string, line: number, error: unknown): void;
  /** Hears of each call that is asked about, denied or undecided. */
  onListed?(call: ListedCall): void;
  onProgress?(name: string, calls: number): void;
};

const reasonsFor = (decision: FullDecision): string[] =>
  decidingChecks(decision).map((check) => `${describeSubject(check)}: ${describeCause(check)}`);

/** Reads each session once, line by line. */
export async function replaySessions(
  sources: readonly PolicySource[],
  environment: Environment,
  sessions: Iterable<Session>,
  options: ReplayOptions = {},
): Promise<ReplayReport> {
  const report: ReplayReport = {
    calls: 0,
    allow: 0,
    ask: 0,
    deny: 0,
    undecided: 0,
    cutShort: 0,
    damaged: 0,
    suggestions: [],
  };
  const needs = new Map<string, number>();
  const seen = new Set<string>();
  const compileAt = (cwd: string): [CompiledPolicy, CompiledPolicy?] => [
    compilePolicy(sources, { ...environment, cwd }, options),
    options.confined ? compilePolicy(sources, { ...environment, cwd }, { ...options, confined: false }) : undefined,
  ];
  let [policy, unconfined] = compileAt(environment.cwd);
  let askUnconfined = 0;

  function moveTo(cwd: string): void {
    if (options.keepCwd || cwd === policy.machine.cwd || !isAbsolute(cwd, environment.platform)) return;
    policy.dispose();
    unconfined?.dispose();
    [policy, unconfined] = compileAt(cwd);
  }

  function count(call: ToolCall, session: string, line: number): void {
    if (call.input === undefined) {
      report.undecided++;
      options.onListed?.({ session, line, ...call, action: "undecided", reasons: ["Pi did not keep its arguments"] });
      return;
    }
    const decision = policy.decide(call);
    const { action } = decision;
    report.calls++;
    report[action]++;
    if (unconfined?.decide(call).action === "ask") askUnconfined++;
    if (action !== "allow") options.onListed?.({ session, line, ...call, action, reasons: reasonsFor(decision) });
    if (action === "ask") noteNeeds(decision);
  }

  function noteNeeds(decision: FullDecision): void {
    if (decision.checks.some((check) => check.action === "ask" && needsWholeCommand(check))) return;
    const approvals = suggestApprovals(decision, policy.machine);
    // A rule cannot say that its `*` is an ordinary character.
    if (approvals.length === 0 || approvals.some(({ exact, pattern }) => exact && !isLiteralPath(pattern))) return;
    const key = approvals
      .map(({ surface, pattern }) => JSON.stringify({ surface, pattern }))
      .sort()
      .join("\n");
    needs.set(key, (needs.get(key) ?? 0) + 1);
  }

  for (const { name, lines } of sessions) {
    let [number, isFork] = [0, false];
    moveTo(environment.cwd);
    for await (const line of lines) {
      number++;
      try {
        if (line.trim() === "") continue;
        const { header, id, calls, isCutShort } = readSessionLine(line.trim());
        if (header) moveTo(header.cwd);
        isFork ||= Boolean(header?.isFork);
        if (calls.length > 0 && (seen.size < seen.add(id).size || !isFork)) {
          for (const call of calls) count(call, name, number);
          if (isCutShort) report.cutShort++;
        }
      } catch (error) {
        report.damaged++;
        options.onDamaged?.(name, number, error);
      }
      options.onProgress?.(name, report.calls);
    }
  }
  policy.dispose();
  unconfined?.dispose();
  return { ...report, suggestions: bestRules(needs), ...(unconfined && { askUnconfined }) };
}

// What a policy would have done with the calls of past sessions. Nothing is executed.

import { compilePolicy } from "../agents/compile.js";
import { tablesOf } from "../config/surfaces.js";
import type { Action, PolicySource, ToolCall } from "../config/types.js";
import { wildcardMatch } from "../engine/wildcard.js";
import type { Environment } from "../paths/environment.js";
import { isAbsolute } from "../paths/syntax.js";
import { suggestApprovals } from "../policy/advice/suggest.js";
import type { FullDecision } from "../policy/check.js";
import { needsWholeCommand } from "../policy/lifts/lifts.js";
import { splitEffect } from "../policy/rules/effect-rules.js";
import { isLiteralPath } from "../policy/rules/patterns.js";
import type { PolicyOptions } from "../policy/types.js";
import { decidingChecks, describeCause, describeSubject } from "../report/describe.js";
import { readSessionLine } from "./session-file.js";

// The few allow rules that would remove the most prompts.

/** An allow rule, and how many more prompts go once it joins the ones before it. */
type Suggestion = { surface: string; pattern: string; removes: number };

const MOST_SUGGESTIONS = 8;

type Allow = Omit<Suggestion, "removes">;

/** `~/lib/*` also removes the prompts that `~/lib/a/*` would. */
function covers(wide: Allow, narrow: Allow): boolean {
  const [a, b] = [splitEffect(wide.pattern), splitEffect(narrow.pattern)];
  return (
    tablesOf(narrow.surface).every((table) => tablesOf(wide.surface).includes(table)) &&
    (a.effect === undefined || a.effect === b.effect) &&
    wildcardMatch(a.pattern, b.pattern)
  );
}

/** `needs` counts the prompts by the rules that would remove them, written one a line as JSON. */
function bestRules(needs: ReadonlyMap<string, number>): Suggestion[] {
  let open = [...needs].map(([key, count]) => ({ rules: key.split("\n"), count }));
  const chosen: Suggestion[] = [];
  while (open.length > 0 && chosen.length < MOST_SUGGESTIONS) {
    // A prompt that needs several rules gives each a share, or none of them would ever be picked.
    const shares = new Map<string, number>();
    for (const { rules, count } of open)
      for (const rule of rules) shares.set(rule, (shares.get(rule) ?? 0) + count / rules.length);
    const [best] = [...shares].reduce((a, b) => (b[1] > a[1] ? b : a));
    const allow: Allow = JSON.parse(best);
    const met = new Set([...shares.keys()].filter((rule) => rule === best || covers(allow, JSON.parse(rule))));
    const rest = open.map(({ rules, count }) => ({ rules: rules.filter((rule) => !met.has(rule)), count }));
    open = rest.filter(({ rules }) => rules.length > 0);
    chosen.push({
      ...allow,
      removes: rest.reduce((sum, { rules, count }) => sum + (rules.length === 0 ? count : 0), 0),
    });
  }
  return chosen.slice(0, chosen.findLastIndex(({ removes }) => removes > 0) + 1);
}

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
  let policy = compilePolicy(sources, environment, options);
  let askUnconfined = 0;

  function moveTo(cwd: string): void {
    if (options.keepCwd || cwd === policy.machine.cwd || !isAbsolute(cwd, environment.platform)) return;
    policy.dispose();
    policy = compilePolicy(sources, { ...environment, cwd }, options);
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
    if (options.confined && policy.decide(call, { confined: false }).action === "ask") askUnconfined++;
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
  return { ...report, suggestions: bestRules(needs), ...(options.confined && { askUnconfined }) };
}

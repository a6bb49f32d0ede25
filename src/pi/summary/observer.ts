// Collects what a run with no UI blocks, over all its prompts, sessions and subagents, and prints it once, at exit.
import { findAllowing } from "../../analysis/allowing.js";
import type { DecidedCall } from "../../gate/call.js";
import type { Observer } from "../../gate/gate.js";
import { letsRun, type Outcome, whyBlocked } from "../../gate/outcome.js";
import { decidingChecks, describeCause } from "../../report/describe.js";
import { agentNameOf } from "../compat/call-fields.js";
import { ignoringErrors } from "../ignoring-errors.js";
import { processState } from "../session/process-state.js";
import type { Session } from "../session/session.js";
import { adviceLines, type Blocked, safeLine, summaryText } from "./text.js";

const MOST_LISTED = 20;

function blockedSoFar(): Blocked {
  const state = processState();
  if (state.blocked) return state.blocked;
  const blocked: Blocked = { total: 0, listed: new Map() };
  process.once("exit", () => state.isAttended || process.stderr.write(summaryText(blocked)));
  state.blocked = blocked;
  return blocked;
}

function callText(session: Session, decided: DecidedCall): string {
  const { call, decision, forwarded } = decided;
  const value = decision.command ?? decidingChecks(decision)[0]?.value ?? "*";
  const agent = agentNameOf(session, decided);
  const who = agent ? `[${agent}] ` : forwarded ? "[subagent] " : "";
  return `${who}${call.tool}${value === "*" ? "" : `: ${value}`}`;
}

function reasonFor(session: Session, { decision }: DecidedCall, outcome: Outcome): string {
  const [check] = decidingChecks(decision);
  if (!check || (outcome.kind !== "denied" && outcome.kind !== "unavailable"))
    return whyBlocked(outcome, session.shortPath) ?? "";
  return `${check.action === "deny" ? "Denied" : "Nobody could be asked"}: ${describeCause(check, session.shortPath)}.`;
}

function adviceFor(session: Session, { call, policy, terms, decision, forwarded }: DecidedCall): string[] {
  // A subagent's files and directory may not be ours, so no rule could be proved from here.
  if (forwarded) return ["The subagent's own summary, on its standard error, says what would allow it."];
  const allowing = findAllowing(policy, decision, (trial) =>
    session.policy.inherit({ ...policy, ...trial }).decide(call, terms),
  );
  return adviceLines(allowing, session.files.global.config, session.shortPath);
}

function record(session: Session, decided: DecidedCall, outcome: Outcome): void {
  const blocked = blockedSoFar();
  blocked.total++;
  const [call, reason] = [callText(session, decided), reasonFor(session, decided, outcome)];
  const key = `${call}\0${reason}`;
  const known = blocked.listed.get(key);
  if (known) known.count++;
  else if (blocked.listed.size < MOST_LISTED)
    blocked.listed.set(key, {
      count: 1,
      call: safeLine(call),
      lines: [safeLine(reason), ...adviceFor(session, decided)],
    });
}

export function summaryObserver(session: Session): Observer {
  const state = processState();
  state.isAttended ||= session.ctx.hasUI;
  return {
    ended(decided, outcome) {
      if (state.isAttended || letsRun(outcome) || outcome.kind === "aborted") return;
      // A subagent in this process records the call itself.
      if (decided.forwarded && state.projects.has(decided.forwarded.sessionId)) return;
      ignoringErrors(() => record(session, decided, outcome));
    },
  };
}

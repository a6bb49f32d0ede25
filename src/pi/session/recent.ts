// The latest asks and denies, kept so that `/permissions` can list and explain them.

import type { Observer } from "../../gate/gate.js";
import { letsRun, type Outcome } from "../../gate/outcome.js";
import { decidingChecks } from "../../report/describe.js";
import { explain, NO_PAINT } from "../../report/explain.js";
import { oneLine } from "../../report/printable.js";
import { ignoringErrors } from "../ignoring-errors.js";
import type { RecentCall } from "./process-state.js";
import type { Session } from "./session.js";

const MOST_KEPT = 50;

const RESULTS: Partial<Record<Outcome["kind"], string>> = {
  denied: "denied",
  approved: "approved",
  refused: "refused",
  "timed-out": "timed out",
  aborted: "aborted",
};

/** At most `most`, oldest first. Blocked calls get their places first, so a call that ran never pushes one out. */
export function latest(calls: readonly RecentCall[], most: number): RecentCall[] {
  const ranked = calls.toSorted((a, b) => Number(b.isBlocked) - Number(a.isBlocked) || b.number - a.number);
  return ranked.slice(0, most).sort((a, b) => a.number - b.number);
}

export function recentObserver(session: Session): Observer {
  return {
    decided(decided) {
      session.last = decided;
    },
    ended({ call, policy, decision }, outcome) {
      if (outcome.kind === "allowed") return;
      ignoringErrors(() => {
        const [check] = decidingChecks(decision);
        const value = decision.command ?? (check?.place ? session.shortPath(check.value) : check?.value);
        const added: RecentCall = {
          number: (session.recent.at(-1)?.number ?? 0) + 1,
          result: RESULTS[outcome.kind] ?? "blocked",
          isBlocked: !letsRun(outcome),
          summary: oneLine(value === undefined || value === "*" ? call.tool : `${call.tool} ${value}`),
          explanation: explain(policy, decision, NO_PAINT, session.shortPath),
        };
        const alike = session.recent.filter(({ isBlocked }) => isBlocked === added.isBlocked);
        const dropped = alike.at(-MOST_KEPT);
        session.recent = [...session.recent.filter((each) => each !== dropped), added];
      });
    },
  };
}

// Why a call was, or would be, decided as it is.
import { callFromText } from "../../config/surfaces.js";
import { explain, NO_PAINT } from "../../report/explain.js";
import type { Confinement } from "../sandbox/step.js";
import type { RecentCall } from "../session/process-state.js";
import { latest } from "../session/recent.js";
import type { Session } from "../session/session.js";
import { splitWord, unquote } from "./arguments.js";

const explainRecent = ({ number, result, summary, explanation }: RecentCall): string[] => [
  `Call ${number}, ${result}: ${summary}`,
  ...explanation,
];

function explainLatest({ recent, last, shortPath }: Session): string[] {
  const [call] = latest(recent, 1);
  if (call) return explainRecent(call);
  if (!last) return ["No call has been decided yet. Try: /permissions explain bash git push"];
  return [`The last call, to ${last.call.tool}:`, ...explain(last.policy, last.decision, NO_PAINT, shortPath)];
}

export async function explainCall(session: Session, argument: string, confinement: Confinement): Promise<string[]> {
  const [tool, value] = splitWord(argument);
  if (tool === "") return explainLatest(session);
  if (/^\d+$/.test(argument)) {
    const call = session.recent.find(({ number }) => number === Number(argument));
    if (!call) throw new Error(`There is no call ${argument}. /permissions recent lists the asks and denies.`);
    return explainRecent(call);
  }
  const call = callFromText(tool, value === "" ? undefined : unquote(value));
  await confinement.follow();
  const policy = session.policy.current({ forMcp: true });
  const decision = policy.decide(call, { confined: confinement.holds(call) });
  return [`A call to ${tool}:`, ...explain(policy, decision, NO_PAINT, session.shortPath)];
}

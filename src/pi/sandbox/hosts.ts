// A confined command's connection to a host goes through the same gate as a tool call, unless the policy allows it.

import { newCallId } from "../../gate/call.js";
import type { Gate } from "../../gate/gate.js";
import { stopsTurn, whyBlocked } from "../../gate/outcome.js";
import { judgeHosts, type MayConnect } from "../../sandbox/network/judge.js";
import type { Session } from "../session/session.js";

export const hostsByGate = (session: Session, gate: Gate): MayConnect =>
  judgeHosts(
    () => session.refreshPolicy(),
    async (call) => {
      const outcome = await gate({ id: newCallId(), source: "sandbox_proxy", call, signal: session.ctx.signal });
      if (stopsTurn(outcome)) session.ctx.abort();
      return {
        refusal: whyBlocked(outcome, session.shortPath),
        isByUser: outcome.kind === "approved" && outcome.by.kind === "user",
      };
    },
  );

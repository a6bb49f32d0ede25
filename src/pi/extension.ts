// Wires Pi's events to the session. This is the entry of the bundle that the root index.ts loads.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { gateCall } from "./gate.js";
import type { Start } from "./host.js";
import { openSession, type Session } from "./session.js";

export const start: Start = (pi, host) => {
  let open: Session | undefined;
  function sessionOf(ctx: ExtensionContext): Session {
    if (open?.ctx.cwd !== ctx.cwd) open = openSession(ctx, host);
    open.ctx = ctx;
    return open;
  }

  pi.on("session_start", (_, ctx) => {
    open = undefined;
    sessionOf(ctx).policy();
  });
  // A later extension may add the agent's tag, so the prompt is read once it is final.
  pi.on("agent_start", (_, ctx) => sessionOf(ctx).sawPrompt(ctx.getSystemPrompt()));
  return (event, ctx) => gateCall(sessionOf(ctx), { tool: event.toolName, input: event.input });
};

// Wires Pi's events to the session. This is the entry of the bundle that the root index.ts loads.
import type { ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../node/read-file.js";
import { completeCommand, runCommand } from "./command.js";
import { gate } from "./gate.js";
import { filterGrep } from "./grep-filter.js";
import { hideSkills, hideTools, restoreTools } from "./hiding.js";
import type { Start } from "./host.js";
import { tell } from "./notices.js";
import type { Resolution } from "./resolution.js";
import { openSession, type Session } from "./session.js";

const newId = (): string => `perm-${crypto.randomUUID()}`;

const toResult = ({ blockedBecause: reason }: Resolution): ToolCallEventResult | undefined =>
  reason === undefined ? undefined : { block: true, reason };

export const start: Start = (pi, host) => {
  let open: { cwd: string; session: Session } | undefined;
  function sessionOf(ctx: ExtensionContext): Session {
    if (open?.cwd !== ctx.cwd)
      open = { cwd: ctx.cwd, session: openSession(ctx, host, pi.getFlag("auto-approve") === true) };
    open.session.ctx = ctx;
    return open.session;
  }

  pi.registerFlag("auto-approve", {
    type: "boolean",
    description: "Allow the calls that would prompt. Denies still hold.",
  });
  for (const name of ["permissions", "permission-system"]) {
    pi.registerCommand(name, {
      description: "Show and explain permission rules, and manage approvals",
      getArgumentCompletions: (prefix) => completeCommand(open?.session, prefix),
      handler: (text, ctx) => runCommand(sessionOf(ctx), text),
    });
  }

  pi.on("session_start", (_, ctx) => {
    open = undefined;
    sessionOf(ctx).policy();
  });
  pi.on("session_shutdown", () => open && restoreTools(pi, open.session));
  pi.on("before_agent_start", (event, ctx) => {
    const session = sessionOf(ctx);
    session.sawPrompt(event.systemPrompt);
    hideTools(pi, session);
    return hideSkills(session, event);
  });
  // A later extension may add the agent's tag, so the prompt is read again once it is final.
  pi.on("agent_start", (_, ctx) => sessionOf(ctx).sawPrompt(ctx.getSystemPrompt()));
  pi.on("turn_end", (_, ctx) => hideTools(pi, sessionOf(ctx)));

  // Pi carries on when these two throw, so each fails closed by itself.
  pi.on("input", async ({ text }, ctx) => {
    const name = /^\/skill:(\S+)/.exec(text)?.[1];
    if (name === undefined) return undefined;
    const ask = async (): Promise<Resolution> =>
      gate(sessionOf(ctx), { id: newId(), source: "skill_input", call: { tool: "skill", input: { name } } });
    const refusal = await ask().then(({ blockedBecause }) => blockedBecause, messageOf);
    if (refusal === undefined) return undefined;
    tell(ctx, { text: `/skill:${name} was not run. ${refusal}`, level: "warning" });
    return { action: "handled" };
  });
  pi.on("tool_result", (event, ctx) => {
    try {
      return event.toolName === "grep" ? filterGrep(sessionOf(ctx).policy(), event) : undefined;
    } catch (error) {
      return {
        content: [{ type: "text", text: `pi-permit could not check this result: ${messageOf(error)}` }],
        details: {},
        isError: true,
      };
    }
  });

  return ({ toolName, toolCallId, input }, ctx) => {
    const outcome = gate(sessionOf(ctx), {
      id: newId(),
      source: "tool_call",
      call: { tool: toolName, input },
      toolCallId,
      signal: ctx.signal,
    });
    return outcome instanceof Promise ? outcome.then(toResult) : toResult(outcome);
  };
};

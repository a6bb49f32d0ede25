// Wires Pi's events to the session. This is the entry of the bundle that the root index.ts loads.
import type { ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../node/read-file.js";
import { completeCommand, runCommand } from "./command.js";
import { type Connection, connect } from "./compat/connect.js";
import { filterGrep } from "./grep-filter.js";
import { hideSkills, hideTools, restoreTools } from "./hiding.js";
import type { Start } from "./host.js";
import { tell } from "./notices.js";
import { newRequestId } from "./request.js";
import type { Resolution } from "./resolution.js";
import { openSession, type Session } from "./session.js";

const toResult = ({ blockedBecause: reason }: Resolution): ToolCallEventResult | undefined =>
  reason === undefined ? undefined : { block: true, reason };

export const start: Start = (pi, host) => {
  let open: { cwd: string; session: Session; connection: Connection; hasRun: boolean } | undefined;

  function close(): void {
    open?.connection.close();
    open = undefined;
  }

  /** A host that embeds Pi may skip `session_start`, so any event opens the session. */
  function opened(ctx: ExtensionContext): NonNullable<typeof open> {
    if (open?.cwd !== ctx.cwd) {
      close();
      const session = openSession(ctx, host, pi.getFlag("auto-approve") === true);
      open = { cwd: ctx.cwd, session, connection: connect(pi, session), hasRun: false };
    }
    open.session.ctx = ctx;
    return open;
  }
  const sessionOf = (ctx: ExtensionContext): Session => opened(ctx).session;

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
    close();
    sessionOf(ctx).policy();
    opened(ctx).connection.announce();
  });
  pi.on("session_shutdown", () => {
    const session = open?.session;
    close();
    if (session) restoreTools(pi, session);
  });
  pi.on("before_agent_start", (event, ctx) => {
    const { session, connection, hasRun } = opened(ctx);
    // Again, for the extensions that were not yet listening at the start.
    if (!hasRun) connection.announce();
    opened(ctx).hasRun = true;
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
      opened(ctx).connection.gate({
        id: newRequestId(),
        source: "skill_input",
        call: { tool: "skill", input: { name } },
      });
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
    const outcome = opened(ctx).connection.gate({
      id: newRequestId(),
      source: "tool_call",
      call: { tool: toolName, input },
      toolCallId,
      signal: ctx.signal,
    });
    return outcome instanceof Promise ? outcome.then(toResult) : toResult(outcome);
  };
};

// Wires Pi's events to the session. This is the entry of the bundle that the root index.ts loads.
import type { ExtensionContext, InputEventResult, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../basics/errors.js";
import { completeCommand, runCommand } from "./command.js";
import { type Connection, connect } from "./compat/connect.js";
import type { Resolution } from "./compat/resolution.js";
import { newRequestId } from "./gate/call.js";
import type { Start } from "./host.js";
import { tell } from "./session/notices.js";
import { openSession, type Session } from "./session/session.js";
import { filterGrep } from "./visibility/grep-filter.js";
import { hideSkills, hideTools, learnSkills, restoreTools } from "./visibility/hiding.js";

const toResult = ({ blockedBecause: reason }: Resolution): ToolCallEventResult | undefined =>
  reason === undefined ? undefined : { block: true, reason };

type Open = { cwd: string; session: Session; connection: Connection; hasRun: boolean };

/** Pi carries on when an `input` handler throws, so a failure to open the session is a refusal too. */
async function gateSkill(name: string, ctx: ExtensionContext, open: () => Open): Promise<InputEventResult | undefined> {
  let refusal: string | undefined;
  try {
    const call = { tool: "skill", input: { name } };
    refusal = (await open().connection.gate({ id: newRequestId(), source: "skill_input", call })).blockedBecause;
  } catch (error) {
    refusal = messageOf(error);
  }
  if (refusal === undefined) return undefined;
  try {
    tell(ctx, { text: `/skill:${name} was not run. ${refusal}`, level: "warning" });
  } catch {
    // The session ended while the prompt was open.
  }
  return { action: "handled" };
}

export const start: Start = (pi, host) => {
  let open: Open | undefined;

  function close(isReplaced = true): void {
    open?.connection.close();
    open?.session.end(isReplaced);
    open = undefined;
  }

  /** A host that embeds Pi may skip `session_start`, so any event opens the session. */
  function opened(ctx: ExtensionContext): Open {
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
    sessionOf(ctx).refreshPolicy();
    opened(ctx).connection.announce();
  });
  pi.on("session_shutdown", ({ reason }) => {
    const session = open?.session;
    close(reason !== "quit");
    if (session) restoreTools(pi, session);
  });
  pi.on("before_agent_start", (event, ctx) => {
    const { session, connection, hasRun } = opened(ctx);
    // Again, for the extensions that were not yet listening at the start.
    if (!hasRun) connection.announce();
    opened(ctx).hasRun = true;
    session.sawPrompt(event.systemPrompt);
    const skills = event.systemPromptOptions?.skills ?? [];
    learnSkills(
      pi,
      session,
      skills.map(({ name, filePath }) => ({ name, path: filePath })),
    );
    hideTools(pi, session);
    return hideSkills(session, event);
  });
  pi.on("agent_start", (_, ctx) => {
    // A later extension may add the agent's tag, so the prompt is read again once it is final.
    sessionOf(ctx).sawPrompt(ctx.getSystemPrompt());
    // In older Pi, a run that an extension starts has no `before_agent_start`.
    learnSkills(pi, sessionOf(ctx));
  });
  pi.on("turn_end", (_, ctx) => hideTools(pi, sessionOf(ctx)));

  pi.on("input", ({ text }, ctx) => {
    // Pi ends the name at a plain space only, so it may hold any other kind.
    const name = /^\/skill:([^ \r\n]+)/.exec(text)?.[1];
    return name === undefined ? undefined : gateSkill(name, ctx, () => opened(ctx));
  });
  // Pi would hand on the unfiltered result if this threw.
  pi.on("tool_result", (event, ctx) => {
    try {
      return event.toolName === "grep" ? filterGrep(sessionOf(ctx).refreshPolicy(), event) : undefined;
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

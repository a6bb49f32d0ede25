// Builds a gate for each session, and wires Pi's events to it. This is the entry of the bundle that index.ts loads.

import type {
  ExtensionAPI,
  ExtensionContext,
  InputEventResult,
  ToolCallEventResult,
} from "@earendil-works/pi-coding-agent";
import { messageOf } from "../basics/errors.js";
import { newCallId } from "../gate/call.js";
import { createGate, type Gate } from "../gate/gate.js";
import { type Outcome, stopsTurn, whyBlocked } from "../gate/outcome.js";
import { isMcpTool } from "../policy/access/mcp.js";
import { authorizersApprover } from "./authorizers.js";
import { registerCommands } from "./command/command.js";
import { emitReady, eventObserver } from "./compat/events.js";
import { publishService } from "./compat/globals.js";
import { createService, type Service } from "./compat/service.js";
import type { Start } from "./host.js";
import { ignoringErrors } from "./ignoring-errors.js";
import { warnOfOtherExtensions } from "./other-extensions.js";
import { makePathPlain } from "./plain-path.js";
import { userApprover } from "./prompt/ask-user.js";
import { turnStopper } from "./prompt/stop.js";
import { logObserver } from "./review-log.js";
import { controlSandbox, type SandboxControl } from "./sandbox/control.js";
import { sandboxSuggester } from "./sandbox/suggest.js";
import { modeFromFlags, modeMessage, registerModeControls } from "./session/modes.js";
import { tell } from "./session/notices.js";
import { recentObserver } from "./session/recent.js";
import { openSession, type Session } from "./session/session.js";
import { ancestorsOf, isSubagent } from "./subagents/ancestors.js";
import { parentApprover, parentToAsk } from "./subagents/ask-parent.js";
import { trackChildren } from "./subagents/children.js";
import { serveInbox } from "./subagents/inbox.js";
import { followParentMode, followParentSandbox, inheritance } from "./subagents/inherit.js";
import { forwardingRoot } from "./subagents/mailbox.js";
import { summaryObserver } from "./summary/observer.js";
import { filterGrep } from "./visibility/grep-filter.js";
import { hideSkills, learnSkills } from "./visibility/skills.js";
import { hideTools, restoreTools } from "./visibility/tools.js";
import { warmUp } from "./warm-up.js";

type Open = {
  cwd: string;
  session: Session;
  gate: Gate;
  sandbox: SandboxControl;
  cleanups: (() => void)[];
  hasRun: boolean;
};

function buildGate(pi: ExtensionAPI, session: Session, service: Service): Gate {
  return createGate({
    loadPolicy: ({ call, confined }) => session.refreshPolicy({ forMcp: isMcpTool(call.tool), confined }),
    approvers: [
      parentApprover(session),
      authorizersApprover(session, service),
      userApprover(session, service.previewOf),
    ],
    observers: [
      recentObserver(session),
      logObserver(session),
      eventObserver(pi, session),
      summaryObserver(session),
      sandboxSuggester(session),
    ],
    closed: session.ended,
  });
}

/** Gives a new session its gate, and makes it known to other extensions and to subagents. */
function setUp(pi: ExtensionAPI, session: Session): Pick<Open, "gate" | "sandbox" | "cleanups"> {
  const service = createService(session, () => ancestorsOf(session));
  // A call that could write to the forwarding folder could answer its own asks.
  session.options = { ...session.options, policyFiles: [forwardingRoot(session)], pathOf: service.pathOf };
  session.inherit = inheritance(session);
  session.parentMode = followParentMode(session);
  session.parentSandbox = followParentSandbox(session);
  const gate = buildGate(pi, session, service);
  const cleanups = [publishService(session.id, service.api, !isSubagent(session)), ...trackChildren(pi, session)];
  cleanups.push(serveInbox(session, gate));
  ignoringErrors(() => warnOfOtherExtensions(pi, session));
  const sandbox = controlSandbox(pi, session, gate);
  session.confinement = sandbox;
  return { gate, sandbox, cleanups };
}

function toResult(outcome: Outcome, session: Session): ToolCallEventResult | undefined {
  const reason = whyBlocked(outcome, session.shortPath);
  return reason === undefined ? undefined : { block: true, reason };
}

/** For `/skill:NAME`. Pi carries on when an `input` handler throws, so a failure to open the session blocks it too. */
async function gateSkill(name: string, ctx: ExtensionContext, open: () => Open): Promise<InputEventResult | undefined> {
  let reason: string | undefined;
  try {
    const { session, gate } = open();
    const outcome = await gate({ id: newCallId(), source: "skill_input", call: { tool: "skill", input: { name } } });
    reason = whyBlocked(outcome, session.shortPath);
  } catch (error) {
    reason = messageOf(error);
  }
  if (reason === undefined) return undefined;
  // Pi throws here if the session ended while the prompt was open.
  ignoringErrors(() => tell(ctx, { text: `/skill:${name} was not run. ${reason}`, level: "warning" }));
  return { action: "handled" };
}

export const start: Start = (pi, host) => {
  let open: Open | undefined;
  let isWarm = false;
  const stopAfter = turnStopper(pi);

  /** Resolves once the sandbox's commands have ended. */
  function close(isReplaced = true): Promise<void> | undefined {
    const closing = open?.sandbox.close()?.catch(() => {});
    open?.cleanups.forEach(ignoringErrors);
    open?.session.end(isReplaced);
    open = undefined;
    return closing;
  }

  /** A host that embeds Pi may skip `session_start`, so any event opens the session. */
  function opened(ctx: ExtensionContext): Open {
    if (open?.cwd !== ctx.cwd) {
      close();
      const session = openSession(ctx, host, modeFromFlags(pi, ctx));
      open = { cwd: ctx.cwd, session, ...setUp(pi, session), hasRun: false };
    }
    open.session.ctx = ctx;
    return open;
  }
  const sessionOf = (ctx: ExtensionContext): Session => opened(ctx).session;
  const announce = (session: Session): void => emitReady(pi, session.id, () => parentToAsk(session) !== undefined);

  /** An agent with no shell needs no sandbox started. If it fails to start, the next bash call says why. */
  const followSandbox = ({ sandbox, options, confinement }: Session): Promise<void> | undefined =>
    sandbox.wanted === "off" || options.scratch || pi.getActiveTools().includes("bash")
      ? confinement.follow()?.catch(() => {})
      : undefined;

  registerModeControls(pi, sessionOf);
  registerCommands(pi, sessionOf, () => open?.session);

  pi.on("session_start", (_, ctx) => {
    close();
    announce(sessionOf(ctx));
  });
  pi.on("session_shutdown", ({ reason }) => {
    const session = open?.session;
    const closing = close(reason !== "quit");
    if (session) restoreTools(pi, session);
    return closing;
  });
  pi.on("before_agent_start", (event, ctx) => {
    const { session, hasRun } = opened(ctx);
    // Again, for the extensions that were not yet listening at the start.
    if (!hasRun) announce(session);
    opened(ctx).hasRun = true;
    session.sawPrompt(event.systemPrompt);
    const skills = event.systemPromptOptions?.skills ?? [];
    learnSkills(
      pi,
      session,
      skills.map(({ name, filePath }) => ({ name, path: filePath })),
    );
    hideTools(pi, session);
    const result = { ...hideSkills(session, event), message: modeMessage(session) };
    return followSandbox(session)?.then(() => result) ?? result;
  });
  pi.on("agent_start", (_, ctx) => {
    // A later extension may add the agent's tag, so the prompt is read again once it is final.
    sessionOf(ctx).sawPrompt(ctx.getSystemPrompt());
    // In older Pi, a run that an extension starts has no `before_agent_start`.
    learnSkills(pi, sessionOf(ctx));
    if (!isWarm) warmUp(sessionOf(ctx)).catch(() => {});
    isWarm = true;
  });
  pi.on("turn_end", (_, ctx) => {
    hideTools(pi, sessionOf(ctx));
    return followSandbox(sessionOf(ctx));
  });

  pi.on("input", ({ text }, ctx) => {
    // Pi ends the name at a plain space only, so it may hold any other kind.
    const name = /^\/skill:([^ \r\n]+)/.exec(text)?.[1];
    return name === undefined ? undefined : gateSkill(name, ctx, () => opened(ctx));
  });
  // Pi would hand on the unfiltered result if this threw.
  pi.on("tool_result", (event, ctx) => {
    try {
      return event.toolName === "grep"
        ? filterGrep(sessionOf(ctx).refreshPolicy(), event)
        : open?.sandbox.finish(event);
    } catch (error) {
      return {
        content: [{ type: "text", text: `pi-permit could not check this result: ${messageOf(error)}` }],
        details: {},
        isError: true,
      };
    }
  });

  return ({ toolName, toolCallId, input }, ctx) => {
    const { session, sandbox } = opened(ctx);
    const call = { tool: toolName, input };
    makePathPlain(call, host.version, session.machine);
    const outcome = sandbox.admit({ id: newCallId(), source: "tool_call", call, toolCallId, signal: ctx.signal });
    if (!(outcome instanceof Promise)) return toResult(outcome, session);
    return outcome.then((ended) => {
      if (!stopsTurn(ended)) return toResult(ended, session);
      stopAfter(toolCallId);
      return { ...toResult(ended, session), terminate: true };
    });
  };
};

// Builds a gate for each session, and wires Pi's events to it. This is the entry of the bundle that index.ts loads.

import type {
  ExtensionAPI,
  ExtensionContext,
  InputEventResult,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { messageOf } from "../basics/errors.js";
import { newCallId } from "../gate/call.js";
import { createGate, type Gate, type GateParts } from "../gate/gate.js";
import { stopsTurn, whyBlocked } from "../gate/outcome.js";
import type { Snapshots } from "../gate/snapshots.js";
import { withheld } from "../gate/steps.js";
import { isMcpTool } from "../policy/access/mcp.js";
import { authorizersApprover } from "./authorizers.js";
import { registerCommands } from "./command/command.js";
import { emitReady, eventObserver } from "./compat/events.js";
import { publishService } from "./compat/globals.js";
import { createService } from "./compat/service.js";
import type { Start } from "./host.js";
import { ignoringErrors } from "./ignoring-errors.js";
import { warnOfOtherExtensions } from "./other-extensions.js";
import { makePathPlain } from "./plain-path.js";
import { userApprover } from "./prompt/ask-user.js";
import { turnStopper } from "./prompt/stop.js";
import { logObserver } from "./review-log.js";
import { type Confinement, openConfinement } from "./sandbox/step.js";
import { sandboxSuggester } from "./sandbox/suggest.js";
import { registerGoAhead } from "./session/go-ahead.js";
import { modeFromFlags, modeMessage, registerModeControls } from "./session/modes.js";
import { tell } from "./session/notices.js";
import { recentObserver } from "./session/recent.js";
import { openSession, type Session } from "./session/session.js";
import { decidingAgain, toldOfLastOutcome } from "./session/setup.js";
import { ancestorsOf, isSubagent } from "./subagents/ancestors.js";
import { parentApprover, parentToAsk } from "./subagents/ask-parent.js";
import { trackChildren } from "./subagents/children.js";
import { serveInbox } from "./subagents/inbox.js";
import { forwardingRoot } from "./subagents/mailbox.js";
import { summaryObserver } from "./summary/observer.js";
import { offerUndo, openSnapshots, undoMessage } from "./undo.js";
import { grepFilter } from "./visibility/grep-filter.js";
import { hideContextFiles, maskUserCommands } from "./visibility/secrets.js";
import { hideSkills, learnSkills } from "./visibility/skills.js";
import { hideTools, restoreTools } from "./visibility/tools.js";
import { warmUp } from "./warm-up.js";

type Open = {
  cwd: string;
  session: Session;
  gate: Gate;
  confinement: Confinement;
  snapshots: Snapshots;
  cleanups: (() => void)[];
  hasRun: boolean;
};

/** Gives a new session its gate, and makes it known to other extensions and to subagents. */
function setUp(pi: ExtensionAPI, session: Session): Pick<Open, "gate" | "confinement" | "snapshots" | "cleanups"> {
  const service = createService(session, () => ancestorsOf(session));
  // A call that could write to the forwarding folder could answer its own asks.
  session.policy.setOptions({ policyFiles: [forwardingRoot(session)], pathOf: service.pathOf });
  const confinement = openConfinement(pi, session, (incoming) => gate.admit(incoming));
  const snapshots = openSnapshots(session);
  const parts: GateParts = {
    loadPolicy: ({ tool }) => session.policy.current({ forMcp: isMcpTool(tool) }),
    steps: [session.masks.step, snapshots.step, confinement.step],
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
    ].map(toldOfLastOutcome),
    filters: [snapshots.filter, grepFilter, session.masks.filter, confinement.filter],
    closed: session.ended,
  };
  const gate: Gate = decidingAgain(createGate(parts));
  const cleanups = [publishService(session.id, service.api, !isSubagent(session)), ...trackChildren(pi, session)];
  cleanups.push(serveInbox(session, gate), maskUserCommands(session));
  ignoringErrors(() => warnOfOtherExtensions(pi, session));
  return { gate, confinement, snapshots, cleanups };
}

/** For `/skill:NAME`. Pi carries on when an `input` handler throws, so a failure to open the session blocks it too. */
async function gateSkill(name: string, ctx: ExtensionContext, open: () => Open): Promise<InputEventResult | undefined> {
  let reason: string | undefined;
  try {
    const { session, gate } = open();
    const outcome = await gate.admit({
      id: newCallId(),
      source: "skill_input",
      call: { tool: "skill", input: { name } },
    });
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

  /** Resolves once the sandbox's commands have ended, and what they changed is listed. */
  function close(isReplaced = true): Promise<void> | undefined {
    const { confinement, snapshots } = open ?? {};
    const stopping = confinement?.close()?.catch(() => {});
    const closing = stopping?.then(snapshots?.close) ?? snapshots?.close();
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
  const followSandbox = ({ session, confinement }: Open): Promise<void> | undefined =>
    session.sandbox.wanted === "off" || session.policy.options().scratch || pi.getActiveTools().includes("bash")
      ? confinement.follow()?.catch(() => {})
      : undefined;

  registerModeControls(pi, sessionOf);
  registerGoAhead(pi, sessionOf);
  registerCommands(pi, opened, () => open?.session);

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
    session.policy.sawPrompt(event.systemPrompt);
    const skills = event.systemPromptOptions?.skills ?? [];
    learnSkills(
      pi,
      session,
      skills.map(({ name, filePath }) => ({ name, path: filePath })),
    );
    hideTools(pi, session);
    // Newer Pi works the prompt out each time that it is asked for, and one that we return stays as it is.
    const before = event.systemPrompt;
    const prompt = hideContextFiles(session, event, hideSkills(session, event)?.systemPrompt ?? before);
    const result = { systemPrompt: prompt === before ? undefined : prompt, message: modeMessage(session) };
    return followSandbox(opened(ctx))?.then(() => result) ?? result;
  });
  // A message that the user sends while the agent works begins a turn too.
  pi.on("message_start", ({ message }, ctx) => {
    if (message.role !== "user") return;
    const parts = typeof message.content === "string" ? [{ text: message.content }] : message.content;
    opened(ctx).snapshots.beginTurn(parts.map((part) => ("text" in part ? part.text : "")).join(" "));
  });
  // A handler can add only one message.
  pi.on("before_agent_start", (_, ctx) => undoMessage(sessionOf(ctx)));
  pi.on("session_tree", ({ oldLeafId, newLeafId }, ctx) => offerUndo(sessionOf(ctx), oldLeafId, newLeafId));
  pi.on("agent_start", (_, ctx) => {
    // A later extension may add the agent's tag, so the prompt is read again once it is final.
    sessionOf(ctx).policy.sawPrompt(ctx.getSystemPrompt());
    // In older Pi, a run that an extension starts has no `before_agent_start`.
    learnSkills(pi, sessionOf(ctx));
    if (!isWarm) warmUp(sessionOf(ctx), opened(ctx).snapshots).catch(() => {});
    isWarm = true;
  });
  pi.on("turn_end", async (_, ctx) => {
    await opened(ctx).snapshots.settle();
    hideTools(pi, sessionOf(ctx));
    return followSandbox(opened(ctx));
  });

  pi.on("input", ({ text }, ctx) => {
    // Pi ends the name at a plain space only, so it may hold any other kind.
    const name = /^\/skill:([^ \r\n]+)/.exec(text)?.[1];
    return name === undefined ? undefined : gateSkill(name, ctx, () => opened(ctx));
  });
  pi.on("tool_result", async (event, ctx) => {
    const { toolName, toolCallId, input, content, details, structuredContent, isError } = event;
    const finished = { call: { tool: toolName, input }, toolCallId, isNested: event.parentToolCallId !== undefined };
    const result = { content, details, structuredContent, isError };
    try {
      const filtered = await opened(ctx).gate.filter(result, finished);
      return filtered === result ? undefined : (filtered as ToolResultEventResult);
    } catch (error) {
      // Pi would hand on the unfiltered result if this threw.
      return withheld(error) as ToolResultEventResult;
    }
  });

  return async ({ toolName, toolCallId, parentToolCallId, input }, ctx) => {
    const { session, gate } = opened(ctx);
    const call = { tool: toolName, input };
    makePathPlain(call, host.version, session.machine);
    const isNested = parentToolCallId !== undefined;
    const outcome = await gate.admit({
      id: newCallId(),
      source: "tool_call",
      call,
      toolCallId,
      isNested,
      signal: ctx.signal,
    });
    const reason = whyBlocked(outcome, session.shortPath);
    if (reason === undefined) return undefined;
    if (!stopsTurn(outcome)) return { block: true, reason };
    stopAfter(toolCallId);
    return { block: true, reason, terminate: true };
  };
};

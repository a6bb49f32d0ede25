// A parent's side of forwarding: keep a heartbeat, and put each request to the gate.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../basics/errors.js";
import { sharedGlobal } from "../compat/globals.js";
import { type Resolution, unavailable } from "../compat/resolution.js";
import type { Gatekeeper } from "../gate/gate.js";
import type { Session } from "../session/session.js";
import { grantsOf, toIncomingCall } from "./forwarded.js";
import {
  EXTRAS_VERSION,
  extrasOf,
  isRunning,
  type Message,
  mailboxOf,
  POLL_MS,
  readMessage,
  removeMessage,
  writeMessage,
} from "./mailbox.js";

/** Some versions of the incumbent call a heartbeat stale after 5 s. */
const HEARTBEAT_MS = 2000;

function isValid(message: Message, name: string, session: Session): boolean {
  const { id, createdAt, targetSessionId, requesterSessionId, requesterAgentName } = message;
  const isFresh =
    typeof createdAt === "number" &&
    Math.abs(Date.now() - createdAt) < session.refreshPolicy().composition.settings.forwardingTimeoutMs;
  const isNamed = typeof id === "string" && /^[\w-]{1,128}$/.test(id) && name === `${id}.json`;
  return (
    isFresh &&
    isNamed &&
    targetSessionId === session.id &&
    [requesterSessionId, requesterAgentName].every((each) => typeof each === "string")
  );
}

function responseTo(
  message: Message,
  { blockedBecause, denialReason, resolution, decidedBy }: Resolution,
  session: Session,
): object {
  const { scope, approvals: grants } = decidedBy;
  // The incumbent's child remembers the patterns that it sent, whatever the user made of them.
  const remembers =
    scope === "session" &&
    (extrasOf(message).call !== undefined || JSON.stringify(grants) === JSON.stringify(grantsOf(message)));
  const reason = resolution === "user_denied" ? denialReason : blockedBecause;
  const approved = blockedBecause === undefined;
  const approval = remembers ? "approved_for_session" : "approved";
  const refusal = reason ? "denied_with_reason" : "denied";
  return {
    approved,
    state: approved ? approval : refusal,
    denialReason: reason,
    responderSessionId: session.id,
    respondedAt: Date.now(),
    decidedBy,
    piPermit: { version: EXTRAS_VERSION, grants },
  };
}

/** A session that was killed leaves its heartbeat behind. */
function sweepHeartbeats(folder: string): void {
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".json"))) {
    const { pid, updatedAt } = readMessage(join(folder, name)) ?? {};
    if (!isRunning(pid) && Date.now() - Number(updatedAt) > 3_600_000) rmSync(join(folder, name), { force: true });
  }
}

/** A host may dispose of a session without telling its extensions. Pi then throws at any use of its context. */
function isDisposed({ ctx }: Session): boolean {
  try {
    void ctx.hasUI;
    return false;
  } catch {
    return true;
  }
}

/** Returns a function that stops serving. While idle it costs one `access` a poll and one small write a heartbeat. */
export function serveInbox(session: Session, gate: Gatekeeper): () => void {
  const { requests, responses, heartbeat } = mailboxOf(session, session.id);
  const open = new Map<string, { closer: AbortController; pid: unknown }>();
  let isStopped = false;
  function warn(error: unknown): void {
    if (!isDisposed(session))
      session.tellOnce({ text: `Subagents cannot be answered: ${messageOf(error)}`, level: "warning" });
  }
  let beaten = 0;

  async function take(name: string): Promise<void> {
    const path = join(requests, name);
    const message = readMessage(path);
    if (!message || !isValid(message, name, session)) return removeMessage(path);
    const closer = new AbortController();
    open.set(name, { closer, pid: extrasOf(message).pid });
    const decide = async (): Promise<Resolution> => gate(toIncomingCall(session, message, closer.signal));
    const outcome = await decide().catch((error) => unavailable(`The parent session failed: ${messageOf(error)}`));
    // After a reload the request is still there, and is asked again.
    if (isStopped) return;
    try {
      if (!closer.signal.aborted) writeMessage(join(responses, name), responseTo(message, outcome, session));
    } finally {
      removeMessage(path);
      open.delete(name);
    }
  }

  function stop(): void {
    isStopped = true;
    clearInterval(timer);
    for (const { closer } of open.values()) closer.abort();
    sharedGlobal("serving-registry").clearServing(session.id);
    rmSync(heartbeat, { force: true });
  }

  function poll(): void {
    try {
      if (isDisposed(session)) {
        stop();
        return;
      }
      const names = existsSync(requests) ? readdirSync(requests).filter((name) => name.endsWith(".json")) : [];
      // Nobody is waiting for the answer any more.
      for (const [name, { closer, pid }] of open)
        if (!names.includes(name) || (pid !== undefined && !isRunning(pid))) closer.abort();
      for (const name of names) if (!open.has(name)) take(name).catch(warn);
      if (Math.abs(Date.now() - beaten) < HEARTBEAT_MS) return;
      const isFirst = beaten === 0;
      beaten = Date.now();
      const piPermit = { version: EXTRAS_VERSION, project: session.project() };
      writeMessage(heartbeat, { sessionId: session.id, pid: process.pid, updatedAt: beaten, piPermit });
      if (isFirst) sweepHeartbeats(dirname(heartbeat));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") warn(error);
    }
  }

  sharedGlobal("serving-registry").markServing(session.id);
  const timer = setInterval(poll, POLL_MS).unref();
  poll();
  return stop;
}

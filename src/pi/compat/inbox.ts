// A parent's side of forwarding: keep a heartbeat, and put each request to the gate.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../node/read-file.js";
import type { Gatekeeper } from "../gate.js";
import { type Resolution, unavailable } from "../resolution.js";
import type { Session } from "../session.js";
import { grantsOf, toRequest } from "./forwarded.js";
import { isRunning, mailboxOf, POLL_MS, readMessage, removeMessage, writeMessage } from "./mailbox.js";
import { EXTRAS_VERSION, extrasOf } from "./relay.js";
import { slot } from "./slots.js";

/** Some versions of the incumbent call a heartbeat stale after 5 s. */
const HEARTBEAT_MS = 2000;

type Message = Record<string, unknown>;

function isValid(message: Message, name: string, session: Session): boolean {
  const { id, createdAt, targetSessionId, requesterSessionId, requesterAgentName } = message;
  const isFresh =
    typeof createdAt === "number" &&
    Math.abs(Date.now() - createdAt) < session.policy().composition.settings.forwardingTimeoutMs;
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
  return {
    approved: blockedBecause === undefined,
    state:
      blockedBecause === undefined
        ? remembers
          ? "approved_for_session"
          : "approved"
        : reason
          ? "denied_with_reason"
          : "denied",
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

/** Returns a function that stops serving. While idle it costs one `access` a poll and one small write a heartbeat. */
export function serveInbox(session: Session, gate: Gatekeeper): () => void {
  const { requests, responses, heartbeat } = mailboxOf(session, session.id);
  const open = new Map<string, { closer: AbortController; pid: unknown }>();
  const warn = (error: unknown): void =>
    session.tellOnce({ text: `Subagents cannot be answered: ${messageOf(error)}`, level: "warning" });
  let beaten = 0;

  async function take(name: string): Promise<void> {
    const path = join(requests, name);
    const message = readMessage(path);
    if (!message || !isValid(message, name, session)) return removeMessage(path);
    const closer = new AbortController();
    open.set(name, { closer, pid: extrasOf(message).pid });
    const decide = async (): Promise<Resolution> => gate(toRequest(session, message, closer.signal));
    const outcome = await decide().catch((error) => unavailable(`The parent session failed: ${messageOf(error)}`));
    if (!closer.signal.aborted) writeMessage(join(responses, name), responseTo(message, outcome, session));
    removeMessage(path);
    open.delete(name);
  }

  function poll(): void {
    try {
      const names = existsSync(requests) ? readdirSync(requests).filter((name) => name.endsWith(".json")) : [];
      // Nobody is waiting for the answer any more.
      for (const [name, { closer, pid }] of open)
        if (!names.includes(name) || (pid !== undefined && !isRunning(pid))) closer.abort();
      for (const name of names) if (!open.has(name)) take(name).catch(warn);
      if (Math.abs(Date.now() - beaten) < HEARTBEAT_MS) return;
      const isFirst = beaten === 0;
      beaten = Date.now();
      writeMessage(heartbeat, { sessionId: session.id, pid: process.pid, updatedAt: beaten });
      if (isFirst) sweepHeartbeats(dirname(heartbeat));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") warn(error);
    }
  }

  slot("serving-registry").markServing(session.id);
  poll();
  const timer = setInterval(poll, POLL_MS).unref();
  return () => {
    clearInterval(timer);
    for (const { closer } of open.values()) closer.abort();
    slot("serving-registry").clearServing(session.id);
    rmSync(heartbeat, { force: true });
  };
}

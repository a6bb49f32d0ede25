// A parent's side of forwarding: keep a heartbeat, and put each request to the gate.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../basics/errors.js";
import type { Mode } from "../../config/modes.js";
import type { Gate } from "../../gate/gate.js";
import type { Outcome } from "../../gate/outcome.js";
import { responseFile } from "../compat/forwarding-files.js";
import { sharedGlobal } from "../compat/globals.js";
import { processState, type Wanted } from "../session/process-state.js";
import type { Session } from "../session/session.js";
import { ancestorsOf } from "./ancestors.js";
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
    Math.abs(Date.now() - createdAt) < session.policy.current().composition.settings.forwardingTimeoutMs;
  const isNamed = typeof id === "string" && /^[\w-]{1,128}$/.test(id) && name === `${id}.json`;
  return (
    isFresh &&
    isNamed &&
    targetSessionId === session.id &&
    [requesterSessionId, requesterAgentName].every((each) => typeof each === "string")
  );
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

type Inbox = { beat(): void; stop(): void };

/** While idle it costs one `access` a poll and one small write a heartbeat. */
function openInbox(session: Session, gate: Gate): Inbox {
  const { requests, responses, heartbeat } = mailboxOf(session, session.id);
  const open = new Map<string, { closer: AbortController; pid: unknown }>();
  let isStopped = false;
  function warn(error: unknown): void {
    if (!isDisposed(session))
      session.notices.once({ text: `Subagents cannot be answered: ${messageOf(error)}`, level: "warning" });
  }
  let lastHeartbeat = 0;
  let lastMode: Mode | undefined;
  let lastSandbox: Wanted | undefined;

  async function take(name: string): Promise<void> {
    const path = join(requests, name);
    const message = readMessage(path);
    if (!message || !isValid(message, name, session)) return removeMessage(path);
    const closer = new AbortController();
    open.set(name, { closer, pid: extrasOf(message).pid });
    const putToGate = async (): Promise<Outcome> => gate.admit(toIncomingCall(session, message, closer.signal));
    const outcome = await putToGate().catch(
      (error): Outcome => ({ kind: "unavailable", message: `The parent session failed: ${messageOf(error)}` }),
    );
    // After a reload the request is still there, and is asked again.
    if (isStopped) return;
    try {
      if (!closer.signal.aborted)
        writeMessage(join(responses, name), responseFile(session, message, grantsOf(message), outcome));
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
      // Close the prompt of a subagent that has withdrawn its request or died.
      for (const [name, { closer, pid }] of open)
        if (!names.includes(name) || (pid !== undefined && !isRunning(pid))) closer.abort();
      for (const name of names) if (!open.has(name)) take(name).catch(warn);
      beat();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") warn(error);
    }
  }

  function beat(): void {
    try {
      const mode = processState().sessions.get(session.id)?.mode;
      const sandbox = session.sandbox.wanted;
      if (Math.abs(Date.now() - lastHeartbeat) < HEARTBEAT_MS && mode === lastMode && sandbox === lastSandbox) return;
      lastSandbox = sandbox;
      lastMode = mode;
      const isFirst = lastHeartbeat === 0;
      lastHeartbeat = Date.now();
      const piPermit = { version: EXTRAS_VERSION, project: session.policy.project(), mode, sandbox };
      writeMessage(heartbeat, { sessionId: session.id, pid: process.pid, updatedAt: lastHeartbeat, piPermit });
      if (isFirst) sweepHeartbeats(dirname(heartbeat));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") warn(error);
    }
  }

  sharedGlobal("serving-registry").markServing(session.id);
  const timer = setInterval(poll, POLL_MS).unref();
  poll();
  return { beat, stop };
}

/**
 * Serves once the session has something for subagents: a UI, a sandbox, or a mode that binds or answers them. Returns a
 * function that stops serving.
 */
export function serveInbox(session: Session, gate: Gate): () => void {
  // A second server in this process would keep an unannounced subagent from telling which one is its parent.
  const isInProcessChild = (): boolean => ancestorsOf(session).some((id) => processState().projects.has(id));
  let inbox: Inbox | undefined;
  function onMode(mode: Mode): void {
    const binds = mode !== "ask" || session.sandbox.wanted !== "off";
    // At once, so that a subagent's very next call meets the new mode.
    if (inbox) inbox.beat();
    else if (session.ctx.hasUI || session.policy.options().mode !== undefined || (binds && !isInProcessChild())) {
      // Opening decides the requests that are waiting, which may come back here.
      session.onMode = undefined;
      inbox = openInbox(session, gate);
    }
    session.onMode = onMode;
  }
  onMode(session.policy.current().mode);
  return () => {
    session.onMode = undefined;
    inbox?.stop();
  };
}

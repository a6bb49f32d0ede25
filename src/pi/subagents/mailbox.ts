// The files through which a subagent and its parent talk.
import { mkdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf } from "../../basics/errors.js";
import { isRecord } from "../../basics/records.js";
import { jsonObjectIn, readTextFile } from "../../node/read-file.js";
import { replaceFile } from "../../node/write-file.js";
import { expandHome } from "../../paths/syntax.js";
import { sharedGlobal } from "../compat/globals.js";
import type { SessionBase } from "../session/base.js";

export const POLL_MS = 250;

/** The newest incumbent refreshes its heartbeat every 30 s. A parent that has died is known sooner, by its pid. */
const STALE_MS = 90_000;

/** The version of what we add to the incumbent's files, under `piPermit`. */
export const EXTRAS_VERSION = 1;

/** A file's contents. Another process wrote it, so no field can be relied on. */
export type Message = Record<string, unknown>;

export const extrasOf = ({ piPermit }: Message): Message =>
  isRecord(piPermit) && piPermit.version === EXTRAS_VERSION ? piPermit : {};

export type Mailbox = { requests: string; responses: string; heartbeat: string };

export function forwardingRoot({ files, machine }: SessionBase): string {
  const sessions = process.env.PI_CODING_AGENT_SESSION_DIR;
  return sessions
    ? resolve(expandHome(sessions, machine.home, machine.platform), "permission-forwarding")
    : files.forwarding;
}

export function mailboxOf(session: SessionBase, parentId: string): Mailbox {
  const root = forwardingRoot(session);
  const name = encodeURIComponent(parentId).replace(/^\.+$/, (dots) => "%2E".repeat(dots.length));
  const folder = join(root, "sessions", name);
  return {
    requests: join(folder, "requests"),
    responses: join(folder, "responses"),
    heartbeat: join(root, "serving", `${name}.json`),
  };
}

export const readMessage = (path: string): Message | undefined => jsonObjectIn(readTextFile(path));

export function writeMessage(path: string, message: object, retries = 3): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, JSON.stringify(message), { mode: 0o600, flush: false });
  } catch (error) {
    // The other side removes a folder as soon as it is empty.
    if (codeOf(error) !== "ENOENT" || retries === 0) throw error;
    writeMessage(path, message, retries - 1);
  }
}

/** Also removes the two folders above it, if that leaves them empty. */
export function removeMessage(path: string): void {
  try {
    rmSync(path, { force: true });
    rmdirSync(dirname(path));
    rmdirSync(dirname(dirname(path)));
  } catch {
    // They are still in use.
  }
}

export function isRunning(pid: unknown): boolean {
  try {
    // Signal 0 sends nothing, and only tests whether the process exists.
    return Number.isInteger(pid) && Number(pid) > 0 && process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export function isServing(session: SessionBase, parentId: string): boolean {
  if (sharedGlobal("serving-registry").isServing(parentId)) return true;
  const { sessionId, pid, updatedAt } = readMessage(mailboxOf(session, parentId).heartbeat) ?? {};
  return sessionId === parentId && Math.abs(Date.now() - Number(updatedAt)) < STALE_MS && isRunning(pid);
}

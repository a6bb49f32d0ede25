// Switching auto-approve, for the whole session or only for the asks that subagents forward to it.
import { oneLine } from "../../report/printable.js";
import { ABOUT_MODES, assertAutoIsAllowed, switchMode } from "../session/modes.js";
import { EVERY_SUBAGENT, type Session } from "../session/session.js";
import { unquote } from "./arguments.js";

const USAGE = "Use on, off or status. After on or off may come own, forwarded or agent NAME.";

function status(session: Session): string[] {
  if (session.policy.current().mode === "auto") return [`Auto-approve is on, for subagents too: ${ABOUT_MODES.auto}.`];
  const names = [...session.autoApproved].map((name) => (name === EVERY_SUBAGENT ? "every subagent" : oneLine(name)));
  return [names.length > 0 ? `Auto-approve is on only for the asks of ${names.join(", ")}.` : "Auto-approve is off."];
}

/** A subagent follows its parent's mode, so no target can be left out of a wider one. Switching it off ends that too. */
function switchOff(session: Session, target: string, agent: string | undefined): void {
  if (session.policy.current().mode === "auto") switchMode(session, "ask");
  if (agent !== undefined) for (const name of [agent, EVERY_SUBAGENT]) session.autoApproved.delete(name);
  else if (target !== "own") session.autoApproved.clear();
}

export function switchAutoApprove(session: Session, argument: string): string[] {
  if (argument === "help") return [USAGE];
  if (argument === "" || argument === "status") return status(session);
  const [, state, target = "", name] = /^(on|off)(?:\s+(own|forwarded|agent\s+(.+)))?$/.exec(argument) ?? [];
  if (state === undefined) throw new Error(USAGE);
  const agent = name && unquote(name);
  if (state === "off") switchOff(session, target, agent);
  else if (target === "" || target === "own") switchMode(session, "auto");
  else {
    assertAutoIsAllowed(session);
    session.autoApproved.add(agent ?? EVERY_SUBAGENT);
  }
  return status(session);
}

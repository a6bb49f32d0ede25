// Finds a subagent's parents and loads their files. policy/parents.ts says how far their rules count.
import { isRecord } from "../../basics/records.js";
import { isMode, type Mode, stricterMode } from "../../config/modes.js";
import { livePolicy } from "../../node/live-policy.js";
import type { Machine } from "../../paths/disk.js";
import { isAbsolute } from "../../paths/syntax.js";
import { type Parent, withParents } from "../../policy/subagents/parents.js";
import { extrasOf } from "../compat/forwarding-files.js";
import { asConfined, isWanted, stricterWanted, type Wanted } from "../sandbox/wanted.js";
import { type Project, processState, sandboxesWanted } from "../session/process-state.js";
import type { Session } from "../session/session.js";
import { ancestorsOf } from "./ancestors.js";
import { mailboxOf, readMessage } from "./mailbox.js";

/** Gives a parent's files as they are now, for one agent. */
type LoadParent = (agent: string | undefined, confined: boolean | undefined) => Parent;

function projectOf(session: Session, parentId: string): Project | undefined {
  const inProcess = processState().projects.get(parentId);
  if (inProcess) return inProcess;
  const { project } = extrasOf(readMessage(mailboxOf(session, parentId).heartbeat) ?? {});
  if (!isRecord(project) || typeof project.cwd !== "string") return undefined;
  const { cwd, trusted } = project;
  return isAbsolute(cwd, session.machine.platform) ? { cwd, trusted: trusted === true } : undefined;
}

function watchParent(session: Session, { cwd, trusted }: Project): LoadParent {
  const parentMachine: Machine = { ...session.machine, cwd };
  const loadHere = livePolicy(parentMachine, session.machine);
  const loadAtHome = cwd === session.machine.cwd ? undefined : livePolicy(parentMachine);
  return (agent, confined) => {
    const query = { trusted, agent: agent ?? session.agent(), options: session.options };
    const here = loadHere(query);
    return { here: confined ? asConfined(here) : here, atHome: loadAtHome?.(query) };
  };
}

/** Gives a session that is no subagent its policy back untouched. */
export function inheritance(session: Session): Session["inherit"] {
  // A parent that has been seen once is not forgotten when it exits.
  const seen = new Set<string>();
  const parents: LoadParent[] = [];
  return (own, agent) => {
    for (const id of ancestorsOf(session)) {
      const project = seen.has(id) ? undefined : projectOf(session, id);
      if (!project) continue;
      seen.add(id);
      // A parent that reads the very same files has nothing to add.
      const { cwd, trusted } = session.project();
      if (project.cwd !== cwd || project.trusted !== trusted) parents.push(watchParent(session, project));
    }
    return parents.length === 0
      ? own
      : withParents(own, () => parents.map((load) => load(agent, own.options.confined)));
  };
}

/** A parent's last mode still counts once it has gone. */
export function followParentMode(session: Session): Session["parentMode"] {
  const seen = new Map<string, Mode>();
  return () => {
    for (const id of ancestorsOf(session)) {
      const mode = processState().modes.get(id) ?? extrasOf(readMessage(mailboxOf(session, id).heartbeat) ?? {}).mode;
      if (isMode(mode)) seen.set(id, mode);
    }
    return seen.size > 0 ? [...seen.values()].reduce(stricterMode) : undefined;
  };
}

/** A subagent is confined if its parent is, or was when it went. */
export function followParentSandbox(session: Session): Session["parentSandbox"] {
  const seen = new Map<string, Wanted>();
  return () => {
    for (const id of ancestorsOf(session)) {
      const wanted = sandboxesWanted().get(id) ?? extrasOf(readMessage(mailboxOf(session, id).heartbeat) ?? {}).sandbox;
      if (isWanted(wanted)) seen.set(id, wanted);
    }
    return [...seen.values()].reduce(stricterWanted, "off");
  };
}

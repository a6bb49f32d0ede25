// Finds a subagent's parents and loads their files. policy/parents.ts says how far their rules count.
import { isRecord } from "../../basics/records.js";
import { isMode, type Mode, stricterMode } from "../../config/modes.js";
import { type LoadedPolicy, livePolicy, type PolicyQuery } from "../../node/live-policy.js";
import type { Machine } from "../../paths/disk.js";
import { isAbsolute } from "../../paths/syntax.js";
import { type Parent, withParents } from "../../policy/subagents/parents.js";
import type { SessionBase } from "../session/base.js";
import { isWanted, type Project, processState, stricterWanted, type Wanted } from "../session/process-state.js";
import { ancestorsOf } from "./ancestors.js";
import { extrasOf, mailboxOf, readMessage } from "./mailbox.js";

/** Who is acting in the subagent, and with which options. */
type Acting = Pick<PolicyQuery, "agent" | "options">;

/** A parent in another process says the same in its heartbeat. */
const heartbeatOf = (base: SessionBase, id: string): Record<string, unknown> =>
  extrasOf(readMessage(mailboxOf(base, id).heartbeat) ?? {});

function projectOf(base: SessionBase, parentId: string): Project | undefined {
  const project = processState().projects.get(parentId) ?? heartbeatOf(base, parentId).project;
  if (!isRecord(project) || typeof project.cwd !== "string") return undefined;
  const { cwd, trusted } = project;
  return isAbsolute(cwd, base.machine.platform) ? { cwd, trusted: trusted === true } : undefined;
}

/** Gives a parent's files as they are now. */
function watchParent({ machine }: SessionBase, { cwd, trusted }: Project): (acting: Acting) => Parent {
  const parentMachine: Machine = { ...machine, cwd };
  const loadHere = livePolicy(parentMachine, machine);
  const loadAtHome = cwd === machine.cwd ? undefined : livePolicy(parentMachine);
  return (acting) => ({ here: loadHere({ ...acting, trusted }), atHome: loadAtHome?.({ ...acting, trusted }) });
}

/** Gives a session that is no subagent its policy back untouched. */
export function inheritance(
  base: SessionBase,
  ownProject: () => Project,
  actingAs: (agent: string | undefined) => Acting,
): (own: LoadedPolicy, agent?: string) => LoadedPolicy {
  // A parent that has been seen once is not forgotten when it exits.
  const seen = new Set<string>();
  const parents: ReturnType<typeof watchParent>[] = [];
  return (own, agent) => {
    for (const id of ancestorsOf(base)) {
      const project = seen.has(id) ? undefined : projectOf(base, id);
      if (!project) continue;
      seen.add(id);
      // A parent that reads the very same files has nothing to add.
      const { cwd, trusted } = ownProject();
      if (project.cwd !== cwd || project.trusted !== trusted) parents.push(watchParent(base, project));
    }
    return parents.length === 0 ? own : withParents(own, () => parents.map((load) => load(actingAs(agent))));
  };
}

/** What each session above this one binds it to. A parent's last value still counts once it has gone. */
function followParents<Value>(
  base: SessionBase,
  key: "mode" | "sandbox",
  isValue: (value: unknown) => value is Value,
): () => Value[] {
  const seen = new Map<string, Value>();
  return () => {
    for (const id of ancestorsOf(base)) {
      const value = (processState().sessions.get(id) ?? heartbeatOf(base, id))[key];
      if (isValue(value)) seen.set(id, value);
    }
    return [...seen.values()];
  };
}

export function followParentMode(base: SessionBase): () => Mode | undefined {
  const modes = followParents(base, "mode", isMode);
  return () => modes().reduce<Mode | undefined>((strictest, mode) => stricterMode(mode, strictest ?? mode), undefined);
}

export function followParentSandbox(base: SessionBase): () => Wanted {
  const wanted = followParents(base, "sandbox", isWanted);
  return () => wanted().reduce(stricterWanted, "off");
}

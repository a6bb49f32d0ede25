// A parent's denies, applied in its subagent. Only asks are forwarded, so the parent never sees what the child allows.
import { isRecord } from "../../basics/records.js";
import { strictest, type ToolCall } from "../../config/types.js";
import { isPathWithinDirectory } from "../../engine/path.js";
import { type LoadedPolicy, livePolicy } from "../../node/live-policy.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { isAbsolute } from "../../paths/syntax.js";
import type { FullCheck } from "../../policy/check.js";
import { declaredEffects } from "../../policy/command-effects.js";
import { type FileUse, readCall } from "../../policy/request.js";
import { extrasOf } from "../compat/forwarding-files.js";
import { type Project, processState } from "../session/process-state.js";
import type { Session } from "../session/session.js";
import { ancestorsOf } from "./ancestors.js";
import { mailboxOf, readMessage } from "./mailbox.js";

/** What a parent's files have against a call. */
type Objections = (call: ToolCall) => FullCheck[];

const TOOL_FOR = { read: "read", write: "write", both: "edit" };

function projectOf(session: Session, parentId: string): Project | undefined {
  const inProcess = processState().projects.get(parentId);
  if (inProcess) return inProcess;
  const { project } = extrasOf(readMessage(mailboxOf(session, parentId).heartbeat) ?? {});
  if (!isRecord(project) || typeof project.cwd !== "string") return undefined;
  const { cwd, trusted } = project;
  return isAbsolute(cwd, session.machine.platform) ? { cwd, trusted: trusted === true } : undefined;
}

function filesOf({ machine, options, composition: { settings } }: LoadedPolicy, call: ToolCall): FileUse[] {
  return readCall(call, openDisk(machine), { settings, options, declared: declaredEffects(settings.commandEffects) })
    .files;
}

/** A rule such as `secrets/*` also means the parent's own `secrets`, wherever the child works. */
function objectionsToFile(parent: LoadedPolicy, { place, direction, tool }: FileUse): FullCheck[] {
  const { cwd, platform } = parent.machine;
  if (![place.path, place.real].some((path) => path && isPathWithinDirectory(path, cwd, platform))) return [];
  const { checks } = parent.decide({ tool: tool ?? TOOL_FOR[direction], input: { path: place.path } });
  // A catch-all has been applied from the child's directory, where the exceptions to it still match.
  const namesFile = ({ action, rule, surface }: FullCheck): boolean =>
    action === "deny" && rule !== undefined && rule.pattern !== "*" && (surface === "path" || surface === tool);
  return checks.filter((check) => namesFile(check) || check.cause.kind === "policy-file");
}

function objectionsOf(session: Session, { cwd, trusted }: Project): Objections {
  const parentMachine: Machine = { ...session.machine, cwd };
  const [fromChild, fromParent] = [livePolicy(parentMachine, session.machine), livePolicy(parentMachine)];
  return (call) => {
    const query = { trusted, agent: session.agent(), options: session.options };
    const policy = fromChild(query);
    // A broken file may have lost a deny, so its asks count too.
    const holds = ({ action }: FullCheck): boolean => action === "deny" || policy.composition.broken;
    const checks = policy.decide(call).checks.filter(holds);
    if (cwd === session.machine.cwd) return checks;
    const parent = fromParent(query);
    return [...checks, ...filesOf(policy, call).flatMap((use) => objectionsToFile(parent, use))];
  };
}

/** Gives a session that is no subagent its policy back untouched. */
export function inheritance(session: Session): Session["inherit"] {
  // A parent that has been seen once is not forgotten when it exits.
  const parents = new Map<string, Objections | "same files">();
  return (own) => {
    for (const id of ancestorsOf(session)) {
      const project = parents.has(id) ? undefined : projectOf(session, id);
      if (!project) continue;
      const { cwd, trusted } = session.project();
      const isSame = project.cwd === cwd && project.trusted === trusted;
      parents.set(id, isSame ? "same files" : objectionsOf(session, project));
    }
    if (parents.size === 0) return own;
    const decide: LoadedPolicy["decide"] = (call) => {
      const ours = own.decide(call);
      const theirs = [...parents.values()].flatMap((each) => (each === "same files" ? [] : each(call)));
      const checks = [...ours.checks, ...theirs];
      return { ...ours, checks, action: strictest(checks) };
    };
    return { ...own, decide };
  };
}

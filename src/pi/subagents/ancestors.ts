// Whether a session is a subagent, and whose.
import { join } from "node:path";
import { isPathWithinDirectory } from "../../engine/path.js";
import { sharedGlobal } from "../compat/globals.js";
import type { SessionBase } from "../session/base.js";

const PARENT_VARIABLES = ["PI_AGENT_ROUTER_PARENT_SESSION_ID", "PI_SUBAGENT_PARENT_SESSION"];

const CHILD_VARIABLES = [
  ...["PI_IS_SUBAGENT", "PI_AGENT_ROUTER_SUBAGENT", ...PARENT_VARIABLES],
  ..."SESSION_ID CHILD RUN_ID CHILD_AGENT DEPTH NAME ID SESSION ACTIVITY_FILE"
    .split(" ")
    .map((name) => `PI_SUBAGENT_${name}`),
];

/** Nearest first. */
export function ancestorsOf({ id, ctx }: SessionBase): string[] {
  const registry = sharedGlobal("subagent-registry");
  const lineage = [id];
  for (
    let parent = registry.get(id)?.parentSessionId;
    parent && !lineage.includes(parent);
    parent = registry.get(parent)?.parentSessionId
  ) {
    lineage.push(parent);
  }
  const named = [...lineage, ...PARENT_VARIABLES.map((name) => process.env[name]?.trim() ?? "")].filter(
    (each) => ![id, "", "unknown"].includes(each),
  );
  // Some extensions run a subagent in this process and announce nothing. If this session has no UI, and just one other
  // session in the process takes requests, that one must be its parent.
  const serving = sharedGlobal("serving-registry")
    .servingIds()
    .filter((each) => each !== id);
  return named.length === 0 && !ctx.hasUI && serving.length === 1 ? serving : named;
}

export function isSubagent(session: SessionBase): boolean {
  const { id, ctx, machine } = session;
  return (
    sharedGlobal("subagent-registry").has(id) ||
    CHILD_VARIABLES.some((name) => process.env[name]?.trim()) ||
    isPathWithinDirectory(
      ctx.sessionManager.getSessionDir() ?? "",
      join(machine.agentDir, "subagent-sessions"),
      machine.platform,
    ) ||
    ancestorsOf(session).length > 0
  );
}

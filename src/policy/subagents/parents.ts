// A parent's rules as layers of its subagent's policy. Only asks are forwarded, so the parent never sees a call that
// the subagent allows, and its denies have to be applied here.
import type { ToolCall } from "../../config/types.js";
import { isPathWithinDirectory } from "../../engine/path.js";
import { openDisk } from "../../paths/disk.js";
import type { FileAccess } from "../access/accesses.js";
import { decisionOf, type FullCheck, strictestOf } from "../check.js";
import { isLent } from "../lifts/lending.js";
import type { CompiledPolicy } from "../policy.js";
import { addLayer } from "../rules/layers.js";
import type { Standing } from "../rules/rule-set.js";
import type { Terms } from "../types.js";

export type Parent = {
  /** The parent's files, with relative patterns taken from the subagent's directory. */
  here: CompiledPolicy;
  /** The same files from the parent's own directory, if that is another. */
  atHome?: CompiledPolicy;
};

const IN_FULL: Standing = { origin: "parent", counts: "in-full" };
const DENIES_ONLY: Standing = { origin: "parent", counts: "denies-only" };

const TOOL_FOR = { read: "read", write: "write", both: "edit" };

/** A broken file may have lost a deny, so then the parent's asks count too. */
const standingOf = ({ composition }: CompiledPolicy): Standing => (composition.broken ? IN_FULL : DENIES_ONLY);

/** A rule such as `secrets/*` also means the parent's own `secrets`, wherever the subagent works. */
function checkAtHome(parent: CompiledPolicy, { place, direction, tool, effect }: FileAccess): FullCheck[] {
  const { cwd, platform } = parent.machine;
  if (![place.path, place.real].some((path) => path && isPathWithinDirectory(path, cwd, platform))) return [];
  if (effect === "loaded" && isLent(parent, openDisk(parent.machine), place.path)) return [];
  const { checks } = parent.decide({ tool: tool ?? TOOL_FOR[direction], input: { path: place.path } });
  // `"*": "deny"` is left out. It has been applied from the subagent's directory, where its exceptions still match.
  const namesFile = ({ action, rule, surface }: FullCheck): boolean =>
    action === "deny" && rule !== undefined && rule.pattern !== "*" && (surface === "path" || surface === tool);
  return checks.filter((check) => namesFile(check) || check.cause.kind === "policy-file");
}

function addParent(own: FullCheck[], { here, atHome }: Parent, call: ToolCall, terms: Terms): FullCheck[] {
  const theirs = here.decide(call, terms);
  const checks = addLayer(own, standingOf(here), theirs.checks);
  if (!atHome) return checks;
  const onFiles = theirs.accesses.flatMap((access) => (access.kind === "file" ? checkAtHome(atHome, access) : []));
  return addLayer(checks, IN_FULL, onFiles);
}

/** The parents come after the subagent's own approvals and yolo, which therefore lift nothing of theirs. */
export function withParents<Own extends CompiledPolicy>(own: Own, parents: () => readonly Parent[]): Own {
  const decide: CompiledPolicy["decide"] = (call, terms, reading) => {
    const decision = own.decide(call, terms, reading);
    const confined = terms?.confined ?? own.options.confined;
    const all = parents().reduce((soFar, parent) => addParent(soFar, parent, call, { confined }), decision.checks);
    return { ...decisionOf(all, decision), wayRound: decision.wayRound };
  };
  const lookUp: CompiledPolicy["lookUp"] = (query) =>
    strictestOf(
      parents().reduce(
        (soFar, { here }) => addLayer(soFar, standingOf(here), [here.lookUp(query)]),
        [own.lookUp(query)],
      ),
    );
  const policies = (): CompiledPolicy[] => parents().flatMap(({ here, atHome }) => (atHome ? [here, atHome] : [here]));
  return { ...own, decide, lookUp, parents: policies };
}

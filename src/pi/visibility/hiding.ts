// Keeps what is always denied out of the model's sight. This only saves wasted calls: the gate is what enforces.
import type { BeforeAgentStartEvent, BeforeAgentStartEventResult, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isAlwaysDenied } from "../../policy/always-denied.js";
import type { Session } from "../session/session.js";

/** Only a tool that we hid is ever brought back. */
export function hideTools(pi: ExtensionAPI, session: Session): void {
  const policy = session.refreshPolicy({ forMcp: true });
  const active = pi.getActiveTools();
  const wanted = [...new Set([...active, ...session.hiddenTools])];
  session.hiddenTools = wanted.filter((tool) => isAlwaysDenied(policy, tool));
  const offered = wanted.filter((tool) => !session.hiddenTools.includes(tool));
  if (offered.join() !== active.join()) pi.setActiveTools(offered);
}

/** After a reload nobody would remember which tools to bring back. */
export function restoreTools(pi: ExtensionAPI, session: Session): void {
  if (session.hiddenTools.length > 0) pi.setActiveTools([...new Set([...pi.getActiveTools(), ...session.hiddenTools])]);
}

type Skill = { name: string; path: string };

/** A skill's files share its rule, so the policy must know of it, even if it is not in the prompt. */
export function learnSkills(pi: ExtensionAPI, session: Session, prompted: readonly Skill[] = []): void {
  const loaded = pi
    .getCommands()
    .filter(({ source }) => source === "skill")
    .map(({ name, sourceInfo }) => ({ name: name.replace(/^skill:/, ""), path: sourceInfo.path }));
  const known = session.options.skills ?? [];
  const skills = new Map([...known, ...loaded, ...prompted].map((skill) => [`${skill.name}\0${skill.path}`, skill]));
  if (skills.size > known.length) session.options = { ...session.options, skills: [...skills.values()] };
}

export function hideSkills(session: Session, event: BeforeAgentStartEvent): BeforeAgentStartEventResult | undefined {
  const options = event.systemPromptOptions;
  const all = options?.skills ?? [];
  const policy = session.refreshPolicy();
  const denied = new Set(
    all.map(({ name }) => name).filter((name) => policy.evaluate("skill", name).action === "deny"),
  );
  if (denied.size === 0) return undefined;
  // Returning a prompt would freeze it and drop later sections, so that is left for the Pi that has none.
  const hasSections: boolean = "sections" in options;
  if (hasSections) {
    options.skills = all.filter(({ name }) => !denied.has(name));
    return undefined;
  }
  const entry = /[ \t]*<skill>\s*<name>([^<]*)<\/name>[\s\S]*?<\/skill>\n?/g;
  return { systemPrompt: event.systemPrompt.replace(entry, (whole, name: string) => (denied.has(name) ? "" : whole)) };
}

// Tells the policy which skills there are, and keeps those that it denies out of the system prompt.
import type { BeforeAgentStartEvent, BeforeAgentStartEventResult, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { evaluate } from "../../policy/look-up.js";
import type { Session } from "../session/session.js";

type Skill = { name: string; path: string };

/** A skill's rule also covers reading its files, so the policy must know every skill, even one not in the prompt. */
export function learnSkills(pi: ExtensionAPI, session: Session, prompted: readonly Skill[] = []): void {
  const loaded = pi
    .getCommands()
    .filter(({ source }) => source === "skill")
    .map(({ name, sourceInfo }) => ({ name: name.replace(/^skill:/, ""), path: sourceInfo.path }));
  const known = session.policy.options().skills ?? [];
  const skills = new Map([...known, ...loaded, ...prompted].map((skill) => [`${skill.name}\0${skill.path}`, skill]));
  if (skills.size > known.length) session.policy.setOptions({ skills: [...skills.values()] });
}

export function hideSkills(session: Session, event: BeforeAgentStartEvent): BeforeAgentStartEventResult | undefined {
  const options = event.systemPromptOptions;
  const all = options?.skills ?? [];
  const policy = session.policy.current();
  const denied = new Set(
    all.map(({ name }) => name).filter((name) => evaluate(policy, "skill", name).action === "deny"),
  );
  if (denied.size === 0) return undefined;
  // Newer Pi builds the prompt from sections, and a prompt that we returned would drop those that are added after us.
  // So there we change the list of skills, and only in older Pi do we cut them out of the text.
  const hasSections: boolean = "sections" in options;
  if (hasSections) {
    options.skills = all.filter(({ name }) => !denied.has(name));
    return undefined;
  }
  const entry = /[ \t]*<skill>\s*<name>([^<]*)<\/name>[\s\S]*?<\/skill>\n?/g;
  return { systemPrompt: event.systemPrompt.replace(entry, (whole, name: string) => (denied.has(name) ? "" : whole)) };
}

// Saves rules in the user's or the project's config, and says where they went and whether they count.
import { lintPolicy } from "../../analysis/lint.js";
import { parseSource } from "../../config/parse.js";
import { isStricter, type Rule } from "../../config/types.js";
import { findRule, type NewRule, withRule } from "../../config/with-rule.js";
import { withPreset } from "../../config/with-settings.js";
import { editConfig } from "../../node/edit-config.js";
import { overruledBy, presetToKeep } from "../../policy/advice/new-rule.js";
import { oneLine } from "../../report/printable.js";
import type { Session } from "./session.js";

const describe = ({ action, surface, pattern }: NewRule): string => `${action} ${surface} "${oneLine(pattern)}"`;

function whyMoot(session: Session, rule: Rule): string[] {
  const policy = session.policy.current({ forMcp: true });
  const ownerOf = ({ source }: Rule): string | undefined =>
    policy.composition.files.find(({ config }) => config.name === source)?.owner;
  const other = overruledBy(policy, rule);
  if (ownerOf(rule) === "untrusted" && (rule.action === "allow" || (other && isStricter(other.action, rule.action))))
    return ["It has no effect yet, because an untrusted project can only tighten. Run /trust, and restart Pi."];
  if (!other) return [];
  const kind = other.locked ? "a locked rule" : "another rule";
  return [`But ${kind} wins over it: ${describe(other)} (${session.shortPath(other.source)}:${other.line}).`];
}

/** What `pi-permit lint` would say of the rule, such as that it names a directory but not the files in it. */
const mistakesIn = (session: Session, rule: Rule): string[] =>
  lintPolicy(session.policy.current().sources, session.machine)
    .filter(({ source, line, column }) => source === rule.source && line === rule.line && column === rule.column)
    .map(({ message }) => message);

/** All of the rules are saved, or none. Resolves to the text for the user. */
export async function addRule(
  session: Session,
  scope: "project" | "global",
  rules: readonly NewRule[],
): Promise<string> {
  const path = session.files[scope].config;
  const shown = session.shortPath(path);
  let saved = "";
  let preset: ReturnType<typeof presetToKeep>;
  await editConfig(path, shown, (text) => {
    preset = presetToKeep(session.policy.current().sources, session.machine, scope);
    saved = rules.reduce(withRule, preset ? withPreset(text, preset) : text);
    return saved;
  });
  const written = parseSource({ text: saved, name: path }).rules;
  const lines = rules
    .flatMap((rule) => findRule(written, rule) ?? [])
    .flatMap((rule) => [
      `Saved ${describe(rule)} in ${shown}:${rule.line}`,
      ...whyMoot(session, rule),
      ...mistakesIn(session, rule),
    ]);
  if (preset) lines.push(`The file extends "${preset}", so the rules that applied before still do.`);
  return lines.join("\n");
}

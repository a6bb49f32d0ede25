// Listing the rules, and adding one.
import { didYouMean } from "../../config/spelling.js";
import { BUILT_IN_SURFACES } from "../../config/surfaces.js";
import { type Action, formatDiagnostic } from "../../config/types.js";
import { findProgram } from "../../programs/catalog.js";
import { OWNER_NOTES } from "../../report/files.js";
import { oneLine } from "../../report/printable.js";
import { addRule } from "../session/add-rule.js";
import type { Session } from "../session/session.js";
import { splitWord, takeScope, unquote } from "./arguments.js";

const MOST_RULES = 150;

export function showRules(session: Session, surface: string): string[] {
  const { composition, diagnostics } = session.policy.current();
  const rules = composition.files.flatMap(({ owner, config }) =>
    config.rules.filter((rule) => surface === "" || rule.surface === surface).map((rule) => ({ owner, rule })),
  );
  const lines = rules.slice(0, MOST_RULES).flatMap(({ owner, rule }, index) => {
    const heading = `${session.shortPath(rule.source)}${OWNER_NOTES[owner] ? ` (${OWNER_NOTES[owner]})` : ""}`;
    const what = rule.surface === "*" ? "(fallback)" : `${rule.surface}: ${oneLine(rule.pattern)}`;
    const line = `${String(rule.line).padStart(5)}  ${rule.action.padEnd(5)}  ${what}${rule.locked ? " (locked)" : ""}`;
    return rule.source === rules[index - 1]?.rule.source ? [line] : [heading, line];
  });
  if (rules.length > MOST_RULES)
    lines.push(`… and ${rules.length - MOST_RULES} more. Name a surface to narrow the list.`);
  const intro = rules.length > 0 ? "The last matching rule of a surface wins." : "There are no such rules.";
  return [intro, ...lines, ...diagnostics.map(formatDiagnostic)];
}

/** Any name could be some extension's tool, so a slip would be saved as a rule that never applies. */
function whyNotASurface(action: Action, surface: string, pattern: string): string | undefined {
  if (BUILT_IN_SURFACES.includes(surface))
    return pattern === "" ? `Give a pattern too. For all of ${surface}, that is *.` : undefined;
  const typed = oneLine(`${surface} ${pattern}`.trim());
  if (findProgram(surface))
    return `"${surface}" is a program, not a surface. Try: /permissions ${action} bash ${typed}`;
  const hint = didYouMean(surface, BUILT_IN_SURFACES);
  if (pattern === "" || (pattern === "*" && !hint)) return undefined;
  return `"${oneLine(surface)}" is not a surface with patterns.${hint || ` Those are ${BUILT_IN_SURFACES.join(", ")}.`}`;
}

export async function saveRule(action: Action, session: Session, argument: string): Promise<string[]> {
  const [scope = "global", words] = takeScope(argument);
  const [first, rest] = splitWord(words);
  const [surface, pattern] = [unquote(first), unquote(rest)];
  if (surface === "") throw new Error(`Give a surface and a pattern, as in: /permissions ${action} bash npm test *`);
  const fault = whyNotASurface(action, surface, pattern);
  if (fault) throw new Error(fault);
  return [await addRule(session, scope, [{ surface, pattern: pattern || "*", action }])];
}

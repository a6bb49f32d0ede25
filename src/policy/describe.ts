// Decisions in words, for the model, the prompt, the CLI and the playground alike.
import { isGate } from "../config/surfaces.js";
import type { Rule } from "../config/types.js";
import { type Finding, spellingsOf, surfacesOf } from "./finding.js";
import type { CompiledPolicy, Verdict } from "./policy.js";
import type { Cause } from "./types.js";

/** How a source's name is shown, for example with `~` for the home directory. */
export type ShowSource = (source: string) => string;

const PLAIN_CAUSES: Partial<Record<Cause["kind"], string>> = {
  privileged: "it runs as another user, and no rule names it",
  "policy-file": "it changes a file that controls this policy",
  "broken-config": "a config file is broken, so nothing is allowed unasked",
  forwarded: "the subagent's own policy asks",
  harmless: "harmless beside a real command",
  infrastructure: "one of Pi's own files",
  "mcp-baseline": "implied by an mcp allow",
  yolo: "yoloMode is on",
  "auto-approve": "auto-approve is on",
};

const DOING = { read: "reading", write: "writing", both: "reading and writing" };

/** Makes control characters, escape sequences and invisible marks show rather than act. Line breaks stay. */
export function visible(text: string): string {
  return text.replace(/[^\P{C}\n]|[\u2028\u2029\u115f\u1160\u3164\uffa0]/gu, (char) => {
    const code = char.codePointAt(0) ?? 0;
    return (
      { "\t": "\\t", "\r": "\\r" }[char] ??
      (code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`)
    );
  });
}

/** Visible, on one line, and at most `width` characters. */
export function oneLine(text: string, width = 200): string {
  const line = visible(text.slice(0, width + 1)).replaceAll("\n", "\\n");
  return line.length > width ? `${line.slice(0, width - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

export const showRule = ({ pattern, source, line }: Rule, show: ShowSource = String): string =>
  `"${oneLine(pattern)}" (${show(source)}:${line})`;

/** Why a check came out as it did, as a clause. */
export function describeCause({ cause, rule, command, action }: Finding, show: ShowSource = String): string {
  const taint =
    command?.taintedBy && action !== "allow" ? `; no other allow counts once ${command.taintedBy} is set` : "";
  if (cause.kind === "fallback") {
    return `no rule matches, so the fallback applies${cause.source ? ` (${show(cause.source)}:${cause.line})` : ""}${taint}`;
  }
  if (cause.kind === "approval") return `approved as "${oneLine(cause.pattern)}"`;
  if (cause.kind === "error") return `pi-permit failed: ${oneLine(cause.detail)}`;
  if ("detail" in cause) return `it cannot be checked: ${oneLine(cause.detail)}`;
  if (!rule) return PLAIN_CAUSES[cause.kind] ?? cause.kind;
  if (cause.kind === "unknown-word")
    return `a word known only at run time could match the ${rule.action} rule ${showRule(rule, show)}`;
  return `${rule.surface} rule ${showRule(rule, show)}${taint}`;
}

/** What a check is about, as a noun phrase. */
export function describeSubject({ surface, value, direction, place, span, cause }: Finding, width?: number): string {
  if (cause.kind === "forwarded") return "this call";
  const shown = oneLine(value, width);
  const target = place?.real && place.real !== place.path ? ` (which leads to ${oneLine(place.real, width)})` : "";
  if (direction) return `${DOING[direction]} ${shown}${target}${surface === "path" ? "" : " outside the project"}`;
  if (place) return `${span ? "redirecting to" : `the ${surface} tool on`} ${shown}${target}`;
  if (isGate(surface)) return `the path ${shown}`;
  if (surface === "bash" || surface === "powershell") return `the command \`${shown}\``;
  if (surface === "skill" || surface === "mcp") return `the ${surface === "mcp" ? "MCP call" : surface} ${shown}`;
  return `the ${oneLine(surface)} tool`;
}

/** The findings that gave a verdict its action, each once. */
export function decidingFindings({ action, findings }: Verdict): Finding[] {
  const deciding = findings.filter((finding) => finding.action === action);
  const byKey = new Map(
    deciding.toReversed().map((each) => [`${each.surface} ${each.direction} ${each.cause.kind} ${each.value}`, each]),
  );
  const kept = new Set(byKey.values());
  return deciding.filter((finding) => kept.has(finding));
}

/** What the model is told about a denied call. */
export function describeDenial(verdict: Verdict, show?: ShowSource): string {
  const denials = decidingFindings(verdict);
  const finding = denials.find(({ rule }) => rule?.reason) ?? denials[0];
  if (!finding) return "pi-permit denied this call.";
  if (finding.cause.kind === "error") return `This call was blocked because ${describeCause(finding)}.`;
  const by = finding.rule ? ` by the ${describeCause(finding, show)}` : `: ${describeCause(finding, show)}`;
  const reason = finding.rule?.reason ? ` Reason: ${finding.rule.reason}` : "";
  return `pi-permit denied ${describeSubject(finding)}${by}.${reason}`;
}

const MOST_OVERRIDDEN = 20;

/** The earlier rules that also match, latest first. */
export function overriddenRules({ books }: CompiledPolicy, finding: Finding): Rule[] {
  const { rule, cause } = finding;
  const table = books.at(-1)?.table(surfacesOf(finding)[0] ?? finding.surface);
  if (!table || !rule || cause.kind !== "rule") return [];
  const spellings = spellingsOf(finding);
  const rules: Rule[] = [];
  for (let below = table.rules.indexOf(rule); below > 0 && rules.length < MOST_OVERRIDDEN; ) {
    const limit = below;
    below = Math.max(...spellings.map((text) => table.last(text, limit)));
    const earlier = table.rules[below];
    if (earlier) rules.push(earlier);
  }
  return rules;
}

// A draft as the text of a config, and an agent's rules as the frontmatter of its file.
import { FALLBACK } from "../config/rules.js";
import { DIRECTED_SURFACES, tablesOf, undirected } from "../config/surfaces.js";
import { bySurface, type Draft, type DraftRule, isSameRule, shortened } from "./draft.js";

/** A line break in a rule must not end the comment that quotes it, nor U+FFFD make the file look garbled. */
const comment = (text: string): string => `// ${text.replace(/[\p{C}\u2028\u2029\ufffd]/gu, " ")}`.trimEnd();

/** The rules that both directions start with are written once, on `path` or `external_directory`, which ranks before them. */
function withDirectionsJoined(rules: readonly DraftRule[]): Map<string, DraftRule[]> {
  const groups = bySurface(rules);
  const joined = new Map<string, DraftRule[]>();
  for (const [surface, own] of groups) {
    const both = undirected(surface);
    if (!DIRECTED_SURFACES.includes(surface)) {
      joined.set(surface, own);
      continue;
    }
    const [read = [], write = []] = tablesOf(both).map((name) => groups.get(name));
    const parting = read.findIndex((rule, at) => !isSameRule(rule, write[at]));
    const shared = parting < 0 ? read.length : parting;
    if (shared > 0) joined.set(both, read.slice(0, shared));
    if (shared < own.length) joined.set(surface, own.slice(shared));
  }
  return joined;
}

const printValue = ({ action, locked }: DraftRule): string =>
  locked ? `{ "action": "${action}", "locked": true }` : `"${action}"`;

/** A map with no other keys than these would be read as one rule. */
const isLikeOneRule = (rules: readonly DraftRule[]): boolean =>
  rules.every(({ pattern }) => /^(action|reason|locked)$/.test(pattern));

function surfaceLines(surface: string, rules: readonly DraftRule[], comma: string): string[] {
  const key = `    ${JSON.stringify(surface)}:`;
  const [first] = rules;
  if (first?.pattern === "*" && rules.length === 1)
    return [`${key} ${printValue(first)}${comma}${surface === FALLBACK ? "" : ` ${comment(shortened(first.from))}`}`];
  const lines = rules.map((rule, at) => {
    const line = `      ${JSON.stringify(rule.pattern)}: ${printValue(rule)}${at < rules.length - 1 ? "," : ""}`;
    return rule.from === rules[at - 1]?.from ? line : `${line} ${comment(shortened(rule.from))}`;
  });
  const padding = isLikeOneRule(rules) ? ['      "_comment": "These keys are patterns.",'] : [];
  return [`${key} {`, ...padding, ...lines, `    }${comma}`];
}

export function printAgent(rules: readonly DraftRule[]): string {
  const lines = [...withDirectionsJoined(rules)].flatMap(([surface, own]) =>
    own.length === 1 && own[0]?.pattern === "*"
      ? [`  ${JSON.stringify(surface)}: ${own[0].action}`]
      : [
          `  ${JSON.stringify(surface)}:`,
          ...own.map(({ pattern, action }) => `    ${JSON.stringify(pattern)}: ${action}`),
        ],
  );
  return ["---", "permission:", ...lines, "---", ""].join("\n");
}

export function printDraft(
  { settings, rules, notes, hints, overridden }: Draft,
  origin: string,
  agents: Record<string, string>,
): string {
  const surfaces = [...withDirectionsJoined(rules)].sort(([a], [b]) => Number(b === FALLBACK) - Number(a === FALLBACK));
  return [
    comment(`Imported from ${origin}. Within a surface the last matching rule wins.`),
    comment('To deny the usual secret files too, as the starter policy does, add "extends": ["secrets"].'),
    ...hints.map(comment),
    ...[...overridden].flatMap(([winner, losers]) =>
      ["", `Left out, since ${winner} always wins:`, ...[...losers].map((each) => `  ${each}`)].map(comment),
    ),
    ...(notes.length > 0 ? ["//", "// No exact equivalent:", ...notes.map((note) => comment(`- ${note}`))] : []),
    "{",
    ...Object.entries(settings).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},`),
    '  "permission": {',
    ...surfaces.flatMap(([surface, own], at) => surfaceLines(surface, own, at < surfaces.length - 1 ? "," : "")),
    "  }",
    "}",
    ...Object.entries(agents).flatMap(([name, text]) => [
      "",
      ...[`The frontmatter for .pi/agents/${name}.md:`, ...text.trimEnd().split("\n")].map(comment),
    ]),
    "",
  ].join("\n");
}

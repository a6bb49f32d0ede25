// A config being put together, and its text.
import type { Action } from "../config/types.js";

type DraftRule = { surface: string; pattern: string; action: Action; from: string };

export type Draft = {
  fallback: Action;
  yolo: boolean;
  /** In rank order. */
  rules: DraftRule[];
  /** What has no equivalent. */
  notes: string[];
  hints: string[];
};

export function addRules(
  draft: Draft,
  surfaces: readonly string[],
  patterns: readonly string[],
  action: Action,
  from: string,
): void {
  for (const surface of surfaces) for (const pattern of patterns) draft.rules.push({ surface, pattern, action, from });
}

/** A line break in a rule must not end the comment that quotes it. */
const comment = (text: string): string => `// ${text.replace(/[\p{C}\u2028\u2029]/gu, " ")}`;

function surfaceLines(surface: string, all: readonly DraftRule[]): string[] {
  // What comes before a catch-all, or before its own repeat, can never win.
  const live = all.slice(
    Math.max(
      0,
      all.findLastIndex(({ pattern }) => pattern === "*"),
    ),
  );
  const last = new Map(live.map((rule) => [rule.pattern, rule]));
  const rules = live.filter((rule) => last.get(rule.pattern) === rule);
  return [
    `    ${JSON.stringify(surface)}: {`,
    ...rules.map(
      ({ pattern, action, from }, index) =>
        `      ${JSON.stringify(pattern)}: "${action}"${index < rules.length - 1 ? "," : ""} ${comment(from)}`,
    ),
    "    }",
  ];
}

export function printDraft({ fallback, yolo, rules, notes, hints }: Draft, origin: string): string {
  const bySurface = new Map<string, DraftRule[]>();
  for (const rule of rules) bySurface.get(rule.surface)?.push(rule) ?? bySurface.set(rule.surface, [rule]);
  const surfaces = [...bySurface].map(([surface, own]) => surfaceLines(surface, own).join("\n"));
  return [
    comment(`Imported from ${origin}. Within a surface the last matching rule wins.`),
    ...hints.map(comment),
    ...(notes.length > 0 ? ["//", "// No exact equivalent:", ...notes.map((note) => comment(`- ${note}`))] : []),
    "{",
    ...(yolo ? ['  "yoloMode": true,'] : []),
    '  "permission": {',
    [`    "*": "${fallback}"`, ...surfaces].join(",\n"),
    "  }",
    "}",
    "",
  ].join("\n");
}

// A config being put together.
import { isRecord } from "../basics/records.js";
import { withoutPlaceholders } from "../config/placeholders.js";
import { FALLBACK } from "../config/rules.js";
import { BUILT_IN_SURFACES, isPathSurface } from "../config/surfaces.js";
import type { Action } from "../config/types.js";

export type Verdict = {
  action: Action;
  locked?: boolean;
  /** The rule or setting of the other agent that this comes from. */
  from: string;
  /** For a rule that the file has, the name of its agent, or else the empty string. A default has none. */
  owner?: string;
};

export type DraftRule = Verdict & { surface: string; pattern: string };

export type Draft = {
  /** The keys beside `permission`. */
  settings: Record<string, unknown>;
  /** In rank order. The fallback is the last rule on the surface `*`. */
  rules: DraftRule[];
  /** What has no exact equivalent. */
  notes: string[];
  /** What else a reader of the config should know. */
  hints: string[];
  /** By the rule that always wins, the rules that are left out for it. */
  overridden: Map<string, Set<string>>;
};

/** Records why the entry in hand has no exact equivalent. */
export type Note = (why: string) => void;

export const EDIT_TOOLS = ["edit", "write"];

export const emptyDraft = (): Draft => ({ settings: {}, rules: [], notes: [], hints: [], overridden: new Map() });

export const isSandboxed = ({ settings: { sandbox } }: Draft): boolean => isRecord(sandbox) && sandbox.enabled === true;

/** Saved approvals can hold whole scripts. */
export const shortened = (text: string): string => (text.length > 100 ? `${text.slice(0, 100)}…` : text);

export const noteOn =
  (draft: Draft, { action, from }: Verdict): Note =>
  (why) =>
    void draft.notes.push(`${action} ${shortened(from)}: ${why}`);

/** An agent's rule is meant to override the file's, but within one list that is usually a mistake. */
export function recordOverridden(draft: Draft, rule: Verdict, winner: Verdict): void {
  if (rule.owner === undefined || (winner.owner ?? rule.owner) !== rule.owner) return;
  const key = `${winner.action} ${shortened(winner.from)}`;
  draft.overridden.set(key, (draft.overridden.get(key) ?? new Set<string>()).add(shortened(rule.from)));
}

export const rulesOn = (
  surfaces: readonly string[],
  patterns: readonly string[],
  { action, locked, from, owner }: Verdict,
): DraftRule[] =>
  surfaces.flatMap((surface) =>
    patterns
      // To the other agents, `{uid}` is a folder's name.
      .map((pattern) => (isPathSurface(surface) ? withoutPlaceholders(pattern) : pattern))
      .map((pattern) => ({ surface, pattern, action, locked, from, owner })),
  );

export function addRules(
  draft: Draft,
  surfaces: readonly string[],
  patterns: readonly string[],
  verdict: Verdict,
): void {
  draft.rules.push(...rulesOn(surfaces, patterns, verdict));
}

export function bySurface(rules: readonly DraftRule[]): Map<string, DraftRule[]> {
  const groups = new Map<string, DraftRule[]>();
  for (const rule of rules) groups.get(rule.surface)?.push(rule) ?? groups.set(rule.surface, [rule]);
  return groups;
}

export const isSameRule = (a: DraftRule, b: DraftRule | undefined): boolean =>
  a.pattern === b?.pattern && a.action === b.action && Boolean(a.locked) === Boolean(b.locked);

/** Its surface is the name of an extension's tool, or a wildcard for several. */
export const isOnOtherTool = ({ surface }: DraftRule): boolean =>
  surface !== FALLBACK && !BUILT_IN_SURFACES.includes(surface);

export const otherToolsIn = (rules: readonly DraftRule[]): string[] =>
  rules.filter(isOnOtherTool).map(({ surface }) => surface);

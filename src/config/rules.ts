// The `permission` map, as ordered rules.
import { CONFIG_LIMITS, NOT_UTF8, TOO_LONG, TOO_MANY_RULES } from "./limits.js";
import { didYouMean, nearest } from "./spelling.js";
import { BUILT_IN_SURFACES, DIRECTED_SURFACES, isPathSurface } from "./surfaces.js";
import { type Entry, entries, quote, type Reporter, type Tree } from "./tree.js";
import { ACTIONS, type Action, type Rule } from "./types.js";

/** `permission["*"]` is kept as a rule on this surface. It ranks below every other rule. */
export const FALLBACK = "*";

const LONGEST_REASON = 500;

/** Names seen in public configs for a built-in surface. */
const MISNAMED: ReadonlyMap<string, string> = new Map([
  ["paths", "path"],
  ["skills", "skill"],
  ["external_directories", "external_directory"],
  ["external-directory", "external_directory"],
  ["externaldirectory", "external_directory"],
]);

type RuleValue = Pick<Rule, "action" | "reason" | "locked">;

const asAction = (value: unknown): Action | undefined =>
  ACTIONS.find((action) => action === value) ??
  ACTIONS.find((action) => action === String(value).normalize("NFKC").trim().toLowerCase());

/** JSON has no comments, so people write them as keys. */
const isComment = ({ key, value }: Entry): boolean =>
  /^([_$]+(comment|note|doc)|\/\/( |\d*$))/i.test(key) && value.type !== "object" && !asAction(value.value);

function readAction(tree: Tree, report: Reporter): Action | undefined {
  const action = asAction(tree.value);
  if (action) return action;
  const expected = ' Use "allow", "ask" or "deny".';
  const message =
    typeof tree.value === "string"
      ? `Unknown action ${quote(tree.value)}.${didYouMean(tree.value, ACTIONS) || expected}`
      : `Expected an action, not ${tree.type === "array" ? "a list" : (tree.value ?? tree.type)}.${expected}`;
  report.error(tree.offset, "unknown-action", message);
  return undefined;
}

function readLocked({ value, offset }: Tree, report: Reporter): true | undefined {
  if (typeof value !== "boolean") report.error(offset, "bad-value", '"locked" must be true or false.');
  return value === false ? undefined : true;
}

function readRuleValue(tree: Tree, report: Reporter): RuleValue | undefined {
  if (tree.type !== "object") {
    const action = readAction(tree, report);
    return action && { action };
  }
  const fields = entries(tree);
  const ruleValue: Partial<RuleValue> = {};
  if (!fields.some(({ key }) => key === "action")) {
    report.error(tree.offset, "unknown-action", 'Expected an action, as in {"action": "deny", "reason": "…"}.');
  }
  for (const { key, offset, value } of fields) {
    if (key === "action") ruleValue.action = readAction(value, report);
    else if (key === "locked") ruleValue.locked = readLocked(value, report);
    // A misspelt `locked` would leave the rule open to be lifted.
    else if (key !== "reason" && nearest(key, ["locked"]))
      report.error(offset, "unknown-key", `Unknown key ${quote(key)}. Did you mean "locked"?`);
    else if (key !== "reason") report.warn(offset, "unknown-key", `Unknown key ${quote(key)} is ignored.`);
    else if (typeof value.value !== "string") report.warn(value.offset, "bad-value", "A reason must be a string.");
    else {
      if (value.value.length > LONGEST_REASON)
        report.warn(value.offset, "bad-value", "A reason is cut at 500 characters.");
      ruleValue.reason = value.value.slice(0, LONGEST_REASON);
    }
  }
  if (ruleValue.locked && ruleValue.action === "allow") {
    report.warn(tree.offset, "bad-value", '"locked" is ignored: only an ask or a deny can be locked.');
    ruleValue.locked = undefined;
  }
  return ruleValue.action && { action: ruleValue.action, reason: ruleValue.reason, locked: ruleValue.locked };
}

function patternFault(surface: string, pattern: string): [code: string, message: string] | undefined {
  if (pattern === "") return ["empty-pattern", 'A pattern cannot be empty. Use "*" to match everything.'];
  if (pattern.length > CONFIG_LIMITS.patternLength) return ["limit", TOO_LONG];
  if (pattern.includes("\ufffd")) return ["encoding", NOT_UTF8];
  if (isPathSurface(surface) && /[\b\f\n\r\t]/.test(pattern)) {
    return ["backslash", "A backslash in this path became a control character, such as \\t. Write \\\\ or /."];
  }
  return undefined;
}

/**
 * The fast path "plain rule": the value is exactly an action, and the pattern has no fault on any surface. There is then
 * nothing to report.
 */
function plainAction({ key, value: { value } }: Entry): Action | undefined {
  if (key === "" || key.length > CONFIG_LIMITS.patternLength || /[\b\f\n\r\t\ufffd]/.test(key)) return undefined;
  // The constants are returned, so that the rules do not each keep a copy of the word.
  return value === "allow" ? "allow" : value === "deny" ? "deny" : value === "ask" ? "ask" : undefined;
}

/** As `path_wrote` is. */
export const isLikeDirectedSurface = (key: string): boolean => /^(path|external_directory)_[^*?]*$/i.test(key.trim());

/** The surfaces that a key applies to. */
function surfacesOf({ key, offset }: Entry, report: Reporter): string[] {
  const lower = key.trim().toLowerCase();
  if (BUILT_IN_SURFACES.includes(lower)) return [lower];
  const meant = MISNAMED.get(lower);
  if (meant) {
    report.warn(offset, "misnamed-surface", `${quote(key)} is read as "${meant}". Rename it.`);
    // A tool may really be called `skills`, so the key keeps its own meaning too.
    return [key, meant];
  }
  if (isLikeDirectedSurface(key)) {
    const hint = didYouMean(key, DIRECTED_SURFACES) || ` For a tool of that name, write ${quote(`${key}*`)}.`;
    report.error(offset, "misnamed-surface", `There is no surface ${quote(key)}.${hint}`);
  }
  return [key];
}

/**
 * `"bash": {"action": "deny"}` means the whole surface, not a command called `action`. An ask or a deny still does with a
 * misspelt key beside it.
 */
function isRuleValue(fields: readonly Entry[]): boolean {
  const action = fields.find(({ key }) => key === "action");
  if (!action) return false;
  const isSlip = ({ key, value }: Entry): boolean =>
    asAction(action.value.value) !== "allow" &&
    value.type !== "object" &&
    !asAction(value.value) &&
    nearest(key, ["reason", "locked"]) !== undefined;
  return fields.every((field) => /^(action|reason|locked)$/.test(field.key) || isSlip(field));
}

function readSurface(entry: Entry, report: Reporter, rules: Rule[]): void {
  const { key, offset, value } = entry;
  const surfaces = surfacesOf(entry, report);
  const fields = value.type === "object" ? entries(value) : undefined;
  const patterns = fields && !isRuleValue(fields) ? fields : [{ key: "*", offset, value }];
  if (key === FALLBACK && patterns === fields) {
    report.warn(offset, "fallback-map", 'The fallback "*" takes an action, not patterns. It counts as "ask".');
    rules.push({ surface: FALLBACK, pattern: "*", action: "ask", ...report.position(offset) });
    return;
  }
  const keyFault = patternFault("", key);
  if (keyFault) report.error(offset, ...keyFault);
  const plainSurface = surfaces.length === 1 && !keyFault ? surfaces[0] : undefined;
  for (const field of patterns) {
    const action = plainSurface && plainAction(field);
    if (action) {
      const { source, line, column } = report.position(field.offset);
      rules.push({ surface: plainSurface, pattern: field.key, action, source, line, column });
      continue;
    }
    if (isComment(field)) continue;
    const fault = patternFault(surfaces.at(-1) ?? key, field.key);
    if (fault) report.error(field.offset, ...fault);
    const ruleValue = readRuleValue(field.value, report);
    if (fault || keyFault || !ruleValue) continue;
    const { source, line, column } = report.position(field.offset);
    for (const surface of surfaces) {
      const rule: Rule = { surface, pattern: field.key, action: ruleValue.action, source, line, column };
      if (ruleValue.reason !== undefined) rule.reason = ruleValue.reason;
      if (ruleValue.locked) rule.locked = true;
      rules.push(rule);
    }
  }
}

/** A test of rules by their surface. Rules come in long runs on one surface, so it is only made once for each run. */
export function perSurface(test: (surface: string) => boolean): (rule: Rule) => boolean {
  let last: string | undefined;
  let passes = false;
  return ({ surface }) => {
    if (surface !== last) passes = test(surface);
    last = surface;
    return passes;
  };
}

/** One source's rules in the order in which they rank. */
export function readRules(permissions: readonly Tree[], report: Reporter): Rule[] {
  const rules: Rule[] = [];
  for (const permission of permissions) {
    if (permission.type !== "object") {
      report.error(permission.offset, "bad-value", '"permission" must be a map, as in {"*": "ask"}.');
      continue;
    }
    for (const entry of entries(permission)) {
      if (entry.key.startsWith("mcp__")) {
        report.warn(entry.offset, "mcp-key", `${quote(entry.key)} is read as a final "mcp" rule. Move it under "mcp".`);
      }
      if (!isComment(entry)) readSurface(entry, report, rules);
    }
    if (rules.length > CONFIG_LIMITS.rules) report.error(permission.offset, "limit", TOO_MANY_RULES);
  }
  const ranksLast = perSurface((surface) => DIRECTED_SURFACES.includes(surface) || surface.startsWith("mcp__"));
  if (!rules.some(ranksLast)) return rules;
  const asMcpRule = (rule: Rule): Rule =>
    rule.surface.startsWith("mcp__") && rule.pattern === "*"
      ? { ...rule, surface: "mcp", pattern: rule.surface }
      : rule;
  return rules.filter((rule) => !ranksLast(rule)).concat(rules.filter(ranksLast).map(asMcpRule));
}

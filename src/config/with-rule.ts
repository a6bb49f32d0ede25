// A config's text with one more rule, placed so that it wins within the file and ends none of the file's locks.
import type { Node } from "jsonc-parser";
import {
  appendItem,
  held,
  insertBefore,
  keyOf,
  removeItem,
  replaceNode,
  rootOf,
  textOf,
  withRoot,
} from "./json-edit.js";
import { parseSource } from "./parse.js";
import { FALLBACK } from "./rules.js";
import { isPathSurface, tablesOf } from "./surfaces.js";
import { createReporter } from "./tree.js";
import { isStricter, type Rule } from "./types.js";

export type NewRule = Pick<Rule, "surface" | "pattern" | "action">;

const json = JSON.stringify;
const rulesIn = (text: string): readonly Rule[] => parseSource({ text }).rules;
const named = (object: Node, key: string): Node[] =>
  (object.children ?? []).filter((each) => keyOf(each) === key || keyOf(each).trim().toLowerCase() === key);

/** Not a plain action, and not `{ "action": … }`. */
const isMap = (node: Node): boolean =>
  node.type === "object" &&
  !(named(node, "action").length > 0 && node.children?.every((each) => /^(action|reason|locked)$/.test(keyOf(each))));

/** False only where the patterns' fixed ends show that nothing matches both. A path can be spelled from several starts. */
function mayOverlap(one: NewRule, other: NewRule): boolean {
  if ([one, other].some(({ pattern }) => pattern.startsWith("@"))) return true;
  const fixed = ({ pattern }: NewRule): string[] =>
    pattern
      .toLowerCase()
      .replaceAll("\\", "/")
      .split(/ ?\*|\?/);
  const agree = (a = "", b = "", test: "startsWith" | "endsWith"): boolean => a[test](b) || b[test](a);
  const [a, b] = [fixed(one), fixed(other)];
  if (isPathSurface(one.surface)) return agree(a.at(-1)?.split("/").at(-1), b.at(-1)?.split("/").at(-1), "endsWith");
  // `git -C x push` is also `git push`, so only the first word tells two commands apart.
  return agree(a[0]?.split(" ")[0], b[0]?.split(" ")[0], "startsWith");
}

const isWild = (surface: string): boolean => /[*?]/.test(surface);

/** A later rule of the same file is an exception to a lock. */
const wouldEnd = (rule: NewRule, lock: Rule): boolean =>
  lock.locked === true &&
  isStricter(lock.action, rule.action) &&
  (isWild(lock.surface) || tablesOf(lock.surface).some((table) => tablesOf(rule.surface).includes(table))) &&
  mayOverlap(rule, lock);

const lockedError = ({ line, pattern }: Rule): Error =>
  new Error(`the rule would lift the lock on ${json(pattern)} at line ${line}. To do that, edit the file`);

/** The value of an earlier rule for the same pattern, with the new action. Its lock stays, and so does a reason that still fits. */
function valueFor(rule: NewRule, earlier: readonly Rule[]): string {
  const lock = earlier.find(({ locked }) => locked);
  if (lock && isStricter(lock.action, rule.action)) throw lockedError(lock);
  const reason = rule.action === "allow" ? undefined : earlier.at(-1)?.reason;
  const more = [...(reason === undefined ? [] : [`"reason": ${json(reason)}`]), ...(lock ? ['"locked": true'] : [])];
  return more.length > 0 ? `{ "action": ${json(rule.action)}, ${more.join(", ")} }` : json(rule.action);
}

/** Each step that prepares the text starts again, because it has moved the offsets. */
function place(text: string, rule: NewRule, value: string): string {
  const again = (changed: string): string => place(changed, rule, value);
  const root = rootOf(text);
  const permission = named(root, "permission").map(held).at(-1);
  if (!permission) return again(appendItem(text, root, '"permission": {}'));
  const entry = named(permission, rule.surface).at(-1);
  if (rule.surface === FALLBACK)
    return entry ? replaceNode(text, held(entry), value) : appendItem(text, permission, `"*": ${value}`);

  // A later key such as `"ba*"` or `"paths"` may hold rules for this surface too.
  const { position } = createReporter("", text);
  const end = position(entry ? entry.offset + entry.length : 0);
  const isRival = ({ surface, line, column }: Rule): boolean =>
    (line > end.line || (line === end.line && column >= end.column)) &&
    (surface === rule.surface ||
      (surface !== FALLBACK && isWild(surface) && mayOverlap(asName(surface), asName(rule.surface))));
  const isFinal = entry === permission.children?.at(-1);
  if (!entry || (!isFinal && rule.surface !== "mcp" && rulesIn(text).some(isRival)))
    return again(appendItem(text, permission, `${json(rule.surface)}: {}`));
  const map = held(entry);
  if (!isMap(map)) return again(replaceNode(text, map, `{ "*": ${textOf(text, map)} }`));

  const items = map.children ?? [];
  const locks = rulesIn(text).filter((each) => wouldEnd(rule, each));
  const lock = items.find((item) => locks.some(({ pattern }) => pattern === keyOf(item)));
  const same = items.filter((item) => keyOf(item) === rule.pattern);
  const [first] = same;
  if (first && !lock && first === items.at(-1)) return replaceNode(text, held(first), value);
  if (first) return again(removeItem(text, first));
  const item = `${json(rule.pattern)}: ${value}`;
  return lock ? insertBefore(text, lock, item) : appendItem(text, map, item);
}

const asName = (surface: string): NewRule => ({ surface: "", pattern: surface, action: "ask" });

/** The rule as a file holds it, with its position. */
export const findRule = (rules: readonly Rule[], { surface, pattern, action }: NewRule): Rule | undefined =>
  rules.findLast((rule) => rule.surface === surface && rule.pattern === pattern && rule.action === action);

function withOne(text: string, rule: NewRule): string {
  const earlier = rulesIn(text).filter(({ surface, pattern }) => surface === rule.surface && pattern === rule.pattern);
  const changed = place(text, rule, valueFor(rule, earlier));
  const { rules, diagnostics } = parseSource({ text: changed });
  const fault = diagnostics.find(({ severity }) => severity === "error");
  if (fault) throw new Error(`the rule is not valid. ${fault.message.replace(/\.$/, "")}`);
  const added = findRule(rules, rule);
  if (!added) throw new Error(`${json(rule.pattern)} would not be read as a pattern there`);
  // The fallback ranks below every rule, wherever it is written.
  const rank = (each: Rule): number => (each.surface === FALLBACK ? -1 : rules.indexOf(each));
  const lock = rules.find((each) => rank(each) < rank(added) && wouldEnd(rule, each));
  if (lock) throw lockedError(lock);
  return changed;
}

/** The text must load without an error. Throws, with a clause that says why, if the rule cannot be added. */
export function withRule(text: string, rule: NewRule): string {
  const changed = withOne(withRoot(text), rule);
  // `path_read` ranks after `path` wherever it stands, so a rule on `path` that it could overrule is repeated there.
  const overrules = (surface: string): boolean =>
    surface !== rule.surface &&
    rulesIn(changed).some((each) => each.surface === surface && each.action !== rule.action && mayOverlap(rule, each));
  return tablesOf(rule.surface)
    .filter(overrules)
    .reduce((sum, surface) => withOne(sum, { ...rule, surface }), changed);
}

// The `{name}`s that a path pattern may hold. Adding one is adding a row.
import { didYouMean } from "./spelling.js";
import { quote } from "./tree.js";

type Known = { cwd: string; uid?: number | undefined; worktrees?: readonly string[] | undefined };

/** Undefined where a machine has no such thing. */
const PLACEHOLDERS: ReadonlyMap<string, (machine: Known) => string | undefined> = new Map([
  ["{cwd}", ({ cwd }: Known): string | undefined => cwd],
  // A table of rules has the pattern once for each worktree.
  ["{repo}", ({ worktrees, cwd }) => (worktrees ? worktrees[0] : cwd)],
  ["{uid}", ({ uid }) => uid?.toString()],
]);

/** `${HOME}` is a variable, and `{{name}}` a template's folder. */
const IN_BRACES = /(?<![${])\{[a-z_][\w:.-]*\}/gi;

const namesIn = (pattern: string): string[] => pattern.match(IN_BRACES) ?? [];

export const placeholdersIn = (pattern: string): string[] => namesIn(pattern).filter((name) => PLACEHOLDERS.has(name));

export const namesRepository = (pattern: string): boolean =>
  pattern.includes("{repo}") && placeholdersIn(pattern).includes("{repo}");

/** One that has no value on this machine becomes `otherwise`, or else stays as it is. */
export const fillPlaceholders = (pattern: string, machine: Known, otherwise?: string): string =>
  pattern.replace(IN_BRACES, (name) => {
    const valueOn = PLACEHOLDERS.get(name);
    return valueOn ? (valueOn(machine) ?? otherwise ?? name) : name;
  });

/** For a folder that is really called `{uid}`. A pattern has no escape, and `?` is the narrowest match for a brace. */
export const withoutPlaceholders = (path: string): string =>
  path.replace(IN_BRACES, (name) => (PLACEHOLDERS.has(name) ? `?${name.slice(1)}` : name));

/** What to say of a pattern that holds something like `{foo}`. */
export function unknownPlaceholder(pattern: string): string | undefined {
  const name = namesIn(pattern).find((each) => !PLACEHOLDERS.has(each));
  if (name === undefined) return undefined;
  const known = [...PLACEHOLDERS.keys()];
  const hint = didYouMean(name, known) || ` The placeholders are ${known.join(", ")}.`;
  return `${quote(name)} is no placeholder, and only matches that very text.${hint}`;
}

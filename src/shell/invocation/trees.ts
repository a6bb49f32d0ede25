// The directories that a command walks, and the names that one command hands to another.
//
// A command such as `find` prints names. Those are not worked out here. The command leaves a `Listed` that says what it
// can print, and a later command that opens an unknown name is taken to reach all of that.

import type { Entry, Selection } from "../../basics/selection.js";
import { UNKNOWN } from "../../basics/unknown.js";
import type { Line } from "../../programs/line.js";
import type { Walk } from "../../programs/spec.js";
import { listOf } from "../../programs/walks/words.js";
import type { Context } from "../context.js";
import { pathOf } from "../path-of.js";
import type { Direction, Exclusion, Listed, Span, TreeAccess } from "../types.js";

type Use = Pick<TreeAccess, "direction" | "isChange">;

const READ: Use = { direction: "read", isChange: false };
const CHANGE: Use = { direction: "write", isChange: true };

const USES: Record<Exclude<Walk["does"], "list"> | Direction, readonly Use[]> = {
  read: [READ],
  change: [CHANGE],
  write: [CHANGE],
  both: [READ, CHANGE],
  // Under another name, a file would no longer meet the rule that denies reading it.
  move: [CHANGE, { direction: "read", isChange: true }],
};

function treeOf(listed: Listed, selection: Selection, { direction, isChange }: Use, span: Span): TreeAccess {
  const { path, typed, isTypedFromProject, exclusion } = listed;
  return { path, typed, isTypedFromProject, selection, exclusion, direction, isChange, span };
}

/** Whether the last part of a path is wholly unknown, as in `"$f"` and `src/{}`. */
export const mayBeHandedOn = (path: string): boolean =>
  path === UNKNOWN || path.endsWith(`/${UNKNOWN}`) || path.endsWith(`\\${UNKNOWN}`);

/** Whether no rule gets to see the file. The names that `find` and its like hand on are checked as a walk. */
export function isUnseenFile(name: string, { handedOn, analysis, isElsewhere }: Context): boolean {
  if (!name.includes(UNKNOWN) || isElsewhere) return false;
  const lists = mayBeHandedOn(name) ? [...handedOn, ...analysis.captured] : [];
  return lists.length === 0 || lists.some(({ isUnsure }) => isUnsure);
}

/** Takes an unknown name for any that an earlier command may have printed. `takesBelow` if it is walked in turn. */
export function reachHandedOn(does: keyof typeof USES, takesBelow: boolean, span: Span, context: Context): void {
  const { analysis, budgets, handedOn, isElsewhere } = context;
  analysis.opensHandedNames = true;
  if (isElsewhere || !budgets.spend("handedOn", handedOn.length + analysis.captured.length, span)) return;
  for (const listed of new Set([...handedOn, ...analysis.captured])) {
    for (const use of USES[does]) {
      // Whatever the lister made of a link, a program that opens its name opens what it leads to.
      const follows = listed.selection.follows ?? (use.isChange ? undefined : "files");
      analysis.trees.push(treeOf(listed, { ...listed.selection, follows, takesBelow }, use, span));
    }
  }
}

/** Finds the word that the exclusions would follow. */
export function exclusionOf({ exclude }: Walk, { words, options, operands, levels }: Line): Exclusion | undefined {
  if (!exclude) return undefined;
  const lastOption = Math.max(levels.at(-1)?.at ?? 0, ...options.map(({ end }) => end - 1));
  const firstOperand = operands[0]?.at ?? words.length;
  const at = {
    first: 0,
    "after-options": lastOption,
    "before-operands": Math.max(
      levels.at(-1)?.at ?? 0,
      ...options.map(({ end }) => (end <= firstOperand ? end - 1 : 0)),
    ),
    "after-operands": operands.at(-1)?.at ?? 0,
    last: words.length - 1,
  }[exclude.where];
  return { at: Math.max(...words.slice(0, at + 1).map(({ span }) => span.end)), words: exclude.words };
}

/** Records a walk from each of its roots. For one that only lists, it returns what may be printed instead. */
export function addWalk(walk: Walk, line: Line | undefined, directory: string, span: Span, context: Context): Listed[] {
  const { analysis, disk } = context;
  const { does, roots, selection = {} } = walk;
  if (walk.also) addWalk(walk.also, line, directory, span, context);
  if (context.isElsewhere || roots.length === 0) return [];
  if (does !== "list" && roots.some(mayBeHandedOn)) reachHandedOn(does, selection.maxDepth !== 0, span, context);
  const exclusion = line && exclusionOf(walk, line);
  const listed = roots
    .filter((typed) => typed !== "" && !typed.includes(UNKNOWN))
    .map((typed) => ({
      path: pathOf(context, typed, directory),
      typed,
      isTypedFromProject: directory === disk.cwd,
      selection,
      exclusion,
    }));
  if (does === "list")
    return roots.some((typed) => typed.includes(UNKNOWN))
      ? listed.map((each) => ({ ...each, isUnsure: true }))
      : listed;
  for (const each of listed) for (const use of USES[does]) analysis.trees.push(treeOf(each, each.selection, use, span));
  return [];
}

/** The names in a text that a command prints. */
export function addPrinted(texts: readonly string[], directory: string, span: Span, context: Context): Listed[] {
  const walk = listOf(texts);
  if (!context.budgets.spend("handedOn", walk.roots.length, span)) return [];
  const roots = texts.some((text) => text.includes(UNKNOWN)) ? [...walk.roots, UNKNOWN] : walk.roots;
  return addWalk({ ...walk, roots }, undefined, directory, span, context);
}

/** A command that we know nothing of may print all the names that it is given, with any text beside them. */
export const passedOn = (listed: Listed): Listed => ({
  ...listed,
  isUnsure: true,
  selection: { ...listed.selection, printsMore: true },
});

/** What is left of a list of names once a filter such as `grep` has seen it. */
export function narrowed(listed: Listed, keeps: (line: string) => boolean): Listed {
  const { takes, printsNames, printsMore } = listed.selection;
  if (printsMore) return listed;
  // Some programs print `./a` as `a`.
  const lines = ({ shown, name }: Entry): string[] => (printsNames ? [name] : [shown, shown.replace(/^\.\//, "")]);
  const selection: Selection = {
    ...listed.selection,
    takes: (entry) => lines(entry).some(keeps) && (takes?.(entry) ?? true),
  };
  return { ...listed, selection };
}

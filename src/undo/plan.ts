// Which entries an undo takes back, and what that would do to each file. It only looks.
import { isSame } from "./changes.js";
import { foldersAbove } from "./names.js";
import type { Change, Entry, Item, Name, RefChange } from "./types.js";

/** From what is there `now` to what was there `before`. */
export type Move = Pick<Change, "name" | "before" | "isInDoubt"> & { now: Item | undefined };

export type Plan = {
  entries: Entry[];
  moves: Move[];
  /** Somebody has changed these since, or may have done so in place of the call. They go back only if the user says so. */
  edited: Move[];
  /** These cannot go back, since one side is in no snapshot. */
  unsaved: Move[];
  /** Where each repository's refs stood. */
  refs: RefChange[];
};

/**
 * From `number` on, or else the last turn. A session that names itself gets its own last turn, if it has one. An undo
 * that was cut short is finished, and is not taken for the turn to take back.
 */
export function chooseEntries(all: readonly Entry[], number: number | undefined, session?: string): Entry[] {
  if (number !== undefined) return all.filter((entry) => entry.number >= number);
  const hasOwn = all.some((entry) => entry.session === session && !entry.undoes);
  // A call that never reported back may be listed long after it ran.
  const isOvertaken = ({ isCut, awaited, turn }: Entry): boolean =>
    Boolean(
      isCut && awaited && all.some((other) => other.turn !== turn && !other.isCut && other.started > awaited.heard),
    );
  const last = all.findLast((entry) => (hasOwn ? entry.session === session || entry.undoes : !isOvertaken(entry)));
  if (!last?.undoes || !last.isCut) return all.filter(({ turn }) => turn === last?.turn);
  return all.filter((entry) => entry === last || last.undoes?.includes(entry.number));
}

/** The folder that holds a changed file is not edited by that, and one that is not empty is never removed. */
const isFolderToRemove = ({ now, before }: Move): boolean => now?.kind === "folder" && before === undefined;

const isUnsavedFolder = (item: Item | undefined): boolean => item?.kind === "unsaved" && item.stamp === undefined;

/** With `isWithin`, its call began while an earlier one was still changing this name, so `before` may be half done. */
type Step = Change & { isWithin: boolean };

/** `changes` are those of one name, in the order in which their calls began. `last` is of the call that ended last. */
function wasEdited(changes: readonly Step[], last: Change, now: Item | undefined): boolean {
  const made = [changes[0]?.before, ...changes.map(({ after }) => after)];
  const isOurs = (item: Item | undefined): boolean => made.some((each) => isSame(each, item));
  const isAsLeft = isSame(now, last.after) || (now === undefined && isUnsavedFolder(last.after));
  return !isAsLeft || changes.some(({ before, isWithin }) => !(isWithin || isOurs(before)));
}

/** The oldest value of each ref counts. */
function refsBefore(entries: readonly Entry[]): RefChange[] {
  const byName = new Map<Name, RefChange>();
  for (const change of entries.flatMap(({ refs }) => refs).reverse())
    byName.set(change.name, { ...change, refs: { ...byName.get(change.name)?.refs, ...change.refs } });
  return [...byName.values()];
}

/** The same plan, for a user who has chosen to overwrite what was edited since. */
export const withEdited = (plan: Plan): Plan => ({
  ...plan,
  moves: [...plan.moves, ...plan.edited].sort((a, b) => (a.name < b.name ? -1 : 1)),
  edited: [],
});

export function planFor(chosen: readonly Entry[], itemNow: (name: Name) => Item | undefined): Plan {
  // A subagent's calls lie within the call that started it, so the order of the list will not do.
  const entries = chosen.toSorted((a, b) => a.started - b.started || a.number - b.number);
  const histories = new Map<Name, Step[]>();
  const busyUntil = new Map<Name, number>();
  for (const { changes, started, ended, isCut } of entries)
    for (const change of changes) {
      const until = busyUntil.get(change.name) ?? 0;
      const step = { ...change, isWithin: started < until };
      if (!histories.get(change.name)?.push(step)) histories.set(change.name, [step]);
      if (!isCut) busyUntil.set(change.name, Math.max(until, ended));
    }
  const lasts = new Map(chosen.flatMap(({ changes }) => changes.map((change) => [change.name, change] as const)));

  const plan: Plan = { entries: [...chosen], moves: [], edited: [], unsaved: [], refs: refsBefore(entries) };
  const moves = [...histories].sort(([a], [b]) => (a < b ? -1 : 1));
  const freed = new Set<Name>();
  const isInTheWay = (folder: Name): boolean =>
    !freed.has(folder) && !isUnsavedFolder(itemNow(folder)) && !["folder", undefined].includes(itemNow(folder)?.kind);
  for (const [name, changes] of moves) {
    const move = { name, now: itemNow(name), before: changes[0]?.before };
    if (isSame(move.now, move.before) || (move.before?.kind === "folder" && isUnsavedFolder(move.now))) continue;
    const isEdited = !isFolderToRemove(move) && wasEdited(changes, lasts.get(name) as Change, move.now);
    if (move.before?.kind === "unsaved" || move.now?.kind === "unsaved") plan.unsaved.push(move);
    else if (changes.some(({ isInDoubt }) => isInDoubt)) plan.edited.push({ ...move, isInDoubt: true });
    else if (isEdited || foldersAbove(name).some(isInTheWay)) plan.edited.push(move);
    else {
      plan.moves.push(move);
      freed.add(name);
    }
  }
  return plan;
}

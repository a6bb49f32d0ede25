// Which changes may be the user's, though they lie between a call's two snapshots. Only the names in the call and the
// times on the disk can tell. So such a change stays in the list, and goes back only if the user says so.
import type { Stats } from "node:fs";
import { foldersAbove, statOf, textOf } from "./names.js";
import { TICK_MS } from "./state.js";
import type { AwaitedCall, Change, Entry, Name, Reach } from "./types.js";

export const marked = ({ isInDoubt: _, ...change }: Change, isInDoubt: boolean): Change =>
  isInDoubt ? { ...change, isInDoubt } : change;

/** Many disks take these spellings for one name. */
const folded = (name: Name): Name => textOf(name).normalize().toLowerCase();

/** Whether the call names it, or a folder that holds it. */
export function isNamed(reach: Reach | undefined, name: Name): boolean {
  const ways = [name, ...foldersAbove(name)].map(folded);
  return Boolean(reach?.names.some((each) => ways.includes(folded(each))));
}

/** A write makes the folders on the way to its file, and a patch may leave one empty and remove it. */
export const isInReach = (reach: Reach | undefined, { name }: Change): boolean =>
  !reach?.isAll || isNamed(reach, name) || reach.names.some((each) => folded(each).startsWith(`${folded(name)}/`));

/** A file that is gone has no time, and one that came with its folder has an old one. Then a folder's time tells. */
function witnessOf(root: string, name: Name, since: number): Stats | undefined {
  for (const each of [name, ...foldersAbove(name), ""]) {
    const stats = statOf(root, each);
    if (stats && stats.ctimeMs > since) return stats;
  }
  return undefined;
}

/** For calls that were last heard of at `heard`. What they name, they were going to remove. */
export function isTooLate(
  root: string,
  { name, after }: Change,
  heard: number,
  awaited?: readonly AwaitedCall[],
): boolean {
  if (heard + TICK_MS >= Date.now()) return false;
  if (after) return (statOf(root, name)?.ctimeMs ?? 0) > heard + TICK_MS;
  // A killed Pi's call did run. One that is only awaited may have been declined.
  if (!awaited || awaited.some(({ reach }) => isNamed(reach, name))) return false;
  const nearest = [...foldersAbove(name), ""].find((folder) => statOf(root, folder)) ?? "";
  return (statOf(root, nearest)?.ctimeMs ?? 0) > heard + TICK_MS;
}

/** An agent takes a moment to start the hook, so its call began that much earlier than it seems. */
const HOOK_START_MS = 500;

/** Nobody edits a file and answers a prompt in less. A busy machine may take as long to start a call and its hook. */
const SHORTEST_WAIT_MS = 2000;

/** For a call that `began` to run only once the user had answered the agent's prompt. */
export function isTooEarly(root: string, { name }: Change, entry: Entry, call: AwaitedCall, began: number): boolean {
  if (began - call.started < SHORTEST_WAIT_MS) return false;
  // A time in whole seconds has been rounded down.
  const isInWait = (time: number): boolean =>
    time > entry.started && time + (time % 1000 === 0 ? TICK_MS : 0) < began - HOOK_START_MS;
  const witness = witnessOf(root, name, entry.started);
  // The call may have gone on to change a file that the user had just made.
  const born = statOf(root, name)?.birthtimeMs;
  return [entry.ended, witness?.ctimeMs, born].some((time) => time !== undefined && isInWait(time));
}

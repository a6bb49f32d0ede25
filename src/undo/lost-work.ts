// Whether a call has done away with something that git could not bring back.
import { isNamed } from "./doubts.js";
import { entryNumbers, readEntry } from "./journal.js";
import { childOf, foldersAbove, lookOf, statOf } from "./names.js";
import { sizesOf } from "./repositories.js";
import type { Store } from "./store.js";
import type { Change, Entry, Item, Name, Reach } from "./types.js";

const idOf = (item: Item | undefined): string[] => (item?.kind === "file" ? [item.id] : []);

/** The SHA-1 and the SHA-256 name of an empty file. */
const isEmpty = (id: string): boolean => /^(e69de29bb2d1d643|473a0f4c3be8a936)/.test(id);

/** An ordinary edit loses nothing, since the work goes on in the file. Nor does a move. */
async function wiped(store: Store, changes: readonly Change[], repositories: readonly Name[]): Promise<Name[]> {
  const stillThere = new Set(changes.flatMap(({ after }) => idOf(after)));
  const replaced = changes.filter(({ before }) => idOf(before).some((id) => !isEmpty(id) && !stillThere.has(id)));
  const ownerOf = ({ name }: Change): Name => foldersAbove(name).find((each) => repositories.includes(each)) ?? "";
  const inGit = new Set<string>();
  for (const owner of new Set(replaced.map(ownerOf))) {
    const ids = replaced.flatMap((each) => (ownerOf(each) === owner ? [each.before, each.after].flatMap(idOf) : []));
    const sizes = await sizesOf((args, input) => store.gitIn(owner, args, input), ids).catch(() => []);
    for (const [at, id] of ids.entries()) if (sizes[at] !== undefined) inGit.add(id);
  }
  const isWiped = ({ after }: Change): boolean => idOf(after).every((id) => isEmpty(id) || inGit.has(id));
  return replaced
    .filter((change) => !idOf(change.before).some((id) => inGit.has(id)) && isWiped(change))
    .map(({ name }) => name);
}

const contentOf = (item: Item | undefined): string | undefined => idOf(item)[0];

/** Each change from what the file was when the turn began, under whichever name. `firsts` learns of them. */
function sinceTurnBegan(changes: readonly Change[], firsts: Map<Name, Item | undefined>): Change[] {
  const firstOf = ({ name, before }: Change): Item | undefined => (firsts.has(name) ? firsts.get(name) : before);
  const removed = new Map(changes.filter(({ after }) => !after).map((change) => [contentOf(change.before), change]));
  removed.delete(undefined);
  const whole = changes.map((change) => ({
    ...change,
    before: firstOf(removed.get(contentOf(change.after)) ?? change),
  }));
  for (const { name, before } of whole) firsts.set(name, before);
  return whole;
}

/** Oldest first. */
function earlierInTurn(store: Store, { number, session, turn }: Entry): Entry[] {
  const entries: Entry[] = [];
  for (const each of entryNumbers(store).reverse()) {
    const entry = each < number ? readEntry(store, each) : undefined;
    if (entry?.turn === turn) entries.unshift(entry);
    else if (entry?.session === session) break;
  }
  return entries;
}

const lookAt = (item: Item | undefined): ReturnType<typeof lookOf> | undefined =>
  item?.kind === "unsaved" && item.stamp ? lookOf(item.stamp) : undefined;

/** A large file such as a database changes all the time, so only its removal counts. A denied one seldom does. */
export function lostForGood({ changes }: Entry, agreed: readonly (Reach | undefined)[]): Name[] {
  const stillThere = new Set(changes.map(({ after }) => lookAt(after)?.content));
  // Of a folder that is left out, we cannot tell whether it is the one that has gone.
  const mayHaveMoved = changes.some(({ before, after }) => !before && after?.kind === "unsaved" && !after.stamp);
  function isLost({ name, before, after }: Change): boolean {
    if (before?.kind !== "unsaved" || before.isCopy || agreed.some((reach) => isNamed(reach, name))) return false;
    const look = lookAt(before);
    if (look ? look.size === 0 || stillThere.has(look.content) : mayHaveMoved) return false;
    return !after || (before.why === "denied" && after.kind !== "file");
  }
  return changes.filter(isLost).map(({ name }) => name);
}

/** Each `.git` that the entry removed, and the files whose content git does not hold and that it did away with. */
export async function lostWork(store: Store, entry: Entry, repositories: readonly Name[]): Promise<Name[]> {
  const gone = entry.refs.map(({ name }) => childOf(name, ".git")).filter((name) => !statOf(store.root, name));
  const lost = new Set(await wiped(store, entry.changes, repositories));
  const earlier = lost.size > 0 ? earlierInTurn(store, entry) : [];
  if (earlier.length === 0) return [...gone, ...lost];
  // What the agent made in this very turn is not yet anybody's work.
  const firsts = new Map<Name, Item | undefined>();
  for (const { changes } of earlier)
    sinceTurnBegan(
      changes.filter(({ isInDoubt }) => !isInDoubt),
      firsts,
    );
  const whole = sinceTurnBegan(entry.changes, firsts).filter(({ name }) => lost.has(name));
  return [...gone, ...(await wiped(store, whole, repositories))];
}

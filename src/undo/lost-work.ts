// Whether a call has done away with something that git could not bring back.
import { foldersAbove } from "./names.js";
import { sizesOf } from "./repositories.js";
import type { Store } from "./store.js";
import type { Change, Item, Name } from "./types.js";

const idOf = (item: Item | undefined): string[] => (item?.kind === "file" ? [item.id] : []);

/** The SHA-1 and the SHA-256 name of an empty file. */
const isEmpty = (id: string): boolean => /^(e69de29bb2d1d643|473a0f4c3be8a936)/.test(id);

/** An ordinary edit loses nothing, since the work goes on in the file. Nor does a move. */
export async function lostWork(
  store: Store,
  changes: readonly Change[],
  repositories: readonly Name[],
): Promise<Name[]> {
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

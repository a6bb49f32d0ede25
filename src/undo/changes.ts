// What differs between two snapshots.
import { isDeepStrictEqual } from "node:util";
import { lastPartOf, parentOf, splitRecords, unsavedAbove } from "./names.js";
import type { Manifest, Store } from "./store.js";
import type { Change, Item, Name, RefChange, Snapshot } from "./types.js";

/** A file or link as git's tree has it. */
type Blob = { mode: string; id: string };

export type Reader = { store: Store; usualModes: Manifest["modes"] };

export const isSame = (a: Item | undefined, b: Item | undefined): boolean => isDeepStrictEqual(a, b);

function itemAt({ usualModes }: Reader, { modes, others }: Snapshot, name: Name, blob?: Blob): Item | undefined {
  if (blob?.mode === "120000") return { kind: "link", id: blob.id };
  if (blob) return { kind: "file", id: blob.id, mode: modes.get(name) ?? usualModes[blob.mode === "100755" ? 1 : 0] };
  // Nothing is known of what lies in a folder that is left out. Least of all may it be taken for absent.
  return others.get(name) ?? others.get(unsavedAbove(others, name) ?? "");
}

/** Gives what a snapshot has at any name. */
export async function itemsIn(reader: Reader, snapshot: Snapshot): Promise<(name: Name) => Item | undefined> {
  const blobs = new Map<Name, Blob>();
  for (const record of splitRecords(await reader.store.git(["ls-tree", "-r", "-z", "--full-tree", snapshot.tree]))) {
    const tab = record.indexOf("\t");
    blobs.set(record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(12, tab) });
  }
  return (name) => itemAt(reader, snapshot, name, blobs.get(name));
}

async function changedBlobs(store: Store, before: string, after: string): Promise<Map<Name, (Blob | undefined)[]>> {
  const blobs = new Map<Name, (Blob | undefined)[]>();
  if (before === after) return blobs;
  // Each is `:MODE MODE ID ID STATUS`, and then the name.
  const records = splitRecords(await store.git(["diff-tree", "-r", "-z", "--no-renames", before, after]));
  const blob = (mode = "", id = ""): Blob | undefined => (mode === "000000" ? undefined : { mode, id });
  for (let at = 0; at < records.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = (records[at] as string).slice(1).split(" ");
    blobs.set(records[at + 1] as Name, [blob(oldMode, oldId), blob(newMode, newId)]);
  }
  return blobs;
}

const differing = <Value>(a: Map<Name, Value>, b: Map<Name, Value>): Name[] => [
  ...[...a].flatMap(([name, value]) => (isDeepStrictEqual(value, b.get(name)) ? [] : [name])),
  ...[...b.keys()].filter((name) => !a.has(name)),
];

/** Build output and the agent's own records come and go, and a repository has its own steps. */
const isQuiet = (item: Item | undefined): boolean =>
  item?.kind === "unsaved" && (item.why === "remade" || item.why === "own" || item.why === "repository");

function isWorthListing({ before, after }: Change): boolean {
  if (isSame(before, after) || isQuiet(before)) return false;
  if (before?.kind !== "unsaved") return before !== undefined || !isQuiet(after);
  // A folder that is taken in at last has not changed by that.
  return before.stamp !== undefined || after === undefined;
}

/** Codex's sandbox keeps these as empty folders while a command runs, to mount over them. Its `.git` is quiet anyway. */
const PLACEHOLDERS = [".agents", ".aws", ".codex"];

function withoutPlaceholders(changes: readonly Change[]): Change[] {
  const filled = new Set(changes.map(({ name }) => parentOf(name)));
  const isPlaceholder = ({ name, before, after }: Change): boolean =>
    !(before && after) &&
    (before ?? after)?.kind === "folder" &&
    PLACEHOLDERS.includes(lastPartOf(name)) &&
    !filled.has(name);
  return changes.filter((change) => !isPlaceholder(change));
}

export async function changesBetween(reader: Reader, before: Snapshot, after: Snapshot): Promise<Change[]> {
  const blobs = await changedBlobs(reader.store, before.tree, after.tree);
  const changes = [...new Set([...blobs.keys(), ...differing(before.others, after.others)])].map((name): Change => {
    const [old, now] = blobs.get(name) ?? [];
    return { name, before: itemAt(reader, before, name, old), after: itemAt(reader, after, name, now) };
  });
  const onlyModes = differing(before.modes, after.modes).filter((name) => !blobs.has(name));
  if (onlyModes.length > 0) {
    const [old, now] = await Promise.all([itemsIn(reader, before), itemsIn(reader, after)]);
    for (const name of onlyModes) changes.push({ name, before: old(name), after: now(name) });
  }
  return withoutPlaceholders(changes)
    .filter(isWorthListing)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A new ref loses nothing, and a fetch moves a remote's branches all the time. They count only if the repository goes. */
export function refChangesBetween(before: Snapshot, after: Snapshot): RefChange[] {
  return [...before.repositories].flatMap(([name, { branch, refs, shallow }]) => {
    const now = after.repositories.get(name);
    const isLeft = (ref: string): boolean => !now || !ref.startsWith("refs/remotes/");
    const moved = Object.entries(refs).filter(([ref, id]) => now?.refs[ref] !== id && isLeft(ref));
    if (refs.HEAD && (moved.length > 0 || now?.branch !== branch)) moved.push(["HEAD", refs.HEAD]);
    return moved.length > 0 ? [{ name, branch, shallow, refs: Object.fromEntries(moved) }] : [];
  });
}

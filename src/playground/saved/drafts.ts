// What the browser remembers. The tab keeps what it shows, for a reload. A draft with work in it is also kept for good.
import { type Setup, type Source, VERSION } from "../setup.js";
import { upgraded } from "./upgrade.js";

export type Draft = {
  version: number;
  id: string;
  /** The fingerprint of what its page embeds. Pages on disk share their storage, and a file may have changed. */
  page: string;
  /** When its text was last stored. Two tabs that see the same time have started from the same text. */
  savedAt: number;
  setup: Setup;
  /** The sources as they were loaded. */
  loaded: readonly Source[];
  /** It is kept even without edits, since it cannot simply be loaded again, as a pasted import cannot. */
  isOnlyCopy?: boolean;
  /** Its text has been edited since `savedAt`. */
  isAhead?: boolean;
};

const DRAFT = "pi-permit:draft:";
const TAB = "pi-permit:tab:";

/** The drafts that storage has refused, by id. They last as long as the page. */
const held = new Map<string, Draft>();

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** 64-bit FNV-1a over a string's UTF-16 units. `crypto.subtle` is missing on plain HTTP. */
export function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let at = 0; at < text.length; at++)
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(at))) * 0x100000001b3n);
  return hash.toString(36);
}

export function newDraft(page: string, setup: Setup, isOnlyCopy = false): Draft {
  return { version: VERSION, id: newId(), page, savedAt: 0, setup, loaded: setup.sources, isOnlyCopy };
}

const isSameText = (a: readonly Source[], b: readonly Source[]): boolean =>
  a.length === b.length && a.every(({ text }, index) => text === b[index]?.text);

export const isEdited = ({ setup, loaded }: Draft): boolean => !isSameText(setup.sources, loaded);

export const isWorthKeeping = (draft: Draft): boolean => Boolean(draft.isOnlyCopy) || isEdited(draft);

export const isHeld = ({ id }: Draft): boolean => held.has(id);

export const holdsAny = (): boolean => held.size > 0;

/** Storage may be switched off, full, or hold what another version wrote. */
function attempt<T>(task: () => T): T | undefined {
  try {
    return task();
  } catch {
    return undefined;
  }
}

function parse(json: string | null): Draft | undefined {
  const draft = attempt(() => JSON.parse(json ?? ""));
  const setup = upgraded(draft?.version, draft?.setup);
  const isWhole = setup && upgraded(VERSION, { ...setup, sources: draft.loaded });
  return isWhole ? { ...draft, version: VERSION, setup } : undefined;
}

export const draftOfTab = (page: string): Draft | undefined => attempt(() => parse(sessionStorage.getItem(TAB + page)));

const storedDrafts = (): Draft[] =>
  (attempt(() => Object.entries(localStorage)) ?? []).flatMap(
    ([key, json]) => (key.startsWith(DRAFT) && parse(json)) || [],
  );

/** Newest first. */
export const keptDrafts = (): Draft[] => [
  ...[...held.values()].reverse(),
  ...storedDrafts()
    .filter((draft) => !isHeld(draft))
    .sort((a, b) => b.savedAt - a.savedAt),
];

export function forget({ id }: Draft): void {
  held.delete(id);
  attempt(() => localStorage.removeItem(DRAFT + id));
}

/** As when the same link is opened again. */
const isTwin = (a: Draft, b: Draft): boolean =>
  a.page === b.page &&
  a.setup.title === b.setup.title &&
  JSON.stringify({ ...a.setup, sources: [] }) === JSON.stringify({ ...b.setup, sources: [] }) &&
  isSameText(a.setup.sources, b.setup.sources) &&
  isSameText(a.loaded, b.loaded);

/** Stores the draft for good, or else holds it for as long as the page is open. It may give the draft another id. */
export function keep(draft: Draft): void {
  held.delete(draft.id);
  if (draft.savedAt === 0 && isWorthKeeping(draft))
    draft.id = storedDrafts().find((other) => isTwin(draft, other))?.id ?? draft.id;
  const stored = attempt(() => parse(localStorage.getItem(DRAFT + draft.id)));
  const isStored = stored && isSameText(stored.setup.sources, draft.setup.sources);
  if (stored && !isStored && stored.savedAt !== draft.savedAt) {
    // Another tab has gone on with this draft. Only if both have edited it are there two to keep.
    if (!draft.isAhead) return;
    draft.id = newId();
  }
  if (!isWorthKeeping(draft)) {
    forget(draft);
    return;
  }
  const savedAt = isStored ? stored.savedAt : draft.isAhead || draft.savedAt === 0 ? Date.now() : draft.savedAt;
  const stamp = { savedAt, isAhead: false };
  try {
    localStorage.setItem(DRAFT + draft.id, JSON.stringify({ ...draft, ...stamp }));
    Object.assign(draft, stamp);
  } catch {
    held.set(draft.id, draft);
  }
}

/** Keeps the draft, and notes it as the one that this tab shows. */
export function save(page: string, draft: Draft): void {
  keep(draft);
  try {
    sessionStorage.setItem(TAB + page, JSON.stringify(draft));
  } catch {
    attempt(() => sessionStorage.removeItem(TAB + page));
  }
}

/** For when a deleted draft has made room. */
export function storeHeld(): void {
  for (const draft of [...held.values()]) keep(draft);
}

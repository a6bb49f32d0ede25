// What the browser remembers. The tab keeps what it shows, for a reload. A draft with work in it is also kept for good.
// A stored draft is written over only by the tab that stored it. Any other tab stores a copy, so no two tabs compete.
import { type Setup, type Source, VERSION } from "../setup.js";
import { upgraded } from "./upgrade.js";

export type Draft = {
  version: number;
  id: string;
  /** The fingerprint of what its page embeds. Pages on disk share their storage, and a file may have changed. */
  page: string;
  /** When it was last edited, or else first stored. A copy keeps the time, so an old one never passes for the newest. */
  savedAt: number;
  setup: Setup;
  /** The sources as they were loaded. */
  loaded: readonly Source[];
  /** It is kept even without edits, since it cannot simply be loaded again, as a pasted import cannot. */
  isOnlyCopy?: boolean;
};

const DRAFT = "pi-permit:draft:";
const TAB = "pi-permit:tab:";
const HANDED_ON = "pi-permit:written";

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

const storedAs = (id: string): Draft | undefined => attempt(() => parse(localStorage.getItem(DRAFT + id)));

/** The time of each draft that this tab has stored, by id. */
let written = new Map<string, number>();

/**
 * Lets a tab go on with its drafts after a reload. Session storage has the list only between two pages, since a
 * duplicated tab gets a copy of what is there.
 */
export function takeOverDrafts(): void {
  written = attempt(() => new Map<string, number>(JSON.parse(sessionStorage.getItem(HANDED_ON) ?? "[]"))) ?? written;
  addEventListener("pageshow", () => attempt(() => sessionStorage.removeItem(HANDED_ON)));
}

export function handOnDrafts(): void {
  attempt(() => sessionStorage.setItem(HANDED_ON, JSON.stringify([...written])));
}

const isOwn = ({ id, savedAt }: Draft): boolean => written.get(id) === savedAt;

/** What it takes work to type. The call and the switches do not, so trying calls makes no copy of a draft. */
const surroundingsOf = ({ machines, disk, options }: Setup): string =>
  JSON.stringify([machines, disk, options.mcpServers]);

export const isSameWork = (a: Setup, b: Setup): boolean =>
  isSameText(a.sources, b.sources) && surroundingsOf(a) === surroundingsOf(b);

/** Spares what another tab has stored under its id since it was read. */
export function forget({ id, setup }: Draft): void {
  held.delete(id);
  const stored = storedAs(id);
  if (stored && (isOwn(stored) || isSameWork(stored.setup, setup))) attempt(() => localStorage.removeItem(DRAFT + id));
}

/** As when the same link is opened again. */
const isTwin = (a: Draft, b: Draft): boolean =>
  a.page === b.page && JSON.stringify(a.setup) === JSON.stringify(b.setup) && isSameText(a.loaded, b.loaded);

/** Stores the draft for good, or else holds it for as long as the page is open. It may give the draft another id. */
export function keep(draft: Draft): void {
  held.delete(draft.id);
  if (!isWorthKeeping(draft)) {
    if (written.has(draft.id)) forget(draft);
    return;
  }
  if (draft.savedAt === 0) {
    const twin = storedDrafts().find((other) => isTwin(draft, other));
    Object.assign(draft, { id: twin?.id ?? draft.id, savedAt: twin?.savedAt ?? Date.now() });
  }
  const stored = storedAs(draft.id);
  if (!stored || !isOwn(stored)) {
    if (stored && isSameWork(stored.setup, draft.setup)) return;
    draft.id = newId();
  }
  try {
    localStorage.setItem(DRAFT + draft.id, JSON.stringify(draft));
    written.set(draft.id, draft.savedAt);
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

// What the browser remembers. The tab keeps what it shows, for a reload; a draft with edits is also kept for good.
import { isSetup, type Setup, type Source, VERSION } from "./setup.js";

export type Draft = {
  version: number;
  id: string;
  /** The fingerprint of what its page embeds. Pages on disk share their storage, and a file may have changed. */
  page: string;
  savedAt: number;
  setup: Setup;
  /** The sources as they were loaded. */
  loaded: readonly Source[];
};

const DRAFT = "pi-permit:draft:";
const TAB = "pi-permit:tab:";

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** 64-bit FNV-1a over a string's UTF-16 units. `crypto.subtle` is missing on plain HTTP. */
export function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let at = 0; at < text.length; at++)
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(at))) * 0x100000001b3n);
  return hash.toString(36);
}

export function newDraft(page: string, setup: Setup): Draft {
  return { version: VERSION, id: newId(), page, savedAt: 0, setup, loaded: setup.sources };
}

export const isEdited = ({ setup, loaded }: Draft): boolean =>
  setup.sources.some(({ text }, index) => text !== loaded[index]?.text);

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
  const isWhole =
    draft?.version === VERSION && isSetup(draft.setup) && isSetup({ ...draft.setup, sources: draft.loaded });
  return isWhole ? draft : undefined;
}

export const draftOfTab = (page: string): Draft | undefined => attempt(() => parse(sessionStorage.getItem(TAB + page)));

/** Newest first. */
export function keptDrafts(): Draft[] {
  return (attempt(() => Object.entries(localStorage)) ?? [])
    .flatMap(([key, json]) => (key.startsWith(DRAFT) && parse(json)) || [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

export const forget = ({ id }: Draft): void => attempt(() => localStorage.removeItem(DRAFT + id));

/** Stamps the draft, and returns false if its edits could not be kept. */
export function save(page: string, draft: Draft): boolean {
  const kept = attempt(() => parse(localStorage.getItem(DRAFT + draft.id)));
  // Another tab has gone on with the same draft, and its edits must stay too.
  if (kept && kept.savedAt !== draft.savedAt) draft.id = newId();
  draft.savedAt = Date.now();
  const json = JSON.stringify(draft);
  try {
    sessionStorage.setItem(TAB + page, json);
  } catch {
    attempt(() => sessionStorage.removeItem(TAB + page));
  }
  try {
    if (isEdited(draft)) localStorage.setItem(DRAFT + draft.id, json);
    else forget(draft);
    return true;
  } catch {
    draft.savedAt = kept?.savedAt ?? 0;
    return false;
  }
}

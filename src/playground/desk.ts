// The one draft on the page, and saving it.
import { clearNotice, confirmBriefly, notify } from "./notice.js";
import { type Draft, holdsAny, isEdited, isHeld, isWorthKeeping, newDraft, save } from "./saved/drafts.js";
import type { Setup } from "./setup.js";

export type Desk = {
  /** The draft on the page. */
  draft(): Draft;
  /** Saves it now, rather than at the next pause. */
  flush(): void;
  change(changes: Partial<Setup>): void;
  /** `isOnlyCopy` keeps it under Drafts although it has no edits. */
  open(setup: Setup, isOnlyCopy?: boolean): void;
  resume(draft: Draft): void;
};

const PAUSE_MS = 300;

const NO_STORAGE = "The browser's storage is full or switched off";

/** `render` is given the setup as it was, or nothing if all is new. */
export function createDesk(page: string, first: Setup, render: (before?: Setup) => void): Desk {
  let draft = newDraft(page, first);
  let saving: number | undefined;
  let warnedOf: Draft | undefined;

  function flush(): void {
    if (saving === undefined) return;
    clearTimeout(saving);
    saving = undefined;
    save(page, draft);
    if (!isHeld(draft) || warnedOf === draft) return;
    warnedOf = draft;
    const advice = "Download the config, or delete old drafts.";
    notify("error", `${NO_STORAGE}, so your edits last only while this page is open. ${advice}`);
  }

  function update(before?: Setup): void {
    render(before);
    clearTimeout(saving);
    saving = window.setTimeout(flush, PAUSE_MS);
  }

  function change(changes: Partial<Setup>): void {
    const before = draft.setup;
    draft.setup = { ...before, ...changes };
    if (changes.sources) draft.isAhead = true;
    if (changes.disk) draft.isOnlyCopy = true;
    update(before);
  }

  function resume(next: Draft): void {
    flush();
    clearNotice();
    const subject = isEdited(draft) ? "Your edits are" : "What you had open is";
    if (isHeld(draft)) notify("error", `${NO_STORAGE}. ${subject} under Drafts only while this page is open.`);
    else if (isWorthKeeping(draft)) confirmBriefly(`${subject} kept under Drafts`);
    draft = next;
    update();
  }

  addEventListener("pagehide", flush);
  addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (holdsAny()) event.preventDefault();
  });
  const open = (setup: Setup, isOnlyCopy?: boolean): void => resume(newDraft(page, setup, isOnlyCopy));
  return { draft: () => draft, flush, change, open, resume };
}

// The one draft on the page, and saving it.
import { clearNotice, confirmBriefly, notify } from "./notice.js";
import {
  type Draft,
  handOnDrafts,
  holdsAny,
  isEdited,
  isHeld,
  isSameWork,
  isWorthKeeping,
  newDraft,
  save,
  takeOverDrafts,
} from "./saved/drafts.js";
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

  /** It saves even if nothing has changed here, since another tab may have deleted the draft or gone on with it. */
  function flush(): void {
    clearTimeout(saving);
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
    if (!isSameWork(before, draft.setup)) draft.savedAt = Date.now();
    if (changes.disk || changes.machines) draft.isOnlyCopy = true;
    update(before);
  }

  function resume(next: Draft): void {
    // Before the first config is shown there is nothing to save.
    if (saving !== undefined) flush();
    clearNotice();
    const subject = isEdited(draft) ? "Your edits are" : "What you had open is";
    if (isHeld(draft)) notify("error", `${NO_STORAGE}. ${subject} under Drafts only while this page is open.`);
    else if (isWorthKeeping(draft)) confirmBriefly(`${subject} kept under Drafts`);
    draft = next;
    update();
  }

  takeOverDrafts();
  addEventListener("pagehide", () => {
    flush();
    handOnDrafts();
  });
  addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (holdsAny()) event.preventDefault();
  });
  const open = (setup: Setup, isOnlyCopy?: boolean): void => resume(newDraft(page, setup, isOnlyCopy));
  return { draft: () => draft, flush, change, open, resume };
}

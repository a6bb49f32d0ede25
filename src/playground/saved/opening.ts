// What the page shows first. Saved edits never take the place of a config that they were not made to.

import type { Desk } from "../desk.js";
import { button, byId } from "../dom.js";
import { STARTER_SETUP } from "../examples.js";
import { notify } from "../notice.js";
import { isSetup, type Setup, setupOf, VERSION } from "../setup.js";
import { draftOfTab, fingerprint, isEdited, keptDrafts } from "./drafts.js";
import { fromFragment } from "./link.js";

export type Origin = { page: string; own: Setup | undefined; damaged: boolean };

/** Reads what src/node/playground-page.ts embeds. */
export function readOrigin(): Origin {
  const json = byId("embedded").textContent;
  const page = fingerprint(json);
  try {
    const embedded = JSON.parse(json);
    if (embedded === null) return { page, own: undefined, damaged: false };
    const own = setupOf("", "", embedded.setup);
    if (embedded.version === VERSION && isSetup(own)) return { page, own, damaged: false };
  } catch {
    // Reported as any other damage.
  }
  return { page, own: undefined, damaged: true };
}

export function openFirst({ page, own, damaged }: Origin, { open, resume }: Desk): void {
  const reloaded = draftOfTab(page);
  const kept = keptDrafts().filter((draft) => isEdited(draft) && (!own || draft.setup.title === own.title));
  const matching = kept.find((draft) => draft.page === page);
  const [stale] = kept;
  if (reloaded) resume(reloaded);
  else if (matching) {
    resume(matching);
    notify("info", "These are your edits from last time. Revert shows the config as it was loaded.");
  } else {
    open(own ?? STARTER_SETUP);
    if (own && stale) {
      const offer = button("link", () => resume(stale), "Open those edits");
      notify("info", "This is your config as it is now. Your edits to an earlier version are kept. ", offer);
    }
  }
  if (damaged) notify("error", "The config in this page is damaged. Run pi-permit playground again.");
}

export async function openLink({ open }: Desk): Promise<void> {
  const { hash } = location;
  if (hash === "") return;
  // Left in the address, it would replace the edits at the next reload.
  history.replaceState(null, "", location.href.replace(/#.*/s, ""));
  try {
    open(await fromFragment(hash), true);
  } catch (error) {
    notify("error", `${(error as Error).message} Nothing was changed.`);
  }
}

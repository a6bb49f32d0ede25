// Making a link.
import type { Desk } from "../desk.js";
import { byId, dialog, field, fill } from "../dom.js";
import { shareable, toFragment } from "../saved/link.js";
import { copy } from "./files.js";

export function bindShare({ draft }: Desk): void {
  let latest = 0;
  async function makeLink(): Promise<void> {
    const turn = ++latest;
    const sharing = { otherFiles: field("share-files").checked, machine: field("share-machine").checked };
    field("link").value = "";
    fill(byId("link-copy"), "Copy link");
    const fragment = await toFragment(shareable(draft().setup, sharing));
    if (turn === latest) field("link").value = location.href.replace(/[?#].*/s, "") + fragment;
  }
  byId("share").onclick = () => {
    const { sources, personal } = draft().setup;
    field("share-files").checked = false;
    field("share-machine").checked = !personal;
    byId("share-files-row").hidden = sources.length === 1;
    byId("share-local").hidden = location.protocol !== "file:";
    makeLink();
    dialog("share").showModal();
  };
  byId("share-files").onchange = makeLink;
  byId("share-machine").onchange = makeLink;
  byId("link-copy").onclick = async () => {
    field("link").select();
    fill(byId("link-copy"), (await copy(field("link").value)) ? "Copied" : "Copy it from the field");
  };
}

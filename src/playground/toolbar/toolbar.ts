// The ways that a config gets into and out of the page.
import type { Desk } from "../desk.js";
import { button, byId, fill } from "../dom.js";
import { EXAMPLES } from "../examples.js";
import type { Setup } from "../setup.js";
import { bindDrafts } from "./drafts-dialog.js";
import { bindFiles } from "./files.js";
import { bindImport, offerImport } from "./import-dialog.js";
import { bindShare } from "./share-dialog.js";

export function bindToolbar(desk: Desk, own: Setup | undefined): void {
  const choices = own ? [own, ...EXAMPLES] : EXAMPLES;
  const examples = byId<HTMLElement>("example-list");
  const choose = (setup: Setup): void => {
    examples.hidePopover();
    desk.open(setup);
  };
  fill(
    examples,
    ...choices.map((each) => button("row", () => choose(each), each === own ? "Your config" : each.title)),
  );
  byId("revert").onclick = () => {
    const { setup, loaded } = desk.draft();
    desk.open({ ...setup, sources: loaded });
  };
  bindFiles(desk, (name, text) => offerImport(desk, name, text));
  for (const bind of [bindImport, bindShare, bindDrafts]) bind(desk);
}

// Making a link.
import type { Action } from "../../config/types.js";
import { oneLine } from "../../report/printable.js";
import { openSession, type Session } from "../call/session.js";
import { readCall } from "../call/typed-call.js";
import type { Desk } from "../desk.js";
import { ACTION_NAMES, byId, dialog, field, fill } from "../dom.js";
import { extendedNames, shareable, toFragment } from "../saved/link.js";
import { baseName, editedSource, type Setup } from "../setup.js";
import { copy } from "./files.js";

/** Undefined if the call or the machine is not valid. */
function answerOf(setup: Setup): Action | undefined {
  let session: Session | undefined;
  try {
    session = openSession(setup);
    return session.run(readCall(setup.tool, setup.value, session.known).call).action;
  } catch {
    return undefined;
  } finally {
    session?.dispose();
  }
}

function warningFor(own: Setup, shared: Setup): string {
  const [here, there] = [answerOf(own), answerOf(shared)];
  if (!here || !there || here === there) return "";
  return `With this link the call gets ${ACTION_NAMES[there]}, not ${ACTION_NAMES[here]}, because of what it leaves out.`;
}

/** A box names all the files that it lets into the link. */
function offerFiles(id: string, names: readonly string[], isTicked: boolean): void {
  field(id).checked = isTicked;
  byId(`${id}-row`).hidden = names.length === 0;
  fill(byId(`${id}-names`), [...new Set(names)].map((name) => oneLine(name)).join(", "));
}

export function bindShare({ draft }: Desk): void {
  let latest = 0;
  async function makeLink(): Promise<void> {
    const turn = ++latest;
    const { setup } = draft();
    const shared = shareable(setup, {
      extended: field("share-extended").checked,
      otherFiles: field("share-files").checked,
      machine: field("share-machine").checked,
    });
    fill(byId("share-answer"), warningFor(setup, shared));
    field("link").value = "";
    fill(byId("link-copy"), "Copy link");
    const fragment = await toFragment(shared);
    if (turn === latest) field("link").value = location.href.replace(/[?#].*/s, "") + fragment;
  }
  byId("share").onclick = () => {
    const { setup } = draft();
    const others = setup.sources.filter((source) => source !== editedSource(setup));
    const names = others.flatMap((source) => [`${source.scope} ${baseName(source.name)}`, ...extendedNames(source)]);
    offerFiles("share-extended", extendedNames(editedSource(setup)), true);
    offerFiles("share-files", names, false);
    field("share-machine").checked = !setup.personal;
    byId("share-local").hidden = location.protocol !== "file:";
    makeLink();
    dialog("share").showModal();
  };
  for (const id of ["share-extended", "share-files", "share-machine"]) byId(id).onchange = makeLink;
  byId("link-copy").onclick = async () => {
    field("link").select();
    fill(byId("link-copy"), (await copy(field("link").value)) ? "Copied" : "Copy it from the field");
  };
}

// The ways that a config gets into and out of the page.
import { decodeText } from "../config/decode.js";
import { CONFIG_LIMITS, TOO_LARGE } from "../config/limits.js";
import { type ImportFormat, importPolicy } from "../import/import.js";
import { oneLine } from "../report/printable.js";
import { button, byId, counted, element, field, fill, hint, rows } from "./dom.js";
import { type Draft, forget, keptDrafts } from "./drafts.js";
import { EXAMPLES } from "./examples.js";
import { shareable, toFragment } from "./link.js";
import { confirmBriefly, notify } from "./notice.js";
import { baseName, editedSource, type Setup, setupOf } from "./setup.js";

export type Desk = {
  /** The draft on the page, saved. */
  draft(): Draft;
  open(setup: Setup): void;
  resume(draft: Draft): void;
};

const dialog = (name: string): HTMLDialogElement => byId(`${name}-dialog`);

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function onFile(id: string, use: (name: string, text: string) => void, fail: (message: string) => void): void {
  const input = field(id);
  input.onchange = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    try {
      if (file.size > CONFIG_LIMITS.bytes) throw new Error(TOO_LARGE);
      use(file.name, decodeText(new Uint8Array(await file.arrayBuffer())));
    } catch (error) {
      fail(`Cannot read ${oneLine(file.name)}: ${(error as Error).message}`);
    }
    input.value = "";
  };
}

/** Another config, tried with the same call on the same machine. */
function openText({ draft, open }: Desk, title: string, text: string, name?: string): void {
  const { platform, machines, tool, value, personal } = draft().setup;
  open(setupOf(title, text, { platform, machines, tool, value, personal }, name));
}

function bindFiles(desk: Desk): void {
  const source = () => editedSource(desk.draft().setup);
  byId("open").onclick = () => byId("open-file").click();
  onFile(
    "open-file",
    (name, text) => openText(desk, name, text, name),
    (message) => notify("error", message),
  );
  byId("copy").onclick = async () => {
    if (await copy(source().text)) confirmBriefly("Copied the config");
    else notify("error", "The browser did not allow copying. Select the text in the editor, or download it.");
  };
  byId("download").onclick = () => {
    const { name, text } = source();
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(element("a", ""), { href, download: name.includes(".") ? baseName(name) : "config.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}

function bindImport(desk: Desk): void {
  const fail = (message: string): void => fill(byId("import-error"), oneLine(message, 500));
  function convert(name: string, given: string): void {
    try {
      const { text, notes } = importPolicy(field("import-format").value as ImportFormat, given, { name });
      dialog("import").close();
      openText(desk, `Imported from ${name}`, text);
      if (notes.length > 0)
        notify("info", `Imported with ${counted(notes.length, "note")}: see the config's comments.`);
    } catch (error) {
      fail((error as Error).message);
    }
  }
  byId("import").onclick = () => {
    fail("");
    dialog("import").showModal();
  };
  onFile("import-file", convert, fail);
  byId("import-convert").onclick = () => convert("pasted text", field("import-text").value);
}

function bindShare({ draft }: Desk): void {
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

function bindDrafts({ draft, resume }: Desk): void {
  function list(): void {
    const { id } = draft();
    const others = keptDrafts().filter((each) => each.id !== id);
    const row = (each: Draft): HTMLElement[] => {
      const when = element("span", "why", new Date(each.savedAt).toLocaleString());
      const choose = (): void => {
        dialog("drafts").close();
        resume(each);
      };
      const remove = (): void => {
        forget(each);
        list();
      };
      return [
        button("row", choose, element("span", "what", oneLine(each.setup.title), when)),
        button("", remove, "Delete"),
      ];
    };
    fill(byId("draft-list"), others.length > 0 ? rows(others, row) : hint("There are no other drafts."));
  }
  byId("drafts").onclick = () => {
    list();
    dialog("drafts").showModal();
  };
}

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
  for (const bind of [bindFiles, bindImport, bindShare, bindDrafts]) bind(desk);
}

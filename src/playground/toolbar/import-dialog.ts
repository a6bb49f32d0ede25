// Converting another agent's settings.
import { messageOf } from "../../basics/errors.js";
import { FORMAT_NAMES, type Format, type ImportFormat } from "../../import/formats.js";
import { detectFormats, importPolicy, whyNoFormat } from "../../import/import.js";
import { oneLine } from "../../report/printable.js";
import type { Desk } from "../desk.js";
import { button, byId, counted, dialog, field, fill } from "../dom.js";
import { notify } from "../notice.js";
import { inPlaceOf, onFile } from "./files.js";

/** Pasted text has no file's name. */
type Given = { text: string; file?: string };

const nameOf = ({ file }: Given): string => file ?? "pasted text";

function clear(): void {
  for (const id of ["import-error", "import-question", "import-choices"]) fill(byId(id));
}

function showDialog(): void {
  clear();
  if (!dialog("import").open) dialog("import").showModal();
}

function fail(message: string): void {
  showDialog();
  fill(byId("import-error"), oneLine(message, 500));
}

function openAsItIs({ draft, open }: Desk, { text, file }: Given): void {
  dialog("import").close();
  open(inPlaceOf(draft().setup, file ?? "Pasted config", text, file));
}

function convert({ draft, open }: Desk, given: Given, format: ImportFormat): void {
  try {
    const { text, notes } = importPolicy(format, given.text, { name: nameOf(given) });
    dialog("import").close();
    open(inPlaceOf(draft().setup, `Imported from ${nameOf(given)}`, text), true);
    const remarks = notes.length > 0 ? `, with ${counted(notes.length, "note")}: see the config's comments` : "";
    notify("info", `Imported as ${FORMAT_NAMES[format]}'s settings${remarks}.`);
  } catch (error) {
    fail(messageOf(error));
  }
}

/** For text that may be a config of ours. `other` is the format that it may be in instead. */
function ask(desk: Desk, given: Given, other: ImportFormat | undefined): void {
  clear();
  const asItIs = button("", () => openAsItIs(desk, given), "Open it as it is");
  if (other) {
    const owner = `${FORMAT_NAMES[other]}'s`;
    const risk = other === "opencode" ? " OpenCode allows whatever no rule covers, so its import does too." : "";
    fill(byId("import-question"), `This may be a pi-permit config or ${owner}. Which is it?${risk}`);
    fill(
      byId("import-choices"),
      asItIs,
      button("", () => convert(desk, given, other), `Import it as ${owner}`),
    );
  } else {
    fill(byId("import-question"), "This is a pi-permit config already, so it needs no import.");
    fill(byId("import-choices"), asItIs);
  }
  asItIs.focus();
}

const otherIn = (formats: readonly Format[]): ImportFormat | undefined =>
  formats.find((format) => format !== "pi-permit");

function take(desk: Desk, given: Given): void {
  try {
    if (given.text.trim() === "") throw new Error("Choose a file, or paste its text.");
    const formats = detectFormats(given.text, nameOf(given));
    const other = otherIn(formats);
    const chosen = (field("import-format").value || undefined) as ImportFormat | undefined;
    const format = chosen ?? other;
    if (formats.includes("pi-permit") && !(chosen && other)) ask(desk, given, other);
    else if (format) convert(desk, given, format);
    else throw new Error(whyNoFormat(given.text, nameOf(given)));
  } catch (error) {
    fail(messageOf(error));
  }
}

/** For a file that came in through Open. If it may be ours, that is what its user meant. */
export function offerImport(desk: Desk, file: string, text: string): void {
  const formats = detectFormats(text, file);
  const format = otherIn(formats);
  if (!format || formats.includes("pi-permit")) return;
  const offer = button("link", () => convert(desk, { text, file }, format), "Import it");
  notify("info", `This looks like a file of ${FORMAT_NAMES[format]}, whose rules mean something else here. `, offer);
}

export function bindImport(desk: Desk): void {
  byId("import").onclick = showDialog;
  onFile("import-file", (file, text) => take(desk, { text, file }), fail);
  // A choice is about the text as it was.
  byId("import-text").oninput = clear;
  byId("import-convert").onclick = () => take(desk, { text: field("import-text").value });
}

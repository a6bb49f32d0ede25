// Converting another agent's settings.
import { messageOf } from "../../basics/errors.js";
import { detectFormat, type ImportFormat, importPolicy } from "../../import/import.js";
import { oneLine } from "../../report/printable.js";
import type { Desk } from "../desk.js";
import { button, byId, counted, dialog, field, fill } from "../dom.js";
import { notify } from "../notice.js";
import { inPlaceOf, onFile, type UseFile } from "./files.js";

const AGENTS: Record<ImportFormat, string> = { claude: "Claude Code", opencode: "OpenCode" };

const fail = (message: string): void => fill(byId("import-error"), oneLine(message, 500));

function showDialog(): void {
  fail("");
  dialog("import").showModal();
}

function convert({ draft, open }: Desk, name: string, given: string, chosen?: ImportFormat): void {
  try {
    if (given.trim() === "") throw new Error("Choose a file, or paste its text.");
    const format = chosen ?? detectFormat(given);
    if (!format) {
      // With either format, this names a syntax error if there is one.
      importPolicy("claude", given, { name });
      throw new Error(`${name} holds no permissions of Claude Code or OpenCode.`);
    }
    const { text, notes } = importPolicy(format, given, { name });
    dialog("import").close();
    open(inPlaceOf(draft().setup, `Imported from ${name}`, text), true);
    const remarks = notes.length > 0 ? `, with ${counted(notes.length, "note")}: see the config's comments` : "";
    notify("info", `Imported as ${AGENTS[format]}'s settings${remarks}.`);
  } catch (error) {
    if (!dialog("import").open) showDialog();
    fail(messageOf(error));
  }
}

/** For a file that came in through Open. Our own config has OpenCode's shape, so only its name gives one of those away. */
export function offerImport(desk: Desk, name: string, text: string): void {
  const format = detectFormat(text);
  if (!format || (format === "opencode" && !/^opencode/i.test(name))) return;
  const offer = button("link", () => convert(desk, name, text, format), "Import it");
  notify("info", `This looks like a file of ${AGENTS[format]}, whose rules mean something else here. `, offer);
}

export function bindImport(desk: Desk): void {
  const use: UseFile = (name, text) =>
    convert(desk, name, text, (field("import-format").value || undefined) as ImportFormat | undefined);
  byId("import").onclick = showDialog;
  onFile("import-file", use, fail);
  byId("import-convert").onclick = () => use("pasted text", field("import-text").value);
}

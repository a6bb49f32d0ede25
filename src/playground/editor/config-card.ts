// The files of a setup on the page: the one in the editor, the menu of the others, and a view of what they extend.
import { PRESETS } from "../../config/presets.js";
import type { ConfigText, Diagnostic } from "../../config/types.js";
import { type Composition, ownerOf } from "../../policy/rules/compose.js";
import { OWNER_NOTES } from "../../report/files.js";
import { oneLine } from "../../report/printable.js";
import type { Desk } from "../desk.js";
import { button, byId, dialog, field, fill, setValue } from "../dom.js";
import type { Navigation, SourcePlace } from "../navigation.js";
import { baseName, editedSource, type Source } from "../setup.js";
import { completion } from "./completion.js";
import { createEditor, type Editor } from "./editor.js";

export type ConfigCard = Pick<Navigation, "show" | "jumpTo"> & {
  editor: Editor;
  /** Puts the file that is being edited into the editor. */
  load(): void;
  mark(problems: readonly Diagnostic[]): void;
  /** The editor keeps its marks, which move with the text, until new ones come. */
  forgetProblems(): void;
  /** Lists the presets and extended files that are in force. */
  showBroughtIn(composition: Composition | undefined): void;
};

const scopeOf = (source: Source): string => [source.scope, OWNER_NOTES[ownerOf(source)]].filter(Boolean).join(", ");

const extendedBy = ({ extended = {} }: ConfigText): ConfigText[] =>
  Object.entries(extended).flatMap(([entry, file]) => [{ ...file, name: file.name ?? entry }, ...extendedBy(file)]);

export function createConfigCard({ draft, change }: Desk): ConfigCard {
  let problems: readonly Diagnostic[] = [];
  function onChange(text: string): void {
    const { setup } = draft();
    change({ sources: setup.sources.with(setup.editing, { ...editedSource(setup), text, unreadable: undefined }) });
  }
  const editor = createEditor(
    byId("editor"),
    "Config",
    onChange,
    completion(() => editedSource(draft().setup)),
  );
  const viewer = createEditor(byId("viewer"), "Rules brought in");
  byId("source").onchange = () => change({ editing: Number(field("source").value) });

  function show(name: string): string {
    const { sources } = draft().setup;
    const scope = sources.length > 1 && sources.find((source) => source.name === name)?.scope;
    return oneLine(scope ? `${scope} ${baseName(name)}` : baseName(name));
  }

  function view(name: string): void {
    const files: ConfigText[] = [...Object.values(PRESETS), ...draft().setup.sources.flatMap(extendedBy)];
    fill(byId("viewer-heading"), oneLine(name));
    viewer.load(files.find((file) => file.name === name)?.text ?? "");
    dialog("viewer").showModal();
  }

  function jumpTo(place: SourcePlace): void {
    const editing = draft().setup.sources.findIndex(({ name }) => name === place.source);
    if (editing < 0) view(place.source);
    else change({ editing });
    (editing < 0 ? viewer : editor).jumpTo(place);
  }

  function mark(found: readonly Diagnostic[]): void {
    problems = found;
    editor.mark(problems.filter(({ source }) => source === editedSource(draft().setup).name));
  }

  function load(): void {
    const { setup } = draft();
    const { sources, editing, title } = setup;
    const source = editedSource(setup);
    const isSeveral = sources.length > 1;
    editor.load(source.text);
    mark(problems);
    fill(byId("source"), ...sources.map(({ name }, index) => new Option(show(name), String(index))));
    setValue("source", String(editing));
    byId("source").hidden = !isSeveral;
    fill(byId("title"), !isSeveral && oneLine(title === source.name ? show(title) : title));
    fill(
      byId("origin"),
      (source.name !== baseName(source.name) || isSeveral || ownerOf(source) !== "trusted") &&
        `Editing a copy of ${oneLine(source.name, 500)} (${scopeOf(source)}).${isSeveral ? " The other files count too." : ""}`,
    );
  }

  function showBroughtIn(composition: Composition | undefined): void {
    const { sources } = draft().setup;
    const names = new Set(composition?.files.map(({ config }) => config.name));
    const links = [...names]
      .filter((name) => !sources.some((source) => source.name === name))
      .map((name) => button("link", () => view(name), show(name)));
    fill(byId("brought-in"), ...links.flatMap((link, index) => [index === 0 ? "Also in force: " : ", ", link]));
  }

  function forgetProblems(): void {
    problems = [];
  }

  return { editor, show, jumpTo, load, mark, forgetProblems, showBroughtIn };
}

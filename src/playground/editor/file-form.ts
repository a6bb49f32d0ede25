// A file's line ends and byte order mark. The editor shows neither, and they are put back after each edit.
import type { ChangeSet, Text } from "@codemirror/state";

export type FileForm = {
  mark: string;
  /** One for each line but the last, since a file may mix them. */
  ends: readonly string[];
  /** What a new line gets. */
  usual: string;
};

export function formOf(text: string): FileForm {
  const ends = text.match(/\r\n?|\n/g) ?? [];
  const count = (end: string): number => ends.filter((each) => each === end).length;
  const usual = ["\r\n", "\r"].find((end) => count(end) > ends.length / 2) ?? "\n";
  return { mark: text.startsWith("\ufeff") ? "\ufeff" : "", ends, usual };
}

export function formAfter(form: FileForm, before: Text, changes: ChangeSet): FileForm {
  const parts: (readonly string[])[] = [];
  let next = 0;
  changes.iterChanges((from, to, _from, _to, inserted) => {
    parts.push(form.ends.slice(next, before.lineAt(from).number - 1), Array(inserted.lines - 1).fill(form.usual));
    next = before.lineAt(to).number - 1;
  });
  return { ...form, ends: ([] as string[]).concat(...parts, form.ends.slice(next)) };
}

export const textIn = ({ mark, ends }: FileForm, doc: Text): string =>
  mark + Array.from(doc.iterLines(), (line, at) => line + (ends[at] ?? "")).join("");

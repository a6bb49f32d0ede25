// What a call to `edit` or `write` would do to its file.
import { join } from "node:path";
import { toolPlaces } from "../../agents/pi/tool-path.js";
import { messageOf } from "../../basics/errors.js";
import { isRecord } from "../../basics/records.js";
import type { ToolCall } from "../../config/types.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { relativeToReal, shortenPath } from "../../paths/place.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { oneLine } from "../../report/printable.js";
import type { DiffTools } from "../host.js";
import { type DiffLine, diffLines, GAP, linesOf } from "./diff.js";
import { MOST_BYTES, type OldFile, oldFile, sizeInWords } from "./old-file.js";

/** All of it is safe to print. */
export type Change = {
  kind: "new file" | "replaces the file" | "edit";
  path: string;
  /** What the lines do not show. */
  notes: string[];
  lines: DiffLine[];
};

type Edit = { oldText: string; newText: string };
type Body = Pick<Change, "notes" | "lines">;

const MOST_LINES = 20_000;
/** Pi's edit tool makes a diff of its own, which has no time limit. */
const MOST_EDITED_LINES = 2000;
const BOM = /^\ufeff/;

const isEdit = (edit: unknown): edit is Edit =>
  isRecord(edit) && typeof edit.oldText === "string" && typeof edit.newText === "string";

/** Whether a prompt may show what the file of a call to `edit` or `write` holds now. */
export function mayShowFile(policy: CompiledPolicy, { tool, input }: ToolCall): boolean {
  if ((tool !== "edit" && tool !== "write") || !isRecord(input)) return false;
  return policy.decide({ tool: "read", input: { path: input.path } }).action === "allow";
}

/** One NUL does not make a script binary, or it would be a way to hide one. */
function summaryOf(text: string): string | undefined {
  const bytes = Buffer.byteLength(text);
  if (bytes > MOST_BYTES) return `The new text is too large to show (${sizeInWords(bytes)}).`;
  const isBinary = text.includes("\0") && text.replace(/[^\p{Cc}\ufffd]|\s/gu, "").length > text.length / 4;
  return isBinary ? `The new content is binary (${sizeInWords(bytes)}).` : undefined;
}

function endingsOf(text: string): string | undefined {
  const kinds = [text.includes("\r\n") && "CRLF", /(?<!\r)\n/.test(text) && "LF"];
  return kinds.filter(Boolean).join(" and ") || undefined;
}

/** The differences that no line shows. */
function unseenChanges(before: string, after: string): string[] {
  if (before === after) return ["Nothing changes."];
  const [from, to] = [endingsOf(before), endingsOf(after)];
  const toggled = (what: string, pattern: RegExp): string | false =>
    pattern.test(before) !== pattern.test(after) && `${what} is ${pattern.test(after) ? "added" : "removed"}.`;
  return [
    from && to && from !== to && `Line endings change from ${from} to ${to}.`,
    toggled("The byte order mark", BOM),
    before && after && toggled("The last line break", /\n$/),
  ].filter((note): note is string => Boolean(note));
}

function compare(before: string, after: string): Body {
  const lines = diffLines(before.replace(BOM, ""), after.replace(BOM, ""));
  return { notes: unseenChanges(before, after), lines };
}

function ofWrite(old: OldFile, content: string): Body {
  const notes = old.kind === "unshown" ? [`The file there ${old.why}.`] : [];
  const summary = summaryOf(content);
  if (summary) return { notes: [summary, ...notes], lines: [] };
  if (old.kind === "text") return compare(old.text, content);
  return { notes: content === "" ? ["It will be empty.", ...notes] : notes, lines: diffLines("", content) };
}

/** Runs Pi's own tool on a copy in memory, since Pi also accepts an old text that only nearly matches. */
async function edited(text: string, edits: Edit[], { createEditTool }: DiffTools): Promise<string> {
  let result = text;
  const operations = {
    access: async (): Promise<void> => {},
    readFile: async (): Promise<Buffer> => Buffer.from(text),
    writeFile: async (_: string, content: string): Promise<void> => {
      result = content;
    },
  };
  // Pi queues the changes to each path, so this one is in a folder that does not exist.
  const nowhere = join(process.cwd(), crypto.randomUUID());
  await createEditTool(nowhere, { operations }).execute("preview", { path: "it", edits });
  return result;
}

async function ofEdits(old: OldFile, edits: Edit[], tools: DiffTools): Promise<Body> {
  const texts = edits.map(({ oldText, newText }) => `${oldText}\n${newText}`).join("\n");
  const summary = summaryOf(texts);
  if (summary) return { notes: [summary], lines: [] };
  const callAlone = (...notes: string[]): Body => ({
    notes,
    lines: edits
      .flatMap(({ oldText, newText }) => [GAP, ...diffLines(oldText, newText)])
      .slice(1)
      .map((line) => ({ ...line, number: "" })),
  });
  if (old.kind === "missing") return callAlone("The file does not exist now, so this may fail.");
  if (old.kind === "unshown") return callAlone(`The file there ${old.why}.`);
  if (linesOf(texts).length > MOST_EDITED_LINES) return callAlone("This is too large to try on the file.");
  // An earlier call of the same batch may yet make the edit fit, so its texts are still worth showing.
  return edited(old.text, edits, tools).then(
    (after) => compare(old.text, after),
    (error) => callAlone(`As the file is now, this fails: ${oneLine(messageOf(error).split(/(?<=\.) /)[0] ?? "")}`),
  );
}

/** Undefined for any other call, or one whose input is not of the shape that Pi's tools take. */
export async function changeOf(
  { tool, input }: ToolCall,
  machine: Machine,
  mayRead: boolean,
  tools: DiffTools,
): Promise<Change | undefined> {
  if (!isRecord(input) || typeof input.path !== "string") return undefined;
  const { path: _, [tool === "write" ? "content" : "edits"]: given, ...others } = input;
  const isWrite = tool === "write" && typeof given === "string";
  if (!isWrite && !(tool === "edit" && Array.isArray(given) && given.every(isEdit))) return undefined;

  const disk = openDisk(machine);
  const [place] = toolPlaces(disk, tool, input.path);
  const real = place.real ?? place.path;
  let old = oldFile(real, mayRead);
  if (old.kind === "text" && linesOf(old.text).length > MOST_LINES)
    old = { kind: "unshown", why: `is too long to compare (over ${MOST_LINES} lines)` };
  const { notes, lines } = isWrite ? ofWrite(old, given) : await ofEdits(old, given as Edit[], tools);
  if (disk.resolve(place.path).afterLink === 0) notes.push(`${oneLine(input.path, 60)} is a link to this file.`);
  if (Object.keys(others).length > 0) notes.push(`Also given: ${oneLine(JSON.stringify(others))}`);
  const path = oneLine(relativeToReal(disk, real, machine.cwd) || shortenPath(real, machine), 4096);
  return { kind: isWrite ? (old.kind === "missing" ? "new file" : "replaces the file") : "edit", path, notes, lines };
}

/** Such as `+3 -1`. Empty if there are no lines. */
export function countsOf({ lines }: Change): string[] {
  return ["+", "-"].flatMap((sign) => {
    const { length } = lines.filter((line) => line.sign === sign);
    return length > 0 ? [`${sign}${length}`] : [];
  });
}

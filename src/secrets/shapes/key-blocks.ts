// Private keys in PEM, OpenSSH and PGP blocks. Each line gets its own mask, so line numbers and diffs stay true.
import { isJumble } from "../random.js";
import { COLOUR, ENOUGH, matchAt, type Shape, type Span } from "./shape.js";

const LABEL = "PRIVATE KEY";
const DASHES = "-----";
const MARKER = /(?<=(-----(BEGIN|END) [A-Z\d ]{0,30}))PRIVATE KEY(?: BLOCK)?-{0,5}/y;
/** No key is longer, even with a path before each line. */
const LONGEST = 256 * 1024;
/** A run of base64 so long is a line of the key. A shorter one counts only next to such a line. */
const FULL_LINE = 32;
/** So many other lines may stand between a marker and the key: headers, a last short line, a checksum. */
const SLACK = 4;

/** A line's end, which may be escaped; an escape to pass over; or base64, in which JSON may have escaped a sign. */
const PIECES = new RegExp(
  String.raw`(\n|\\n|&#10;)|\\[rt]|${COLOUR}|((?:[A-Za-z\d+/]|\\/|\\u002[bB])+(?:=|\\u003[dD]){0,2})`,
  "g",
);

/** The last word of a line. Whatever numbers, marks or indents the line stands before that. */
type Line = Span & { word: string; full: boolean };

const isKeyData = (word: string): boolean =>
  word.length >= ENOUGH && /[a-z]/.test(word) && /[A-Z]/.test(word) && isJumble(word);

/** The lines that hold a letter. A full line needs no line's end, since `echo $KEY` prints spaces for those. */
function linesIn(text: string, from: number, to: number): Line[] {
  const lines: Line[] = [];
  let last: Line | undefined;
  for (const { 1: lineEnd, 2: word, index } of text.slice(from, to).matchAll(PIECES)) {
    if (word && /[A-Za-z=]/.test(word)) {
      const full = word.length >= FULL_LINE && isKeyData(word);
      last = { start: from + index, end: from + index + word.length, word, full };
    }
    if (last && (lineEnd || last.full)) {
      lines.push(last);
      last = undefined;
    }
  }
  // What is left is the key's only if it is not the path or the number before a marker.
  if (last && (!text.startsWith(DASHES, to) || text.slice(last.end, to).trim() === "")) lines.push(last);
  return lines;
}

/** The key's lines among `lines`, from the full line at `first`. With `closed`, an END marker follows them. */
function keyFrom(lines: readonly Line[], first: number, closed: boolean): Line[] {
  let end = first;
  // A diff of a changed key has the old one's short last line in the middle.
  while (lines[end]?.full || lines[end + 1]?.full) end++;
  if (closed && lines.length - end <= 2) return lines.slice(first);
  const next = lines[end]?.word ?? "";
  return lines.slice(first, isKeyData(next) || /^.{2,}=$/.test(next) ? end + 1 : end);
}

/** All that a cut has left of a key, unless a quote shows that it is a name in a program which builds the block. */
const remnant = (line: Line | undefined, between: string): Line[] =>
  line && isKeyData(line.word) && !/["'`$({]/.test(between) ? [line] : [];

function linesAfter(text: string, from: number): { key: Line[]; others: number; to: number } {
  const dashes = text.indexOf(DASHES, from);
  const to = Math.min(dashes < 0 ? text.length : dashes, from + LONGEST);
  const lines = linesIn(text, from, to);
  const first = lines.slice(0, SLACK + 1).findIndex((line) => line.full);
  if (first < 0) return { key: remnant(lines[0], text.slice(from, lines[0]?.start)), others: lines.length, to };
  const key = keyFrom(lines, first, /^-+END /.test(text.slice(to, to + 12)));
  return { key, others: lines.length - first - key.length, to };
}

function keyBefore(text: string, to: number): Line[] {
  const dashes = text.lastIndexOf(DASHES, to - DASHES.length);
  const lines = linesIn(text, Math.max(dashes, to - LONGEST, 0), to);
  let first = lines.findLastIndex((line) => line.full);
  if (first < 0 || lines.length - first > SLACK) return remnant(lines.at(-1), text.slice(lines.at(-1)?.end, to));
  while (lines[first - 1]?.full || lines[first - 2]?.full) first--;
  const key = keyFrom(lines, first, true);
  const cut = lines[first - 1];
  return cut && isKeyData(cut.word) ? [cut, ...key] : key;
}

/** A plus is base64 too. It is a diff's if it starts its line, and the marker's line starts with a diff's sign. */
function spansOf(text: string, key: readonly Line[], marker: number): Span[] {
  const inDiff = /(^|\n)[ +-][^\n]*$/.test(text.slice(Math.max(0, marker - 80), marker));
  const spans: Span[] = [];
  for (const { start, end, word } of key) {
    const previous = spans.at(-1);
    const signed = inDiff && word.startsWith("+") && (start === 0 || text[start - 1] === "\n");
    // A key that is written on one line gets one mask.
    if (previous && /^(\\{1,4}[nr]| ){1,2}$/.test(text.slice(previous.end, start))) previous.end = end;
    else spans.push({ start: signed ? start + 1 : start, end });
  }
  return spans;
}

function markerAt(text: string, label: number): (Span & { begins: boolean }) | undefined {
  const match = matchAt(MARKER, text, label);
  if (!match) return undefined;
  return { start: label - (match[1]?.length ?? 0), end: MARKER.lastIndex, begins: match[2] === "BEGIN" };
}

/** Where a private key block starts that has not ended yet, or -1. A stream holds its text back from there. */
export function openBlockAt(text: string): number {
  const label = text.lastIndexOf(LABEL);
  const marker = label < 0 ? undefined : markerAt(text, label);
  if (!marker?.begins) return -1;
  const { others, to } = linesAfter(text, marker.end);
  // Text that only mentions the marker must not hold a stream up for ever.
  return others > SLACK + 1 || text.includes("\n", to) || to - marker.end >= LONGEST ? -1 : marker.start;
}

const begin = (kind: string): string => `${DASHES}BEGIN ${kind}${LABEL}${DASHES}`;
const end = (kind: string): string => `${DASHES}END ${kind}${LABEL}${DASHES}`;

export const KEY_BLOCK: Shape = {
  name: "private-key",
  anchors: [LABEL.toLowerCase()],
  get examples() {
    return [
      `${begin("RSA ")}\n«{64b}»\n«{64b}»\n«k{6}=»\n${end("RSA ")}\nDone`,
      `${begin("EC ")}\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES-128-CBC,{32h}\r\n\r\n«{64b}»\r\n${end("EC ")}`,
      `{"pem": "${begin("")}\\n«{64b}\\n{64b}\\nk{3}»\\n${end("")}\\n"}`,
      `pem: |\n  ${begin("OPENSSH ")}\n  «{70b}»\n  «k{9}»\n  ${end("OPENSSH ")}\nport: 22`,
      `+${begin("")}\n+«{64b}»\n+«k{3}»\n+${end("")}`,
      ` ${begin("")}\n-«{64b}»\n-«k{3}»\n+«{64b}»\n+«k{3}»\n ${end("")}`,
      `a/id.pem:1:${begin("")}\na/id.pem-2-«{64b}»\na/id.pem:3:${end("")}`,
      `pem = "${begin("")}\\n" +\n  "«{64b}»\\n" +\n  "«k{7}»\\n" +\n  "${end("")}";`,
      `${begin("")} «{64b} {64b} k{7}» ${end("")}`,
      `${begin("")}\n«{64b}»\n«{20}»\n\n[Showing lines 1-3 of 28]`,
      `${begin("")}\n«{20}»…`,
      `[Cut short]\n«{20}»\n«{64b}»\n«k{3}»\n${end("")}`,
    ];
  },
  find(text, at) {
    const marker = markerAt(text, at);
    if (!marker) return undefined;
    const key = marker.begins ? linesAfter(text, marker.end).key : keyBefore(text, marker.start);
    return { secrets: spansOf(text, key, marker.start), read: marker.end };
  },
};

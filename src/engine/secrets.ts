// Finds known values in a text, and masks them. assembly/secrets.ts is the place to start reading how.
import { expectRecord, expectString, expectStrings } from "./arguments.js";
import { formsOf, MIN_LENGTH, partsOf } from "./secret-forms.js";
import { engine, recover, write } from "./wasm.js";

export type Secret = { name: string; value: string };
/** The offsets count UTF-16 units. */
export type Found = { start: number; end: number; name: string };
/** The anchor with this index starts at `at`, ignoring ASCII case. */
export type Anchor = { at: number; index: number };

export type Scanner = {
  /** Both lists are in the order of the text, and no two of `found` overlap. */
  scan(text: string): { found: Found[]; anchors: Anchor[] };
  dispose(): void;
};

export type SecretSet = {
  /** The text with `[secret:NAME]` in place of each value, each run of 12 of its characters, and their encodings. */
  mask(text: string): string;
  /** Frees the set now rather than when it is collected. Using it afterwards throws. */
  dispose(): void;
};

/** A chunk is still in the first-level cache when it is scanned, and memory does not grow with the text. */
export const CHUNK_LENGTH = 16_000;
// As in assembly/anchors.ts.
const MAX_ANCHORS = 64;
const MAX_ANCHOR_LENGTH = 64;
/** What starts in a chunk ends within this much after it. */
const OVERLAP = MAX_ANCHOR_LENGTH;

const undisposed = new FinalizationRegistry<number>((address) => engine().freeSet(address));

function checkedAnchors(anchors: readonly string[]): string[] {
  const words = expectStrings(anchors, "anchors");
  if (words.length > MAX_ANCHORS) throw new RangeError(`There are ${words.length} anchors, and ${MAX_ANCHORS} fit`);
  const index = words.findIndex((word) => word.length > MAX_ANCHOR_LENGTH || !/^\p{ASCII}+$/u.test(word));
  if (index >= 0) throw new RangeError(`anchors[${index}] must be 1 to ${MAX_ANCHOR_LENGTH} ASCII characters`);
  return words;
}

function compile(values: string[], anchors: string[]): number {
  const partsByOwner = values.map((value) => formsOf(value).flatMap(partsOf));
  const length = partsByOwner.flat().reduce((sum, { text }) => sum + text.length, 0);
  const wasm = engine();
  let address = 0;
  try {
    address = wasm.createScanner(Math.min(length, 2 ** 31), Math.random() * 2 ** 32);
    for (const [owner, parts] of partsByOwner.entries()) {
      for (const { text, need } of parts) wasm.addSecret(address, write(text), owner, need);
    }
    for (const [index, word] of anchors.entries()) wasm.addAnchor(address, write(word), index);
    return address;
  } catch (error) {
    wasm.freeSet(address);
    throw recover(error);
  }
}

/** The collector watches this and not the object that a caller gets, because a method may outlive that object. */
class CompiledScanner {
  private readonly names: string[];
  private block: number;

  constructor(secrets: readonly Secret[], anchors: readonly string[]) {
    if (!Array.isArray(secrets)) throw new TypeError("secrets must be an array of names and values");
    for (const [index, secret] of secrets.entries()) {
      expectString(secret?.name, `secrets[${index}].name`);
      expectString(secret.value, `secrets[${index}].value`);
    }
    // With the shortest first, a password is named for itself and not for the URL that holds it too.
    const kept = secrets.filter(({ value }) => value.length >= MIN_LENGTH);
    kept.sort((a, b) => a.value.length - b.value.length);
    this.names = kept.map(({ name }) => name);
    const values = kept.map(({ value }) => value);
    this.block = compile(values, checkedAnchors(anchors));
    undisposed.register(this, this.block, this);
  }

  scan(text: string): { found: Found[]; anchors: Anchor[] } {
    if (this.block === 0) throw new Error("This set of secrets has been disposed of");
    expectString(text, "text");
    const [found, anchors]: [Found[], Anchor[]] = [[], []];
    try {
      for (let offset = 0; offset < text.length; offset += CHUNK_LENGTH) {
        const length = write(text.slice(offset, offset + CHUNK_LENGTH + OVERLAP));
        const report = engine().scanChunk(this.block, length, Math.min(length, CHUNK_LENGTH), offset);
        if (report !== 0) this.readReport(report, found, anchors);
      }
    } catch (error) {
      throw recover(error);
    }
    return { found: joined(text, found), anchors };
  }

  private readReport(report: number, found: Found[], anchors: Anchor[]): void {
    const words = new Uint32Array(engine().memory.buffer);
    const word = (address: number): number => words[address / 4] as number;
    for (let span = word(report); span < word(report + 4); span += 12) {
      found.push({ start: word(span), end: word(span + 4), name: this.names[word(span + 8)] as string });
    }
    for (let sighting = word(report + 8); sighting < word(report + 12); sighting += 8) {
      anchors.push({ at: word(sighting), index: word(sighting + 4) });
    }
  }

  dispose(): void {
    if (undisposed.unregister(this)) engine().freeSet(this.block);
    this.block = 0;
  }
}

/** Widens each to whole characters, sorts them, and joins those that overlap. The first listed names a join. */
function joined(text: string, found: readonly Found[]): Found[] {
  const splitsPair = (at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
  const widened = found.map(({ start, end }, index) => ({
    start: splitsPair(start) ? start - 1 : start,
    end: splitsPair(end) ? end + 1 : end,
    index,
  }));
  const joins: typeof widened = [];
  for (const each of widened.sort((a, b) => a.start - b.start)) {
    const last = joins.at(-1);
    if (last === undefined || each.start >= last.end) joins.push(each);
    else {
      last.end = Math.max(last.end, each.end);
      last.index = Math.min(last.index, each.index);
    }
  }
  return joins.map(({ start, end, index }) => ({ start, end, name: (found[index] as Found).name }));
}

/** Puts `[secret:NAME]` in place of each. They may come in any order, and the first listed names those that overlap. */
export function withMasks(text: string, found: readonly Found[]): string {
  let masked = "";
  let done = 0;
  for (const { start, end, name } of joined(text, found)) {
    masked += `${text.slice(done, start)}[secret:${name}]`;
    done = end;
  }
  return masked + text.slice(done);
}

/** Names may repeat. Each value's base64, URL and JSON forms are found too. */
export function compileScanner(secrets: readonly Secret[], anchors: readonly string[] = []): Scanner {
  const scanner = new CompiledScanner(secrets, anchors);
  return { scan: (text) => scanner.scan(text), dispose: () => scanner.dispose() };
}

/** Compiles secret values, by their names, to mask them in any number of texts. */
export function compileSecrets(values: Record<string, string>): SecretSet {
  const { scan, dispose } = compileScanner(expectRecord(values, "values").map(([name, value]) => ({ name, value })));
  return { mask: (text) => withMasks(text, scan(text).found), dispose };
}

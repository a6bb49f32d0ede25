// The one instance of the WASM module, and the way strings get into and out of its memory.
import { instantiateSync } from "@assemblyscript/loader";
import { base64 } from "#engine-bytes";

/** The exports of assembly/index.ts. A length counts UTF-16 units of what `write` put in the input buffer. */
type Exports = {
  memory: WebAssembly.Memory;
  /** Makes the input buffer hold at least this much, and returns its address. */
  reserveInput(length: number): number;
  /** The code point that stands for all that count as equal to this one. */
  fold(point: number, folds: number): number;
  beginSet(folds: number, count: number, length: number): void;
  /** The patterns lie one after the other in the input buffer, and their lengths are in `batchSlots`. */
  addPatterns(count: number, length: number): void;
  /** Returns the address of the compiled set. */
  finishSet(): number;
  /** Frees a compiled set or a scanner. */
  freeSet(set: number): void;
  lastMatch(set: number, length: number, below: number): number;
  batchAddress(): number;
  /** The values lie one after the other in the input buffer. Each one's length in `batchSlots` becomes its answer. */
  lastMatches(set: number, count: number, length: number, below: number): void;
  /** The address of what assembly/openings.ts describes. */
  openingsOf(set: number): number;
  /** Returns 1 if a value that starts with the text could match, and else 0. */
  mayMatchPrefix(set: number, length: number): number;
  /** Returns the length of the result. */
  normalizePath(length: number, windows: boolean): number;
  /** Returns the length of the result, or a negative code. */
  relativePath(childLength: number, parentLength: number, windows: boolean): number;
  /** The address at which the last result ends. */
  resultEnd(): number;
  /** Returns the address of an empty scanner, with room for secrets of this length in all. */
  createScanner(length: number, seed: number): number;
  /** Adds a part of a secret, as secret-forms.ts describes it. Owners come in rising order. */
  addSecret(scanner: number, length: number, owner: number, need: number): void;
  addAnchor(scanner: number, length: number, index: number): void;
  /**
   * Finds what starts within `ownLength`, in the chunk of a text that starts at `offset`. Only the last chunk is no
   * longer than that. Returns the address of the report in assembly/index.ts, or 0 if there is nothing in it.
   */
  scanChunk(scanner: number, length: number, ownLength: number, offset: number): number;
  /** Discards what an interrupted call left half done. Compiled sets are untouched. */
  recover(): void;
};

/** What `Buffer`'s `write` and `toString` call for UTF-16 in Node and Bun, once they have sorted their arguments. */
type NativeBuffer = { ucs2Write(text: string): number; ucs2Slice(start: number, end: number): string };

/** The input buffer always has room for less than this. */
export const MIN_INPUT_LENGTH = 4096;
/** As in assembly/index.ts. */
export const BATCH_SIZE = 256;
/** From this length on, one native copy is cheaper than a loop. */
const NATIVE_COPY_LENGTH = 24;
/** Well under any engine's limit on the arguments of one call. */
const READ_CHUNK_LENGTH = 4096;

let instance: Exports | undefined;
// Views of memory, which are empty once it has grown. The length of `inputUnits` tells for them all.
let inputUnits: Uint16Array = new Uint16Array(0);
let slots: Int32Array = new Int32Array(0);
let nativeInput: NativeBuffer | undefined;
let nativeMemory: NativeBuffer | undefined;

/**
 * Instantiates on first use. Chromium allows that on the main thread for modules of up to 8 MB.
 * Calls into the result belong in a `try` whose `catch` throws `recover(error)`.
 */
export function engine(): Exports {
  // The loader's own `exports` wrap each function for optional arguments, which costs as much as a small lookup.
  instance ??= instantiateSync(decodeBase64(base64), {}).instance.exports as Exports;
  return instance;
}

/** Makes the engine usable again after a trap, and returns the error to throw. */
export function recover(cause: unknown): Error {
  inputUnits = new Uint16Array(0);
  instance?.recover();
  // The allocator reports that memory cannot grow by a bare trap.
  const reason = cause instanceof WebAssembly.RuntimeError ? "it is probably out of memory" : String(cause);
  return new Error(`The rule engine failed: ${reason}`, { cause });
}

/** Copies a string to the start of the input buffer and returns its length. */
export function write(text: string): number {
  const length = text.length;
  if (length >= inputUnits.length) viewInput(Math.max(length + 1, MIN_INPUT_LENGTH));
  if (nativeInput && length >= NATIVE_COPY_LENGTH) nativeInput.ucs2Write(text);
  else {
    const units = inputUnits;
    for (let i = 0; i < length; i++) units[i] = text.charCodeAt(i);
  }
  return length;
}

export function batchSlots(): Int32Array {
  if (slots.length === 0) slots = new Int32Array(engine().memory.buffer, engine().batchAddress(), BATCH_SIZE);
  return slots;
}

/** The result of the last path call. `TextDecoder` is no use here: it would replace lone surrogates. */
export function readResult(length: number): string {
  const { memory, resultEnd } = engine();
  const start = resultEnd() - length * 2;
  if (nativeMemory && inputUnits.length > 0) return nativeMemory.ucs2Slice(start, start + length * 2);
  const units = new Uint16Array(memory.buffer, start, length);
  let text = "";
  for (let i = 0; i < length; i += READ_CHUNK_LENGTH) {
    text += Reflect.apply(String.fromCharCode, undefined, units.subarray(i, i + READ_CHUNK_LENGTH));
  }
  return text;
}

function viewInput(length: number): void {
  const { memory, reserveInput } = engine();
  const address = reserveInput(length);
  inputUnits = new Uint16Array(memory.buffer, address, length);
  nativeInput = nativeView(memory.buffer, address, length * 2);
  nativeMemory = nativeView(memory.buffer, 0, memory.buffer.byteLength);
}

function nativeView(memory: ArrayBuffer, address: number, size: number): NativeBuffer | undefined {
  const buffer = globalThis.Buffer?.from(memory, address, size);
  return buffer && "ucs2Write" in buffer && "ucs2Slice" in buffer ? (buffer as NativeBuffer) : undefined;
}

function decodeBase64(encoded: string): Uint8Array<ArrayBuffer> {
  if (globalThis.Buffer) return globalThis.Buffer.from(encoded, "base64");
  const binary = atob(encoded);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

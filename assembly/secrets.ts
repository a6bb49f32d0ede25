// Finds secrets in a text. A window is any twelve units in a row of a secret, or the whole of a shorter one. All
// are in one hash table, so a place in the text costs at most one lookup for each length, whatever the secrets are.
// Windows that overlap in the text are joined into a span. src/engine/secret-forms.ts decides what is added.

import {
  addGram,
  GRAM,
  gramAt,
  halfAt,
  logWordsFor,
  mayHold,
  nextGram,
  nextGramOrHalf,
  preparePatterns,
  STRIDE,
} from "./grams";
import { UNIT } from "./path";
import { Scratch } from "./scratch";

const RUN: usize = 12;
const MIXER: u64 = ((0xff51afd7 as u64) << 32) | (0xed558ccd as u64);
/** More than the allocator grants. */
const TOO_MANY_BYTES: u64 = 1 << 31;

/** There is room for one of these for each unit of the pool. It tells of the window that starts there. */
@unmanaged
class Window {
  /** The first secret that was added with this window. */
  owner: u32;
  /** A span counts once it is as long as one of its windows needs. */
  need: u32;
}

/** Four bits of a slot are the window's length. The others are its place in the pool, which is always small enough. */
const LENGTH_BITS: usize = 4;

@unmanaged
export class Secrets {
  /** Random, so that nobody can choose secrets whose windows all want the same slot. */
  seed: u64;
  /** How many bits of a gram's hash are dropped. */
  shift: u64;
  /** One bit for each length that a window has. */
  lengths: u32;
  slotCount: u32;
  poolLength: usize;
  filter: usize;
  slots: usize;
  windows: usize;
  pool: usize;

  /** One allocation, with room for this many units. It starts with `extra` zero bytes after the fields. */
  static create(units: u32, seed: u32, extra: usize): Secrets {
    preparePatterns();
    const logWords = logWordsFor(units);
    const slotCount = (units as u64) + (units >> 1) + 1;
    const cleared = ((offsetof<Secrets>() + extra) as u64) + ((4 as u64) << logWords) + slotCount * 4;
    const size = cleared + (units as u64) * (offsetof<Window>() + UNIT);
    const block = heap.alloc(min(size, TOO_MANY_BYTES) as usize);
    memory.fill(block, 0, cleared as usize);
    const secrets = changetype<Secrets>(block);
    secrets.seed = (seed as u64) * MIXER;
    secrets.shift = 64 - logWords;
    secrets.slotCount = slotCount as u32;
    secrets.filter = block + offsetof<Secrets>() + extra;
    secrets.slots = secrets.filter + (4 << logWords);
    secrets.windows = block + (cleared as usize);
    secrets.pool = secrets.windows + (units as usize) * offsetof<Window>();
    return secrets;
  }

  /** Adds each window of a text of at least eight units. */
  add(text: usize, units: usize, owner: u32, need: u32): void {
    const first = this.poolLength;
    memory.copy(this.pool + first * UNIT, text, units * UNIT);
    this.poolLength += units;
    const length = min(units, RUN);
    this.lengths |= 1 << (length as u32);
    for (let i: usize = 0; i + GRAM <= units; i++) addGram(this.filter, this.shift, gramAt(text + i * UNIT));
    if (length < RUN) for (let i: usize = 0; i < STRIDE; i++) addGram(this.filter, this.shift, halfAt(text + i * UNIT));
    for (let i: usize = 0; i + length <= units; i++) {
      const slot = this.slotOf(text + i * UNIT, length);
      const isNew = load<u32>(slot) === 0;
      if (isNew) store<u32>(slot, ((first + i) << LENGTH_BITS) | length);
      const window = this.windowIn(slot);
      if (isNew) window.owner = owner;
      if (isNew || need < window.need) window.need = need;
    }
  }

  /** The slot that holds this window, or else the empty one where it belongs. Two loads that overlap cover a window. */
  slotOf(at: usize, length: usize): usize {
    const tail = (length - GRAM) * UNIT;
    const hash = mix(mix(mix(this.seed + length, load<u64>(at)), load<u64>(at, 8)), load<u64>(at + tail, 8));
    let index = (((hash >> 32) * this.slotCount) >> 32) as u32;
    while (true) {
      const slot = this.slots + (index as usize) * 4;
      const entry: usize = load<u32>(slot);
      if (entry === 0) return slot;
      const other = this.pool + (entry >> LENGTH_BITS) * UNIT;
      const isAsLong = (entry & ((1 << LENGTH_BITS) - 1)) === length;
      if (isAsLong && isSameGram(at, other) && isSameGram(at + tail, other + tail)) return slot;
      if (++index === this.slotCount) index = 0;
    }
  }

  @inline
  windowIn(slot: usize): Window {
    return changetype<Window>(this.windows + (load<usize>(slot) >> LENGTH_BITS) * offsetof<Window>());
  }
}

function mix(hash: u64, word: u64): u64 {
  const product = (hash ^ word) * MIXER;
  return product ^ (product >> 32);
}

function isSameGram(left: usize, right: usize): bool {
  return !v128.any_true(v128.xor(v128.load(left), v128.load(right)));
}

/** The start, end and owner of each span that ended in the last chunk. */
export const spans = new Scratch();

// The span that a later window may still join, even in the next chunk. There is none while its end is zero.
let spanStart: u32 = 0;
let spanEnd: u32 = 0;
let spanOwner: u32 = 0;
let spanNeed: u32 = 0;

function endSpan(): void {
  if (spanEnd !== 0 && spanEnd - spanStart >= spanNeed) {
    const span = spans.append(12);
    store<u32>(span, spanStart);
    store<u32>(span, spanEnd, 4);
    store<u32>(span, spanOwner, 8);
  }
  spanEnd = 0;
}

/** A span goes to its last owner: no earlier secret holds all of its windows. */
function join(start: u32, end: u32, window: Window): void {
  if (start >= spanEnd) {
    endSpan();
    spanStart = start;
    spanOwner = 0;
    spanNeed = u32.MAX_VALUE;
  }
  spanEnd = max(spanEnd, end);
  spanOwner = max(spanOwner, window.owner);
  spanNeed = min(spanNeed, window.need);
}

/** Joins the windows that start at `at`, which is at `position` in the whole text. */
function findWindows(secrets: Secrets, at: usize, end: usize, position: u32): void {
  for (let lengths = secrets.lengths; lengths !== 0; lengths &= lengths - 1) {
    const length: usize = ctz(lengths);
    const after = at + length * UNIT;
    // The filter is asked first, since it is much smaller than the table.
    if (after > end || !mayHold(secrets.filter, secrets.shift, gramAt(after - GRAM * UNIT))) continue;
    const slot = secrets.slotOf(at, length);
    if (load<u32>(slot) !== 0) join(position, position + (length as u32), secrets.windowIn(slot));
  }
}

/** Finds the windows that start before `stop`. The chunk is at `offset` in the text. Only the last ends at `stop`. */
export function findSpans(secrets: Secrets, chunk: usize, stop: usize, end: usize, offset: u32): void {
  spans.size = 0;
  if (offset === 0) spanEnd = 0;
  if (secrets.lengths === 0) return;
  const filter = secrets.filter;
  const shift = secrets.shift;
  const hasHalves = secrets.lengths !== 1 << (RUN as u32);
  // A probe answers for the windows that start at it, or up to this far before it.
  const reach = (STRIDE - 1) * UNIT;
  const limit = stop + reach;
  for (let probe = chunk + reach; probe < limit; probe += STRIDE * UNIT) {
    probe = hasHalves ? nextGramOrHalf(filter, shift, probe, limit) : nextGram(filter, shift, probe, limit);
    for (let at = probe - reach; at <= probe && at < stop; at += UNIT) {
      if (mayHold(filter, shift, gramAt(at))) findWindows(secrets, at, end, offset + (((at - chunk) / UNIT) as u32));
    }
  }
  if (stop === end) endSpan();
}

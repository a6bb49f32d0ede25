// Finds up to 64 short ASCII words in a text, ignoring case. A unit's class is its low five bits, which a letter shares
// with its capital. The classes of four units in a row are looked up at 16 places at once, in tables where the anchors
// share eight bits. A place that passes is looked up again in tables with a bit for each anchor, and then compared.

import { UNIT } from "./path";
import { Scratch } from "./scratch";

/** As in src/engine/secrets.ts. */
const MAX_ANCHORS: usize = 64;
const MAX_LENGTH: usize = 64;

const WIDTH: usize = 4;
const CLASSES: usize = 32;

// The parts of a set of anchors, which starts as zero bytes. Its shared tables come first.
const EXACT_TABLES: usize = WIDTH * CLASSES;
const LENGTHS: usize = EXACT_TABLES + WIDTH * CLASSES * 8;
const WORDS: usize = LENGTHS + MAX_ANCHORS;
export const ANCHORS_SIZE: usize = WORDS + MAX_ANCHORS * MAX_LENGTH;

/** The place and index of each anchor in the last chunk. */
export const sightings = new Scratch();

function lowerCaseAt(at: usize): u32 {
  const unit: u32 = load<u16>(at);
  return unit - 0x41 < 26 ? unit | 0x20 : unit;
}

function classAt(at: usize): usize {
  return (load<u16>(at) as usize) & (CLASSES - 1);
}

export function addAnchorTo(anchors: usize, index: usize, word: usize, length: usize): void {
  store<u8>(anchors + LENGTHS + index, length);
  for (let i: usize = 0; i < length; i++) {
    store<u8>(anchors + WORDS + index * MAX_LENGTH + i, lowerCaseAt(word + i * UNIT));
  }
  // Anchors that begin alike share a bit, so that it lets fewer mixtures of them through.
  const shared: u32 = 1 << ((classAt(word) & 7) as u32);
  for (let entry: usize = 0; entry < WIDTH * CLASSES; entry++) {
    const i = entry / CLASSES;
    if (i < length && entry % CLASSES !== classAt(word + i * UNIT)) continue;
    store<u8>(anchors + entry, load<u8>(anchors + entry) | shared);
    const exact = anchors + EXACT_TABLES + entry * 8;
    store<u64>(exact, load<u64>(exact) | ((1 as u64) << (index as u64)));
  }
}

/** A swizzle takes 16 entries and gives zero beyond them, so a table is looked up in two halves. */
function sharedBits(table: usize, at: usize): v128 {
  const mask = i16x8.splat((CLASSES - 1) as i16);
  const classes = i8x16.narrow_i16x8_u(v128.and(v128.load(at), mask), v128.and(v128.load(at, 16), mask));
  const high = i8x16.swizzle(v128.load(table, 16), v128.xor(classes, i8x16.splat(16)));
  return v128.or(i8x16.swizzle(v128.load(table), classes), high);
}

/** One bit for each of 16 places. */
function candidates(anchors: usize, at: usize): i32 {
  let bits = inline.always(sharedBits(anchors, at));
  bits = v128.and(bits, inline.always(sharedBits(anchors + CLASSES, at + UNIT)));
  bits = v128.and(bits, inline.always(sharedBits(anchors + 2 * CLASSES, at + 2 * UNIT)));
  bits = v128.and(bits, inline.always(sharedBits(anchors + 3 * CLASSES, at + 3 * UNIT)));
  return i8x16.bitmask(i8x16.eq(bits, i8x16.splat(0))) ^ 0xffff;
}

function exactBits(anchors: usize, at: usize, i: usize): u64 {
  return load<u64>(anchors + EXACT_TABLES + (i * CLASSES + classAt(at + i * UNIT)) * 8);
}

function startsAt(anchors: usize, index: usize, at: usize, end: usize): bool {
  const length: usize = load<u8>(anchors + LENGTHS + index);
  if (at + length * UNIT > end) return false;
  for (let i: usize = 0; i < length; i++) {
    if (lowerCaseAt(at + i * UNIT) !== (load<u8>(anchors + WORDS + index * MAX_LENGTH + i) as u32)) return false;
  }
  return true;
}

/** Finds the anchors that start before `stop`. The chunk is at `offset` in the whole text. */
export function findAnchors(anchors: usize, chunk: usize, stop: usize, end: usize, offset: u32): void {
  sightings.size = 0;
  if (load<u8>(anchors + LENGTHS) === 0) return;
  for (let block = chunk; block < stop; block += 16 * UNIT) {
    for (let places = candidates(anchors, block); places !== 0; places &= places - 1) {
      const at = block + (ctz(places) as usize) * UNIT;
      if (at >= stop) return;
      let bits = inline.always(exactBits(anchors, at, 0)) & inline.always(exactBits(anchors, at, 1));
      bits &= inline.always(exactBits(anchors, at, 2)) & inline.always(exactBits(anchors, at, 3));
      for (; bits !== 0; bits &= bits - 1) {
        const index = ctz(bits) as usize;
        if (!startsAt(anchors, index, at, end)) continue;
        const sighting = sightings.append(8);
        store<u32>(sighting, offset + (((at - chunk) / UNIT) as u32));
        store<u32>(sighting, index, 4);
      }
    }
  }
}

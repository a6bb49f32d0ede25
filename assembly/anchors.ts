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
const candidates = new Scratch();

function lowerCaseAt(at: usize): u32 {
  const unit: u32 = load<u16>(at);
  return unit - 0x41 < 26 ? unit | 0x20 : unit;
}

function classAt(at: usize): usize {
  return (load<u16>(at) as usize) & (CLASSES - 1);
}

/** Whether the word lets this entry of the tables pass. Past its end, it takes any class. */
function takes(word: usize, length: usize, entry: usize): bool {
  const i = entry / CLASSES;
  return i >= length || entry % CLASSES === classAt(word + i * UNIT);
}

/** A shared bit lets every mixture of its anchors' classes pass. This many more would if the word had it too. */
function addedMixtures(anchors: usize, bit: u32, word: usize, length: usize): u32 {
  let before: u32 = 1;
  let after: u32 = 1;
  for (let table: usize = 0; table < WIDTH * CLASSES; table += CLASSES) {
    let held: u32 = 0;
    let added: u32 = 0;
    for (let entry = table; entry < table + CLASSES; entry++) {
      if (load<u8>(anchors + entry) & bit) held++;
      else if (takes(word, length, entry)) added++;
    }
    before *= held;
    after *= held + added;
  }
  return after - before;
}

export function addAnchorTo(anchors: usize, index: usize, word: usize, length: usize): void {
  store<u8>(anchors + LENGTHS + index, length);
  for (let i: usize = 0; i < length; i++) {
    store<u8>(anchors + WORDS + index * MAX_LENGTH + i, lowerCaseAt(word + i * UNIT));
  }
  let shared: u32 = 1;
  for (let bit: u32 = 2; bit < 256; bit <<= 1) {
    if (addedMixtures(anchors, bit, word, length) < addedMixtures(anchors, shared, word, length)) shared = bit;
  }
  for (let entry: usize = 0; entry < WIDTH * CLASSES; entry++) {
    if (!takes(word, length, entry)) continue;
    store<u8>(anchors + entry, load<u8>(anchors + entry) | shared);
    const exact = anchors + EXACT_TABLES + entry * 8;
    store<u64>(exact, load<u64>(exact) | ((1 as u64) << (index as u64)));
  }
}

/** A swizzle takes 16 entries and gives zero beyond them, so a table is looked up in two halves. */
function sharedBits(table: usize, low: v128, high: v128): v128 {
  return v128.or(i8x16.swizzle(v128.load(table), low), i8x16.swizzle(v128.load(table, 16), high));
}

/** Moves the lanes up by one, and fills the first with the last of the block before. */
function advanced(before: v128, bits: v128): v128 {
  return i8x16.shuffle(before, bits, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
}

/**
 * Lists the addresses at which the shared tables pass, and returns the end of the list. Some may be past `stop`.
 * Comparing them here would cost the loop its registers.
 */
function listCandidates(anchors: usize, chunk: usize, stop: usize, list: usize): usize {
  const mask = i16x8.splat((CLASSES - 1) as i16);
  const half = i8x16.splat(16);
  const none = i8x16.splat(0);
  // For each place of the block before, the bits that passed for one, two and three units that end there.
  let lastOne = none;
  let lastTwo = none;
  let lastThree = none;
  const behind = (WIDTH - 1) * UNIT;
  for (let block = chunk; block < stop + behind; block += 16 * UNIT) {
    const low = i8x16.narrow_i16x8_u(v128.and(v128.load(block), mask), v128.and(v128.load(block, 16), mask));
    const high = v128.xor(low, half);
    const one = inline.always(sharedBits(anchors, low, high));
    const two = v128.and(advanced(lastOne, one), inline.always(sharedBits(anchors + CLASSES, low, high)));
    const three = v128.and(advanced(lastTwo, two), inline.always(sharedBits(anchors + 2 * CLASSES, low, high)));
    const four = v128.and(advanced(lastThree, three), inline.always(sharedBits(anchors + 3 * CLASSES, low, high)));
    lastOne = one;
    lastTwo = two;
    lastThree = three;
    // The first is written whether there is one or not, which spares a branch that could not be predicted.
    let places = i8x16.bitmask(i8x16.eq(four, none)) ^ 0xffff;
    do {
      store<usize>(list, block - behind + (ctz(places) as usize) * UNIT);
      list += ((places !== 0) as usize) << 2;
      places &= places - 1;
    } while (places !== 0);
  }
  return list;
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
  const list = candidates.reserve(((stop - chunk) / UNIT + 32) * 4);
  const listEnd = listCandidates(anchors, chunk, stop, list);
  for (let entry = list; entry < listEnd && load<usize>(entry) < stop; entry += 4) {
    const at = load<usize>(entry);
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

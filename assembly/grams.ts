// A filter that rules out most of a text. A gram is eight units of a secret. Every run of twelve holds a gram at each
// of five places in a row, so it is enough to probe the text at every fifth. A secret under twelve units holds no five
// grams, but it does hold five halves, so those are added for it.
//
// It is a Bloom filter whose bits for one gram all lie in one word, which makes a probe a single load.

import { UNIT } from "./path";

export const GRAM: usize = 8;
export const STRIDE: usize = 5;

const STEP: usize = STRIDE * UNIT;
const GOLDEN_RATIO: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
/** 16 KB, which stays in the first-level cache. */
const MIN_LOG_WORDS: u32 = 12;
/** Up to 256 KB there is a word for each gram. Beyond that, cache misses cost more than false hits, and grams share. */
const ROOMY_LOG_WORDS: u32 = 16;
const PATTERN_COUNT: u32 = 2048;
const BITS_PER_PATTERN: u32 = 4;

/** The sets of bits that a gram may have. Looking one up is cheaper than shifting four bits into place. */
const patterns = memory.data(PATTERN_COUNT * 4);

export function preparePatterns(): void {
  if (load<u32>(patterns) !== 0) return;
  let state: u64 = 1;
  for (let index: u32 = 0; index < PATTERN_COUNT; index++) {
    let pattern: u32 = 0;
    while (popcnt(pattern) < BITS_PER_PATTERN) {
      state = state * GOLDEN_RATIO + 1;
      pattern |= 1 << ((state >> 59) as u32);
    }
    store<u32>(patterns + index * 4, pattern);
  }
}

/** The filter for this many grams has two to the power of this many words. */
export function logWordsFor(grams: u32): u32 {
  const needed: u32 = 32 - clz(grams);
  return max(needed > ROOMY_LOG_WORDS ? needed - 1 : needed, MIN_LOG_WORDS);
}

/** The second half fills the first one's high bytes, which are mostly zero. */
export function gramAt(at: usize): u64 {
  return (load<u64>(at) ^ (load<u64>(at, 8) << 8)) * GOLDEN_RATIO;
}

export function halfAt(at: usize): u64 {
  return load<u64>(at) * GOLDEN_RATIO;
}

function patternOf(hash: u64): u32 {
  return load<u32>(((hash >> 30) as u32) & ((PATTERN_COUNT - 1) * 4), patterns);
}

function wordOf(filter: usize, shift: u64, hash: u64): usize {
  return filter + (((hash >> shift) as u32) << 2);
}

export function addGram(filter: usize, shift: u64, hash: u64): void {
  const word = wordOf(filter, shift, hash);
  store<u32>(word, load<u32>(word) | patternOf(hash));
}

export function mayHold(filter: usize, shift: u64, hash: u64): bool {
  const pattern = inline.always(patternOf(hash));
  return (load<u32>(inline.always(wordOf(filter, shift, hash))) & pattern) === pattern;
}

function hitsGram(filter: usize, shift: u64, at: usize): bool {
  return inline.always(mayHold(filter, shift, inline.always(gramAt(at))));
}

/** The first probe from `start` that hits. Returns `end` or more if there is none. */
export function nextGram(filter: usize, shift: u64, start: usize, end: usize): usize {
  for (let at = start; at < end; at += 4 * STEP) {
    if (inline.always(hitsGram(filter, shift, at))) return at;
    if (inline.always(hitsGram(filter, shift, at + STEP))) return at + STEP;
    if (inline.always(hitsGram(filter, shift, at + 2 * STEP))) return at + 2 * STEP;
    if (inline.always(hitsGram(filter, shift, at + 3 * STEP))) return at + 3 * STEP;
  }
  return end;
}

/** The same for a filter that has halves too. */
export function nextGramOrHalf(filter: usize, shift: u64, start: usize, end: usize): usize {
  for (let at = start; at < end; at += STEP) {
    if (inline.always(hitsGram(filter, shift, at))) return at;
    if (inline.always(mayHold(filter, shift, halfAt(at)))) return at;
  }
  return end;
}

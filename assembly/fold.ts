// Folding maps every character to one representative of those that count as equal to it.
// Case follows Unicode's simple case folding: one character to one, with no locale.

import { CASE_RUNS } from "./case-table";

export const FOLD_CASE: u32 = 1;
const FOLD_SEPARATORS: u32 = 2;

export const SLASH: u32 = 0x2f;
export const BACKSLASH: u32 = 0x5c;
const UPPER_A: u32 = 0x41;
const TO_LOWER: u32 = 0x20;

/** Latin, Greek and Cyrillic lie below this. Each one's fold is looked up once, and kept. */
const EVERYDAY: u32 = 0x600;
const everyday = memory.data(EVERYDAY * 2);

export function fold(point: u32, folds: u32): u32 {
  if (point === BACKSLASH) return folds & FOLD_SEPARATORS ? SLASH : point;
  if (!(folds & FOLD_CASE)) return point;
  if (point < 0x80) return point - UPPER_A < 26 ? point | TO_LOWER : point;
  if (point >= EVERYDAY) return foldByTable(point);
  const entry = everyday + point * 2;
  if (load<u16>(entry) === 0) store<u16>(entry, foldByTable(point));
  return load<u16>(entry);
}

/** `fold` for sixteen ASCII characters at once. */
export function foldAscii(bytes: v128, folds: u32): v128 {
  let folded = bytes;
  if (folds & FOLD_CASE) {
    const upper = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(UPPER_A as i8)), i8x16.splat(26));
    folded = v128.or(folded, v128.and(upper, i8x16.splat(TO_LOWER as i8)));
  }
  if (folds & FOLD_SEPARATORS) {
    folded = v128.bitselect(i8x16.splat(SLASH as i8), folded, i8x16.eq(bytes, i8x16.splat(BACKSLASH as i8)));
  }
  return folded;
}

function foldByTable(point: i32): u32 {
  let low = 0;
  let high = CASE_RUNS.length / 4;
  while (low < high) {
    const middle = (low + high) >> 1;
    const first = unchecked(CASE_RUNS[middle * 4]);
    const last = unchecked(CASE_RUNS[middle * 4 + 1]);
    if (point < first) high = middle;
    else if (point > last) low = middle + 1;
    else {
      const step = unchecked(CASE_RUNS[middle * 4 + 2]);
      return (point - first) % step === 0 ? point + unchecked(CASE_RUNS[middle * 4 + 3]) : point;
    }
  }
  return point;
}

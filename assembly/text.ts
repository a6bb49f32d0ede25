// Strings arrive as UTF-16 in `input`. Patterns and values alike pass through `foldText`, which folds them and encodes
// them as UTF-8, so the matcher compares plain bytes and cannot fold one side only.
// A lone surrogate is encoded like any other code point, and so never equals half of a pair.

import { fold, foldAscii } from "./fold";
import { Scratch } from "./scratch";

export const input = new Scratch();
/** Has room for three bytes for each unit of `input`. */
export const text = new Scratch();

/** Folds the units from `start` up to `end` into `text`, and returns their size there. */
export function foldText(start: usize, end: usize, folds: u32): usize {
  let from = start;
  let to = text.data;
  while (true) {
    const count = inline.always(foldLeadingAscii(from, end, to, folds));
    from += count << 1;
    to += count;
    while (from < end && load<u16>(from) >= 0x80) {
      const point = inline.always(codePointAt(from, end));
      from += utf16Size(point);
      to = writeUtf8(to, fold(point, folds));
    }
    if (from >= end) return to - text.data;
  }
}

/** Folds up to the first unit that is not ASCII, 32 at a time, and returns how many came before it. */
export function foldLeadingAscii(start: usize, end: usize, to: usize, folds: u32): usize {
  const units = (end - start) >> 1;
  let count: usize = 0;
  let others = 0;
  do {
    const first = narrow(start + (count << 1));
    const second = narrow(start + (count << 1) + 32);
    v128.store(to + count, inline.always(foldAscii(first, folds)));
    v128.store(to + count, inline.always(foldAscii(second, folds)), 16);
    others = i8x16.bitmask(first) | (i8x16.bitmask(second) << 16);
    count += 32;
  } while (others === 0 && count < units);
  return min(count - 32 + ctz(others), units);
}

/** Sixteen units as bytes. One that is not ASCII gives a byte that is not either. */
function narrow(at: usize): v128 {
  const most = i16x8.splat(0xff);
  return i8x16.narrow_i16x8_u(i16x8.min_u(v128.load(at), most), i16x8.min_u(v128.load(at, 16), most));
}

export function codePointAt(at: usize, end: usize): u32 {
  const high: u32 = load<u16>(at);
  if ((high & 0xfc00) !== 0xd800 || at + 2 >= end) return high;
  const low: u32 = load<u16>(at, 2);
  return (low & 0xfc00) === 0xdc00 ? 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff) : high;
}

/** In bytes. */
export function utf16Size(point: u32): usize {
  return point > 0xffff ? 4 : 2;
}

/** The start of the UTF-8 character after the one at `at`. */
export function nextCharacter(at: usize): usize {
  const leadingOnes = clz<u32>(~((load<u8>(at) as u32) << 24));
  return at + max<u32>(leadingOnes, 1);
}

/** The start of the UTF-8 character that ends at `end`. */
export function previousCharacter(end: usize): usize {
  let at = end - 1;
  while ((load<u8>(at) & 0xc0) === 0x80) at--;
  return at;
}

function writeUtf8(to: usize, point: u32): usize {
  if (point < 0x80) {
    store<u8>(to, point);
    return to + 1;
  }
  const size: u32 = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  let rest = point;
  for (let i = size - 1; i > 0; i--) {
    store<u8>(to + i, 0x80 | (rest & 0x3f));
    rest >>= 6;
  }
  store<u8>(to, (0xff00 >> size) | rest);
  return to + size;
}

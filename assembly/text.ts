// Strings arrive as ASCII or UTF-16 in `input`. Patterns and values alike pass through `foldInput`, which folds them and
// encodes them as UTF-8, so the matcher compares plain bytes and cannot fold one side only.
// A lone surrogate is encoded like any other code point, and so never equals half of a pair.

import { fold, foldAscii } from "./fold";
import { Scratch } from "./scratch";

export const input = new Scratch();
export const text = new Scratch();

/** The size in bytes of what `foldInput` last returned. */
export let foldedSize: usize = 0;

/** Folds `length` bytes of ASCII or, if it is negative, that many UTF-16 units. Returns the address of the result. */
export function foldInput(offset: usize, length: i32, folds: u32): usize {
  const start = input.data + offset;
  if (length < 0) return foldUtf16(start, -length, folds);
  // ASCII is UTF-8 already, and folds in place. A text that follows may get folded twice, which changes nothing.
  foldedSize = length;
  if (folds) {
    for (let at = start; at < start + length; at += 16) v128.store(at, inline.always(foldAscii(v128.load(at), folds)));
  }
  return start;
}

function foldUtf16(start: usize, units: usize, folds: u32): usize {
  let from = start;
  const end = from + units * 2;
  let to = text.reserve(units * 3);
  // Keeps what an earlier string left behind from sending the last block down the slow path.
  v128.store(end, i16x8.splat(0));
  while (from < end) {
    const block = v128.load(from);
    if (v128.any_true(v128.and(block, i16x8.splat(~0x7f)))) {
      const point = codePointAt(from, end);
      from += utf16Size(point);
      to = writeUtf8(to, fold(point, folds));
    } else {
      v128.store(to, inline.always(foldAscii(i8x16.narrow_i16x8_u(block, block), folds)));
      to += min<usize>(8, (end - from) >> 1);
      from += 16;
    }
  }
  foldedSize = to - text.data;
  return text.data;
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

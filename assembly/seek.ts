// After a star, a node may begin anywhere in the value. Walking it from every position would be slow, so a filter
// rules out most positions first. The programs under the node decide which:
//
//   Label     they begin alike   three bytes of that beginning are compared at 16 positions at once
//   Nibbles   they are few       three leading bytes are looked up, half a byte at a time, at 16 positions at once
//   Hashes    they are many      up to four leading bytes are looked up in a bitmap, position by position

import { isLiteral } from "./program";
import { Node } from "./trie";

export enum Filter {
  Label = 0,
  Nibbles = 1,
  Hashes = 2,
}

/** The programs share the eight bits of a table's entries, so each one more lets more positions through. */
const MOST_FOR_NIBBLES: u32 = 24;
const NIBBLE_BYTES: usize = 3;
/** Leaves about one position in this many to be walked for nothing. */
const BITS_PER_PROGRAM: u32 = 256;
/** 16 KB, which stays in the first-level cache. */
const MAX_LOG_BITS: u32 = 17;
const GOLDEN_RATIO: u32 = 0x9e3779b1;

/** A hash is of one 32-bit load. */
export const MAX_WIDTH: u32 = 4;

/** Followed by its filter's table. */
@unmanaged
export class Seek {
  /** The number of the last search that came here: the only part of a compiled set that changes. */
  visited: u64;
  node: u32;
  filter: u8;
  /** For hashes: how many bytes count, and how many bits of a product are dropped. */
  width: u8;
  shift: u16;

  /** Starts an empty filter for programs that all begin with at least `width` literal bytes. */
  initialize(filter: Filter, programCount: u32, width: u32): void {
    memory.fill(changetype<usize>(this), 0, seekSize(filter, programCount));
    this.filter = filter as u8;
    this.width = width as u8;
    this.shift = (32 - logBits(programCount)) as u16;
  }

  /** `program` is the part that follows the star. */
  add(program: usize, index: u32): void {
    if (this.filter === Filter.Nibbles) addNibbles(this.table, program, 1 << (index & 7));
    if (this.filter !== Filter.Hashes) return;
    const bit = hash(program, this.factor, this.shift);
    store<u32>(wordOf(this.table, bit), load<u32>(wordOf(this.table, bit)) | (1 << bit));
  }

  /** The first position from `start` where a program may begin. Returns `end` or more if there is none. */
  @inline
  next(node: Node, start: usize, end: usize): usize {
    if (this.filter === Filter.Label) return nextByLabel(node.label, node.labelSize, start, end);
    if (this.filter === Filter.Nibbles) return nextByNibbles(this.table, start, end);
    if (node.labelSize > 0) return nextByByteAndHash(this.table, this.factor, this.shift, node.label, start, end);
    return nextByHash(this.table, this.factor, this.shift, start, end);
  }

  @inline
  private get table(): usize {
    return changetype<usize>(this) + offsetof<Seek>();
  }

  /** A product with this loses the bytes beyond the width. */
  @inline
  private get factor(): u32 {
    return GOLDEN_RATIO << (32 - (this.width as u32) * 8);
  }
}

/** `shared` is the number of literal bytes that all the programs begin with. */
export function filterFor(programCount: u32, shared: usize): Filter {
  if (shared >= 2 || programCount === 1) return Filter.Label;
  return programCount <= MOST_FOR_NIBBLES ? Filter.Nibbles : Filter.Hashes;
}

export function seekSize(filter: Filter, programCount: u32): usize {
  if (filter === Filter.Label) return offsetof<Seek>();
  return offsetof<Seek>() + (filter === Filter.Nibbles ? NIBBLE_BYTES * 32 : 1 << (logBits(programCount) - 3));
}

function nextByLabel(label: usize, size: usize, start: usize, end: usize): usize {
  const middle = size >> 1;
  const last = size - 1;
  for (let at = start; at + last < end; at += 32) {
    const found = fitsLabel(at, label, middle, last) | (fitsLabel(at + 16, label, middle, last) << 16);
    if (found) return at + ctz(found);
  }
  return end;
}

/** One bit for each of 16 positions. */
function fitsLabel(at: usize, label: usize, middle: usize, last: usize): i32 {
  const atFirst = i8x16.eq(v128.load(at), v128.load8_splat(label));
  const atMiddle = i8x16.eq(v128.load(at + middle), v128.load8_splat(label + middle));
  const atLast = i8x16.eq(v128.load(at + last), v128.load8_splat(label + last));
  return i8x16.bitmask(v128.and(v128.and(atFirst, atMiddle), atLast));
}

/** Each leading byte has two tables of 16 entries. Past its last literal, a program takes any byte. */
function addNibbles(tables: usize, program: usize, bit: u32): void {
  let isOpen = false;
  for (let i: usize = 0; i < NIBBLE_BYTES; i++) {
    const byte: u32 = load<u8>(program + i);
    isOpen = isOpen || !isLiteral(byte);
    for (let entry: u32 = 0; entry < 32; entry++) {
      const address = tables + i * 32 + entry;
      if (isOpen || entry === (byte & 15) || entry === 16 + ((byte >> 3) & 15))
        store<u8>(address, load<u8>(address) | bit);
    }
  }
}

function nextByNibbles(tables: usize, start: usize, end: usize): usize {
  for (let at = start; at < end; at += 32) {
    const found = ~(missesNibbles(tables, at) | (missesNibbles(tables, at + 16) << 16));
    if (found) return at + ctz(found);
  }
  return end;
}

/** One bit for each of 16 positions. */
function missesNibbles(tables: usize, at: usize): i32 {
  const programs = v128.and(v128.and(lookUp(tables, at), lookUp(tables + 32, at + 1)), lookUp(tables + 64, at + 2));
  return i8x16.bitmask(i8x16.eq(programs, i8x16.splat(0)));
}

/** The two halves overlap by a bit, since the highest one hardly ever tells bytes of a path apart. */
function lookUp(tables: usize, at: usize): v128 {
  const bytes = v128.load(at);
  const low = i8x16.swizzle(v128.load(tables), v128.and(bytes, i8x16.splat(15)));
  const high = i8x16.swizzle(v128.load(tables, 16), v128.and(i16x8.shr_u(bytes, 3), i8x16.splat(15)));
  return v128.and(low, high);
}

function nextByHash(bitmap: usize, factor: u32, shift: u32, start: usize, end: usize): usize {
  for (let at = start; at < end; at += 8) {
    const early = inline.always(fitsHash(bitmap, factor, shift, at));
    const found = early | (inline.always(fitsHash(bitmap, factor, shift, at + 4)) << 4);
    if (found) return at + ctz(found);
  }
  return end;
}

/** One bit for each of four positions. */
function fitsHash(bitmap: usize, factor: u32, shift: u32, at: usize): u32 {
  const firstTwo = has(bitmap, hash(at, factor, shift)) | (has(bitmap, hash(at + 1, factor, shift)) << 1);
  return firstTwo | (has(bitmap, hash(at + 2, factor, shift)) << 2) | (has(bitmap, hash(at + 3, factor, shift)) << 3);
}

/** For programs that share their first byte, such as a slash. */
function nextByByteAndHash(bitmap: usize, factor: u32, shift: u32, label: usize, start: usize, end: usize): usize {
  for (let block = start; block < end; block += 16) {
    for (let found = i8x16.bitmask(i8x16.eq(v128.load(block), v128.load8_splat(label))); found; found &= found - 1) {
      const at = block + ctz(found);
      if (has(bitmap, hash(at, factor, shift))) return at;
    }
  }
  return end;
}

function logBits(programCount: u32): u32 {
  return min((64 - clz<u64>((programCount as u64) * BITS_PER_PROGRAM - 1)) as u32, MAX_LOG_BITS);
}

function hash(at: usize, factor: u32, shift: u32): u32 {
  return (load<u32>(at) * factor) >> shift;
}

function wordOf(bitmap: usize, bit: u32): usize {
  return bitmap + ((bit >> 5) << 2);
}

function has(bitmap: usize, bit: u32): u32 {
  return (load<u32>(wordOf(bitmap, bit)) >> bit) & 1;
}

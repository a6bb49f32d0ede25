// After a star, a node may begin anywhere in the value. Walking it from every position would be slow, so a filter
// rules out most positions first: a bitmap of the hashes of the first few bytes of each program under the node.

/** Leaves about one position in this many to be walked for nothing. */
const BITS_PER_PROGRAM: u32 = 32;
const MIN_LOG_BITS: u32 = 7;
/** 8 KB, which stays in the first-level cache. */
const MAX_LOG_BITS: u32 = 16;
const GOLDEN_RATIO: u32 = 0x9e3779b1;

/** The filter hashes one 32-bit load. */
export const MAX_WIDTH: u32 = 4;

/** Followed by its bitmap. */
@unmanaged
export class Seek {
  /** The number of the last search that came here: the only part of a compiled set that changes. */
  visited: u64;
  node: u32;
  mask: u32;
  shift: u32;

  /** Starts an empty filter for programs that all begin with at least `width` literal bytes. */
  initialize(programCount: u32, width: u32): void {
    memory.fill(changetype<usize>(this), 0, seekSize(programCount));
    this.mask = u32.MAX_VALUE >> (32 - width * 8);
    this.shift = 32 - logBits(programCount);
  }

  add(literals: usize): void {
    const bit = hash(literals, this.mask, this.shift);
    store<u32>(this.wordOf(bit), load<u32>(this.wordOf(bit)) | (1 << bit));
  }

  /** The first position from `start` where a program may begin, or `end`. */
  @inline
  next(start: usize, end: usize): usize {
    const mask = this.mask;
    const shift = this.shift;
    let at = start;
    while (at < end && !this.has(hash(at, mask, shift))) at++;
    return at;
  }

  /** `next` for programs that all begin with `byte`, which SIMD finds faster. Returns `end` or more if there is none. */
  @inline
  nextWithByte(start: usize, end: usize, byte: u8): usize {
    const wanted = i8x16.splat(byte);
    for (let block = start; block < end; block += 16) {
      for (let found = i8x16.bitmask(i8x16.eq(v128.load(block), wanted)); found; found &= found - 1) {
        const at = block + ctz(found);
        if (this.has(hash(at, this.mask, this.shift))) return at;
      }
    }
    return end;
  }

  @inline
  private has(bit: u32): bool {
    return ((load<u32>(this.wordOf(bit)) >> bit) & 1) !== 0;
  }

  @inline
  private wordOf(bit: u32): usize {
    return changetype<usize>(this) + offsetof<Seek>() + ((bit >> 5) << 2);
  }
}

export function seekSize(programCount: u32): usize {
  return offsetof<Seek>() + (1 << (logBits(programCount) - 3));
}

function logBits(programCount: u32): u32 {
  const wanted = 64 - clz<u64>((programCount as u64) * BITS_PER_PROGRAM - 1);
  return min(max(wanted as u32, MIN_LOG_BITS), MAX_LOG_BITS);
}

function hash(at: usize, mask: u32, shift: u32): u32 {
  return ((load<u32>(at) & mask) * GOLDEN_RATIO) >> shift;
}

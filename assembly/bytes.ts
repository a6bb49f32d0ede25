// Byte comparisons, sixteen at a time. They read into the padding that every allocation has.

export function equalBytes(left: usize, right: usize, size: usize): bool {
  for (let i: usize = 0; i < size; i += 16) {
    const different = i8x16.bitmask(i8x16.ne(v128.load(left + i), v128.load(right + i)));
    if (different) return i + ctz(different) >= size;
  }
  return true;
}

/** Returns `count` or more if the byte is absent. */
export function indexOfByte(bytes: usize, count: usize, byte: u8): usize {
  const wanted = i8x16.splat(byte);
  for (let i: usize = 0; i < count; i += 16) {
    const equal = i8x16.bitmask(i8x16.eq(v128.load(bytes + i), wanted));
    if (equal) return i + ctz(equal);
  }
  return count;
}

// Byte comparisons, sixteen at a time. They read into the padding that every allocation has.
// The first sixteen come before the loop, since they mostly settle it and V8 makes each loop check its stack.

export function equalBytes(left: usize, right: usize, size: usize): bool {
  let same = equalAtStart(left, right);
  if (same >= size) return true;
  if (same < 16) return false;
  for (let done = same; done < size; done += 16) {
    same = equalAtStart(left + done, right + done);
    if (same < 16) return done + same >= size;
  }
  return true;
}

/** Up to sixteen. */
function equalAtStart(left: usize, right: usize): usize {
  return ctz(~i8x16.bitmask(i8x16.eq(v128.load(left), v128.load(right))));
}

/** Returns `count` or more if the byte is absent. */
export function indexOfByte(bytes: usize, count: usize, byte: u8): usize {
  const wanted = i8x16.splat(byte);
  const early = placesOf(wanted, bytes) | (placesOf(wanted, bytes + 16) << 16);
  if (count <= 32 || early !== 0) return ctz(early);
  for (let i: usize = 32; i < count; i += 16) {
    const equal = placesOf(wanted, bytes + i);
    if (equal) return i + ctz(equal);
  }
  return count;
}

function placesOf(wanted: v128, at: usize): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), wanted));
}

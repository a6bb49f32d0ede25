// Which two characters a value has to open with for some rule to match it, other than one such as `*`. The host looks
// here first, and most values that meet no rule are then never copied in.
//
// Only the low five bits of a character count. Both cases of an ASCII letter agree in those, so the host need not fold.

import { BACKSLASH, SLASH } from "./fold";
import { ACCEPT, byteOf, isLiteral, programs, ruleOf } from "./program";

/** Followed by a word for each first character, with a bit for each second one. */
@unmanaged
class Openings {
  /** The last rule that matches every value, or -1. */
  catchAll: i32;
}

export const OPENINGS_SIZE: usize = 4 + 32 * 4;

/** The characters that fold to this byte. An operation may take any. */
function classesOf(byte: u32): u32 {
  if (!isLiteral(byte)) return u32.MAX_VALUE;
  return (1 << byte) | (byte === SLASH ? 1 << BACKSLASH : 0);
}

/** From the programs added so far. */
export function writeOpenings(at: usize): void {
  memory.fill(at, 0, OPENINGS_SIZE);
  changetype<Openings>(at).catchAll = -1;
  for (let entry = programs.data; entry < programs.data + programs.size; entry += 4) {
    const program = load<u32>(entry);
    const first = byteOf(program, 0);
    if (first === ACCEPT) {
      changetype<Openings>(at).catchAll = ruleOf(program);
      continue;
    }
    const seconds = classesOf(isLiteral(first) ? byteOf(program, 1) : first);
    for (let firsts = classesOf(first); firsts; firsts &= firsts - 1) {
      const word = at + offsetof<Openings>() + ctz(firsts) * 4;
      store<u32>(word, load<u32>(word) | seconds);
    }
  }
}

// A pattern becomes a program: a string of bytes that consumes the value from both ends.
// A literal byte consumes itself, and the bytes that UTF-8 never uses are operations.
// The anchored ends come first, because each can be checked in one place only; what floats is sought between them.
//
//   git status       git status EXACT
//   git log *        git log BOUNDARY
//   src/*            src/ ACCEPT
//   *.env            TAIL vne. ACCEPT
//   src/*/test*.ts   src/ TAIL st. SEEK /test ACCEPT

import { indexOfByte } from "./bytes";
import { Scratch } from "./scratch";

/** Consume one character, whatever it is. */
export const ANY: u32 = 0xf8;
/** Consume from the end of the value, backwards, until the next SEEK. */
export const TAIL: u32 = 0xf9;
/** Skip forwards to the first place where the bytes up to the next SEEK or ACCEPT fit. A literal always follows. */
export const SEEK: u32 = 0xfa;
/** Match: a star takes whatever is left. */
export const ACCEPT: u32 = 0xfb;
/** Match if nothing is left. */
const EXACT: u32 = 0xfc;
/** Match if nothing is left, or if a space is next. */
export const BOUNDARY: u32 = 0xfd;

export const SPACE: u32 = 0x20;
const STAR: u32 = 0x2a;
const QUESTION_MARK: u32 = 0x3f;

/** The programs of the set being compiled, each preceded by the index of its rule. */
export const code = new Scratch();
/** The offset in `code` of each program, in rule order. */
export const programs = new Scratch();
export const simplified = new Scratch();

export function isLiteral(byte: u32): bool {
  return byte < ANY;
}

export function isEnding(byte: u32): bool {
  return byte >= ACCEPT;
}

export function ruleOf(program: usize): i32 {
  return load<i32>(code.data + program - 4);
}

export function byteOf(program: usize, index: usize): u32 {
  return load<u8>(code.data + program + index);
}

/** Makes the room that ASCII patterns need, since a buffer that grows in steps leaves holes behind. */
export function reservePrograms(count: usize, units: usize): void {
  code.reserve(units + count * 5);
  programs.reserve(count * 4);
}

/** Adds the programs for a folded pattern. A final space and star are optional, which takes two after another star. */
export function addPrograms(pattern: usize, size: usize, rule: i32): void {
  const end = pattern + size;
  const optionalEnd = size >= 2 && load<u8>(end - 2) === SPACE && load<u8>(end - 1) === STAR;
  if (optionalEnd && indexOfByte(pattern, size, STAR as u8) === size - 1) {
    addProgram(pattern, end - 2, rule, BOUNDARY);
  } else {
    addProgram(pattern, end, rule, EXACT);
    if (optionalEnd) addProgram(pattern, end - 2, rule, EXACT);
  }
}

/** `ending` is the last operation if the pattern has no star. */
function addProgram(pattern: usize, patternEnd: usize, rule: i32, ending: u32): void {
  const start = simplified.reserve(patternEnd - pattern);
  const end = simplify(pattern, patternEnd, start);
  store<i32>(code.append(4), rule);
  store<u32>(programs.append(4), code.size);

  // TAIL takes the place of the last star, so a program is at most one byte longer than its pattern.
  let to = code.append(end - start + 1);
  let head = start;
  while (head < end && load<u8>(head) !== SEEK) store<u8>(to++, load<u8>(head++));
  if (head < end) {
    let last = end - 1;
    if (load<u8>(last) !== SEEK) store<u8>(to++, TAIL);
    while (load<u8>(last) !== SEEK) store<u8>(to++, load<u8>(last--));
    for (let at = head; at < last; at++) store<u8>(to++, load<u8>(at));
  }
  store<u8>(to++, head < end ? ACCEPT : ending);
  code.size = to - code.data;
}

/** Rewrites each run of wildcards as its ANYs and then at most one SEEK: `*?*` means the same as `?*`. */
function simplify(pattern: usize, end: usize, output: usize): usize {
  let to = output;
  let starred = false;
  for (let at = pattern; at < end; at++) {
    const byte: u32 = load<u8>(at);
    if (byte === STAR) starred = true;
    else if (byte === QUESTION_MARK) store<u8>(to++, ANY);
    else {
      if (starred) store<u8>(to++, SEEK);
      starred = false;
      store<u8>(to++, byte);
    }
  }
  if (starred) store<u8>(to++, SEEK);
  return to;
}

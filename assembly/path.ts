// Normalises a path by its text alone. The result is a root, any `..` that could not be resolved, and then names,
// with single separators between them. Paths stay in UTF-16 and keep their letter case, because they are handed back.
//
// The roots are `/` and nothing on POSIX. Windows adds `C:\`, `C:`, `\\host\share\`, `\\.\` and `\\?\`.

import { BACKSLASH, SLASH } from "./fold";
import { Scratch } from "./scratch";

const DOT: u32 = 0x2e;
const COLON: u32 = 0x3a;
const QUESTION_MARK: u32 = 0x3f;
/** Bytes in a UTF-16 unit. */
export const UNIT: usize = 2;

@unmanaged
export class Path {
  buffer: Scratch = new Scratch();
  windows: bool = false;
  start: usize = 0;
  rootEnd: usize = 0;
  /** The end of the leading `..` segments, or of the root if there are none. */
  climbEnd: usize = 0;
  end: usize = 0;

  /** Becomes the normal form of the text from `start` to `end`. The base of a relative path has no text at all. */
  normalize(start: usize, end: usize, windows: bool): void {
    // Leaves room for the `.\` that `spell` may put in front, and for a unit more at the end.
    this.start = this.buffer.reserve(end - start + 3 * UNIT) + 2 * UNIT;
    this.end = this.start;
    this.windows = windows;
    let at = windows ? this.copyWindowsRoot(start, end) : start;
    if (at < end && this.isSeparator(at)) this.pushSeparator();
    this.rootEnd = this.end;
    this.climbEnd = this.end;
    while (at < end) {
      const segmentEnd = this.skipName(at, end);
      this.addSegment(at, segmentEnd);
      at = segmentEnd + UNIT;
    }
  }

  /** Adds the dot that the text needs in order to be read back as the same path. */
  spell(): void {
    if (this.end === this.rootEnd && !this.isAbsolute()) this.push(DOT);
    else if (this.windows && this.rootEnd === this.start && startsWithDrive(this.start, this.end)) {
      this.start -= 2 * UNIT;
      store<u16>(this.start, DOT);
      store<u16>(this.start + UNIT, BACKSLASH);
    }
  }

  @inline
  isSeparator(at: usize): bool {
    return load<u16>(at) === SLASH || (this.windows && load<u16>(at) === BACKSLASH);
  }

  private isAbsolute(): bool {
    return this.rootEnd > this.start && this.isSeparator(this.rootEnd - UNIT);
  }

  /** Copies a drive, share or device prefix, and returns where the rest of the path begins. */
  private copyWindowsRoot(start: usize, end: usize): usize {
    if (startsWithDrive(start, end)) {
      this.copy(start, start + 2 * UNIT);
      return start + 2 * UNIT;
    }
    const host = this.skipSeparators(start, end);
    if (host !== start + 2 * UNIT) return start;
    const hostEnd = this.skipName(host, end);
    const share = this.skipSeparators(hostEnd, end);
    const isDevice = hostEnd === host + UNIT && (load<u16>(host) === DOT || load<u16>(host) === QUESTION_MARK);
    if (isDevice ? hostEnd === end : share === end) return start;
    this.pushSeparator();
    this.pushSeparator();
    this.copy(host, hostEnd);
    if (isDevice) return hostEnd;
    const shareEnd = this.skipName(share, end);
    this.pushSeparator();
    this.copy(share, shareEnd);
    if (shareEnd === end) this.pushSeparator();
    return shareEnd;
  }

  private addSegment(start: usize, end: usize): void {
    const size = end - start;
    if (size === 0 || (size === UNIT && load<u16>(start) === DOT)) return;
    const climbs = size === 2 * UNIT && load<u16>(start) === DOT && load<u16>(start + UNIT) === DOT;
    if (climbs && this.end > this.climbEnd) {
      do this.end -= UNIT;
      while (this.end > this.climbEnd && !this.isSeparator(this.end));
    } else if (!climbs || !this.isAbsolute()) {
      if (this.end > this.rootEnd) this.pushSeparator();
      this.copy(start, end);
      if (climbs) this.climbEnd = this.end;
    }
  }

  private skipName(start: usize, end: usize): usize {
    let at = start;
    while (at < end && !this.isSeparator(at)) at += UNIT;
    return at;
  }

  private skipSeparators(start: usize, end: usize): usize {
    let at = start;
    while (at < end && this.isSeparator(at)) at += UNIT;
    return at;
  }

  private copy(start: usize, end: usize): void {
    for (let i: usize = 0; i < end - start; i += 16) v128.store(this.end + i, v128.load(start + i));
    this.end += end - start;
  }

  private pushSeparator(): void {
    this.push(this.windows ? BACKSLASH : SLASH);
  }

  private push(unit: u32): void {
    store<u16>(this.end, unit);
    this.end += UNIT;
  }
}

export function startsWithDrive(start: usize, end: usize): bool {
  if (end - start < 2 * UNIT || load<u16>(start + UNIT) !== COLON) return false;
  const lowered: u32 = load<u16>(start) | 0x20;
  return lowered >= 0x61 && lowered <= 0x7a;
}

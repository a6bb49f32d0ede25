// One normal path is inside another when the relative path between them neither climbs nor is absolute:
// they have the same root, and the parent's segments are the first of the child's.

import { FOLD_CASE, fold } from "./fold";
import { Path, startsWithDrive, UNIT } from "./path";
import { codePointAt, utf16Size } from "./text";

const OUTSIDE: i32 = -1;
/** Inside, but the way down passes through the unknown base of two relative paths, as from `..` to `a`. */
const INSIDE_UNNAMED: i32 = -2;

/** The number of units at the end of `child` that are its path relative to `parent`, or one of the above. */
export function relativeLength(child: Path, parent: Path): i32 {
  if (child.rootEnd - child.start !== parent.rootEnd - parent.start) return OUTSIDE;
  const childClimb = child.climbEnd - child.rootEnd;
  const parentClimb = parent.climbEnd - parent.rootEnd;
  if (childClimb > parentClimb) return OUTSIDE;
  if (childClimb < parentClimb) {
    return parent.end === parent.climbEnd && startsWith(child, parent.start, parent.rootEnd) ? INSIDE_UNNAMED : OUTSIDE;
  }

  if (!startsWith(child, parent.start, parent.end)) return OUTSIDE;
  let rest = child.start + (parent.end - parent.start);
  if (rest < child.end && parent.end > parent.rootEnd) {
    if (!child.isSeparator(rest)) return OUTSIDE;
    rest += UNIT;
  }
  return isDriveAbsolute(child, rest) ? OUTSIDE : (((child.end - rest) / UNIT) as i32);
}

/** From `C:\a` to `C:\a\D:\b` is `D:\b`, which leads somewhere else. */
function isDriveAbsolute(path: Path, rest: usize): bool {
  const afterDrive = rest + 2 * UNIT;
  return path.windows && startsWithDrive(rest, path.end) && afterDrive < path.end && path.isSeparator(afterDrive);
}

/** Folding never takes a character in or out of the surrogate pairs, so equal texts have equal sizes. */
function startsWith(path: Path, prefix: usize, prefixEnd: usize): bool {
  const size = prefixEnd - prefix;
  if (size > path.end - path.start) return false;
  const folds = path.windows ? FOLD_CASE : 0;
  for (let i: usize = 0; i < size; ) {
    const left = codePointAt(path.start + i, path.end);
    const right = codePointAt(prefix + i, prefixEnd);
    if (left !== right && fold(left, folds) !== fold(right, folds)) return false;
    i += utf16Size(left);
  }
  return true;
}

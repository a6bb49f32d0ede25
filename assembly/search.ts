// Runs all the programs of a trie at once. A walk follows literal edges through the value, and each operation that it
// passes starts another branch. Rules that the value has already parted from cost nothing, and two things bound the rest:
//
// - A node is skipped unless some rule under it would beat the best match so far.
// - A SEEK is followed only the first time it is reached. Positions are tried from left to right, so that is where the
//   most of the value is left, and a star can skip from there to anywhere a later arrival would begin.
//
// So a node is walked at most once for each position in the value, and there is no backtracking to blow up.

import { equalBytes, indexOfByte } from "./bytes";
import { ACCEPT, ANY, BOUNDARY, isEnding, SEEK, SPACE } from "./program";
import { Scratch } from "./scratch";
import { Seek } from "./seek";
import { nextCharacter, previousCharacter } from "./text";
import { Node, Trie } from "./trie";

enum Mode {
  Forwards = 0,
  Backwards = 1,
  Seeking = 2,
}

/** A place in the trie (a `Seek` when seeking, otherwise a `Node`) and the part of the value that is left. */
@unmanaged
class Branch {
  mode: Mode;
  target: usize;
  start: usize;
  end: usize;
}

export const branches = new Scratch();
/** The highest rule that has matched so far. */
let best: i32 = -1;
let searchNumber: u64 = 0;

/** The highest rule under `below` that matches the folded value, or -1. */
export function search(trie: usize, value: usize, size: usize, below: i32): i32 {
  searchNumber++;
  // With room made first, the loops below call nothing, and so keep their state in registers.
  const bottom = branches.reserve(changetype<Trie>(trie).mostBranches * offsetof<Branch>());
  let top = bottom;
  let node = changetype<Node>(trie + changetype<Trie>(trie).root);
  let start = value;
  let end = value + size;
  let backwards = false;
  best = -1;
  while (true) {
    top = inline.always(walk(trie, node, start, end, backwards, top, below));
    // Finds the next place to walk from.
    while (true) {
      if (top === bottom) return best;
      top -= offsetof<Branch>();
      const branch = changetype<Branch>(top);
      start = branch.start;
      end = branch.end;
      backwards = branch.mode === Mode.Backwards;
      if (branch.mode !== Mode.Seeking) {
        node = changetype<Node>(branch.target);
        break;
      }
      const seek = changetype<Seek>(branch.target);
      node = changetype<Node>(trie + seek.node);
      if (node.highest <= best) continue;
      start = seek.next(node, start, end);
      if (start >= end) continue;
      // Goes back under whatever this walk pushes, so later positions wait for it to finish.
      branch.start = start + 1;
      top += offsetof<Branch>();
      break;
    }
  }
}

/** Follows literals as far as they agree with the value, and returns the new top of the stack of branches. */
function walk(trie: usize, node: Node, start: usize, end: usize, backwards: bool, top: usize, below: i32): usize {
  while (node.highest > best) {
    const size: usize = node.labelSize;
    const label = node.label;
    if (size > end - start || !inline.always(equalBytes(label, backwards ? end - size : start, size))) break;
    if (backwards) end -= size;
    else start += size;

    const edges = label + size;
    const count: usize = node.literalCount;
    const edgeCount: usize = node.edgeCount;
    const slots = edges + edgeCount;
    for (let edge = count; edge < edgeCount; edge++) {
      const operation: u32 = load<u8>(edges + edge);
      const target = trie + load<u32>(slots + edge * 4);
      if (!isEnding(operation)) {
        if (start < end) top = startBranch(top, operation, target, start, end, backwards);
      } else if (operation === ACCEPT || start === end || (operation === BOUNDARY && load<u8>(start) === SPACE)) {
        best = max(best, firstBelow(target, below));
      }
    }

    if (start === end || count === 0) break;
    const byte = load<u8>(backwards ? --end : start++);
    const edge = inline.always(indexOfByte(edges, count, byte));
    if (edge >= count) break;
    node = changetype<Node>(trie + load<u32>(slots + edge * 4));
  }
  return top;
}

function startBranch(top: usize, operation: u32, target: usize, start: usize, end: usize, backwards: bool): usize {
  let mode = Mode.Backwards;
  if (operation === SEEK) {
    if (changetype<Seek>(target).visited === searchNumber) return top;
    changetype<Seek>(target).visited = searchNumber;
    mode = Mode.Seeking;
  } else if (operation === ANY && backwards) {
    end = previousCharacter(end);
  } else if (operation === ANY) {
    start = nextCharacter(start);
    mode = Mode.Forwards;
  }
  const branch = changetype<Branch>(top);
  branch.mode = mode;
  branch.target = target;
  branch.start = start;
  branch.end = end;
  return top + offsetof<Branch>();
}

/** `below` is never negative, so the -1 that ends the list stops the loop. */
function firstBelow(rules: usize, below: i32): i32 {
  let at = rules;
  while (load<i32>(at) >= below) at += 4;
  return load<i32>(at);
}

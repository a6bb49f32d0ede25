// Runs all the programs of a trie at once. A walk follows literal edges through the value, and each operation that it
// passes starts another branch. Rules that the value has already parted from cost nothing, and two things bound the rest:
//
// - A node is skipped unless some rule under it would beat the best match so far.
// - A SEEK is followed only the first time it is reached. Positions are tried from left to right, so that is where the
//   most of the value is left, and a star can skip from there to anywhere a later arrival would begin.
//
// So a node is walked at most once for each position in the value, and there is no backtracking to blow up.

import { equalBytes, indexOfByte } from "./bytes";
import { ACCEPT, ANY, EXACT, SEEK, TAIL } from "./program";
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
let searchNumber: u64 = 0;

/** The highest rule under `below` that matches the folded value, or -1. */
export function search(trie: usize, value: usize, size: usize, below: i32): i32 {
  searchNumber++;
  branches.size = 0;
  pushBranch(Mode.Forwards, trie + changetype<Trie>(trie).root, value, value + size);
  let best = -1;
  while (branches.size > 0) {
    const branch = changetype<Branch>(branches.pop(offsetof<Branch>()));
    const mode = branch.mode;
    const end = branch.end;
    let target = branch.target;
    let start = branch.start;
    if (mode === Mode.Seeking) {
      const seek = changetype<Seek>(target);
      const node = changetype<Node>(trie + seek.node);
      if (node.highest <= best) continue;
      start = node.labelSize > 0 ? seek.nextWithByte(start, end, load<u8>(node.label)) : seek.next(start, end);
      if (start >= end) continue;
      // Lies under whatever this walk pushes, so later positions wait for it to finish.
      pushBranch(Mode.Seeking, target, start + 1, end);
      target = changetype<usize>(node);
    }
    best = walk(trie, changetype<Node>(target), start, end, mode === Mode.Backwards, best, below);
  }
  return best;
}

/** Follows literals as far as they agree with the value, and returns the new best rule. */
function walk(trie: usize, node: Node, start: usize, end: usize, backwards: bool, best: i32, below: i32): i32 {
  while (node.highest > best) {
    const size: usize = node.labelSize;
    if (size > end - start || !equalBytes(node.label, backwards ? end - size : start, size)) break;
    if (backwards) end -= size;
    else start += size;

    for (let edge: usize = node.literalCount; edge < node.edgeCount; edge++) {
      const operation: u32 = load<u8>(node.edges + edge);
      const target = trie + load<u32>(node.slot(edge));
      if (operation === ACCEPT || (operation === EXACT && start === end)) best = max(best, firstBelow(target, below));
      else if (start < end) startBranch(operation, target, start, end, backwards);
    }

    if (start === end) break;
    const edges = node.edges;
    const count: usize = node.literalCount;
    const byte = load<u8>(backwards ? --end : start++);
    const edge = inline.always(indexOfByte(edges, count, byte));
    if (edge >= count) break;
    node = changetype<Node>(trie + load<u32>(node.slot(edge)));
  }
  return best;
}

function startBranch(operation: u32, target: usize, start: usize, end: usize, backwards: bool): void {
  if (operation === TAIL) pushBranch(Mode.Backwards, target, start, end);
  else if (operation === ANY && backwards) pushBranch(Mode.Backwards, target, start, previousCharacter(end));
  else if (operation === ANY) pushBranch(Mode.Forwards, target, nextCharacter(start), end);
  else if (operation === SEEK && changetype<Seek>(target).visited !== searchNumber) {
    changetype<Seek>(target).visited = searchNumber;
    pushBranch(Mode.Seeking, target, start, end);
  }
}

function pushBranch(mode: Mode, target: usize, start: usize, end: usize): void {
  const branch = changetype<Branch>(branches.append(offsetof<Branch>()));
  branch.mode = mode;
  branch.target = target;
  branch.start = start;
  branch.end = end;
}

/** `below` is never negative, so the -1 that ends the list stops the loop. */
function firstBelow(rules: usize, below: i32): i32 {
  let at = rules;
  while (load<i32>(at) >= below) at += 4;
  return load<i32>(at);
}

// Builds the trie by radix sort. A group of programs that agree so far becomes a node: the literals that they still
// share are its label, and the byte after that splits them into the groups under its edges.
// Each byte of each program is looked at a fixed number of times, so the time is linear in the size of the patterns.
// Groups wait on a stack rather than in recursive calls, so no pattern is too deep, and a child lands near its parent.

import { OPENINGS_SIZE, writeOpenings } from "./openings";
import { byteOf, code, isEnding, isLiteral, programs, ruleOf, SEEK, simplified, TAIL } from "./program";
import { Scratch } from "./scratch";
import { filterFor, MAX_WIDTH, Seek, seekSize } from "./seek";
import { MAX_LABEL_SIZE, Node, Trie } from "./trie";

/** The entries of `programs` from `first` up to `end`, which agree on `depth` bytes and are in rule order. */
@unmanaged
class Group {
  first: usize;
  end: usize;
  depth: usize;
  /** Where in the block the offset of the group's node goes. */
  slot: usize;
  backwards: bool;
  /** How many branches the nodes above can start. */
  branchesAbove: usize;
}

const block = new Scratch();
const groups = new Scratch();
const sorted = new Scratch();
/** How many branches the nodes from the root to the latest one can start. Only those can be waiting together. */
let branchesSoFar: usize = 0;

/** The bytes that the group being split goes on with, literals first. */
const edges = memory.data(256);
/** For each of those bytes, a position in `sorted`. All zero between nodes. */
const buckets = memory.data(256 * 4);

/** Discards the programs added so far, and whatever a failed build left behind. */
export function clearBuild(): void {
  code.clear();
  programs.clear();
  simplified.clear();
  block.clear();
  groups.clear();
  sorted.clear();
  memory.fill(buckets, 0, 256 * 4);
}

/** Compiles the programs added so far into a block that the caller frees. */
export function buildTrie(folds: u32): usize {
  const trie = changetype<Trie>(block.append(offsetof<Trie>()));
  trie.folds = folds;
  trie.mostBranches = 0;
  writeOpenings(block.append(OPENINGS_SIZE));
  sorted.reserve(programs.size);
  branchesSoFar = 0;
  pushGroup(programs.data, programs.data + programs.size, 0, offsetof<Trie>("root"), false);
  while (groups.size > 0) {
    const group = changetype<Group>(groups.pop(offsetof<Group>()));
    store<u32>(block.data + group.slot, block.size);
    branchesSoFar = group.branchesAbove;
    addNode(group.first, group.end, group.depth, group.backwards);
  }
  return block.take();
}

function pushGroup(first: usize, end: usize, depth: usize, slot: usize, backwards: bool): void {
  const group = changetype<Group>(groups.append(offsetof<Group>()));
  group.first = first;
  group.end = end;
  group.depth = depth;
  group.slot = slot;
  group.backwards = backwards;
  group.branchesAbove = branchesSoFar;
}

function addNode(first: usize, end: usize, depth: usize, backwards: bool): void {
  const labelSize = sharedLiterals(first, end, depth);
  const split = depth + labelSize;
  const edgeCount = countEdges(first, end, split);
  sortByEdge(first, end, split, edgeCount);
  countBranches(edgeCount);

  const node = changetype<Node>(block.append(offsetof<Node>() + labelSize + edgeCount * 5));
  node.labelSize = labelSize as u16;
  node.edgeCount = edgeCount as u8;
  node.literalCount = 0;
  node.highest = -1;
  for (let i: usize = 0; i < labelSize; i++) {
    store<u8>(node.label + (backwards ? labelSize - 1 - i : i), byteOf(load<u32>(first), depth + i));
  }

  // The block may move while edges are added, so the node is found again by its offset.
  const offset = changetype<usize>(node) - block.data;
  let groupStart = first;
  for (let edge: usize = 0; edge < edgeCount; edge++) {
    const byte: u32 = load<u8>(edges + edge);
    const groupEnd = first + load<u32>(bucketOf(byte));
    store<u32>(bucketOf(byte), 0);
    const parent = changetype<Node>(block.data + offset);
    store<u8>(parent.edges + edge, byte);
    if (isLiteral(byte)) parent.literalCount++;
    parent.highest = max(parent.highest, ruleOf(load<u32>(groupEnd - 4)));

    const slot = parent.slot(edge) - block.data;
    if (isEnding(byte)) addRules(groupStart, groupEnd, slot);
    else if (byte === SEEK) addSeek(groupStart, groupEnd, split + 1, slot);
    else pushGroup(groupStart, groupEnd, split + 1, slot, backwards || byte === TAIL);
    groupStart = groupEnd;
  }
}

function countBranches(edgeCount: usize): void {
  for (let edge: usize = 0; edge < edgeCount; edge++) {
    const byte: u32 = load<u8>(edges + edge);
    if (!isLiteral(byte) && !isEnding(byte)) branchesSoFar++;
  }
  const trie = changetype<Trie>(block.data);
  trie.mostBranches = max(trie.mostBranches, branchesSoFar);
}

function addRules(first: usize, end: usize, slot: usize): void {
  store<u32>(block.data + slot, block.size);
  for (let entry = end; entry > first; entry -= 4) store<i32>(block.append(4), ruleOf(load<u32>(entry - 4)));
  store<i32>(block.append(4), -1);
}

function addSeek(first: usize, end: usize, depth: usize, slot: usize): void {
  let width = MAX_WIDTH;
  for (let entry = first; entry < end; entry += 4) {
    let literals: u32 = 1;
    while (literals < width && isLiteral(byteOf(load<u32>(entry), depth + literals))) literals++;
    width = literals;
  }
  const count = ((end - first) / 4) as u32;
  const offset = block.size;
  store<u32>(block.data + slot, offset);
  const filter = filterFor(count, sharedLiterals(first, end, depth));
  const seek = changetype<Seek>(block.append(seekSize(filter, count)));
  seek.initialize(filter, count, width);
  for (let i: u32 = 0; i < count; i++) seek.add(code.data + load<u32>(first + i * 4) + depth, i);
  pushGroup(first, end, depth, offset + offsetof<Seek>("node"), false);
}

/** How many literal bytes all the programs have in common from `depth` on. */
function sharedLiterals(first: usize, end: usize, depth: usize): usize {
  if (first === end) return 0;
  for (let size: usize = 0; size < MAX_LABEL_SIZE; size++) {
    const byte = byteOf(load<u32>(first), depth + size);
    if (!isLiteral(byte)) return size;
    for (let entry = first + 4; entry < end; entry += 4) {
      if (byteOf(load<u32>(entry), depth + size) !== byte) return size;
    }
  }
  return MAX_LABEL_SIZE;
}

/** Lists the distinct bytes at `depth` in `edges`, with the size of each one's group in `buckets`. */
function countEdges(first: usize, end: usize, depth: usize): usize {
  let count: usize = 0;
  let literalCount: usize = 0;
  for (let entry = first; entry < end; entry += 4) {
    const byte = byteOf(load<u32>(entry), depth);
    const size = load<u32>(bucketOf(byte));
    store<u32>(bucketOf(byte), size + 4);
    if (size > 0) continue;
    // A literal takes the place of the first operation, which moves to the end.
    const place = isLiteral(byte) ? literalCount++ : count;
    store<u8>(edges + count++, load<u8>(edges + place));
    store<u8>(edges + place, byte);
  }
  return count;
}

/** A stable counting sort into the order of `edges`. Leaves the end of each group in `buckets`. */
function sortByEdge(first: usize, end: usize, depth: usize, edgeCount: usize): void {
  if (edgeCount === 1) return;
  let position: u32 = 0;
  for (let edge: usize = 0; edge < edgeCount; edge++) {
    const bucket = bucketOf(load<u8>(edges + edge));
    const size = load<u32>(bucket);
    store<u32>(bucket, position);
    position += size;
  }
  for (let entry = first; entry < end; entry += 4) {
    const bucket = bucketOf(byteOf(load<u32>(entry), depth));
    store<u32>(sorted.data + load<u32>(bucket), load<u32>(entry));
    store<u32>(bucket, load<u32>(bucket) + 4);
  }
  memory.copy(first, sorted.data, end - first);
}

function bucketOf(byte: u32): usize {
  return buckets + byte * 4;
}

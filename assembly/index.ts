// The module's exports; src/engine/wasm.ts describes them to TypeScript. Only integers cross the boundary:
// the caller writes its strings into the input buffer, one after the other, and passes their lengths.

import { buildTrie, clearBuild } from "./build";
import { relativeLength } from "./containment";
import { Path, UNIT } from "./path";
import { mayMatchAfter } from "./prefix";
import { addPrograms } from "./program";
import { branches, search } from "./search";
import { foldedSize, foldInput, input, text } from "./text";
import { Trie } from "./trie";

export { fold } from "./fold";

/** More than the allocator grants, and little enough that its size in bytes does not wrap around. */
const TOO_MANY_UNITS: usize = 1 << 30;

const path = new Path();
const directory = new Path();
let buildFolds: u32 = 0;
let ruleCount: i32 = 0;

export function reserveInput(units: usize): usize {
  return input.reserve(min(units, TOO_MANY_UNITS) * UNIT);
}

export function beginSet(folds: u32): void {
  buildFolds = folds;
  ruleCount = 0;
}

export function addPattern(length: i32): void {
  const pattern = foldInput(0, length, buildFolds);
  addPrograms(pattern, foldedSize, ruleCount++);
}

export function finishSet(): usize {
  const trie = buildTrie(buildFolds);
  clearBuild();
  return trie;
}

export function freeSet(trie: usize): void {
  heap.free(trie);
}

export function lastMatch(trie: usize, offset: usize, length: i32, below: i32): i32 {
  const folds = changetype<Trie>(trie).folds;
  const value = inline.always(foldInput(offset, length, folds));
  return search(trie, value, foldedSize, max(below, 0));
}

export function mayMatchPrefix(trie: usize, length: i32): bool {
  const prefix = foldInput(0, length, changetype<Trie>(trie).folds);
  return mayMatchAfter(trie, prefix, foldedSize);
}

export function normalizePath(units: usize, windows: bool): usize {
  path.normalize(input.data, input.data + units * UNIT, windows);
  path.spell();
  return (path.end - path.start) / UNIT;
}

export function relativePath(childUnits: usize, parentUnits: usize, windows: bool): i32 {
  const parent = input.data + childUnits * UNIT;
  path.normalize(input.data, parent, windows);
  directory.normalize(parent, parent + parentUnits * UNIT, windows);
  return relativeLength(path, directory);
}

export function resultEnd(): usize {
  return path.end;
}

export function recover(): void {
  clearBuild();
  input.clear();
  text.clear();
  branches.clear();
  path.buffer.clear();
  directory.buffer.clear();
}

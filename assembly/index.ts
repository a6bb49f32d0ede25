// The module's exports; src/engine/wasm.ts describes them to TypeScript. Only integers cross the boundary:
// the caller writes its strings into the input buffer, one after the other, and passes their lengths.

import { ANCHORS_SIZE, addAnchorTo, findAnchors, sightings } from "./anchors";
import { buildTrie, clearBuild } from "./build";
import { relativeLength } from "./containment";
import { Path, UNIT } from "./path";
import { mayMatchAfter } from "./prefix";
import { addPrograms, reservePrograms } from "./program";
import { branches, search } from "./search";
import { findSpans, Secrets, spans } from "./secrets";
import { foldLeadingAscii, foldText, input, text } from "./text";
import { Trie } from "./trie";

export { fold } from "./fold";

/** More than the allocator grants, and little enough that its size in bytes does not wrap around. */
const TOO_MANY_UNITS: usize = 1 << 30;

/** The length of each text of a batch. A value's is then replaced by its answer. src/engine/wasm.ts has the same count. */
const batch = memory.data(256 * 4);

/** Where the spans of the last chunk start and end, and then where its anchors do. */
const report = memory.data(4 * 4);

const path = new Path();
const directory = new Path();
let buildFolds: u32 = 0;
let ruleCount: i32 = 0;

export function reserveInput(units: usize): usize {
  text.reserve(min(units, TOO_MANY_UNITS) * 3);
  return input.reserve(min(units, TOO_MANY_UNITS) * UNIT);
}

export function batchAddress(): usize {
  return batch;
}

function foldInput(units: usize, folds: u32): usize {
  return foldText(input.data, input.data + units * UNIT, folds);
}

export function beginSet(folds: u32, count: usize, units: usize): void {
  reservePrograms(count, min(units, TOO_MANY_UNITS));
  buildFolds = folds;
  ruleCount = 0;
}

export function addPatterns(count: usize, units: usize): void {
  const isAscii = foldLeadingAscii(input.data, input.data + units * UNIT, text.data, buildFolds) === units;
  let offset: usize = 0;
  for (let entry = batch; entry < batch + count * 4; entry += 4) {
    const length: usize = load<u32>(entry);
    const start = input.data + offset * UNIT;
    const size = isAscii ? length : foldText(start, start + length * UNIT, buildFolds);
    addPrograms(text.data + (isAscii ? offset : 0), size, ruleCount++);
    offset += length;
  }
}

export function finishSet(): usize {
  const trie = buildTrie(buildFolds);
  clearBuild();
  return trie;
}

export function freeSet(trie: usize): void {
  heap.free(trie);
}

export function lastMatch(trie: usize, units: usize, below: i32): i32 {
  return search(trie, text.data, foldInput(units, changetype<Trie>(trie).folds), max(below, 0));
}

export function lastMatches(trie: usize, count: usize, units: usize, below: i32): void {
  const folds = changetype<Trie>(trie).folds;
  // ASCII is folded in one go, since each value's length then tells where the next one starts.
  const isAscii = foldLeadingAscii(input.data, input.data + units * UNIT, text.data, folds) === units;
  let offset: usize = 0;
  for (let entry = batch; entry < batch + count * 4; entry += 4) {
    const length: usize = load<u32>(entry);
    const start = input.data + offset * UNIT;
    const size = isAscii ? length : foldText(start, start + length * UNIT, folds);
    store<i32>(entry, search(trie, text.data + (isAscii ? offset : 0), size, below));
    offset += length;
  }
}

export function openingsOf(trie: usize): usize {
  return trie + offsetof<Trie>();
}

export function mayMatchPrefix(trie: usize, units: usize): bool {
  return mayMatchAfter(trie, text.data, foldInput(units, changetype<Trie>(trie).folds));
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

export function createScanner(units: u32, seed: u32): usize {
  return changetype<usize>(Secrets.create(units, seed, ANCHORS_SIZE));
}

export function addSecret(scanner: usize, units: usize, owner: u32, need: u32): void {
  changetype<Secrets>(scanner).add(input.data, units, owner, need);
}

export function addAnchor(scanner: usize, units: usize, index: usize): void {
  addAnchorTo(scanner + offsetof<Secrets>(), index, input.data, units);
}

export function scanChunk(scanner: usize, units: usize, ownUnits: usize, offset: u32): usize {
  const stop = input.data + ownUnits * UNIT;
  const end = input.data + units * UNIT;
  findSpans(changetype<Secrets>(scanner), input.data, stop, end, offset);
  findAnchors(scanner + offsetof<Secrets>(), input.data, stop, end, offset);
  store<usize>(report, spans.data);
  store<usize>(report, spans.data + spans.size, 4);
  store<usize>(report, sightings.data, 8);
  store<usize>(report, sightings.data + sightings.size, 12);
  return spans.size + sightings.size === 0 ? 0 : report;
}

export function recover(): void {
  clearBuild();
  input.clear();
  text.clear();
  branches.clear();
  spans.clear();
  sightings.clear();
  path.buffer.clear();
  directory.buffer.clear();
}

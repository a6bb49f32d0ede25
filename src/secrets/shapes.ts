// Finds secrets by their shape, in any text. A row looks only where the scanner has seen one of its anchors.
import type { Anchor, Found } from "../engine/secrets.js";
import { ASSIGNED } from "./shapes/assigned.js";
import { KEY_BLOCK } from "./shapes/key-blocks.js";
import { LOGINS, NPM } from "./shapes/logins.js";
import type { Shape } from "./shapes/shape.js";
import { TOKENS } from "./shapes/tokens.js";

export { openBlockAt } from "./shapes/key-blocks.js";

/** If several rows find a secret at one place, the first names it. So those whose names say most come first. */
export const SHAPES: readonly Shape[] = [KEY_BLOCK, NPM, ASSIGNED, ...TOKENS, ...LOGINS];

export const ANCHORS: readonly string[] = [...new Set(SHAPES.flatMap((shape) => shape.anchors))];

/** The names that masks get from the table. The two rows left out name each mask after its key. */
export const SHAPE_NAMES: readonly string[] = [
  ...new Set(SHAPES.filter((shape) => shape !== NPM && shape !== ASSIGNED).map((shape) => shape.name)),
];

/** A row sees no further than this, since V8's patterns run out of stack on a word of many megabytes. */
const REACH = 512 * 1024;

const ROWS = SHAPES.map((shape, rank) => ({ shape, rank }));
const ROWS_BY_ANCHOR = ANCHORS.map((anchor) => ROWS.filter(({ shape }) => shape.anchors.includes(anchor)));

/**
 * The secrets in order, with those that overlap joined. `eager` also takes what may be a placeholder, for text that
 * nobody will edit.
 */
export function findShapes(text: string, anchors: readonly Anchor[], eager = false): Found[] {
  const read = SHAPES.map(() => 0);
  const secrets: (Found & { rank: number })[] = [];
  for (const { at, index } of anchors) {
    const inReach = text.slice(0, at + REACH);
    for (const { shape, rank } of ROWS_BY_ANCHOR[index] ?? []) {
      const sighting = at < (read[rank] ?? 0) ? undefined : shape.find(inReach, at, eager);
      if (!sighting) continue;
      read[rank] = sighting.read;
      for (const { start, end, name = shape.name } of sighting.secrets) secrets.push({ start, end, name, rank });
    }
  }

  const found: Found[] = [];
  for (const { start, end, name } of secrets.sort((a, b) => a.start - b.start || a.rank - b.rank)) {
    const last = found.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else found.push({ start, end, name });
  }
  return found;
}

const ANY_ANCHOR = new RegExp(ANCHORS.map((anchor) => anchor.replaceAll(".", "\\.")).join("|"), "gi");

/** What the scanner would report, for a short text that is not worth its memory. No anchor is the start of another. */
export function anchorsIn(text: string): Anchor[] {
  const anchors: Anchor[] = [];
  for (let match = ANY_ANCHOR.exec(text); match; match = ANY_ANCHOR.exec(text)) {
    anchors.push({ at: match.index, index: ANCHORS.indexOf(match[0].toLowerCase()) });
    ANY_ANCHOR.lastIndex = match.index + 1;
  }
  return anchors;
}

import { distance } from "fastest-levenshtein";

const MOST_EDITS = 2;

/**
 * The edits between two words, exact up to `most`. Swapping neighbours, as in "dney", is one slip of the fingers but
 * two edits to the library, so each swap is tried as well.
 */
function edits(word: string, candidate: string, most: number): number {
  let fewest = distance(word, candidate);
  if (fewest > 2 * most) return fewest;
  for (let at = 1; at < word.length && fewest > 1; at++) {
    const pair = word.charAt(at) + word.charAt(at - 1);
    if (!candidate.includes(pair)) continue;
    const swapped = word.slice(0, at - 1) + pair + word.slice(at + 1);
    fewest = Math.min(fewest, 1 + edits(swapped, candidate, most - 1));
  }
  return fewest;
}

/** The candidate that `word` is most likely a typo of. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  let best: string | undefined;
  let fewest = MOST_EDITS + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= fewest) continue;
    const count = edits(word.toLowerCase(), candidate.toLowerCase(), MOST_EDITS);
    if (count < fewest) [best, fewest] = [candidate, count];
  }
  return best;
}

export function didYouMean(word: string, candidates: readonly string[]): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? "" : ` Did you mean "${meant}"?`;
}

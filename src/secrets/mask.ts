// Masks a text by all that is known: a denied file's own lines, the values that were found, and the shapes of tokens.
import { compileScanner, type Found, type Secret, withMasks } from "../engine/secrets.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { isPublicName } from "./files.js";
import { isMadeOfWords } from "./ordinary.js";
import { ownLinesMasker } from "./own-lines.js";
import { looksRandom } from "./random.js";
import { ANCHORS, findShapes, openBlockAt } from "./shapes.js";

export type Masker = {
  /** Gives a function for the consecutive parts of one output, each of whole lines. */
  forOutput(policy: CompiledPolicy, secrets: () => readonly Secret[]): (text: string) => string;
  /** The names in the masks that it has made. */
  made: ReadonlySet<string>;
};

/** The names in the masks that a text holds. */
export const masksIn = (text: string): string[] =>
  [...text.matchAll(/\[secret:([^\]\n]{1,200})\]/g)].map(([, name]) => name as string);

/** A run of words must be this long, or this much of its value, to give the value away. */
const TELLING_RUN = { length: 24, share: 0.6 };

/**
 * People make local secrets of the words that their code is full of. With `my-authentication-key`, the run in
 * `requireAuthentication` is chance, and so is all of `myapp_dev` in `myapp_development`.
 */
function isChance(text: string, { start, end, name }: Found, secrets: readonly Secret[]): boolean {
  const run = text.slice(start, end);
  if (run.length >= TELLING_RUN.length || !/^[a-z_. -]+$/i.test(run) || !isMadeOfWords(run)) return false;
  const value = secrets.find((secret) => secret.name === name && secret.value.includes(run))?.value;
  // A random value may hold a stretch of letters too, but seldom one with a separator.
  if (value === undefined || (looksRandom(value) && !/[a-z]{3}[_. -][a-z]{3}/.test(run))) return false;
  // Only the end tells of a longer word, since a letter before it may be an option's, as in `mysql -pWORD`.
  return run.length < value.length * TELLING_RUN.share || (run === value && /[a-z]/.test(text.charAt(end)));
}

export function createMasker(): Masker {
  const made = new Set<string>();
  let compiled: { secrets: readonly Secret[]; scanner: ReturnType<typeof compileScanner> } | undefined;

  function scannerFor(secrets: readonly Secret[]): ReturnType<typeof compileScanner> {
    if (compiled?.secrets === secrets) return compiled.scanner;
    const scanner = compileScanner(secrets, ANCHORS);
    compiled?.scanner.dispose();
    compiled = { secrets, scanner };
    return scanner;
  }

  const maskFor = (name: string): string => withMasks(" ", [{ start: 0, end: 1, name }]);

  function forOutput(policy: CompiledPolicy, secrets: () => readonly Secret[]): (text: string) => string {
    const withoutOwnLines = ownLinesMasker(policy, maskFor);
    return (whole) => {
      const text = withoutOwnLines(whole);
      const { found, anchors } = scannerFor(secrets()).scan(text);
      const values = found.filter((each) => !isChance(text, each, secrets()));
      const shapes = findShapes(text, anchors).filter(({ name }) => !isPublicName(policy, name));
      // A value's own name says more than the kind of its token, so the values come first.
      const masked = withMasks(text, [...values, ...shapes]);
      if (masked === whole) return whole;
      const before = new Set(masksIn(whole));
      for (const name of masksIn(masked)) if (!before.has(name)) made.add(name);
      return masked;
    };
  }

  return { forOutput, made };
}

/** A line, or a key block, that is longer than this is passed on in parts. */
const MOST_HELD = 2 ** 20;

/** How much of a stream's start can be masked without seeing what follows. */
export function readyLength(pending: string): number {
  const lines = pending.lastIndexOf("\n") + 1;
  const block = openBlockAt(pending.slice(0, lines));
  const ready = block < 0 ? lines : pending.lastIndexOf("\n", block) + 1;
  if (pending.length - ready <= MOST_HELD) return ready;
  // No token holds one of these, so a cut there splits none.
  const cut = Math.max(lines, ...[" ", ",", "\r"].map((mark) => pending.lastIndexOf(mark) + 1));
  return cut > ready ? cut : pending.length;
}

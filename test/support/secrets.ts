// Made-up secrets, new in each run, so that nothing can know them beforehand.
import { randomInt } from "node:crypto";

const KINDS = ["ABCDEFGHJKLMNPQRSTUVWXYZ", "abcdefghijkmnopqrstuvwxyz", "23456789"];

/** The kinds of character take turns, so that it never looks like a word by chance. */
export const fresh = (length = 32): string =>
  Array.from({ length }, (_, at) => KINDS[at % 3].charAt(randomInt(KINDS[at % 3].length))).join("");

export const freshToken = (): string => ["ghp", fresh(36)].join("_");

/** The names of the secrets of which the text holds a run of 12 characters. */
export const leaksIn = (text: string, secrets: Record<string, string>): string[] =>
  Object.keys(secrets).filter((name) =>
    [...secrets[name].slice(11)].some((_, at) => text.includes(secrets[name].slice(at, at + 12))),
  );

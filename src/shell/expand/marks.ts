// While a word is expanded, the characters that are special to the shell are replaced by marks, so that the same
// characters stay plain where they were quoted. The marks are Unicode noncharacters; a command that holds one is asked about.
// No mark leaves this folder.
import { flatMap } from "../../basics/lists.js";
import { UNKNOWN } from "../../basics/unknown.js";

export const STAR = "\ufdd0";
export const QUESTION = "\ufdd1";
export const OPEN_BRACKET = "\ufdd2";
export const CLOSE_BRACKET = "\ufdd3";
export const OPEN_BRACE = "\ufdd4";
export const COMMA = "\ufdd5";
export const CLOSE_BRACE = "\ufdd6";
export const TILDE = "\ufdd7";
/** Between two arguments. */
export const SPLIT = "\ufdd8";
/** Where quotes stood, so that an empty word is still an argument. */
export const QUOTED = "\ufdd9";
/** Before an unknown that was not quoted. */
export const LOOSE = "\ufdda";
/** Before an unknown that is a whole number. */
export const NUMBER = "\ufddb";
/** Before an unknown that is one name, such as a branch's, and so no option. */
export const NAME = "\ufddc";
/** Before an unknown that is a whole list, which may be any number of arguments even in quotes. */
export const MANY = "\ufddd";

const PLAIN = "*?[]{,}~";
const FIRST = STAR.charCodeAt(0);

export const ANY_MARK = /[\ufdd0-\ufddd]/;
export const GLOB_MARK = /[\ufdd0-\ufdd2]/;

/** Whether text holds a character that would be taken for a mark, or for an unknown part. */
export const holdsReservedCharacter = (text: string): boolean => text.includes(UNKNOWN) || ANY_MARK.test(text);

export const mark = (char: string): string => String.fromCharCode(FIRST + PLAIN.indexOf(char));

export const unmark = (text: string): string =>
  ANY_MARK.test(text)
    ? text.replace(/[\ufdd0-\ufddd]/g, (char) => (char === SPLIT ? " " : PLAIN.charAt(char.charCodeAt(0) - FIRST)))
    : text;

/** The arguments that marked texts are split into. */
export const fieldsOf = (texts: readonly string[]): string[] =>
  flatMap(texts, (text) => (text.includes(SPLIT) ? text.split(SPLIT) : [text])).filter((field) => field !== "");

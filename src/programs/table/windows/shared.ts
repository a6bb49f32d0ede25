// Short ways to write rows whose options are switches, such as `/S`.
import type { Command, Option } from "../../spec.js";
import type { Word } from "../../word.js";

/** `switches("S Q")` is `/S` and `/Q`. */
export const switches = (names: string): string[] => names.split(/\s+/).filter(Boolean).map((name) => `/${name}`);

/** Switches whose value, if they have one, follows a colon. */
export const withColon = (names: string): Record<string, Option> =>
  Object.fromEntries(switches(names).map((name) => [name, { value: "text", attached: true }]));

export const SWITCHED: Command = { style: "windows", help: ["/?"] };

/** For `prepare`: rewrites each argument, and leaves the program's name alone. */
export const rewriting = (rewrite: (text: string) => string) => (words: readonly Word[]): Word[] =>
  words.map((word, at) => {
    const text = at === 0 ? word.text : rewrite(word.text);
    return text === word.text ? word : { ...word, text };
  });

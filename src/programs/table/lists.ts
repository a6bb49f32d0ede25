// Short ways to write the table's many lists.
import { type Command, each, type Family } from "../spec.js";

/** The items of a list with commas between: `list("-a --all, -b")` is two options. */
export const list = (text: string): string[] => text.trim().split(/\s*,\s*/);

/** For a long list whose items mostly have one name: `spaced("-a,--all -b")` is the same two options. */
export const spaced = (text: string): string[] => text.trim().split(/\s+/).map((item) => item.replaceAll(",", " "));

/** Flags of one letter each: `letters("ab")` is `-a` and `-b`. */
export const letters = (text: string): string[] => [...text].map((letter) => `-${letter}`);

/** The same row, or option, for each item of a list with commas between. */
export const all = <Row = Command>(text: string, row: NoInfer<Row>): Record<string, Row> => each(list(text), row);

/** A row for each of these programs, made from its name. */
export const byName = (programs: readonly string[], rowOf: (name: string) => Command): Family =>
  Object.fromEntries(programs.map((name) => [name, rowOf(name)]));

/** One row for several programs. Each gets the examples under its own name. */
export const alike = (programs: readonly string[], row: Command): Family =>
  byName(programs, (name) => ({
    ...row,
    examples: Object.fromEntries(Object.entries(row.examples ?? {})
      .map(([effects, lines]) => [effects, lines.map((line) => line.replace(/^\S+/, name))])),
  }));

/** One row for several tools that run the project's code, each with an example. */
export const runs = (programs: readonly string[], row: Command): Family =>
  byName(programs, (name) => ({ ...row, examples: { run: [`${name} src`] } }));

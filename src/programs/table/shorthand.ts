// Short ways to write the rows that build tools and package managers have many of.
import { type Command, each } from "../spec.js";

/** The items of a list with commas between: `list("-a --all, -b")` is two options. */
export const list = (text: string): string[] => text.split(",").map((item) => item.trim());

/** The same row, or option, for each item of such a list. */
export const all = <Row = Command>(text: string, row: NoInfer<Row>): Record<string, Row> => each(list(text), row);

/** A command that only prints, given names and no option but these. */
export const prints = (flags?: string, values?: string): Command => ({
  effect: "read", operands: ["text"], flags: flags ? list(flags) : [], values: values ? list(values) : [],
});

/** The same, where it asks a service. */
export const fetches = (flags?: string, values?: string): Command =>
  ({ ...prints(flags, values), effect: "remote-read" });

export const PRINTS: Command = prints();
export const RUNS: Command = { effect: "run", otherOptions: "harmless" };
export const WRITES: Command = { effect: "write" };
export const INSTALLS: Command = { ...RUNS, operands: ["peek"] };
export const PUBLISHES: Command = { effect: "remote-write", operands: ["peek"] };

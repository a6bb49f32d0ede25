// A line as the rows' own functions see it.
import { flatMap } from "../basics/lists.js";
import type { Line } from "./line.js";
import type { GivenOption } from "./read-option.js";
import type { Given, Input } from "./spec.js";
import type { Word } from "./word.js";

export const isNamed = ({ name, known }: GivenOption, names: readonly string[]): boolean =>
  names.some((wanted) => (known ? known.names.includes(wanted) || known.sameAs?.includes(wanted) : name === wanted));

export function pipedTo(input: Input): readonly Word[] {
  const source = input();
  return typeof source === "object" && "piped" in source ? source.piped : [];
}

export function givenIn({ options, operands }: Line, input: Input): Given {
  return {
    has: (...names) => options.some((option) => isNamed(option, names)),
    values: (...names) =>
      flatMap(options, (option) => (option.value && isNamed(option, names) ? [option.value.text] : [])),
    operands: operands.map(({ word }) => word.text),
    input() {
      const readings = input();
      return Array.isArray(readings) ? readings.map(({ text }) => text) : undefined;
    },
    piped: () => pipedTo(input).map(({ text }) => text),
  };
}

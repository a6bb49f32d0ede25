// Reads a setting's value key by key, so that a slip in one key is named, and costs that key alone.
import { didYouMean, nearest } from "./spelling.js";
import { type Entry, entries, plainValue, quote, type Tree } from "./tree.js";

export type Complain = (offset: number, message: string) => void;

export type Shape = {
  /** Gives what can be used of a value, or undefined. `key` is the way to it, as in `sandbox.ports`. */
  read(tree: Tree, key: string, complain: Complain): unknown;
  /** What counts in place of a slip, where to ignore that could drop the restriction that was meant. */
  strictest?: unknown;
};

export type Test = (value: unknown) => boolean;

export function plain(test: Test, expected: string, strictest?: unknown): Shape {
  const outcome = strictest === undefined ? "is ignored" : `counts as ${JSON.stringify(strictest)}`;
  return {
    strictest,
    read(tree, key, complain) {
      const value = plainValue(tree);
      if (test(value)) return value;
      // In a list, the mark goes on the item that spoils it.
      const item = tree.type === "array" && test([]) && tree.children?.find((each) => !test([plainValue(each)]));
      complain((item || tree).offset, `${quote(key)} ${outcome}: it must be ${expected}.`);
      return strictest;
    },
  };
}

type Field = [name: string, value: unknown];

function object(example: string, readField: (field: Entry, key: string, complain: Complain) => Field): Shape {
  return {
    read(tree, key, complain) {
      if (tree.type !== "object")
        return void complain(tree.offset, `${quote(key)} is ignored: it must be a map such as ${example}.`);
      // Of a key that is written twice, the last counts.
      const written = new Map(entries(tree).map((field) => [field.key, field]));
      const read = [...written.values()].map((field) => readField(field, `${key}.${field.key}`, complain));
      return Object.fromEntries(read.filter(([, value]) => value !== undefined));
    },
  };
}

/** A map with any keys. */
export const mapOf = (shape: Shape, example: string): Shape =>
  object(example, (field, key, complain) => [field.key, shape.read(field.value, key, complain)]);

/** A map with these keys, none of which has to be there. */
export function fields(shapes: Record<string, Shape>, example: string): Shape {
  const names = Object.keys(shapes);
  return object(example, ({ key: name, offset, value }, key, complain) => {
    if (names.includes(name)) return [name, shapes[name]?.read(value, key, complain)];
    const meant = nearest(name, names) ?? name;
    const strictest = names.includes(meant) ? shapes[meant]?.strictest : undefined;
    const hint = didYouMean(name, names) || ` The keys are ${names.join(", ")}.`;
    const outcome = strictest === undefined ? "" : ` For now that counts as ${JSON.stringify(strictest)}.`;
    complain(offset, `Unknown key ${quote(key)}.${hint}${outcome}`);
    return [meant, strictest];
  });
}

/** For a value whose parts depend on each other. After a slip in it, `keep` picks from the parts that could be read. */
export const afterSlip = <Value>(shape: Shape, keep: (rest: Value, key: string) => unknown): Shape => ({
  read(tree, key, complain) {
    let hasSlip = false;
    const value = shape.read(tree, key, (offset, message) => {
      hasSlip = true;
      complain(offset, message);
    });
    return hasSlip && value !== undefined ? keep(value as Value, key) : value;
  },
});

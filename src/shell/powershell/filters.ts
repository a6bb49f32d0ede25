// Which of the listed files `Where-Object` lets through, where its test is about their names.

import type { Entry } from "../../basics/selection.js";
import { globTest } from "../../programs/walks/globs.js";
import type { Listed } from "../types.js";
import type { Given } from "./arguments.js";
import type { Node } from "./syntax.js";
import { traitsOf, type Value } from "./values.js";

/** False only for an entry that surely fails. */
type Keeps = (entry: Entry) => boolean;

const ALL: Keeps = () => true;

const PROPERTIES: ReadonlyMap<string, (name: string) => string> = new Map([
  ["name", (name) => name],
  ["extension", (name) => (name.includes(".") ? name.slice(name.lastIndexOf(".")) : "")],
]);

function unwrapped(node: Node): Node {
  const inner =
    node.type === "capture"
      ? node.body
      : node.type === "statements" && node.items.length === 1
        ? node.items[0]
        : undefined;
  return inner ? unwrapped(inner) : node;
}

function literals(written: Node): string[] | undefined {
  const node = unwrapped(written);
  const items = node.type === "list" ? node.items : [node];
  const texts = items.flatMap((item) => (item.type === "text" ? item.value.toLowerCase() : []));
  return texts.length === items.length ? texts : undefined;
}

/** Only a pattern for endings is followed, such as `\.(ts|js)$`. It has no repetition, so it cannot be slow. */
const ENDINGS = /^\\\.(?:\w{1,9}\??|\(\w{1,9}\??(?:\|\w{1,9}\??){0,32}\))\$$/;

function comparison(property: string, operator: string, operand: Node): Keeps {
  const [read, texts] = [PROPERTIES.get(property.toLowerCase()), literals(operand)];
  const [, negation, kind] = /^-(not|n(?=e$))?(eq?|in|like|match)$/.exec(operator.toLowerCase()) ?? [];
  const [first = ""] = texts ?? [];
  if (!read || !texts || !kind || (kind !== "in" && texts.length > 1)) return ALL;
  let test: ((text: string) => boolean) | undefined = (text) => texts.includes(text);
  if (kind === "like") test = /[`[\\{]/.test(first) ? undefined : globTest(first, { ignoresCase: true });
  if (kind === "match") test = ENDINGS.test(first) ? RegExp.prototype.test.bind(new RegExp(first)) : undefined;
  return test ? ({ name }) => test(read(name.toLowerCase())) !== Boolean(negation) : ALL;
}

function propertyOfCurrent(node: Node): string {
  if (node.type !== "access" || node.target.type !== "variable" || !/^(_|psitem)$/i.test(node.target.name)) return "";
  const [step, ...more] = node.steps;
  return step?.kind === "member" && !step.args && step.key.type === "text" && more.length === 0 ? step.key.value : "";
}

function keptBy(written: Node): Keeps {
  const node = unwrapped(written);
  if (node.type !== "operation") return ALL;
  const terms = [{ first: node.first, rest: [] as typeof node.rest, joiner: "-and" }];
  for (const step of node.rest) {
    if (/^-(and|x?or)$/.test(step.operator)) terms.push({ first: step.operand, rest: [], joiner: step.operator });
    else terms.at(-1)?.rest.push(step);
  }
  const tests = terms.map(({ first, rest: [step, ...more], joiner }) => {
    if (more.length > 0) return { keeps: ALL, joiner };
    return { keeps: step ? comparison(propertyOfCurrent(first), step.operator, step.operand) : keptBy(first), joiner };
  });
  // `-and` binds no tighter than `-or`.
  return (entry) =>
    tests.reduce((kept, { keeps, joiner }) => (joiner === "-and" ? kept && keeps(entry) : kept || keeps(entry)), true);
}

function testIn(args: readonly Given[]): Keeps {
  const [first, second, third] = args.map(({ value }) => value);
  if (args.length === 1 && first?.type === "block") return keptBy(first.body);
  const isSimple = args.length === 3 && first?.type === "text" && second?.type === "text" && second.isBare && third;
  return isSimple ? comparison(first.value, second.value, third) : ALL;
}

export function filtered(input: Value, args: readonly Given[]): Value {
  const keeps = testIn(args);
  const narrow = (listed: Listed): Listed => {
    const { takes } = listed.selection;
    if (listed.isUnsure) return listed;
    return {
      ...listed,
      selection: { ...listed.selection, takes: (entry) => keeps(entry) && (takes?.(entry) ?? true) },
    };
  };
  return input.map((list) =>
    list.map((item) => {
      const { listed, isFile } = traitsOf(item);
      return listed && isFile && keeps !== ALL ? { ...item, traits: { isFile, listed: listed.map(narrow) } } : item;
    }),
  );
}

// The values of `$name`, `$1`, `$@`, `${name[index]}` and the operations on them, as marked text.
import { UNKNOWN } from "../../basics/unknown.js";
import { UNKNOWN_VALUES, VALUES, type Values } from "../state/alternatives.js";
import { type Item, isCounted, itemAt, LISTS, type List } from "../state/lists.js";
import { lookUp, lookUpArray, lookUpParameters, type State, wasAssigned } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import { LOOSE, MANY, QUOTED, SPLIT } from "./marks.js";
import { numbersOf } from "./numbers.js";
import { changingCase, type Edit, isEditable, removing, replacing, sliceBounds } from "./operators.js";

/** How the words inside `${…}` are expanded, and how work is paid for. */
export type Inner = {
  state: State;
  text(word: Syntax.Word): Values;
  pattern(word: Syntax.Word): Values;
  spend(characters: number): void;
};

type Reference = Pick<Syntax.ParameterExpansionPart, "parameter"> &
  Partial<Pick<Syntax.ParameterExpansionPart, "prefix" | "index" | "operation">>;

/** An item is marked as quoted, so that an empty one is still an argument. */
function markItem({ text, kind }: Item): string {
  if (kind === "untracked") return MANY + text;
  return QUOTED + (kind === "loose" ? text.replace(UNKNOWN, LOOSE + UNKNOWN) : text);
}

const numbersIn = (word: Syntax.Word, { text, state }: Inner): (number | undefined)[] => [
  ...new Set(text(word).flatMap((expression) => numbersOf(expression, state))),
];

/** Each pair of one from `a` and one from `b`, put together. */
function pairs<A, B, T>(a: readonly A[], b: readonly B[], inner: Inner, combine: (a: A, b: B) => T): T[] {
  inner.spend(64 * a.length * b.length);
  return a.flatMap((first) => b.map((second) => combine(first, second)));
}

type Slice = { offset: number; length: number | undefined } | undefined;

function slicesOf(operation: Syntax.ParameterSliceOperation, inner: Inner): Slice[] {
  const lengths = operation.length ? numbersIn(operation.length, inner) : [undefined];
  return pairs(numbersIn(operation.offset, inner), lengths, inner, (offset, length) =>
    offset === undefined || (operation.length && length === undefined) ? undefined : { offset, length },
  );
}

/** Each edit that an operation may be. */
function editsOf(operation: Syntax.ParameterOperation, inner: Inner): Edit[] {
  switch (operation.type) {
    case "Remove":
      return inner.pattern(operation.operand).map((pattern) => removing(operation.operator, pattern));
    case "Replace":
      return pairs(inner.pattern(operation.pattern), inner.text(operation.replacement), inner, (pattern, by) =>
        replacing(operation.operator, pattern, by),
      );
    case "CaseModification":
      return [operation.operand?.text ? () => UNKNOWN : changingCase(operation.operator)];
    case "Slice":
      return slicesOf(operation, inner).map(
        (slice) => (value) => (slice ? value.slice(...sliceBounds(value.length, slice.offset, slice.length)) : UNKNOWN),
      );
    default:
      return [() => UNKNOWN];
  }
}

function edited(value: string, edit: Edit, inner: Inner): string {
  if (!isEditable(value)) return UNKNOWN;
  inner.spend(value.length ** 2 + 64);
  return edit(value);
}

/** `$0` comes before the parameters, so `${@:1}` is all of them. */
const PROGRAM_NAME: Item = { text: UNKNOWN, kind: "single" };

/** A slice that cannot be worked out may hold any of the items, so the whole list stands beside the unknown one. */
function sliced(list: List, slice: Slice, isArray: boolean): readonly List[] {
  if (!slice) return [list, ...LISTS.unknown];
  const all = isArray ? list : [PROGRAM_NAME, ...list];
  const part = all.slice(...sliceBounds(all.length, slice.offset, slice.length));
  return isCounted(list) ? [part] : [part, ...LISTS.unknown];
}

function listValues({ parameter, prefix, index, operation }: Reference, inner: Inner): Values {
  const { state } = inner;
  let lists = index ? lookUpArray(state, parameter) : lookUpParameters(state);
  if (prefix === "#") return lists.map((list) => (isCounted(list) ? String(list.length) : UNKNOWN));
  if (prefix) {
    const keys = (list: List): List => list.map((_, at) => ({ text: String(at), kind: "single" }));
    lists = lists.flatMap((list) => (index && !operation && isCounted(list) ? [keys(list)] : LISTS.unknown));
  } else if (operation?.type === "Slice")
    lists = pairs(lists, slicesOf(operation, inner), inner, (list, slice) =>
      sliced(list, slice, Boolean(index)),
    ).flat();
  else if (operation)
    lists = pairs(lists, editsOf(operation, inner), inner, (list, edit) =>
      list.map(({ text, kind }) => ({ text: edited(text, edit, inner), kind })),
    );
  const isJoined = (index?.text ?? parameter) === "*";
  const values = lists.map((list) => list.map(markItem).join(isJoined ? " " : SPLIT));
  return isJoined && wasAssigned(state, "IFS") ? VALUES.orUnknown(values) : values;
}

function plainValues({ parameter, index }: Reference, inner: Inner): Values {
  const { state } = inner;
  if (index) return numbersIn(index, inner).flatMap((position) => itemAt(lookUpArray(state, parameter), position));
  if (/^[1-9]\d*$/.test(parameter)) return itemAt(lookUpParameters(state), Number(parameter) - 1);
  return lookUp(state, parameter);
}

/** Takes no `Default` operation, whose operand is expanded as part of the word around it. */
export function lookUpParameter(reference: Reference, inner: Inner): Values {
  const { parameter, prefix, index, operation } = reference;
  if (/^[@*]$/.test(index?.text ?? parameter)) return VALUES.union([], listValues(reference, inner));
  if (operation?.type === "Names") return [MANY + UNKNOWN];
  let values = plainValues(reference, inner);
  if (prefix === "#") return values.map((value) => (isEditable(value) ? String(value.length) : UNKNOWN));
  if (prefix)
    values = values.flatMap((name) => (/^\w+$/.test(name) ? plainValues({ parameter: name }, inner) : UNKNOWN_VALUES));
  if (operation) values = pairs(values, editsOf(operation, inner), inner, (value, edit) => edited(value, edit, inner));
  return values.length > 1 ? VALUES.union([], values) : values;
}

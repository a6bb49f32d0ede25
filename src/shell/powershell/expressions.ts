// Operators, members and assignments.

import { UNKNOWN } from "../../basics/unknown.js";
import { itemAt, type List } from "../state/lists.js";
import { withHiddenWrites, withTaint } from "../state/state.js";
import { callMethod, callStatic, converted, propertyOf, unknownCall } from "./members.js";
import { mayCall, perhaps, type Run, sourceAt, spanAt } from "./run.js";
import type { Node, NodeOf, Place, Step } from "./syntax.js";
import {
  ANYTHING,
  asArray,
  blocksIn,
  built,
  concatenated,
  derived,
  either,
  filesIn,
  isArray,
  isKnownText,
  itemsOf,
  NOTHING,
  numberOf,
  SOME_NUMBER,
  SOME_NUMBERS,
  sequence,
  single,
  someOf,
  splitAt,
  textOf,
  textsOf,
  traitsOf,
  type Value,
} from "./values.js";
import { plainName, readVariable, setVariable } from "./variables.js";

const COMPARES = /^-[ci]?(eq|ne|[gl][te]|(not)?(like|match))$/;
const GIVES_NUMBER = /^(-[ci]?(not)?(contains|in)|-is(not)?|-b?(and|x?or|not)|-sh[lr]|[-/%!])$/;

/** These only choose how text is encoded, or how errors are shown. */
const HARMLESS_TARGET =
  /^(\[(system\.)?console\]::(out|in)putencoding|\$psdefaultparametervalues\[['"][\w*-]+:(encoding|erroraction)['"]\])$/i;

/** For a value of which only a fact is taken, as in `if ($env:TOKEN)`, so that no secret gets out. */
export function tested(run: Run, node: Node): Value {
  const { analysis } = run.context;
  const { hasExpandedSecret } = analysis;
  const value = run.evaluate(node);
  const [only, ...more] = node.type === "capture" && node.body.type === "statements" ? node.body.items : [node];
  if (only?.type === "variable" && more.length === 0) analysis.hasExpandedSecret = hasExpandedSecret;
  return value;
}

/** The left side decides whether `+` adds, appends or joins strings. */
function added(left: Value, right: Value, mayBeArray: boolean): Value {
  const add = (list: List): Value => {
    const [first] = list;
    const { isNumber, table } = traitsOf(first);
    if (!first) return either([right, asArray(right)]);
    if (isArray(list)) return asArray(sequence([[list], right]));
    if (isNumber) return SOME_NUMBER;
    if (table) {
      const entries = itemsOf(right).flatMap((item) => [...(traitsOf(item).table ?? [[UNKNOWN, ANYTHING] as const])]);
      return single(UNKNOWN, { table: new Map([...table, ...entries]) });
    }
    const joined = concatenated([[list], right]);
    const isOpen = first.kind !== "single" && (mayBeArray || right.some(isArray));
    return isOpen ? either([joined, sequence([[list], right])]) : joined;
  };
  return either(left.map(add));
}

const joined = (items: Value, separator: Value): Value =>
  either(
    items.map((list) => {
      if (list.some(({ kind }) => kind !== "single") || list.length > 256) return derived([list]);
      return built([separator, ...list.map((item) => [[item]])], ([between, ...texts]) => texts.join(between));
    }),
  );

function formatted(format: Value, args: Value): Value {
  const fill = ([text = "", ...texts]: string[]): string => {
    let room = 65_536;
    return text.replace(/\{\{|\}\}|\{(\d+)([,:][^{}]*)?\}/g, (whole, at?: string, style?: string) => {
      const part = at === undefined ? whole.charAt(0) : ((style ? undefined : texts[Number(at)]) ?? UNKNOWN);
      room -= part.length;
      return room < 0 ? UNKNOWN : part;
    });
  };
  return either(args.map((list) => built([format, ...list.map((item) => [[item]])], fill)));
}

function applied(run: Run, place: Place, operator: string, left: Value, right: Value): Value {
  if (operator === "+") return added(left, right, false);
  if (operator === "??") return either([left, right]);
  if (operator === "..") return SOME_NUMBERS;
  if (operator === "-join") return joined(left, right);
  if (operator === "-f") return formatted(left, right);
  if (operator === "-as")
    return either(itemsOf(right).map((item) => converted(run, place, traitsOf(item).type ?? UNKNOWN, left)));
  if (/^-[ci]?split$/.test(operator) && isKnownText(left) && textsOf(right).every((text) => /^[ ,;:/=]$/.test(text)))
    return splitAt(left, right);
  // On an array, a comparison is a filter.
  if (COMPARES.test(operator))
    return left.every((list) => !isArray(list) && list[0]?.kind !== "loose") ? SOME_NUMBER : someOf(left);
  if (GIVES_NUMBER.test(operator) || left.flat().every((item) => traitsOf(item).isNumber)) return SOME_NUMBER;
  mayCall(run, blocksIn(right), ANYTHING);
  return derived(left, right);
}

const isLogical = (operator: string): boolean => /^-(and|x?or)$/.test(operator);

export function operation({ first, rest, ...place }: NodeOf<"operation">, run: Run): Value {
  const onlyTests = rest.every(({ operator }) => isLogical(operator) || /^-(eq|ne)$/.test(operator));
  const evaluate = (node: Node): Value => (onlyTests ? tested(run, node) : run.evaluate(node));
  let value = evaluate(first);
  let maySkip = false;
  for (const { operator, operand } of rest) {
    maySkip ||= isLogical(operator) || operator === "??";
    let right = NOTHING;
    if (maySkip) perhaps(run, () => (right = evaluate(operand)));
    else right = evaluate(operand);
    value = isLogical(operator) ? right : applied(run, place, operator, value, right);
    charge(run, operand, value);
  }
  const operators = new Set(rest.map(({ operator }) => operator));
  if ([...operators].some(isLogical)) return SOME_NUMBER;
  // Precedence is not followed, so with several kinds of operator the result may be another.
  return operators.size === 1 || value === SOME_NUMBER ? value : either([value, derived(value)]);
}

/** `$a = $a + $a` doubles a value each time. */
export function charge(run: Run, place: Place, value: Value): void {
  let size = 0;
  for (const list of value) for (const { text } of list) size += text.length + 64;
  run.context.budgets.spendOrStop("characters", size, spanAt(run, place));
}

export function unary(node: NodeOf<"unary">, run: Run): Value {
  const { operator, operand } = node;
  const value = operator === "!" || operator === "-not" ? tested(run, operand) : run.evaluate(operand);
  if (operator === ",") return asArray(value);
  if (operator === "-join") return joined(value, single(""));
  if (operator.endsWith("split")) return derived(value);
  if (operator === "-" && operand.type === "number") return numberOf(`-${operand.value}`);
  if (operator === "++" || operator === "--") assignTo(run, operand, SOME_NUMBER, node);
  return SOME_NUMBER;
}

export function cast(node: NodeOf<"cast">, run: Run): Value {
  const { to, operand } = node;
  run.evaluate(to);
  const value = to.name === "bool" ? tested(run, operand) : run.evaluate(operand);
  // What gets the reference may set the variable.
  if (to.name === "ref") run.state = withHiddenWrites(run.state);
  return to.args ? value : converted(run, node, to.name, value);
}

function indexed(run: Run, value: Value, key: Value): Value {
  const [text = "", ...others] = textsOf(key);
  const position = others.length === 0 && /^-?\d+$/.test(text) ? Number(text) : undefined;
  return either(
    value.map((list) => {
      if (!isArray(list) && traitsOf(list[0]).table)
        return either(textsOf(key).map((name) => propertyOf(run, [list], name.toLowerCase())));
      // A string gives one of its characters.
      if (!isArray(list) && list[0]?.kind === "single" && !traitsOf(list[0]).isFile) return derived([list]);
      const texts = new Set(itemAt([list], position));
      const found = list.filter((item) => texts.has(item.text));
      const items = found.map((item) => [{ ...item, traits: { ...item.traits, isElement: false } }]);
      return items.length === 1 ? items : someOf(items);
    }),
  );
}

const keysOf = (run: Run, { key }: Step): string[] => textsOf(run.evaluate(key)).map((name) => name.toLowerCase());

export function access({ target, steps, pos }: Pick<NodeOf<"access">, "target" | "steps" | "pos">, run: Run): Value {
  const isLength = steps[0]?.key.type === "text" && /^length$/i.test(steps[0].key.value);
  let value = isLength ? tested(run, target) : run.evaluate(target);
  for (const step of steps) {
    const [object, place] = [value, { pos, end: step.end }];
    if (step.kind === "index") {
      value = indexed(run, object, run.evaluate(step.key));
      continue;
    }
    const results = keysOf(run, step).map((name) => {
      if (!step.args) return step.kind === "static" ? single(UNKNOWN) : propertyOf(run, object, name);
      const args = step.args.map((node) => (name.startsWith("isnullor") ? tested(run, node) : run.evaluate(node)));
      if (step.kind === "static")
        return either(object.map(([item]) => callStatic(run, { place, name, args }, traitsOf(item).type ?? UNKNOWN)));
      if (/^(add|addrange|insert|push|enqueue)$/.test(name) && step === steps[0])
        store(run, target, object, [UNKNOWN], args.flat());
      return callMethod(run, { place, name, args }, object);
    });
    value = either(results);
    charge(run, place, value);
  }
  return value;
}

/** Puts a value into a hashtable or an array. Says whether the container is surely one of those. */
function store(run: Run, holder: Node | undefined, container: Value, keys: readonly string[], value: Value): boolean {
  const tables = container.map((list) => (isArray(list) ? undefined : traitsOf(list[0]).table));
  // Other paths through the script share the hashtable, so the old value stays possible.
  for (const table of tables.filter((each) => each !== undefined))
    for (const key of keys) {
      table.set(key, either([value, table.get(key) ?? NOTHING]));
      run.context.analysis.setEntries.push({ table, key });
    }
  if (tables.every(Boolean)) return true;
  if (holder?.type === "variable" && !holder.name.includes(":"))
    setVariable(run, holder.name, asArray(someOf([...container, ...value])), spanAt(run, holder));
  return false;
}

export function assignTo(run: Run, target: Node, value: Value, whole: Place): void {
  if (target.type === "variable") setVariable(run, target.name, value, spanAt(run, whole));
  else if (target.type === "cast") {
    const { to, operand } = target;
    run.evaluate(to);
    assignTo(run, operand, to.args ? value : converted(run, whole, to.name, value), whole);
  } else if (target.type === "list") for (const item of target.items) assignTo(run, item, someOf(value), whole);
  else if (target.type === "access") assignToMember(run, target, value, whole);
  else if (target.type === "type") run.evaluate(target);
  else {
    // `($a) = 1` also assigns.
    run.evaluate(target);
    run.state = withHiddenWrites(run.state);
    unknownCall(run, whole, [value]);
  }
}

function assignToMember(run: Run, node: NodeOf<"access">, value: Value, whole: Place): void {
  if (HARMLESS_TARGET.test(sourceAt(run, node))) return;
  const { target, steps, pos } = node;
  const last = steps.at(-1) as Step;
  const container = access({ target, steps: steps.slice(0, -1), pos }, run);
  const holder = steps.length === 1 && last.kind === "index" ? target : undefined;
  if (target.type === "variable" && plainName(target.name) === "psdefaultparametervalues")
    run.state = withTaint(run.state, `$${target.name}`);
  if (store(run, holder, container, keysOf(run, last), value)) return;
  // Another variable may hold the same array.
  if (last.kind === "index") run.state = withHiddenWrites(run.state);
  if (last.kind === "index" && container.every(isArray)) return;
  unknownCall(run, whole, [[filesIn(container)]], ["write"]);
}

export function assignment(node: NodeOf<"assignment">, run: Run): Value {
  const { target, operator } = node;
  let value = run.evaluate(node.value);
  if (operator !== "=") {
    const old = target.type === "variable" ? readVariable(run, target.name, spanAt(run, target)) : run.evaluate(target);
    value = operator === "+=" ? added(old, value, true) : applied(run, node, operator.slice(0, -1), old, value);
  }
  charge(run, node, value);
  assignTo(run, target, value, node);
  return value;
}

export function table({ entries }: NodeOf<"table">, run: Run): Value {
  const all = new Map<string, Value>();
  for (const { key, value } of entries) {
    const [names, given] = [run.evaluate(key), run.evaluate(value)];
    for (const list of names) all.set(textOf(list).toLowerCase(), given);
  }
  return single(UNKNOWN, { table: all });
}

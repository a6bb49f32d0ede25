// The values of `$name`, `$1`, `$@` and `${name[index]}`, as marked text.
import { UNKNOWN } from "../../basics/unknown.js";
import { UNKNOWN_VALUES, type Values } from "../state/alternatives.js";
import { type Item, itemAt } from "../state/lists.js";
import { lookUp, lookUpArray, lookUpParameters, type State, wasAssigned } from "../state/state.js";
import { LOOSE, QUOTED, SPLIT } from "./marks.js";

/** An item is marked as quoted, so that an empty one is still an argument. */
function markItem({ text, kind }: Item): string {
  if (kind === "untracked") return text;
  return QUOTED + (kind === "loose" ? text.replace(UNKNOWN, LOOSE + UNKNOWN) : text);
}

export function lookUpParameter(state: State, name: string, index?: string): Values {
  const isArray = index !== undefined;
  if (!isArray && !/^([@*]|[1-9]\d*)$/.test(name)) return lookUp(state, name);
  const lists = isArray ? lookUpArray(state, name) : lookUpParameters(state);
  const which = index ?? name;
  if (which === "@") return lists.map((list) => list.map(markItem).join(SPLIT));
  if (which === "*" && !wasAssigned(state, "IFS")) return lists.map((list) => list.map(markItem).join(" "));
  // An array's first item is `${a[0]}`, but the first parameter is `$1`.
  return /^(0|[1-9]\d*)$/.test(which) ? itemAt(lists, Number(which) - (isArray ? 0 : 1)) : UNKNOWN_VALUES;
}

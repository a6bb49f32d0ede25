import { appendedLists, appendedValues, assign, assignArray, assignItem } from "../assign.js";
import type { Context } from "../context.js";
import { numbersOf } from "../expand/numbers.js";
import { expandText } from "../expand/parts.js";
import { expandArray } from "../expand/words.js";
import { spanOf } from "../spans.js";
import { listOf } from "../state/lists.js";
import { type State, variableOf, withArray } from "../state/state.js";
import type { Syntax } from "../syntax.js";

export function assignNode(node: Syntax.Assignment, state: State, context: Context): State {
  const { name, value, index } = node;
  const span = spanOf(context, node);
  if (value.type === "Word") {
    const values = expandText(value, state, context);
    // For an array, `a=x` is `a[0]=x`.
    if (index || variableOf(state, name).lists) {
      const positions = index ? expandText(index, state, context).flatMap((text) => numbersOf(text, state)) : [0];
      const next = assignItem(state, { name, positions, values, append: Boolean(node.append) }, span, context);
      return index || node.append
        ? next
        : withArray(assign(next, name, values, span, context), name, variableOf(next, name).lists);
    }
    return assign(state, name, node.append ? appendedValues(state, name, values) : values, span, context);
  }
  const added = state.directories.flatMap((directory) => expandArray(value, directory, state, context)).map(listOf);
  return assignArray(state, name, node.append ? appendedLists(state, name, added) : added, span, context);
}

// Where paths through a script meet: after a branch, and at the top of a loop.

import { type Alternatives, VALUES } from "./alternatives.js";
import { eitherOptions } from "./glob-options.js";
import { DIRECTORY_STACKS, LISTS } from "./lists.js";
import { type Defined, type State, UNSEEN_VARIABLE, type Variable, variableOf } from "./state.js";

function joinMaps<T>(
  a: ReadonlyMap<string, T>,
  b: ReadonlyMap<string, T>,
  joinEntries: (a: T, b: T | undefined) => T,
): ReadonlyMap<string, T> {
  if (a === b) return a;
  const joined = new Map<string, T>();
  for (const [name, entry] of a) joined.set(name, joinEntries(entry, b.get(name)));
  for (const [name, entry] of b) if (!a.has(name)) joined.set(name, joinEntries(entry, undefined));
  return joined;
}

function joinVariable(a: Variable, b: Variable = UNSEEN_VARIABLE): Variable {
  if (a === b) return a;
  return {
    values: VALUES.join(a.values, b.values),
    lists: LISTS.join(a.lists, b.lists),
    mayBeReadonly: a.mayBeReadonly || b.mayBeReadonly,
  };
}

const joinDefined = (a: Defined, b: Defined | undefined): Defined => (a === b ? a : "possibly");

/** A state that covers both. A path on which the script has exited adds nothing to one on which it goes on. */
export function join(a: State, b: State): State {
  if (a === b) return a;
  if (a.ended !== b.ended) return a.ended ? b : a;
  return {
    variables: joinMaps(a.variables, b.variables, joinVariable),
    functions: joinMaps(a.functions, b.functions, joinDefined),
    parameters: LISTS.join(a.parameters, b.parameters),
    // However many directories there are, none is dropped, since a deny may depend on it.
    directories: a.directories === b.directories ? a.directories : [...new Set([...a.directories, ...b.directories])],
    directoryStacks: DIRECTORY_STACKS.join(a.directoryStacks, b.directoryStacks),
    taintedBy: VALUES.join(a.taintedBy, b.taintedBy),
    hasHiddenWrites: a.hasHiddenWrites || b.hasHiddenWrites,
    globOptions: eitherOptions(a.globOptions, b.globOptions),
    missing: a.missing === b.missing ? a.missing : undefined,
    ended: a.ended,
  };
}

/**
 * The state for a loop's next round, given the states before and after this one; undefined if no more are needed.
 *
 * In `while …; do a=x$a; done`, every round would give `a` a new value. So whatever gains an alternative also becomes
 * unknown, and what may be unknown already asks for no further round. That is why the rounds end.
 */
export function widen(before: State, round: State): State | undefined {
  const joined = join(before, round);
  let changed =
    joined.hasHiddenWrites !== before.hasHiddenWrites ||
    joined.globOptions !== before.globOptions ||
    [...joined.functions].some(([name, defined]) => defined !== before.functions.get(name));

  function grow<T>(type: Alternatives<T>, old: readonly T[] | undefined, now: readonly T[]): readonly T[] {
    if (old && (now.length === old.length || type.mayBeUnknown(old))) return now;
    changed = true;
    return type.mayBeUnknown(now) ? now : [...now, ...type.unknown];
  }

  const variables = new Map<string, Variable>();
  for (const [name, { values, lists, mayBeReadonly }] of joined.variables) {
    const old = variableOf(before, name);
    changed ||= mayBeReadonly !== old.mayBeReadonly;
    variables.set(name, {
      values: values && grow(VALUES, old.values, values),
      lists: lists && grow(LISTS, old.lists, lists),
      mayBeReadonly,
    });
  }
  const { parameters, directories, directoryStacks, taintedBy } = joined;
  const wider: State = {
    ...joined,
    variables,
    parameters: parameters && grow(LISTS, before.parameters, parameters),
    directories: grow(VALUES, before.directories, directories),
    directoryStacks: directoryStacks && grow(DIRECTORY_STACKS, before.directoryStacks, directoryStacks),
    taintedBy: taintedBy && grow(VALUES, before.taintedBy, taintedBy),
  };
  return changed ? wider : undefined;
}

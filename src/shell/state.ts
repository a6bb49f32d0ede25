// What is known of the shell at one point of a script. Where branches meet, a variable has all of their values.
import { UNKNOWN } from "../basics/unknown.js";

export type Values = readonly string[];

export type State = {
  /** An absent variable is unknown. Names that start with `%` are our own notes, which no script can set. */
  variables: ReadonlyMap<string, Values>;
  /** The directories that the shell may be in. */
  directories: Values;
  /** The script has exited on this path. */
  ended?: boolean;
};

export type EndStates = { ok: State; failed: State };

/** Variables may change behind the script's back: by a name reference, an attribute or a trap. */
export const OPAQUE = "%opaque";
/** A shell option may have made globs match more. */
export const WIDE_GLOBS = "%globs";
export const TAINT = "%taint";

export const UNKNOWN_VALUES: Values = [UNKNOWN];

const MOST_VALUES = 32;
/** Each assignment copies the map, so this keeps a script of thousands of them linear. */
const MOST_VARIABLES = 256;
const LONGEST_VALUE = 65_536;

export const endsIn = (state: State): EndStates => ({ ok: state, failed: state });

export function union(a: Values, b: Values): Values {
  if (a === b || b.every((value) => a.includes(value))) return a;
  const all = [...new Set([...a, ...b])];
  return all.length > MOST_VALUES ? [...new Set([UNKNOWN, ...all])].slice(0, MOST_VALUES) : all;
}

export function lookUp(state: State, name: string): Values {
  const values = state.variables.get(name) ?? (name === "PWD" ? state.directories : UNKNOWN_VALUES);
  return state.variables.has(OPAQUE) ? union(values, UNKNOWN_VALUES) : values;
}

export function withValues(state: State, name: string, values: Values | undefined): State {
  const old = state.variables.get(name);
  if (old === values || (old?.length === 1 && values?.length === 1 && old[0] === values[0])) return state;
  const isFull = state.variables.size >= MOST_VARIABLES && !old;
  if (isFull && name !== OPAQUE && name !== WIDE_GLOBS && name !== TAINT) return withNote(state, OPAQUE);
  const variables = new Map(state.variables);
  if (values === undefined) variables.delete(name);
  else
    variables.set(
      name,
      values.map((value) => (value.length > LONGEST_VALUE ? UNKNOWN : value)),
    );
  return { ...state, variables };
}

export function withNote(state: State, note: string, value = ""): State {
  return state.variables.has(note) ? state : withValues(state, note, [value]);
}

/** For a new process or a sourced file, after which any variable may hold something else. HOME is taken to stay. */
export function withUnsureVariables(state: State): State {
  const blur = ([name, values]: [string, Values]): [string, Values] => [
    name,
    name === "HOME" ? values : union(values, UNKNOWN_VALUES),
  ];
  return { ...state, variables: new Map([...state.variables].map(blur)) };
}

function joinVariables(a: State["variables"], b: State["variables"]): State["variables"] {
  if (a === b) return a;
  const variables = new Map<string, Values>();
  for (const [name, values] of a) variables.set(name, union(values, b.get(name) ?? UNKNOWN_VALUES));
  for (const [name, values] of b) if (!a.has(name)) variables.set(name, union(values, UNKNOWN_VALUES));
  return variables;
}

export function join(a: State, b: State): State {
  if (a === b) return a;
  if (Boolean(a.ended) !== Boolean(b.ended)) return a.ended ? b : a;
  // Directories are not dropped like values, since a deny may depend on one.
  const directories =
    a.directories === b.directories ? a.directories : [...new Set([...a.directories, ...b.directories])];
  return { variables: joinVariables(a.variables, b.variables), directories, ended: a.ended };
}

export const eitherEnd = ({ ok, failed }: EndStates): State => join(ok, failed);

export const joinEnds = (a: EndStates, b: EndStates): EndStates => ({
  ok: join(a.ok, b.ok),
  failed: join(a.failed, b.failed),
});

/**
 * The state at the top of a loop, given one more round; undefined if that round taught nothing. Whatever changed
 * becomes unknown as well, and only learning that counts as change, so this ends.
 */
export function widen(before: State, round: State): State | undefined {
  const joined = join(before, round);
  let changed = false;
  const grow = (old: Values | undefined, now: Values): Values => {
    if (old && (now.length === old.length || old.includes(UNKNOWN))) return now;
    changed = true;
    return now.includes(UNKNOWN) ? now : [...now, UNKNOWN];
  };
  const variables = new Map([...joined.variables].map(([name, now]) => [name, grow(before.variables.get(name), now)]));
  const directories = grow(before.directories, joined.directories);
  return changed ? { ...joined, variables, directories } : undefined;
}

// What is known of the shell at one point of a script. A state never changes: each `with…` function returns a new one,
// or the same one if there was nothing to change.

import type { Disk } from "../../paths/disk.js";
import { type Alternatives, VALUES, type Values } from "./alternatives.js";
import { eitherOptions, type GlobOptions } from "./glob-options.js";
import { DIRECTORY_STACKS, type DirectoryStack, LISTS, type List } from "./lists.js";

export type Variable = {
  /** The values of `$name`; undefined if we have not seen it set. */
  readonly values: Values | undefined;
  /** The lists that `${name[@]}` may be; undefined if we have not seen it set as an array. */
  readonly lists: readonly List[] | undefined;
  readonly mayBeReadonly: boolean;
};

/** A function that is only `possibly` defined may not hide the program of the same name. */
export type Defined = "certainly" | "possibly";

export type State = {
  /** A variable that is absent comes from the environment, so it is unknown. */
  readonly variables: ReadonlyMap<string, Variable>;
  readonly functions: ReadonlyMap<string, Defined>;
  /** The lists that `$@` may be; undefined if unknown. */
  readonly parameters: readonly List[] | undefined;
  /** The directories that the shell may be in. */
  readonly directories: Values;
  readonly directoryStacks: readonly DirectoryStack[] | undefined;
  /** The names of the variables, such as PATH, that were set and change which program a name runs or what it loads. */
  readonly taintedBy: Values | undefined;
  /** Variables may change without an assignment that we see: by a name reference, an attribute or a trap. */
  readonly hasHiddenWrites: boolean;
  /** Each way in which options such as `dotglob` may be set. */
  readonly globOptions: readonly GlobOptions[];
  /** The file that a test has last found missing on this path, as after `test -f a ||`. */
  readonly missing: string | undefined;
  /** The script has exited on this path. */
  readonly ended: boolean;
};

export const UNSEEN_VARIABLE: Variable = { values: undefined, lists: undefined, mayBeReadonly: false };

/** Each assignment copies a map, so this limit keeps a script with thousands of them fast. */
const MOST_NAMES = 256;

export function initialState({ platform, home, cwd, shellTmpDir: tmpDir }: Disk): State {
  const homes = platform === "win32" ? ["HOME", "USERPROFILE"] : ["HOME"];
  const variables = new Map<string, Variable>(homes.map((name) => [name, { ...UNSEEN_VARIABLE, values: [home] }]));
  if (platform === "win32")
    variables.set("COMSPEC", { ...UNSEEN_VARIABLE, values: ["C:\\Windows\\System32\\cmd.exe"] });
  // `/tmp` is also what a machine reports when TMPDIR is not set. On macOS the variable ends in a slash.
  if (tmpDir !== undefined && platform !== "win32")
    variables.set("TMPDIR", {
      ...UNSEEN_VARIABLE,
      values: tmpDir === "/tmp" ? [tmpDir, ""] : [platform === "darwin" ? `${tmpDir}/` : tmpDir],
    });
  return {
    variables,
    functions: new Map(),
    parameters: undefined,
    directories: [cwd],
    directoryStacks: [[]],
    taintedBy: undefined,
    hasHiddenWrites: false,
    globOptions: [0],
    missing: undefined,
    ended: false,
  };
}

/** What something may be now, given what we last saw it set to. */
function current<T>(state: State, type: Alternatives<T>, stored: readonly T[] | undefined): readonly T[] {
  if (!stored) return type.unknown;
  return state.hasHiddenWrites ? type.orUnknown(stored) : stored;
}

export const variableOf = (state: State, name: string): Variable => state.variables.get(name) ?? UNSEEN_VARIABLE;

/** Whether the script may have set or unset the variable. */
export const wasAssigned = (state: State, name: string): boolean => variableOf(state, name).values !== undefined;

export const lookUp = (state: State, name: string): Values =>
  current(state, VALUES, variableOf(state, name).values ?? (name === "PWD" ? state.directories : undefined));

/** A plain variable is an array of one item, unless it is a longer one that we lost track of. */
export function lookUpArray(state: State, name: string): readonly List[] {
  const { lists, values = [] } = variableOf(state, name);
  if (lists) return current(state, LISTS, lists);
  const known = values.filter((text) => text !== "" && !VALUES.mayBeUnknown([text]));
  return LISTS.orUnknown(known.map((text) => [{ text, kind: "single" }]));
}

export const lookUpParameters = (state: State): readonly List[] => current(state, LISTS, state.parameters);

export const lookUpDirectoryStacks = (state: State): readonly DirectoryStack[] =>
  current(state, DIRECTORY_STACKS, state.directoryStacks);

export const withHiddenWrites = (state: State): State =>
  state.hasHiddenWrites ? state : { ...state, hasHiddenWrites: true };

/** For options that may or may not have been turned on. */
export const withPossibleGlobOptions = (state: State, added: GlobOptions): State => ({
  ...state,
  globOptions: eitherOptions(
    state.globOptions,
    state.globOptions.map((options) => options | added),
  ),
});

/** Every cause is kept, since one may end with its command while another stays. */
export function withTaint(state: State, cause: string): State {
  const taintedBy = VALUES.union(state.taintedBy ?? [], [cause]);
  return taintedBy === state.taintedBy ? state : { ...state, taintedBy };
}

const isFull = ({ variables, functions }: State): boolean => variables.size + functions.size >= MOST_NAMES;

function withVariable(state: State, name: string, variable: Variable): State {
  if (isFull(state) && !state.variables.has(name)) return withHiddenWrites(state);
  const variables = new Map(state.variables);
  if (variable.values || variable.lists || variable.mayBeReadonly) variables.set(name, variable);
  else variables.delete(name);
  return { ...state, variables };
}

/** Here and below, undefined forgets what was known. */
export function withValues(state: State, name: string, given: Values | undefined): State {
  const old = variableOf(state, name);
  const values = VALUES.replace(old.values, given);
  return values === old.values ? state : withVariable(state, name, { ...old, values });
}

export function withArray(state: State, name: string, given: readonly List[] | undefined): State {
  const old = variableOf(state, name);
  const lists = LISTS.replace(old.lists, given);
  return lists === old.lists ? state : withVariable(state, name, { ...old, lists });
}

export function withReadonly(state: State, name: string): State {
  const old = variableOf(state, name);
  return old.mayBeReadonly ? state : withVariable(state, name, { ...old, mayBeReadonly: true });
}

export function withParameters(state: State, given: readonly List[] | undefined): State {
  const parameters = LISTS.replace(state.parameters, given);
  return parameters === state.parameters ? state : { ...state, parameters };
}

export function withDirectoryStacks(state: State, given: readonly DirectoryStack[] | undefined): State {
  const directoryStacks = DIRECTORY_STACKS.replace(state.directoryStacks, given);
  return directoryStacks === state.directoryStacks ? state : { ...state, directoryStacks };
}

export function withFunction(state: State, name: string): State {
  if (state.functions.get(name) === "certainly") return state;
  if (isFull(state) && !state.functions.has(name)) return withHiddenWrites(state);
  return { ...state, functions: new Map(state.functions).set(name, "certainly") };
}

export function withoutFunction(state: State, name: string): State {
  if (!state.functions.has(name)) return state;
  const functions = new Map(state.functions);
  functions.delete(name);
  return { ...state, functions };
}

/**
 * For a new process, or after a sourced file: each variable, function and list may be what it was, or anything else.
 * HOME is taken to stay, or `~` would be unknown after every `source`.
 */
export function withUnsureVariables(state: State): State {
  const variables = new Map<string, Variable>();
  for (const [name, { values, lists, mayBeReadonly }] of state.variables) {
    variables.set(name, {
      values: name === "HOME" ? values : values && VALUES.orUnknown(values),
      lists: lists && LISTS.orUnknown(lists),
      mayBeReadonly,
    });
  }
  const { functions, parameters, directoryStacks, taintedBy } = state;
  return {
    ...state,
    variables,
    functions: functions.size === 0 ? functions : new Map([...functions.keys()].map((name) => [name, "possibly"])),
    parameters: parameters && LISTS.orUnknown(parameters),
    directoryStacks: directoryStacks && DIRECTORY_STACKS.orUnknown(directoryStacks),
    taintedBy: taintedBy && VALUES.orUnknown(taintedBy),
    globOptions: eitherOptions(state.globOptions, [0]),
  };
}

// What a cmdlet hands to the next one, or to a variable.

import { UNKNOWN } from "../../basics/unknown.js";
import type { NamedRow } from "../../programs/names.js";
import { bindArguments, type Given } from "./arguments.js";
import type { CmdletResult } from "./cmdlet.js";
import { filtered } from "./filters.js";
import { propertyOf } from "./members.js";
import type { Run } from "./run.js";
import {
  ANYTHING,
  blocksIn,
  built,
  derived,
  either,
  filesIn,
  joinedPath,
  NOTHING,
  SOME_NUMBER,
  sequence,
  single,
  someOf,
  textsOf,
  type Value,
} from "./values.js";

/** `computed` is what the blocks among its arguments give. */
type Call = { cmdlet: NamedRow; args: readonly Given[]; input: Value | undefined; computed: Value };

type Output = (run: Run, result: CmdletResult, call: Call) => Value;

const passesOn: Output = (_run, _result, { input }) => someOf(input ?? ANYTHING);

const listsFiles: Output = (_run, { listed }) => [
  [{ text: UNKNOWN, kind: "loose", traits: { isFile: true, listed: listed.length > 0 ? listed : undefined } }],
];

const namesFiles: Output = (_run, { paths, handedOn }) => [
  paths.map((text) => ({
    text,
    kind: "single",
    traits: { isFile: true, listed: text.includes(UNKNOWN) && handedOn.length > 0 ? handedOn : undefined },
  })),
];

const joinPath: Output = ({ context }, _result, { args, input }) => {
  const names = ["path", "childpath", "additionalchildpath"];
  const { named, positional } = bindArguments(args, [...names, "resolve"], ["resolve"]);
  const [parents = ANYTHING, ...parts] = names.flatMap((name, at) => {
    const value = named.get(name) ?? (at === 0 && input ? input : positional.shift());
    return value ? [value] : [];
  });
  const separator = context.disk.platform === "win32" ? "\\" : "/";
  const under = (parent: Value): Value => joinedPath([parent, ...parts, ...positional], separator);
  return either(parents.map((list) => sequence(list.map((item) => under([[item]])))));
};

const splitPath: Output = (_run, _result, { args, input }) => {
  const { named, positional } = bindArguments(args, ["path", "parent", "leaf"], ["parent", "leaf"]);
  const path = named.get("path") ?? positional[0] ?? input ?? ANYTHING;
  const isPlain = [...named.keys()].every((name) => /^(path|parent|leaf)$/.test(name));
  if (!isPlain || textsOf(path).some((text) => /\0|[\\/.]$/.test(text))) return derived(path);
  return built([path], ([text = ""]) => {
    const cut = Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\"));
    return named.has("leaf")
      ? text.slice(cut + 1)
      : text.slice(0, /^(\w:)?[\\/][^\\/]*$/.test(text) ? cut + 1 : Math.max(cut, 0));
  });
};

const selectObject: Output = (run, _result, { args, input = ANYTHING, computed }) => {
  const expanded = bindArguments(args, ["expandproperty"]).named.get("expandproperty");
  if (expanded) return someOf(either(textsOf(expanded).map((name) => propertyOf(run, input, name.toLowerCase()))));
  // A calculated property may be the `Path` that the next cmdlet takes.
  return someOf(blocksIn(args.flatMap(({ result }) => result)).length > 0 ? [...input, ...computed] : input);
};

const writeOutput: Output = (_run, _result, { args, input }) => {
  const { named, positional } = bindArguments(args, ["inputobject", "noenumerate"], ["noenumerate"]);
  return sequence([...named.values(), ...positional, input ?? NOTHING]);
};

const OUTPUTS: Record<string, Output> = {
  "get-childitem": listsFiles,
  "get-item": namesFiles,
  "resolve-path": namesFiles,
  "convert-path": namesFiles,
  "get-location": ({ state }) => state.directories.flatMap((path) => single(path, { isFile: true })),
  "join-path": joinPath,
  "split-path": splitPath,
  "select-object": selectObject,
  "where-object": (_run, _result, { args, input = ANYTHING }) => someOf(filtered(input, args)),
  "sort-object": passesOn,
  "get-unique": passesOn,
  "tee-object": passesOn,
  "write-output": writeOutput,
  "test-path": () => SOME_NUMBER,
  "measure-object": () => SOME_NUMBER,
  "get-content": () => [[{ text: UNKNOWN, kind: "loose" }]],
  "write-host": () => NOTHING,
  "out-null": () => NOTHING,
};

const GIVES_TEXT = /^(out|format|convertto|write)-|^select-string$/;

/** Any other cmdlet may hand on the files that it was given, as `Group-Object` does. */
export const outputOf: Output = (run, result, call) => {
  const { cmdlet, input = NOTHING, computed, args } = call;
  const known = OUTPUTS[cmdlet.name];
  if (known) return known(run, result, call);
  const given = [input, computed, ...args.map(({ result }) => result)];
  return someOf([...derived(...given), GIVES_TEXT.test(cmdlet.name) ? [] : filesIn(given.flat())]);
};

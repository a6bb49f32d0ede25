// Properties, methods and conversions. A few are known to be harmless, and any other call has unknown effects.

import type { Entry } from "../../basics/selection.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { baseName, parentPath } from "../../paths/syntax.js";
import { combineEffects } from "../../programs/effects.js";
import type { FileUse, Walk } from "../../programs/spec.js";
import type { UsedFile } from "../../programs/usage.js";
import { cannotRead } from "../context.js";
import { addCommand } from "../invocation/add-command.js";
import { startClaim, touchFiles } from "../invocation/files.js";
import { effectsOfRemoving } from "../invocation/removal.js";
import { addWalk } from "../invocation/trees.js";
import { pathOf } from "../path-of.js";
import type { Item } from "../state/lists.js";
import type { Span } from "../types.js";
import { callForEach, mayCall, type Run, sourceAt, spanAt } from "./run.js";
import type { Place } from "./syntax.js";
import {
  ANYTHING,
  asArray,
  blocksIn,
  built,
  derived,
  either,
  filesIn,
  isKnownText,
  itemsOf,
  joinedPath,
  listedIn,
  NOTHING,
  SOME_NUMBER,
  sequence,
  single,
  someOf,
  splitAt,
  textsOf,
  traitsOf,
  type Value,
} from "./values.js";
import { readEnvironment, setEnvironment } from "./variables.js";

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join("|")})$`);

/** Converting to any other type runs its constructor: `[IO.StreamWriter]'a'` empties that file. */
const PLAIN_TYPES = oneOf(`
  (string|char|s?byte|u?int(16|32|64)?|u?long|short|double|float|single|decimal|bool(ean)?|object)(\\[\\])?
  switch array hashtable ordered pscustomobject psobject void ref datetime(offset)? timespan version guid uri regex xml
  scriptblock io\\.(file|directory)info text\\.(stringbuilder|utf8encoding)
  collections\\.(arraylist|generic\\.(list|hashset|dictionary|queue|stack)\\[[\\w.,]+\\])`);

const NUMBER_TYPES = oneOf("s?byte u?int(16|32|64)? u?long short double float single decimal bool(ean)?");
const NUMBER_PROPERTIES = oneOf("length count linenumber id exitcode sum average lines psiscontainer exists");
const PATH_PROPERTIES = oneOf("fullname path pspath providerpath");
const PARENT_PROPERTIES = oneOf("parent directory(name)?");
const USUAL_PROPERTIES = oneOf(`
  name basename extension directory(name)? line filename value key matches groups (lastwrite|creation)time mode attributes processname source version`);

const TESTS = oneOf("contains(key|value)? startswith endswith equals (last)?indexof(any)? compareto ismatch");

/** No type of the usual ones has a method of such a name that changes anything. `Replace` is looked at apart. */
const PURE_METHODS = oneOf(`
  to(string|lower|upper|lowerinvariant|upperinvariant|chararray|array|localtime|universaltime|shortdatestring)
  trim(start|end)? split substring pad(left|right) normalize gettype getenumerator getbytes getstring match(es)?
  add(days|hours|minutes|seconds|milliseconds|months|years) getattribute select(nodes|singlenode)`);

const PURE_STATICS = oneOf(`
  (math|string|char|datetime|timespan|guid|version|bitconverter|convert)::\\w+
  (text\\.regularexpressions\\.)?regex::(ismatch|match(es)?|replace|split|(un)?escape)
  (int|long|double|decimal|bool)::(try)?parse uri::(un)?escapedatastring console::write(line)?
  io\\.path::(get(filename|filenamewithoutextension|extension|directoryname|fullpath|relativepath|temppath)|ispathrooted)
  environment::getfolderpath text\\.encoding::getencoding`);

/** These run text as code, or start a program, and no rule would see which. */
const RUNS_CODE = oneOf(`
  [^:]*::(begin)?invoke\\w* [^:]*::(addscript|addcommand|newscriptblock|expandstring|shellexecute|run|exec)
  (management\\.automation\\.)?(scriptblock|powershell)::create (diagnostics\\.)?process::start [^:]*::.*\\0.*`);

/** What a call does to its object, if it has one, and then to its first arguments. */
const FILE_CALLS: readonly (readonly [RegExp, readonly FileUse[]])[] = [
  [oneOf("io\\.file::(read\\w+|open(read|text)|exists) ::open(read|text) io\\.streamreader::new"), ["read"]],
  [oneOf("io\\.file::(write|append|create)\\w* io\\.directory::createdirectory io\\.streamwriter::new"), ["write"]],
  [oneOf("io\\.file::delete ::delete"), ["remove"]],
  [oneOf("io\\.directory::delete"), ["remove-tree"]],
  [oneOf("io\\.file::copy"), ["read", "write"]],
  [oneOf("io\\.(file|directory)::move ::moveto"), ["move", "write"]],
];

/** Records something that .NET does for the script. `uses` go with `args`; without them, any argument may be a path. */
export function unknownCall(run: Run, place: Place, args: readonly Value[], uses?: readonly FileUse[]): void {
  const [span, text] = [spanAt(run, place), sourceAt(run, place)];
  const files = args.flatMap((value, at): UsedFile[] => {
    const use = uses ? uses[at] : "guess";
    const items = itemsOf(value).filter((item) => {
      const { isNumber, block, table, type } = traitsOf(item);
      return !isNumber && !block && !table && !type;
    });
    return items.flatMap(({ text: name }) =>
      use ? { word: { text: name, raw: "", span }, name, use, isOperand: true } : [],
    );
  });
  const context = { ...run.context, handedOn: listedIn(args.slice(0, uses?.length).flat(2)) };
  // .NET starts a relative path from where the process began, whatever `Set-Location` has done since.
  for (const directory of new Set([context.disk.cwd, ...run.state.directories])) {
    const claim = startClaim(context);
    touchFiles({ files, meanings: [] }, { onlyReads: false, walks: undefined }, directory, context);
    const effects = combineEffects(["unknown"], effectsOfRemoving(files, directory, context));
    claim(addCommand(context, run.state, span, text, { effects, words: [text] }));
  }
}

export function converted(run: Run, place: Place, type: string, value: Value): Value {
  if (!PLAIN_TYPES.test(type)) {
    unknownCall(run, place, [value]);
    return derived(value);
  }
  if (type === "void") return [[]];
  if (NUMBER_TYPES.test(type)) return SOME_NUMBER;
  if (type === "string") return built([value], ([text = ""]) => text);
  if (type.startsWith("io."))
    return value.map((list) => list.map((item) => ({ ...item, traits: { ...item.traits, isFile: true } })));
  if (/^(char|s?byte)/.test(type)) return derived(value);
  return /^(array|collections)|\]$/.test(type) ? asArray(value) : value;
}

function propertyOfItem({ state, context }: Run, item: Item, name: string): Value {
  const { table, isFile, listed } = traitsOf(item);
  const { platform } = context.disk;
  if (table?.has(name)) return either([table.get(name) ?? ANYTHING, table.get(UNKNOWN) ?? []]);
  if (NUMBER_PROPERTIES.test(name)) return SOME_NUMBER;
  if (table) return someOf([...ANYTHING, ...(name === "keys" ? ofKeys(table) : [...table.values()].flat())]);
  if (listed && (PATH_PROPERTIES.test(name) || name === "name")) return [[{ ...item, traits: { listed } }]];
  // A property that we do not know may lead back to the file, as `Group` does.
  if (isFile && ![USUAL_PROPERTIES, PATH_PROPERTIES, PARENT_PROPERTIES].some((each) => each.test(name)))
    return either([derived([[item]]), [[item]]]);
  if (!isFile || item.text.includes(UNKNOWN)) return derived([[item]]);
  if (PATH_PROPERTIES.test(name)) return single(item.text);
  const path = pathOf(context, item.text, state.directories[0] ?? UNKNOWN);
  if (name === "name") return single(baseName(path, platform));
  return PARENT_PROPERTIES.test(name) ? single(parentPath(path, platform), { isFile }) : ANYTHING;
}

const ofKeys = (table: ReadonlyMap<string, Value>): Value => [...table.keys()].flatMap((key) => single(key));

/** An array gives the property of each of its items. */
export function propertyOf(run: Run, value: Value, name: string): Value {
  if (/^(length|count)$/.test(name) && !value.flat().some((item) => traitsOf(item).table)) return SOME_NUMBER;
  return either(
    value.map((list) => {
      const all = sequence(list.map((item) => propertyOfItem(run, item, name)));
      return list.every(({ kind }) => kind === "single") ? all : someOf(all);
    }),
  );
}

/** The methods whose result is worked out, where the string and the arguments are known. */
const ON_STRINGS: ReadonlyMap<string, (text: string, args: string[]) => string | undefined> = new Map([
  ["tostring", (text, args) => (args.length > 0 ? undefined : text)],
  ["trim", (text, args) => (args.length > 0 ? undefined : text.trim())],
  ["tolower", (text) => text.toLowerCase()],
  ["toupper", (text) => text.toUpperCase()],
  [
    "replace",
    (text, [old, now]) =>
      old && now !== undefined && text.length * now.length < 65_536 ? text.split(old).join(now) : undefined,
  ],
]);

function entriesOf(item: Item): Value {
  const { table } = traitsOf(item);
  if (!table) return [...derived([[item]]), [item]];
  return [...table].flatMap(([key, value]) =>
    single(UNKNOWN, {
      table: new Map([
        ["key", single(key)],
        ["name", single(key)],
        ["value", value],
      ]),
    }),
  );
}

/** `[IO.Directory]::GetFiles(…)` and its like. It takes a pattern after the folder, and then whether to go deeper. */
function listedBy({ state, context }: Run, span: Span, [roots = ANYTHING, pattern, depth]: readonly Value[]): Value {
  const tests = textsOf(pattern ?? single("*")).map((text) =>
    /^\*\.\w+$/.test(text) ? text.slice(1).toLowerCase() : "",
  );
  const takes = ({ name }: Entry): boolean => tests.some((ending) => name.toLowerCase().includes(ending));
  const walk: Walk = {
    does: "list",
    roots: [...textsOf(roots)],
    selection: { takes, maxDepth: depth ? undefined : 1 },
  };
  const directories = [...new Set([context.disk.cwd, ...state.directories])];
  const listed = directories.flatMap((directory) => addWalk(walk, undefined, directory, span, context));
  return [[{ text: UNKNOWN, kind: "loose", traits: { listed } }]];
}

export type Call = { place: Place; name: string; args: readonly Value[] };

function otherCall(run: Run, { place, name, args }: Call, type: string, target: Value | undefined): Value {
  const whole = `${type}::${name}`;
  if (RUNS_CODE.test(whole)) cannotRead(run.context, spanAt(run, place), "it runs code that is computed");
  let uses = FILE_CALLS.find(([names]) => names.test(whole))?.[1];
  if (whole === "::delete" && args.length > 0) uses = ["remove-tree"];
  const files = target?.map((list) => list.filter((item) => uses || traitsOf(item).isFile));
  unknownCall(run, place, files ? [files, ...args] : args, uses);
  if (/^io\.directory::(get|enumerate)file/.test(whole)) return listedBy(run, spanAt(run, place), args);
  return derived(target ?? ANYTHING, ...args);
}

export function callMethod(run: Run, call: Call, target: Value): Value {
  const { name, args } = call;
  const blocks = blocksIn(args.flat());
  const [first] = blocks;
  if (name === "foreach" && first) return callForEach(run, first, target);
  mayCall(
    run,
    [...blocks, ...(name.startsWith("invoke") ? blocksIn(target) : [])],
    name === "where" ? target : ANYTHING,
  );
  if (name === "where") return someOf(target);
  if (name === "foreach") return memberOfEach(run, { ...call, args: args.slice(1) }, args[0] ?? ANYTHING, target);
  if (TESTS.test(name)) return SOME_NUMBER;
  // A file's `Replace` takes two paths, and moves it over the first.
  const isPure = PURE_METHODS.test(name) || (name === "replace" && filesIn(target).length === 0);
  if (!isPure) return otherCall(run, call, "", target);
  const compute = ON_STRINGS.get(name);
  const isKnown = [target, ...args].every(isKnownText);
  const [separator = NOTHING] = args;
  // Versions differ on whether a longer separator is one string or several characters.
  if (name === "split" && isKnown && args.length === 1 && textsOf(separator).every((text) => text.length === 1))
    return splitAt(target, separator);
  if (name === "getenumerator") return someOf(target.flat().flatMap(entriesOf));
  if (compute && isKnown) return built([target, ...args], ([text = "", ...rest]) => compute(text, rest) ?? UNKNOWN);
  return /^(tostring|trim)$/.test(name) && args.length === 0
    ? built([target], ([text = ""]) => text)
    : derived(target, ...args);
}

/** `ForEach-Object Name` reads a property, but `ForEach-Object Delete` calls a method. */
export function memberOfEach(run: Run, call: Omit<Call, "name">, names: Value, target: Value): Value {
  return either(
    textsOf(names).map((written) => {
      const name = written.toLowerCase();
      const isProperty = [USUAL_PROPERTIES, NUMBER_PROPERTIES, PATH_PROPERTIES].some((each) => each.test(name));
      return isProperty
        ? propertyOf(run, target, name)
        : callMethod(run, { ...call, name: name === "foreach" ? UNKNOWN : name }, target);
    }),
  );
}

export function callStatic(run: Run, call: Call, type: string): Value {
  const { place, name, args } = call;
  const [first = ANYTHING, second = ANYTHING] = args;
  const whole = `${type}::${name}`;
  mayCall(run, blocksIn(args.flat()), ANYTHING);
  if (/^io\.path::(combine|join)$/.test(whole) && args.length > 0) {
    // An absolute part makes `Combine` forget those before it.
    const start = args.findLastIndex((value) => textsOf(value).every((text) => /^([a-z]:|[\\/])/i.test(text)));
    return joinedPath(args.slice(name === "combine" ? Math.max(start, 0) : 0), "/");
  }
  if (whole === "io.path::getfullpath" && args.length === 1) return first;
  if (whole === "environment::getenvironmentvariable")
    return either(textsOf(first).map((each) => readEnvironment(run, each)));
  if (whole === "environment::setenvironmentvariable")
    for (const each of textsOf(first)) setEnvironment(run, each, second, spanAt(run, place));
  if (whole === "environment::getenvironmentvariables") readEnvironment(run, UNKNOWN);
  if (name === "new" && PLAIN_TYPES.test(type) && type !== "xml")
    return type.startsWith("io.") ? converted(run, place, type, first) : derived(...args);
  if (/^math::|::isnullor/.test(whole)) return SOME_NUMBER;
  if (whole.startsWith("console::write")) showValue(run, place, args.flat());
  return PURE_STATICS.test(whole) ? derived(...args) : otherCall(run, call, type, undefined);
}

/** Once a script has read a secret, any text that we do not know may hold it. */
export const mayHoldSecret = ({ context }: Run, value: Value): boolean =>
  context.analysis.hasExpandedSecret &&
  value.flat().some((item) => item.text.includes(UNKNOWN) && !traitsOf(item).isNumber && !traitsOf(item).block);

/** For a value that is printed with no command to do so. */
export function showValue(run: Run, place: Place, value: Value): void {
  if (mayHoldSecret(run, value))
    addCommand(run.context, run.state, spanAt(run, place), sourceAt(run, place), { effects: ["secret"] });
}

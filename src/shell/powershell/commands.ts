// One command: a function or a block of the script's, a cmdlet, or a program.

import { UNKNOWN } from "../../basics/unknown.js";
import { findCmdlet } from "../../programs/catalog.js";
import type { Input } from "../../programs/spec.js";
import { wordAt } from "../../programs/word.js";
import { addFile, cannotRead, interpretScript, type Pipe, withinDirectoryLimit } from "../context.js";
import { expandWildcards } from "../expand/glob.js";
import { addCommand } from "../invocation/add-command.js";
import { runCommand } from "../invocation/command.js";
import { changeDirectory } from "../invocation/directories.js";
import { spell } from "../invocation/spellings.js";
import { mayBeHandedOn, passedOn, reachHandedOn } from "../invocation/trees.js";
import { type EndStates, eitherEnd, endsIn, joinEnds } from "../state/end-states.js";
import { join } from "../state/join.js";
import { lookUpArray, type State, variableOf, withUnsureVariables } from "../state/state.js";
import type { ShellCommand, Span } from "../types.js";
import { bindArguments, type CmdletWord, evaluateArgument, type Given, wordLists } from "./arguments.js";
import { runCmdlet } from "./cmdlet.js";
import { assignTo } from "./expressions.js";
import { callStatic, mayHoldSecret, memberOfEach } from "./members.js";
import { outputOf } from "./outputs.js";
import {
  branches,
  callBlock,
  callForEach,
  forEachItem,
  mayCall,
  type Run,
  sourceAt,
  spanAt,
  withCurrent,
  within,
} from "./run.js";
import type { Node, NodeOf } from "./syntax.js";
import {
  ANYTHING,
  asArray,
  type Block,
  blocksIn,
  either,
  itemsOf,
  listedIn,
  NOTHING,
  sequence,
  someOf,
  textOf,
  textsOf,
  traitsOf,
  type Value,
} from "./values.js";
import { plainName, setVariable } from "./variables.js";

/** `input` is what is piped to it. */
type Call = { node: NodeOf<"command">; args: readonly Given[]; input: Value | undefined };

/** These run code that we do not see, or change what a name means. */
const NOT_FOLLOWED: ReadonlySet<string> = new Set(
  `invoke-command icm invoke-item ii set-alias sal new-alias nal import-alias ipal set-variable set sv new-variable nv
  clear-variable clv set-item si new-psdrive ndr update-typedata invoke-history ihy`.split(/\s+/),
);

/** Without the call operator, and without the redirects and line continuations among its words. */
const writtenText = (run: Run, { name, args }: NodeOf<"command">): string =>
  [name, ...args].reduce(
    (text, word, at, all) => text + (at > 0 && all[at - 1]?.end !== word.pos ? " " : "") + sourceAt(run, word),
    "",
  );

const innermost = (node: Node): Node => (node.type === "cast" ? innermost(node.operand) : node);
const isSwitch = (node: Node): boolean => node.type === "cast" && (node.to.name === "switch" || isSwitch(node.operand));

function bindParameters(run: Run, { node: { parameters } }: Block, { args, input, node }: Call): void {
  const names = parameters.map(({ target }) => {
    const variable = innermost(target);
    return variable.type === "variable" ? plainName(variable.name) : "";
  });
  const switches = names.filter((_, at) => isSwitch(parameters[at]?.target ?? node));
  const { named, positional } = bindArguments(args, names, switches);
  // An attribute may give a parameter another name or position, or fill it from the pipe.
  const hasAttributes = parameters.some(({ target }) => target.type === "cast" && target.to.args);
  const strays = [...named].flatMap(([name, value]) => (names.includes(name) ? [] : [value]));
  for (const [at, { target, fallback }] of parameters.entries()) {
    const name = names[at] ?? "";
    const given = named.get(name) ?? (name === "" || switches.includes(name) ? undefined : positional.shift());
    const otherwise = fallback ? run.evaluate(fallback) : ANYTHING;
    const others = hasAttributes && !named.has(name) ? [...strays, ...(input ? [someOf(input)] : [])] : [];
    assignTo(run, target, either([given ?? otherwise, ...others]), target);
  }
  const span = spanAt(run, node);
  const rest = parameters.length === 0 ? args.map(({ result }) => result) : [...positional, ...strays];
  setVariable(run, "args", asArray(sequence(rest)), span);
  setVariable(run, "input", input ?? NOTHING, span);
}

function callFunction(run: Run, block: Block, call: Call): Value {
  const before = run.state;
  const once = (): Value =>
    within(run, { inFunction: true }, () => callBlock(run, block, () => bindParameters(run, block, call)));
  const value = call.input ? forEachItem(run, call.node, call.input, (item) => withCurrent(run, item, once)) : once();
  if (call.node.operator === ".") return value;
  // What it set is gone with its scope, unless it named another. So each variable that it hid may have either value.
  const variables = new Map(run.state.variables);
  for (const [name, old] of join(before, run.state).variables)
    if (before.variables.has(name) || name.startsWith("function:")) variables.set(name, old);
  run.state = { ...run.state, variables };
  return value;
}

function invokeExpression(run: Run, { node, args, input }: Call): Value {
  const { named, positional } = bindArguments(args, ["command"]);
  const given = named.get("command") ?? positional[0];
  const place = args.at(-1) ?? node;
  const scripts = given ? textsOf(given) : itemsOf(input ?? ANYTHING).map(({ text }) => text);
  const [raw, span] = [sourceAt(run, place), spanAt(run, place)];
  return branches(
    run,
    scripts.map((text) => () => {
      run.state = eitherEnd(interpretScript({ text, raw, span }, run.state, run.context, "powershell"));
      return ANYTHING;
    }),
  );
}

function forEachObject(run: Run, { node, args, input }: Call): Value {
  const { named, positional } = bindArguments(args, [
    "process",
    "begin",
    "end",
    "membername",
    "inputobject",
    "argumentlist",
  ]);
  const items = named.get("inputobject") ?? input ?? ANYTHING;
  const [first = NOTHING, ...rest] = [named.get("process") ?? named.get("membername") ?? [], ...positional].filter(
    (value) => value.length > 0,
  );
  const blocks = blocksIn(args.flatMap(({ result }) => result));
  const member = { place: node, args: [...rest, named.get("argumentlist") ?? NOTHING] };
  const isMember = itemsOf(first).some((item) => !traitsOf(item).block);
  const members = isMember ? [memberOfEach(run, member, first, items)] : [];
  const [only] = blocks;
  if (only && blocks.length === 1 && !isMember && blocksIn(first).length === 1) return callForEach(run, only, items);
  return someOf(either([...members, mayCall(run, blocks, items)]));
}

function newObject(run: Run, { node, args }: Call): Value {
  const { named, positional } = bindArguments(args, ["typename", "argumentlist", "property", "comobject"]);
  const types = named.get("typename") ?? positional.shift() ?? ANYTHING;
  const given = itemsOf(named.get("argumentlist") ?? positional[0] ?? NOTHING).map((item) => [[item]]);
  const make = (type: string): Value =>
    callStatic(run, { place: node, name: "new", args: given }, type.toLowerCase().replace(/^system\./, ""));
  return either(textsOf(types).map(make));
}

const START_SWITCHES = ["wait", "nonewwindow", "passthru", "loaduserprofile", "usenewenvironment"];
const START_FILES = {
  redirectstandardoutput: "write",
  redirectstandarderror: "write",
  redirectstandardinput: "read",
} as const;
const START_NAMES = [
  "filepath",
  "argumentlist",
  "args",
  "workingdirectory",
  "windowstyle",
  ...Object.keys(START_FILES),
  ...START_SWITCHES,
];

/** Its arguments are joined with spaces into one command line, which the program splits again. */
function startProcess(run: Run, { node, args }: Call): Value {
  const { named, positional } = bindArguments(args, START_NAMES, START_SWITCHES);
  const [span, { context, state }] = [spanAt(run, node), run];
  const programs = textsOf(named.get("filepath") ?? positional.shift() ?? ANYTHING);
  const lines = (named.get("argumentlist") ?? named.get("args") ?? positional.shift() ?? NOTHING).map((list) =>
    textOf(list),
  );
  if (positional.length > 0 || [...named.keys()].some((name) => !START_NAMES.includes(name)))
    cannotRead(context, span, "an option of Start-Process is not followed");
  for (const [name, direction] of Object.entries(START_FILES))
    openFiles(run, named.get(name) ?? NOTHING, direction, span);
  const places = named.get("workingdirectory");
  const starts = state.directories.flatMap((directory) => {
    const here = { ...state, directories: [directory] };
    return places
      ? textsOf(places).map((text) => changeDirectory({ text, raw: text, span }, here, context).ok)
      : [here];
  });
  for (const program of programs)
    for (const line of lines) {
      const raws = line.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? [];
      const rest = raws.map((raw) => ({
        text: raw.replaceAll('"', ""),
        raw: raw.replaceAll(UNKNOWN, "$_"),
        span,
        loose: raw.includes(UNKNOWN),
      }));
      const words = [{ text: program, raw: program.replaceAll(UNKNOWN, "$_"), span }, ...rest];
      for (const start of starts) runCommand({ words, input: () => undefined }, start, context);
    }
  return ANYTHING;
}

/** The first of its `names` is the cmdlet's own. */
type Followed = Pick<ShellCommand, "role" | "effects"> & { names: string[]; follow(run: Run, call: Call): Value };

/** The cmdlets that are part of the language, in that they run blocks, text or other commands. */
const FOLLOWED: readonly Followed[] = [
  { names: ["invoke-expression", "iex"], role: "wrapper", effects: [], follow: invokeExpression },
  { names: ["foreach-object", "foreach", "%"], role: "harmless", effects: ["read"], follow: forEachObject },
  { names: ["start-process", "start", "saps"], role: "command", effects: ["run"], follow: startProcess },
  { names: ["new-object"], role: "harmless", effects: ["read"], follow: newObject },
];

const findFollowed = (name: string): Followed | undefined => FOLLOWED.find(({ names }) => names.includes(name));

/** It is recorded too, under each of its names, since a rule may be about it. */
function runFollowed(run: Run, call: Call, { names, role, effects, follow }: Followed, first: CmdletWord): Value {
  const { node, args } = call;
  const [rest = []] = wordLists(run, node, args, false);
  const written = writtenText(run, node);
  const forms = names.map((name) => ({ words: [wordAt(first, name), ...rest], exact: true }));
  const parent = addCommand(run.context, run.state, spanAt(run, node), written, {
    program: names[0],
    words: [first, ...rest].map(({ text }) => text),
    role,
    effects,
    ...spell(written, forms, new Map(), run.context.disk.home),
  });
  return within(run, role === "harmless" ? {} : { parent }, () => follow(run, call));
}

/** `Add-Type -AssemblyName` only loads a library, and compiles nothing. */
const isNotFollowed = (name: string, { args }: Call): boolean =>
  name === "add-type"
    ? args.length !== 2 || !bindArguments(args, ["assemblyname"]).named.has("assemblyname")
    : NOT_FOLLOWED.has(name);

/** For a file that PowerShell itself opens, as for a redirect. */
export function openFiles({ state, context }: Run, names: Value, direction: "read" | "write", span: Span): void {
  for (const item of itemsOf(names))
    for (const directory of state.directories) {
      if (mayBeHandedOn(item.text)) reachHandedOn(direction, false, span, { ...context, handedOn: listedIn([item]) });
      for (const text of expandWildcards(context, item.text, directory, span))
        addFile(context, { text, span }, directory, direction, direction === "read" ? "input" : "redirect");
    }
}

/** A stage of a pipeline, to which `input` is piped. */
export function pipeOf(input: Value | undefined, span: Span): Pipe {
  const items = itemsOf(input ?? NOTHING);
  return {
    isFed: input !== undefined,
    holdsNames: listedIn(items).length > 0,
    holdsOnlyPaths: false,
    piped: items.map(({ text }) => ({ text, raw: text, span })),
    prints: [],
    printsOnlyPaths: false,
    keeps: undefined,
  };
}

function runProgram(run: Run, { node, input }: Call, words: readonly CmdletWord[], state: State): EndStates {
  const { context } = run;
  const pipe = pipeOf(input, spanAt(run, node));
  const handedOn = listedIn([...(input ?? NOTHING).flat(), ...words.flatMap(({ items }) => items)]);
  const source: Input = () => input && { piped: pipe.piped };
  const invocation = { words, input: source, pipe, written: writtenText(run, node) };
  const ends = runCommand(invocation, state, { ...context, handedOn });
  // A script that is dot-sourced may set any variable.
  return node.operator === "." ? endsIn(withUnsureVariables(eitherEnd(ends))) : ends;
}

/** `-OutVariable a` and its like set `$a`. */
function setOutputVariables(run: Run, { node, args }: Call, output: Value): void {
  for (const [name, value] of bindArguments(args, []).named)
    if (/^([oewip]v|outv\w*|(error|warning|information)v\w*|pi\w*|variable)$/.test(name))
      for (const text of textsOf(value)) {
        if (text.includes(UNKNOWN)) run.state = withUnsureVariables(run.state);
        else
          setVariable(
            run,
            text.replace(/^\+/, ""),
            someOf([...output, ...(text[0] === "+" ? ANYTHING : [])]),
            spanAt(run, node),
          );
      }
}

function runNamed(run: Run, call: Call, written: string): Value {
  const { node, args, input } = call;
  // A module's name may come first, as in `Microsoft.PowerShell.Management\Remove-Item`.
  const name = written.toLowerCase().replace(/^microsoft\.[\w.]+\\/, "");

  const first: CmdletWord = { text: written, raw: sourceAt(run, node.name), span: spanAt(run, node.name), items: [] };
  const followed = findFollowed(name);
  if (followed) return runFollowed(run, call, followed, first);
  if (isNotFollowed(name, call))
    cannotRead(run.context, first.span, `"${written}" is beyond the PowerShell that is understood`);
  const computed = mayCall(run, blocksIn(args.flatMap(({ result }) => result)), input ?? ANYTHING);
  const cmdlet = findCmdlet(name);
  const { printed } = run.context.analysis;
  const earlier = printed.length;
  const outputs: Value[] = [];
  const allEnds: EndStates[] = [];
  for (const rest of wordLists(run, node, args, !cmdlet))
    for (const directory of run.state.directories) {
      const [words, state] = [[first, ...rest], { ...run.state, directories: [directory] }];
      if (!cmdlet) {
        allEnds.push(runProgram(run, call, words, state));
        continue;
      }
      const hasSecret = mayHoldSecret(
        run,
        rest.map(({ items }) => items),
      );
      const result = runCmdlet({ cmdlet, words, input, computed, hasSecret }, state, run.context);
      allEnds.push(result.ends);
      outputs.push(outputOf(run, result, { cmdlet, args, input, computed }));
    }
  const ends = allEnds.reduce(joinEnds);
  run.state = eitherEnd(ends);
  run.last = { node, ends };
  const listed = [...printed.slice(earlier), ...listedIn((input ?? NOTHING).flat()).map(passedOn)];
  const output: Value = cmdlet
    ? either(outputs)
    : [[{ text: UNKNOWN, kind: "loose", traits: listed.length > 0 ? { listed } : undefined }]];
  if (cmdlet || name.includes("-")) setOutputVariables(run, call, output);
  return output;
}

/** An alias comes before a function, so a function that has a cmdlet's name may not be what runs. */
function waysToRun(run: Run, call: Call, name: string): (() => Value)[] {
  const key = `function:${name.toLowerCase()}`;
  const items = variableOf(run.state, key).lists ? itemsOf(lookUpArray(run.state, key)) : [];
  const blocks = blocksIn([items]);
  const isAlias =
    !name.includes("-") &&
    (findCmdlet(name) || findFollowed(name.toLowerCase()) || NOT_FOLLOWED.has(name.toLowerCase()));
  const isSure = blocks.length > 0 && items.every((item) => traitsOf(item).block) && !isAlias;
  const functions = blocks.map((block) => () => callFunction(run, block, call));
  return isSure ? functions : [...functions, () => runNamed(run, call, name)];
}

export function command(node: NodeOf<"command">, run: Run, input: Value | undefined): Value {
  const { analysis, budgets } = run.context;
  const span = spanAt(run, node);
  // Functions that call each other multiply, so their commands count on every call.
  if (run.context.inFunction || !analysis.seen.has(node)) budgets.spendOrStop("commands", 1, span);
  analysis.seen.add(node);
  const names = run.evaluate(node.name.value);
  const call: Call = { node, args: node.args.map((argument) => evaluateArgument(run, argument)), input };
  run.state = withinDirectoryLimit(run.state, run.context, span);
  const ways = names.flatMap((list) => {
    const { block } = traitsOf(list[0]);
    return block ? [() => callFunction(run, block, call)] : waysToRun(run, call, textOf(list) || UNKNOWN);
  });
  const output = branches(run, ways);
  if (ways.length > 1) run.last = undefined;
  return output;
}

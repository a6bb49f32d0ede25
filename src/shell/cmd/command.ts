// One simple command of cmd: one that steers cmd itself, another of its own, or a program.

import { UNKNOWN } from "../../basics/unknown.js";
import { findCmdBuiltin, findNamesake, findProgram } from "../../programs/catalog.js";
import { isPlainVariable } from "../../programs/languages/environment.js";
import { readLine } from "../../programs/line.js";
import type { NamedRow } from "../../programs/names.js";
import { exactOption } from "../../programs/option-index.js";
import { NO_INPUT, readingOf } from "../../programs/reading.js";
import { joinWords, wordAt } from "../../programs/word.js";
import { assign } from "../assign.js";
import { cannotRead, deeper } from "../context.js";
import { addCommand } from "../invocation/add-command.js";
import { runCommand } from "../invocation/command.js";
import { changeDirectory, popd, pushd } from "../invocation/directories.js";
import { programName } from "../invocation/forms.js";
import { addProxies } from "../invocation/hosts.js";
import { recordProgram } from "../invocation/program.js";
import { spanOver } from "../spans.js";
import { type EndStates, endsIn, joinEnds } from "../state/end-states.js";
import type { State } from "../state/state.js";
import type { ShellCommand, Word } from "../types.js";
import { isProgramIn } from "./command-line.js";
import type { Token } from "./parse.js";
import { matchesOf, resolve, type Scope, toWords, unquoted } from "./words.js";

/** `name` is in lower case, and `tokens` come after it. */
type Call = { name: Word; tokens: readonly Token[]; written: string; directory: string };

type Steering = (call: Call, state: State, scope: Scope) => EndStates;

const argumentsOf = ({ tokens, directory }: Call, scope: Scope, signs?: string): Word[] =>
  toWords(tokens, directory, scope, signs);

const holdsOperator = ({ raw }: Pick<Token, "raw">): boolean => /[&|<>^]/.test(raw.replace(/"[^"]*"/g, ""));

function record(call: Call, state: State, scope: Scope, fields: Partial<ShellCommand> = {}): ShellCommand {
  const words = [call.name, ...argumentsOf(call, scope)];
  const texts = words.map(({ text }) => text);
  const spellings = [call.written, texts.join(" ")].map((text) => ({ text, exact: true }));
  return addCommand(scope.context, state, spanOver(words, call.name.span), call.written, {
    program: call.name.text,
    words: texts,
    role: "harmless",
    spellings: () => spellings,
    ...fields,
  });
}

const driveOf = (path: string): string | undefined => /^[a-z]:/i.exec(path)?.[0].toUpperCase();

/** Its folder needs no quotes. Without `/d`, one on another drive is only remembered for that drive. */
const cd: Steering = (call, state, scope) => {
  record(call, state, scope);
  const words = argumentsOf(call, scope);
  const changesDrive = /^\/d$/i.test(words[0]?.text ?? "");
  const names = words.slice(changesDrive ? 1 : 0);
  if (names.length === 0) return endsIn(state);
  const target = joinWords(names);
  const ends = matchesOf(target, call.directory, scope.context, "directory")
    .map((folder) => changeDirectory(folder, state, scope.context))
    .reduce(joinEnds);
  const drive = driveOf(target.text);
  const mayStay = !changesDrive && (drive ? drive !== driveOf(call.directory) : target.text[0] === UNKNOWN);
  return mayStay ? joinEnds(ends, endsIn(state)) : ends;
};

function setVariable(
  name: string,
  value: string,
  { name: { span } }: Call,
  state: State,
  { context, named }: Scope,
): State {
  // The line's own `%name%` has the old value, but gets the new one wherever cmd reads a part again.
  // Extending PATH is common, and counts against every later command anyway.
  if (named.has(name) && name !== "PATH") cannotRead(context, span, "it uses a variable on the line that sets it");
  addProxies([{ text: `${name}=${value}`, raw: "", span }], context);
  return assign(state, name, [value], span, context);
}

const set: Steering = (call, state, scope) => {
  const whole = call.tokens.map((token) => resolve(token, call.directory, scope).text + token.gap).join("");
  const [, mode, rest = ""] = /^(\/[ap])?\s*(.*)$/is.exec(whole) ?? [];
  const last = rest.lastIndexOf('"');
  const text = rest[0] === '"' ? rest.slice(1, last > 0 ? last : undefined) : rest;
  const cut = text.indexOf("=");
  const name = (cut < 0 ? text.trim() : text.slice(0, cut)).toUpperCase();
  // With no value it prints each variable whose name starts so.
  const prints = cut < 0 && !mode;
  record(call, state, scope, prints ? { role: "command", effects: [isPlainVariable(name) ? "read" : "secret"] } : {});
  if (name.includes(UNKNOWN) || (/a/i.test(mode ?? "") && /=.*=|\W=/s.test(text)))
    cannotRead(scope.context, call.name.span, "the variable that it sets is computed");
  return endsIn(cut < 0 ? state : setVariable(name, mode ? UNKNOWN : text.slice(cut + 1), call, state, scope));
};

/** `call` and `start` have cmd read their command a second time. */
function runAgain(call: Call, tokens: readonly Token[], state: State, scope: Scope): EndStates {
  const parent = record(
    call,
    state,
    scope,
    tokens.length > 0 ? { role: "wrapper", effects: [] } : { role: "command", effects: ["run"] },
  );
  if (
    tokens
      .map((token) => resolve(token, call.directory, scope))
      .some(
        (token) =>
          holdsOperator(token) || /^[(:]/.test(token.raw) || (call.name.text === "call" && token.raw.includes("%")),
      )
  )
    cannotRead(scope.context, parent.span, "cmd reads its command a second time");
  scope.context.budgets.spendOrStop("characters", call.written.length, parent.span);
  const context = deeper({ ...scope.context, parent }, parent.span);
  return context ? runTokens(tokens, state, { ...scope, context }) : endsIn(state);
}

const START_SWITCH = /^\/(b|i|min|max|wait|w|separate|shared|low|normal|high|realtime|abovenormal|belownormal)$/i;

/** The first quoted word is the title of the window. */
const start: Steering = (call, outer, scope) => {
  let [at, hasTitle, state] = [0, false, outer];
  for (
    let token = call.tokens[0];
    token && (token.raw[0] === "/" || (token.raw[0] === '"' && !hasTitle));
    token = call.tokens[++at]
  ) {
    if (token.raw[0] === '"') hasTitle = true;
    else if (/^\/d$/i.test(token.raw)) {
      const [folder] = toWords(call.tokens.slice(++at, at + 1), call.directory, scope);
      if (folder) state = changeDirectory(folder, outer, scope.context).ok;
    } else if (!START_SWITCH.test(token.raw)) cannotRead(scope.context, token.span, "one of its switches is not known");
  }
  runAgain(call, call.tokens.slice(at), state, scope);
  return endsIn(outer);
};

const doesNothing: Steering = (call, state, scope) => {
  record(call, state, scope);
  return endsIn(state);
};

const withStack =
  (builtin: typeof pushd): Steering =>
  (call, state, scope) => {
    record(call, state, scope);
    const words = argumentsOf(call, scope);
    return builtin([call.name, ...(words.length > 0 ? [joinWords(words)] : [])], state, scope.context);
  };

const STEERING: ReadonlyMap<string, Steering> = new Map<string, Steering>([
  ["cd", cd],
  ["chdir", cd],
  ["pushd", withStack(pushd)],
  ["popd", withStack(popd)],
  ["set", set],
  [
    "path",
    (call, state, scope) => {
      record(call, state, scope);
      return endsIn(call.tokens.length > 0 ? setVariable("PATH", UNKNOWN, call, state, scope) : state);
    },
  ],
  ["call", (call, state, scope) => runAgain(call, call.tokens, state, scope)],
  ["start", start],
  ...["rem", "exit", "setlocal", "endlocal"].map((name): [string, Steering] => [name, doesNothing]),
]);

/** A switch needs no blank before it, as in `rd /s/q` and `rd out/s`. */
function withSwitchesApart(word: Word, { command }: NamedRow): Word[] {
  const cut = word.raw.indexOf("/", word.raw.lastIndexOf('"') + 1);
  const names = cut < 0 ? [] : word.raw.slice(cut + 1).split("/");
  const isSwitch = (name: string): boolean =>
    exactOption([command], `/${name.replace(/:.*|(?<=^[aot])-?[a-z]$/i, "").toUpperCase()}`) !== undefined;
  if (names.length === 0 || !names.every(isSwitch)) return [word];
  const before = { ...word, raw: word.raw.slice(0, cut), text: word.text.slice(0, cut - word.raw.length) };
  return [...(cut > 0 ? [before] : []), ...names.map((name) => wordAt(word, `/${name}`))];
}

/** The commands for which we expand wildcards. `del` also keeps them, for its walk. */
const EXPANDS: ReadonlySet<string> = new Set(["type", "del", "copy", "move", "ren", "find"]);

function runRow(row: NamedRow, call: Call, state: State, scope: Scope): EndStates {
  const { context } = scope;
  const { name: first, directory, written } = call;
  const given = argumentsOf(call, scope, row.name === "echo" ? "" : row.name === "copy" ? ",;=+" : ",;=").flatMap(
    (word) => withSwitchesApart(word, row),
  );
  const expanded = given.flatMap((word, at) => {
    const isNewName = at === given.length - 1 && row.name === "ren";
    if (!EXPANDS.has(row.name) || isNewName) return [word];
    const matches = matchesOf(word, directory, context, row.name === "move" ? undefined : "file");
    return row.name === "del" && matches[0]?.text !== word.text ? [word, ...matches] : matches;
  });
  const words = [first, ...expanded];
  const reading = readingOf(readLine(row, words), NO_INPUT);
  const aliases = [...row.names, row.command.sameAs ?? first.text].filter((alias) => alias !== first.text);
  const name = { base: first.text, known: first.text, trusted: true };
  recordProgram(
    { words, written, input: NO_INPUT, pipe: context.pipe },
    { first, name, aliases, reading },
    state,
    context,
  );
  // It may be a path after all: Git Bash turns a lone `/d` into the root of that drive.
  if (reading.effects.includes("write") && reading.line.options.some(({ known }) => !known))
    cannotRead(context, first.span, "one of its switches is not known");
  for (const { meaning, word } of reading.usage.meanings)
    if (meaning.doubt) cannotRead(context, word.span, meaning.doubt);
  return endsIn(state);
}

function runProgram(
  tokens: readonly Token[],
  written: string,
  directory: string,
  state: State,
  scope: Scope,
): EndStates {
  const { context } = scope;
  const [first, ...rest] = toWords(tokens, directory, scope);
  if (!first) return endsIn(state);
  const { known, base } = programName(first.text, context.disk);
  // A batch file, such as npm's, has cmd read its arguments again.
  if (known !== "cmd" && rest.some(holdsOperator))
    cannotRead(context, first.span, "cmd may read its arguments a second time");
  if (known === "cmd" && scope.bindings.size > 0 && rest.some(({ text }) => text.includes(UNKNOWN)))
    cannotRead(context, first.span, "the script that it runs is computed");
  const isLocal = base === first.text && isProgramIn(base, directory, context);
  // Which of two programs runs depends on PATH, so the arguments have to tell.
  const namesake =
    !isLocal &&
    base === first.text &&
    /^["/]/.test(rest[0]?.raw ?? "") &&
    rest.every(({ text }) => text[0] !== "-") &&
    findNamesake(known);
  if (namesake)
    return runRow(namesake, { name: wordAt(first, known), tokens: tokens.slice(1), written, directory }, state, scope);
  // Programs that come from Unix expand wildcards themselves. The rows of Windows' own say so in their walks.
  const expands = known !== "cmd" && findProgram(known)?.command.style !== "windows";
  const words = [
    isLocal ? wordAt(first, `./${base}`) : first,
    ...rest.flatMap((word) => (expands && !word.raw.includes('"') ? matchesOf(word, directory, context) : [word])),
  ];
  runCommand({ words, written: isLocal ? undefined : written, input: NO_INPUT, pipe: context.pipe }, state, context);
  return endsIn(state);
}

/** The name of one of cmd's commands needs no blank after it, as in `dir/s`, `cd..` and `echo.`. */
const NAME = /^([a-z]+)($|[\s/,;=]|[.\\:+[\]("])/i;

/** `state` has one directory, unless `start /d` has found several. */
export function runTokens(written: readonly Token[], state: State, scope: Scope): EndStates {
  const { context } = scope;
  const [directory = UNKNOWN] = state.directories;
  if (!written[0]) return endsIn(state);
  const text = written.map((token) => resolve(token, directory, scope).raw).join(" ");
  const first = resolve(written[0], directory, scope);
  const { span } = first;
  if (/^[a-z]:$/i.test(first.raw)) {
    const isSame = driveOf(first.raw) === driveOf(directory);
    return endsIn(isSame ? state : { ...state, directories: [`${first.raw}\\`, UNKNOWN] });
  }
  const [, start = "", sign = ""] =
    (/^\w+\.(bat|cmd|exe|com)$/i.test(first.raw) ? undefined : NAME.exec(first.raw)) ?? [];
  const name = start.toLowerCase();
  const attached = first.raw.slice(start.length);
  const tokens = [...(attached ? [{ ...first, raw: attached }] : []), ...written.slice(1)];
  const [steering, row] = [STEERING.get(name), findCmdBuiltin(name)];
  if (name === "if" || name === "for" || (!steering && !row && /[,;=]/.test(first.raw.replace(/"[^"]*"/g, ""))))
    cannotRead(context, span, "it is beyond the cmd syntax that is understood");
  if (!steering && !row) {
    const isSwitched = sign === "/" && (name === "cmd" || findProgram(name)?.command.style === "windows");
    return runProgram(isSwitched ? [{ ...first, raw: start }, ...tokens] : written, text, directory, state, scope);
  }
  if (/[.\\:+[\]]/.test(sign) && isProgramIn(unquoted(first.raw), directory, context))
    return runProgram(written, text, directory, state, scope);
  // Each side of a pipe is handed to a new cmd as text.
  if (context.pipe && holdsOperator({ raw: text })) cannotRead(context, span, "cmd reads its command a second time");
  const call = { name: { text: name, raw: name, span }, tokens, written: text, directory };
  return steering ? steering(call, state, scope) : runRow(row as NamedRow, call, state, scope);
}

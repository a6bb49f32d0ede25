// Plain PowerShell commands joined by `;`, `|`, `&&` and `||`.

import { UNKNOWN } from "../../basics/unknown.js";
import { expandHome } from "../../paths/syntax.js";
import type { UsedWord } from "../arguments.js";
import { CMDLETS, type Cmdlet, OPAQUE_COMMANDS, PARAMETERS } from "../cmdlets.js";
import {
  addFile,
  type Context,
  cannotRead,
  interpretScript,
  spanOver,
  spendOrStop,
  withinDirectoryLimit,
} from "../context.js";
import { expandGlob } from "../expand/glob.js";
import { COMMA, GLOB_MARK, unmark } from "../expand/marks.js";
import { changeDirectory } from "../invocation/builtins.js";
import { addCommand, NO_INPUT, runCommand } from "../invocation/command.js";
import { touchFiles } from "../invocation/files.js";
import { type Form, rmForms, spell, wordAt } from "../invocation/spellings.js";
import { isListed } from "../options.js";
import { type EndStates, eitherEnd, endsIn, join, joinEnds, type State } from "../state.js";
import type { Word } from "../types.js";
import { type Token, tokenize } from "./tokens.js";

const plain = (word: Word): Word => ({ ...word, text: unmark(word.text) });

/** Pairs each argument with the parameter that it fills. */
function bind(cmdlet: Cmdlet, words: readonly Word[]): { bound: [string, Word][]; switches: string[] } {
  const bound: [string, Word][] = [];
  const switches: string[] = [];
  const unnamed: Word[] = [];
  for (let index = 1; index < words.length; index++) {
    const word = words[index] as Word;
    const [, given, attached] = /^-([a-z]+)(?::(.*))?$/is.exec(word.raw[0] === "-" ? word.text : "") ?? [];
    const lower = given?.toLowerCase() ?? "";
    // One or two letters, as in `-r` and `-fo`, are far more often a switch.
    const name = PARAMETERS.find(([full]) => full === lower || (lower.length > 2 && full.startsWith(lower)))?.[0];
    if (given === undefined) unnamed.push(word);
    else if (name === undefined) switches.push(lower);
    const value = attached ? { ...word, text: attached } : name && words[++index];
    if (value && !/^\$(true|false)$/.test(value.text)) bound.push([name ?? "path", value]);
  }
  const kindOf = (name: string): string => (name.endsWith("path") || name === "lp" ? "path" : name);
  const free = cmdlet.positions.filter((position) => !bound.some(([name]) => kindOf(name) === position));
  for (const [index, word] of unnamed.entries()) bound.push([free[index] ?? free.at(-1) ?? "path", word]);
  return { bound, switches };
}

function runCmdlet(cmdlet: Cmdlet, marked: readonly Word[], state: State, context: Context): EndStates {
  const { disk } = context.analysis;
  const [directory = UNKNOWN] = state.directories;
  const { bound, switches } = bind(cmdlet, marked);
  const uses: UsedWord[] = [];
  let ends = endsIn(state);
  for (const [name, word] of bound) {
    const declared = PARAMETERS.find(([full]) => full === name)?.[1] ?? "guess";
    const use = declared === "path" ? cmdlet.path : declared;
    if (use === "text") continue;
    for (const item of word.text.split(COMMA).filter(Boolean)) {
      const path = expandHome(item, disk.home, disk.platform);
      if (/^[\w.\\]{2,}:/.test(path)) cannotRead(context, word.span, "it names a drive that is not on the disk");
      for (const text of GLOB_MARK.test(path) ? expandGlob(context, path, directory, true, word.span) : [path]) {
        if (use === "location")
          ends = changeDirectory({ ...word, text: /^[-+]$/.test(text) ? UNKNOWN : text }, state, context);
        else uses.push({ word: { ...word, text }, use, isOperand: true, index: 0 });
      }
    }
  }
  const words = marked.map(plain);
  const [first, ...rest] = words as [Word, ...Word[]];
  if (cmdlet.path === "location" && bound.length === 0)
    ends = changeDirectory({ ...first, text: disk.home }, state, context);
  touchFiles({ uses, globals: [], hoisted: [], readOnly: false }, undefined, directory, context);

  let forms: Form[] = cmdlet.names.map((name) => ({ words: [wordAt(first, name), ...rest], exact: true }));
  if (cmdlet.path === "remove") {
    const has = (full: string): boolean =>
      switches.some((given) => full.startsWith(given) || given === "rf" || given === "fr");
    forms = forms.concat(
      rmForms(
        wordAt(first, "rm"),
        has("recurse"),
        has("force"),
        bound.map(([, word]) => plain(word)),
      ),
    );
  }
  const written = words.map(({ raw }) => raw).join(" ");
  addCommand(context, state, spanOver(words, first.span), written, {
    program: cmdlet.path === "remove" ? "rm" : first.text.toLowerCase(),
    words: words.map(({ text }) => text),
    role: cmdlet.path === "location" ? "harmless" : "command",
    ...spell(written, forms, new Map(), disk.home),
  });
  return ends;
}

function runWords(tokens: readonly Token[], state: State, context: Context): EndStates {
  const { home, platform } = context.analysis.disk;
  const all: Word[] = [];
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    const isTarget = token.kind === "word" && previous?.kind === "redirect" && !previous.text.includes("&");
    if (token.kind === "word" && !isTarget) all.push(token);
    if (!isTarget || token.text === "$null") continue;
    addFile(
      context,
      { ...token, text: expandHome(unmark(token.text), home, platform) },
      state.directories[0] ?? UNKNOWN,
      "write",
      "redirect",
    );
  }
  // In `$out = git push` the command still runs.
  const words = all[0]?.text.includes(UNKNOWN) && all[1]?.text === "=" ? all.slice(2) : all;
  const [first, second] = words;
  if (!first) return endsIn(state);
  // A module's name may come first, as in `Microsoft.PowerShell.Management\Remove-Item`.
  const name = unmark(first.text)
    .toLowerCase()
    .replace(/^microsoft\.[\w.]+\\/, "");
  if (isListed(name, OPAQUE_COMMANDS) || /^\[|=/.test(name)) {
    cannotRead(context, first.span, `"${first.raw.slice(0, 40)}" is beyond the PowerShell that is understood`);
    if (second && isListed(name, "iex invoke-expression")) interpretScript(plain(second), state, context, "powershell");
  }
  const cmdlet = CMDLETS.get(name);
  if (cmdlet) return runCmdlet(cmdlet, words, state, context);
  const native = words.map(plain).map((word) => ({ ...word, text: expandHome(word.text, home, platform) }));
  runCommand({ words: native, input: NO_INPUT }, state, context);
  return endsIn(
    isListed(name, "pop-location popd") ? { ...state, directories: [context.analysis.disk.cwd, UNKNOWN] } : state,
  );
}

export function interpretPowerShell(start: State, context: Context): EndStates {
  let ends = endsIn(start);
  let operator = ";";
  let pending: Token[] = [];
  function flush(): void {
    if (!pending[0]) return;
    spendOrStop(context, "commands", 1, pending[0].span);
    const state = withinDirectoryLimit(operator === "&&" ? ends.ok : eitherEnd(ends), context, pending[0].span);
    const next = state.directories
      .map((directory) => runWords(pending, { ...state, directories: [directory] }, context))
      .reduce(joinEnds);
    ends = {
      ok: operator === "||" ? join(ends.ok, next.ok) : next.ok,
      failed: operator === "&&" ? join(ends.failed, next.failed) : next.failed,
    };
    pending = [];
  }
  for (const token of tokenize(context, () => ends.ok.directories[0] ?? UNKNOWN)) {
    if (token.kind !== "separator") pending.push(token);
    else if (pending.length > 0) {
      flush();
      operator = token.text;
    }
  }
  flush();
  return ends;
}

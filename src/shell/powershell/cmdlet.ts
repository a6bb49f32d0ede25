// One call of a cmdlet that we know: the files that it touches, and its spellings.

import { UNKNOWN } from "../../basics/unknown.js";
import { expandHome } from "../../paths/syntax.js";
import type { UsedWord } from "../arguments.js";
import { type Cmdlet, PARAMETERS } from "../cmdlets.js";
import { type Context, cannotRead } from "../context.js";
import { expandWildcards } from "../expand/glob.js";
import { addCommand } from "../invocation/add-command.js";
import { changeDirectory } from "../invocation/directories.js";
import { touchFiles } from "../invocation/files.js";
import { type Form, rmForms, spell, wordAt } from "../invocation/spellings.js";
import { spanOver } from "../spans.js";
import { type EndStates, endsIn } from "../state/end-states.js";
import type { State } from "../state/state.js";
import type { Token } from "./tokens.js";

/** The value in `-Path:a,b`, given its text. */
function attachedValue(word: Token, text: string): Token {
  const [first = "", ...rest] = word.items;
  return { ...word, text, items: [first.slice(word.text.length - text.length), ...rest] };
}

/** Pairs each argument with the parameter that it fills. */
function bind(cmdlet: Cmdlet, words: readonly Token[]): { bound: [string, Token][]; switches: string[] } {
  const bound: [string, Token][] = [];
  const switches: string[] = [];
  const unnamed: Token[] = [];
  for (let index = 1; index < words.length; index++) {
    const word = words[index] as Token;
    const [, given, attached] = /^-([a-z]+)(?::(.*))?$/is.exec(word.raw[0] === "-" ? word.text : "") ?? [];
    const lower = given?.toLowerCase() ?? "";
    // One or two letters, as in `-r` and `-fo`, are far more often a switch.
    const name = PARAMETERS.find(([full]) => full === lower || (lower.length > 2 && full.startsWith(lower)))?.[0];
    if (given === undefined) unnamed.push(word);
    else if (name === undefined) switches.push(lower);
    const value = attached ? attachedValue(word, attached) : name && words[++index];
    if (value && !/^\$(true|false)$/.test(value.text)) bound.push([name ?? "path", value]);
  }
  const kindOf = (name: string): string => (name.endsWith("path") || name === "lp" ? "path" : name);
  const free = cmdlet.positions.filter((position) => !bound.some(([name]) => kindOf(name) === position));
  for (const [index, word] of unnamed.entries()) bound.push([free[index] ?? free.at(-1) ?? "path", word]);
  return { bound, switches };
}

export function runCmdlet(cmdlet: Cmdlet, words: readonly Token[], state: State, context: Context): EndStates {
  const { disk } = context;
  const [directory = UNKNOWN] = state.directories;
  const { bound, switches } = bind(cmdlet, words);
  const uses: UsedWord[] = [];
  let ends = endsIn(state);
  for (const [name, word] of bound) {
    const declared = PARAMETERS.find(([full]) => full === name)?.[1] ?? "guess";
    const use = declared === "path" ? cmdlet.path : declared;
    if (use === "text") continue;
    for (const item of word.items.filter(Boolean)) {
      const path = expandHome(item, disk.home, disk.platform);
      if (/^[\w.\\]{2,}:/.test(path)) cannotRead(context, word.span, "it names a drive that is not on the disk");
      for (const text of expandWildcards(context, item, directory, word.span)) {
        if (use === "location")
          ends = changeDirectory({ ...word, text: /^[-+]$/.test(text) ? UNKNOWN : text }, state, context);
        else uses.push({ word: { ...word, text }, use, isOperand: true, index: 0 });
      }
    }
  }
  const [first, ...rest] = words as [Token, ...Token[]];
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
        bound.map(([, word]) => word),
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

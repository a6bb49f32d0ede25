// From the arguments of `cmd /c` to the text that cmd reads. Windows hands a program one string, so that text depends
// on how the calling shell quotes.

import { UNKNOWN } from "../../basics/unknown.js";
import { fromDriveMount } from "../../paths/syntax.js";
import type { CommandLine } from "../../programs/spec.js";
import { type Context, cannotRead, interpretScript } from "../context.js";
import type { Invocation } from "../invocation/types.js";
import { pathOf } from "../path-of.js";
import { spanOver } from "../spans.js";
import type { State } from "../state/state.js";
import type { Dialect, Word } from "../types.js";

const EXTENSIONS = ["com", "exe", "bat", "cmd", "vbs", "vbe", "js", "jse", "wsf", "wsh", "msc"];

/** Whether cmd finds a program of this name from the directory, which it tries before `PATH`. */
export function isProgramIn(name: string, directory: string, context: Context): boolean {
  const names = [...(/\.\w+$/.test(name) ? [name] : []), ...EXTENSIONS.map((extension) => `${name}.${extension}`)];
  return names.some((each) => {
    const path = pathOf({ disk: context.disk, dialect: "cmd" }, each, directory);
    return !path.includes(UNKNOWN) && context.disk.resolve(path).kind === "file";
  });
}

function fromGitBash({ text }: Word): string {
  const path = text.length > 2 && !/^(\/\w)+$/.test(text) ? fromDriveMount(text)?.replaceAll("/", "\\") : undefined;
  const native = path ?? text.replace(/^\/(?=\/[^/]+$)/, "");
  return /[\s"]|^$/.test(native) ? `"${native.replaceAll('"', '\\"')}"` : native;
}

/** PowerShell escapes nothing for cmd. It adds quotes if there is a space outside those that the word has. */
function fromPowerShell({ text, raw }: Word): string {
  // Only a word that is passed on as written, as after `--%`, can hold a bare operator.
  const isVerbatim = raw.replaceAll('"', "") === text || !/['`$(@]/.test(raw);
  if (isVerbatim && /[&|<>]/.test(raw.replace(/"[^"]*"/g, ""))) return raw;
  return /\s|^$/.test(text.replace(/"[^"]*"/g, "_")) ? `"${text}"` : text;
}

const SPELLINGS: Record<Dialect, (word: Word) => string> = {
  bash: fromGitBash,
  powershell: fromPowerShell,
  cmd: ({ raw }) => raw,
};

/** A first quote goes, and so does the last one. Without `/s` they stay if they only hold the name of a program. */
function withoutOuterQuotes(text: string, switches: string, state: State, context: Context): string {
  if (text[0] !== '"') return text;
  const name = /\/s/i.test(switches) ? undefined : /^"([^"&<>()@^|]{1,260})"[^"]*$/.exec(text)?.[1];
  if (name && /\s/.test(name) && state.directories.some((directory) => isProgramIn(name, directory, context)))
    return text;
  const last = text.lastIndexOf('"');
  return last === 0 ? text.slice(1) : text.slice(1, last) + text.slice(last + 1);
}

function doubtAbout(
  { switches, words }: CommandLine,
  text: string,
  { input, pipe }: Invocation,
  context: Context,
): string | undefined {
  const isBash = context.dialect === "bash";
  if (words.some((word) => word.raw.includes('\\"') || word.text.includes(isBash ? '"' : '\\"')))
    return 'cmd gets a \\" in it, and does not take that for an escaped quote';
  if (/\/v:(?!off)/i.test(switches) && text.includes("!")) return "cmd expands its !variables! as it runs";
  // Git Bash turns a lone `/c` into `C:/`, unless it is told not to. Then cmd obeys a later switch, or its input.
  const mayBeLost = isBash && /(^|[^/])\/[ckr]$/i.test(switches);
  if (mayBeLost && /[\s"]\/[ckr]\b(?![:/])/i.test(` ${text}`))
    return "Git Bash turns /c into a path, so cmd may start at a later switch";
  const hasInput = pipe?.isFed || context.pipe?.isFed || input() !== undefined;
  return hasInput && (mayBeLost || /k$/i.test(switches)) ? "cmd may read commands from its input" : undefined;
}

export function runCommandLine(line: CommandLine, invocation: Invocation, state: State, context: Context): void {
  const { switches, words } = line;
  const span = spanOver(words, (invocation.words[0] as Word).span);
  const text = withoutOuterQuotes(
    words.map(SPELLINGS[context.dialect]).join(" ").trimStart(),
    switches,
    state,
    context,
  );
  const doubt = text.trim() === "" ? "its script is missing" : doubtAbout(line, text, invocation, context);
  if (doubt) cannotRead(context, span, doubt);
  interpretScript({ text, raw: words.map(({ raw }) => raw).join(" "), span }, state, context, "cmd");
}

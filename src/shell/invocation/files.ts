// From the uses of a command's arguments to the files that it touches and the commands that it starts.

import { UNKNOWN } from "../../basics/unknown.js";
import { spellingOutside } from "../../paths/shell-path.js";
import { baseName, expandHome, isAbsolute } from "../../paths/syntax.js";
import type { Usage, UsedWord } from "../arguments.js";
import { RUNS_NOTHING } from "../assign.js";
import { addFile, type Context, cannotRead } from "../context.js";
import { isListed } from "../options.js";
import { pathOf } from "../path-of.js";
import { sedEffects } from "../sed.js";
import type { Direction, FileAccess, Word } from "../types.js";

export type Touched = {
  /** The absolute spelling of each operand outside the project. */
  outside: Map<Word, string>;
  scripts: Word[];
};

type Access = { text: string; direction: Direction; effect?: FileAccess["effect"] };

/** The settings whose value is a command: git's, by their last part, and tar's `exec`. */
const COMMAND_KEYS =
  /^(exec|pager\..*)$|\.(pager|editor|sshcommand|fsmonitor|askpass|external|textconv|command|cmd|clean|smudge|program)$/i;

const AWK_REDIRECT = /\b(?:printf?\b[^;{}\n>]{0,200}>>?|(getline)\b[^;{}\n<]{0,200}<) *"([^"\n]{1,4096})"/g;

function exists(context: Context, token: string, directory: string): "file" | "directory" | "link" | undefined {
  const { disk } = context;
  const path = pathOf(context, token, directory);
  if (!isAbsolute(path, disk.platform)) return undefined;
  return /^[^\\/.][^\\/]*$/.test(token) ? disk.kind(path) : disk.resolve(path).kind;
}

function looksLikePath(context: Context, token: string, directory: string): boolean {
  const { platform, fs } = context.disk;
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(token)) return false;
  if (token[0] === "/" && platform !== "win32") {
    const first = /^\/+[^/]*/.exec(token)?.[0] ?? token;
    // With no disk to look at, nothing rules a path out.
    return !fs || first.includes(UNKNOWN) || exists(context, first, directory) !== undefined;
  }
  // Windows programs take switches such as /F, which Git Bash users also write as //F.
  const isSwitch = platform === "win32" && /^\/([a-z?]|\/\w+)$/i.test(token);
  const shape = platform === "win32" ? /^[~.]|^[a-z]:|[\\/]/i : /^[~.]|\//;
  return (!isSwitch && shape.test(token)) || exists(context, token, directory) !== undefined;
}

function accessesOf(used: UsedWord, context: Context, directory: string): Access[] {
  const { word, use } = used;
  const { text } = word;
  const guessed = (token: string, direction: Direction): Access[] =>
    looksLikePath(context, token, directory) ? [{ text: token, direction }] : [];
  const read = (token: string | undefined): Access[] => (token ? [{ text: token, direction: "read" }] : []);
  switch (use) {
    case "read":
    case "write":
    case "both":
      return [{ text, direction: use }];
    case "remove":
    case "move":
      return [{ text, direction: use === "move" ? "both" : "write", effect: "removed" }];
    case "guess":
    case "peek": {
      const direction = use === "peek" ? "read" : "both";
      if (exists(context, text, directory)) return [{ text, direction }];
      const value = text.replace(/^\w+=/, "");
      // A file may also be named as `@file`, or before a colon as in `./data:/data`.
      const inner = (/^\w*@(.+)/.exec(value) ?? /^([~./][^:]*):/.exec(value))?.[1];
      const named = inner && exists(context, inner, directory) ? [{ text: inner, direction } as const] : [];
      return [...named, ...guessed(value, direction)];
    }
    case "revision": {
      const path = /^(?::\([^)]*\)|:\d:|(?:[^:]{2,}|@|):(?![(/!^]))(.+)/s.exec(text)?.[1];
      return path && !/^:\([^)]*exclude/.test(text) ? read(path) : guessed(text, "read");
    }
    case "range":
      return text.includes(":") ? read(text.slice(text.lastIndexOf(":") + 1)) : [];
    case "url":
      return read(/^file:(?:\/\/[^/]*)?([^?#]*)/i.exec(text)?.[1]?.replace(/%([0-7][\da-f])/gi, decodeURIComponent));
    case "download": {
      const [address = ""] = text.split(/[?#]/, 1);
      const name = address.slice(address.lastIndexOf("/") + 1) || ".";
      return [...accessesOf({ ...used, use: "url" }, context, directory), { text: name, direction: "write" }];
    }
    case "data":
      return read(/^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)"?([^;"]*)/.exec(text)?.[1]);
    case "awk":
      return [...text.matchAll(AWK_REDIRECT)].flatMap(([, getline, file = ""]): Access[] =>
        getline ? read(file) : [{ text: file, direction: "write", effect: "redirect" }],
      );
    case "sed":
      if (text === UNKNOWN) cannotRead(context, word.span, "its sed script is computed");
      return sedEffects(text).flatMap((effect): Access[] => {
        if (effect.kind === "runs") cannotRead(context, word.span, "its sed script runs a command");
        else if (effect.kind === "read") return read(effect.file);
        else return [{ text: effect.file, direction: "write", effect: "redirect" }];
        return [];
      });
    default:
      return [];
  }
}

function scriptOf({ word, use }: UsedWord, context: Context): Word | undefined {
  if (use !== "config") return use === "runs" ? word : undefined;
  const [key = ""] = word.text.split("=", 1);
  const value = word.text.slice(key.length + 1);
  if (value.startsWith("!")) return { ...word, text: value.slice(1) };
  if (/^alias\./i.test(key)) return { ...word, text: `git ${value}` };
  if (key.includes(UNKNOWN)) cannotRead(context, word.span, "a setting that it gives to git is computed");
  return COMMAND_KEYS.test(key) && !RUNS_NOTHING.test(value) ? { ...word, text: value } : undefined;
}

/** A copy into a directory creates each source's name there. */
function addTarget(target: Word, usage: Usage, context: Context, directory: string): void {
  const { disk } = context;
  const sources = usage.uses.filter(({ use, isOperand }) => isOperand && use !== "target");
  const isDirectory =
    sources.length > 1 || target.text.endsWith("/") || exists(context, `${target.text}/`, directory) === "directory";
  addFile(context, target, directory, "write", isDirectory ? undefined : "created");
  for (const { word } of isDirectory ? sources : []) {
    const text = `${target.text.replace(/\/$/, "")}/${baseName(word.text, disk.platform)}`;
    addFile(context, { ...target, text }, directory, "write", "created");
  }
}

export function touchFiles(
  usage: Usage,
  declared: Direction | "none" | undefined,
  startDirectory: string,
  context: Context,
): Touched {
  const { disk } = context;
  const touched: Touched = { outside: new Map(), scripts: [] };
  let directory = startDirectory;
  for (const used of usage.uses) {
    const { word, use, isOperand } = used;
    if (use === "text" || word.text === "-" || (isOperand && declared === "none")) continue;
    const script = scriptOf(used, context);
    if (script) touched.scripts.push(script);
    else if (use === "target") addTarget(word, usage, context, directory);
    else if (use === "directory") directory = addFile(context, word, directory, usage.readOnly ? "read" : "both");
    // The shell leaves `--file=~/x` alone, but many programs do not.
    const expanded = isOperand
      ? used
      : { ...used, word: { ...word, text: expandHome(word.text, disk.home, disk.platform) } };
    // `tar -C` moves its operands but not its archive, so an option's file is looked for in both places.
    for (const from of isOperand || directory === startDirectory ? [directory] : [startDirectory, directory]) {
      for (const { text, direction, effect } of accessesOf(expanded, context, from)) {
        const overridden = isOperand && declared !== "none" ? declared : undefined;
        addFile(context, { ...word, text }, from, overridden ?? direction, effect);
      }
    }
    const isWholePath =
      isOperand && context.analysis.files.at(-1)?.span === word.span && !isListed(use, "sed awk download");
    const absolute = isWholePath ? spellingOutside(disk, pathOf(context, word.text, directory)) : undefined;
    if (absolute !== undefined && absolute !== word.text) touched.outside.set(word, absolute);
  }
  return touched;
}

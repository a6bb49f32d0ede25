// From the uses of a command's arguments to the files that it touches and the commands that it starts.

import { UNKNOWN } from "../basics/unknown.js";
import { spellingOutside } from "../paths/shell-path.js";
import { baseName, expandHome, isAbsolute } from "../paths/syntax.js";
import type { Usage, UsedWord } from "./arguments.js";
import { addFile, cannotRead, type Frame, pathOf } from "./frame.js";
import { isListed } from "./options.js";
import { sedEffects } from "./sed.js";
import type { Direction, FileAccess, Word } from "./types.js";
import { RUNS_NOTHING } from "./variables.js";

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

function exists(frame: Frame, token: string, base: string): "file" | "directory" | "link" | undefined {
  const { disk } = frame.reading;
  const path = pathOf(frame, token, base);
  if (!isAbsolute(path, disk.platform)) return undefined;
  return /^[^\\/.][^\\/]*$/.test(token) ? disk.kind(path) : disk.resolve(path).kind;
}

function looksLikePath(frame: Frame, token: string, base: string): boolean {
  const { platform, fs } = frame.reading.disk;
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(token)) return false;
  if (token[0] === "/" && platform !== "win32") {
    const first = /^\/+[^/]*/.exec(token)?.[0] ?? token;
    // With no disk to look at, nothing rules a path out.
    return !fs || first.includes(UNKNOWN) || exists(frame, first, base) !== undefined;
  }
  // Windows programs take switches such as /F, which Git Bash users also write as //F.
  const isSwitch = platform === "win32" && /^\/([a-z?]|\/\w+)$/i.test(token);
  const shape = platform === "win32" ? /^[~.]|^[a-z]:|[\\/]/i : /^[~.]|\//;
  return (!isSwitch && shape.test(token)) || exists(frame, token, base) !== undefined;
}

function accessesOf(used: UsedWord, frame: Frame, base: string): Access[] {
  const { word, use } = used;
  const { text } = word;
  const guessed = (token: string, direction: Direction): Access[] =>
    looksLikePath(frame, token, base) ? [{ text: token, direction }] : [];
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
      if (exists(frame, text, base)) return [{ text, direction }];
      const value = text.replace(/^\w+=/, "");
      // A file may also be named as `@file`, or before a colon as in `./data:/data`.
      const inner = (/^\w*@(.+)/.exec(value) ?? /^([~./][^:]*):/.exec(value))?.[1];
      const named = inner && exists(frame, inner, base) ? [{ text: inner, direction } as const] : [];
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
      return [...accessesOf({ ...used, use: "url" }, frame, base), { text: name, direction: "write" }];
    }
    case "data":
      return read(/^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)"?([^;"]*)/.exec(text)?.[1]);
    case "awk":
      return [...text.matchAll(AWK_REDIRECT)].flatMap(([, getline, file = ""]): Access[] =>
        getline ? read(file) : [{ text: file, direction: "write", effect: "redirect" }],
      );
    case "sed":
      if (text === UNKNOWN) cannotRead(frame, word.span, "its sed script is computed");
      return sedEffects(text).flatMap((effect): Access[] => {
        if (effect.kind === "runs") cannotRead(frame, word.span, "its sed script runs a command");
        else if (effect.kind === "read") return read(effect.file);
        else return [{ text: effect.file, direction: "write", effect: "redirect" }];
        return [];
      });
    default:
      return [];
  }
}

function scriptOf({ word, use }: UsedWord, frame: Frame): Word | undefined {
  if (use !== "config") return use === "runs" ? word : undefined;
  const [key = ""] = word.text.split("=", 1);
  const value = word.text.slice(key.length + 1);
  if (value.startsWith("!")) return { ...word, text: value.slice(1) };
  if (/^alias\./i.test(key)) return { ...word, text: `git ${value}` };
  if (key.includes(UNKNOWN)) cannotRead(frame, word.span, "a setting that it gives to git is computed");
  return COMMAND_KEYS.test(key) && !RUNS_NOTHING.test(value) ? { ...word, text: value } : undefined;
}

/** A copy into a directory creates each source's name there. */
function addTarget(target: Word, usage: Usage, frame: Frame, base: string): void {
  const { disk } = frame.reading;
  const sources = usage.uses.filter(({ use, isOperand }) => isOperand && use !== "target");
  const isDirectory =
    sources.length > 1 || target.text.endsWith("/") || exists(frame, `${target.text}/`, base) === "directory";
  addFile(frame, target, base, "write", isDirectory ? undefined : "created");
  for (const { word } of isDirectory ? sources : []) {
    const text = `${target.text.replace(/\/$/, "")}/${baseName(word.text, disk.platform)}`;
    addFile(frame, { ...target, text }, base, "write", "created");
  }
}

export function touchFiles(
  usage: Usage,
  declared: Direction | "none" | undefined,
  startBase: string,
  frame: Frame,
): Touched {
  const { disk } = frame.reading;
  const touched: Touched = { outside: new Map(), scripts: [] };
  let base = startBase;
  for (const used of usage.uses) {
    const { word, use, isOperand } = used;
    if (use === "text" || word.text === "-" || (isOperand && declared === "none")) continue;
    const script = scriptOf(used, frame);
    if (script) touched.scripts.push(script);
    else if (use === "target") addTarget(word, usage, frame, base);
    else if (use === "directory") base = addFile(frame, word, base, usage.readOnly ? "read" : "both");
    // The shell leaves `--file=~/x` alone, but many programs do not.
    const expanded = isOperand
      ? used
      : { ...used, word: { ...word, text: expandHome(word.text, disk.home, disk.platform) } };
    // `tar -C` moves its operands but not its archive, so an option's file is looked for in both places.
    for (const from of isOperand || base === startBase ? [base] : [startBase, base]) {
      for (const { text, direction, effect } of accessesOf(expanded, frame, from)) {
        const overridden = isOperand && declared !== "none" ? declared : undefined;
        addFile(frame, { ...word, text }, from, overridden ?? direction, effect);
      }
    }
    const isWholePath =
      isOperand && frame.reading.files.at(-1)?.span === word.span && !isListed(use, "sed awk download");
    const absolute = isWholePath ? spellingOutside(disk, pathOf(frame, word.text, base)) : undefined;
    if (absolute !== undefined && absolute !== word.text) touched.outside.set(word, absolute);
  }
  return touched;
}

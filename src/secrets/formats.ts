// Reads a secret file's text as keys and values.
import type * as Dotenv from "dotenv";
import { type ParseError, parse as parseJsonWithComments } from "jsonc-parser";
import type * as Toml from "smol-toml";
import type * as Yaml from "yaml";
import { isRecord } from "../basics/records.js";
import type { Secret } from "../engine/secrets.js";
import { looksRandom } from "./random.js";
import { type Pair, secretsAmong } from "./values.js";

/** The bundler turns each into a module that is only evaluated when a file needs it. */
declare const require: ((name: "dotenv") => typeof Dotenv) &
  ((name: "smol-toml") => typeof Toml) &
  ((name: "yaml") => typeof Yaml);

/** A file of data with more values than this is taken to be full of ids and hashes. */
const MANY_VALUES = 200;
const FULL_OF_IDS = /^\.claude\.json|\.tfstate/;
/** The parser takes about a second for a megabyte. */
const MOST_YAML = 128 * 1024;
const MOST_SECRETS = 1000;

function parseJson(text: string): unknown {
  try {
    // Many times faster, where it is enough.
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    const data: unknown = parseJsonWithComments(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length > 0) throw new SyntaxError("not JSON");
    return data;
  }
}

function parseYaml(text: string): unknown {
  if (text.length > MOST_YAML) throw new RangeError("too much YAML");
  // With `failsafe`, a password of digits stays as it was written.
  const documents = require("yaml").parseAllDocuments(text, { schema: "failsafe", logLevel: "silent" });
  return documents.map((document) => {
    if (document.errors.length > 0) throw new SyntaxError("not YAML");
    return document.toJS();
  });
}

/** A value may be a whole document, as a service account's key in a variable is. */
function withInnerJson(pair: Pair): Pair[] {
  if (!/^\s*(\{\s*"|\[\s*["{])/.test(pair.value)) return [pair];
  try {
    return pairsInData(JSON.parse(pair.value), pair.key);
  } catch {
    return pairsInBrokenJson(pair.value);
  }
}

/** In a list, `"--token", "…"` and `"TOKEN=…"` bring their own keys. */
function pairsInItem(item: unknown, before: unknown, key: string): Pair[] {
  if (typeof item !== "string") return pairsInData(item, key);
  const [, name, value = item] = /^-{0,2}([\w.-]{1,64})(?:=(?!=|$)|: )(.*)$/s.exec(item) ?? [];
  const option = typeof before === "string" ? /^--([\w-]+)$/.exec(before)?.[1] : undefined;
  return withInnerJson({ key: name ?? option ?? key, value });
}

function pairsInData(data: unknown, key: string): Pair[] {
  if (typeof data === "string" || typeof data === "number") return withInnerJson({ key, value: String(data) });
  if (Array.isArray(data)) return data.flatMap((item, at) => pairsInItem(item, data[at - 1], key));
  if (!isRecord(data)) return [];
  // A `value` is named by the `name` beside it, or else by the key above.
  const ofValue = typeof data.name === "string" ? data.name : key;
  return Object.entries(data).flatMap(([name, inner]) => pairsInData(inner, name === "value" ? ofValue : name));
}

const pairsInBrokenJson = (text: string): Pair[] =>
  [...text.matchAll(/"([\w.-]{1,100})"\s*:\s*"((?:[^"\\\n]|\\.)*)/g)].map(([, key = "", value = ""]) => ({
    key,
    value,
  }));

const parseEnv = (text: string): Record<string, string> => require("dotenv").parse(text, { fast: true });

/** A line that is commented out often holds a key that still works. */
const LINE_START = /^[\s#;]*(?:- )?(?:(?:export|set|const|let|var|readonly|declare -x) +)?/;
/** The key may be as odd as npm's `//host/:_authToken`. */
const ASSIGNMENT = /^["']?([\w.@/:$-]{1,200}?)["']?(?:\s*=(?!=)|:\s)\s*(\S.*)/;
const QUOTED = /^(["'`])((?:\\.|(?!\1)[^\\])*)\1/;

/** For what dotenv passes over: INI, a key that is set twice, and a `#` that only dotenv takes for a comment. */
function pairInLine(line: string, onlyQuoted: boolean): Pair[] {
  const [, key, rest = ""] = ASSIGNMENT.exec(line.replace(LINE_START, "")) ?? [];
  if (key === undefined) return [];
  const quoted = QUOTED.exec(rest)?.[2];
  if (quoted !== undefined) return [{ key, value: quoted }];
  const [value = ""] = rest.split(/(?:^|\s)[#;]/, 1);
  const isProse = /^\s*[#;]/.test(line) && /\s/.test(value.trim());
  return onlyQuoted || isProse || /^["'`]/.test(rest) ? [] : [{ key, value: value.trim() }];
}

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/** `.env`, INI and their like. */
function pairsInLines(text: string): Pair[] {
  const byLine = linesOf(text).flatMap((line) => pairInLine(line, false));
  // dotenv reads a value of several lines, and escapes. It also takes INI's `; comment` for part of the value.
  const byDotenv = Object.entries(parseEnv(text)).map(([key, value]) => ({ key, value }));
  const read = new Set(byLine.map(({ value }) => value));
  const isNew = ({ value }: Pair): boolean => !read.has(value) && !read.has(value.split(/\s;/, 1)[0]?.trim() ?? "");
  return [...byLine, ...byDotenv.filter(isNew)].flatMap(withInnerJson);
}

const pairsInNetrc = (text: string): Pair[] =>
  [...text.matchAll(/(?<!\S)password\s+(?:"((?:[^"\\]|\\.)*)"|(\S+))/g)].map(([, quoted, bare = ""]) => ({
    key: "password",
    value: quoted?.replace(/\\(.)/g, "$1") ?? bare,
  }));

/** Each line is `host:port:database:user:password`, and a backslash escapes. */
const pairsInPgpass = (text: string): Pair[] =>
  linesOf(text).flatMap((line) => {
    const written = /^(?:(?:[^:\\]|\\.)*:){4}(.+)/.exec(line)?.[1];
    if (written === undefined || /^# /.test(line)) return [];
    return [written, written.replace(/\\(.)/g, "$1")].map((value) => ({ key: "password", value }));
  });

/** A file of no known format: a token, a key, a list of URLs, or lines with keys. */
function pairsInAnyText(text: string, name: string): Pair[] {
  const whole = text.trim();
  if (/^\S+$/.test(whole) && !/^#|^[\w.@/:-]+=[^=]|^[A-Z_]+=$/.test(whole))
    return [{ key: name, value: whole, isSecret: true }];
  // A block's lines are judged by its kind. PuTTY's files have no blocks, but say where their public lines are.
  const rest = text.replace(/(?<![^\n])(?:-----BEGIN .*?(?:-----END |$)|Public-Lines:.*?(?:Private-Lines:|$))/gs, "");
  const lines = linesOf(rest).map((line) => line.trim());
  const isKeyLine = (line: string): boolean =>
    lines.length <= MANY_VALUES && /^[\w+/.-]{20,}=*$/.test(line) && looksRandom(line);
  const bare = lines.filter((line) => /^\w+:\/\/\S+$/.test(line) || isKeyLine(line));
  const blocks = text.includes("-----BEGIN ") ? [text] : [];
  return [...pairsInLines(rest), ...[...bare, ...blocks].map((value) => ({ key: name, value }))];
}

const CODE = /\.([cm]?[jt]sx?|py|rb|php|go|rs|java|kt|swift|cs|c|h|cpp|exs?|lua|html|md)$/;

/** By the file's name. The first that matches reads it. */
const PLAIN_FORMATS: readonly [RegExp, (text: string, name: string) => Pair[]][] = [
  [/\.(pub|log|map)$|^(known_hosts|authorized_keys|allowed_signers)/, () => []],
  [/^[._]netrc/, pairsInNetrc],
  [/^\.?pgpass/, pairsInPgpass],
  // In code, what is not in quotes is an expression.
  [CODE, (text) => linesOf(text).flatMap((line) => pairInLine(line, true))],
];

type DataFormat = { called: string; name: RegExp; start?: RegExp; parse(text: string): unknown };

const DATA_FORMATS: readonly DataFormat[] = [
  { called: "JSON", name: /\.(jsonc?|tfstate)(\.|$)/, start: /^\s*\{\s*["/]/, parse: parseJson },
  { called: "YAML", name: /\.ya?ml(\.|$)/, start: /^(---\r?\n|apiVersion:)/, parse: parseYaml },
  { called: "TOML", name: /\.toml(\.|$)/, parse: (text) => require("smol-toml").parse(text) },
];

/** `problem` says why some may be missing. A parser's own message is never passed on, since it may quote the text. */
export type Reading = { secrets: readonly Secret[]; problem?: string | undefined };

function readData(format: DataFormat, text: string, name: string): Reading {
  let pairs: Pair[];
  let problem: string | undefined;
  try {
    pairs = pairsInData(format.parse(text), name);
  } catch {
    pairs = [...pairsInBrokenJson(text), ...pairsInAnyText(text, name)];
    problem = `it could not be read as ${format.called}, so only its lines with a key and a value were`;
  }
  return { secrets: secretsAmong(pairs, pairs.length > MANY_VALUES || FULL_OF_IDS.test(name)), problem };
}

function readAll(text: string, name: string): Reading {
  const lower = name.toLowerCase();
  const plain = PLAIN_FORMATS.find(([pattern]) => pattern.test(lower))?.[1];
  const data =
    DATA_FORMATS.find((each) => each.name.test(lower)) ?? DATA_FORMATS.find(({ start }) => start?.test(text));
  if (data && !plain) return readData(data, text, name);
  return { secrets: secretsAmong((plain ?? pairsInAnyText)(text, name), false) };
}

/** `name` is the file's, without its folder. */
export function secretsInFile(name: string, text: string): Reading {
  if (text.includes("\0")) return { secrets: [], problem: "it is not text" };
  const { secrets: all, problem } = readAll(text, name);
  const secrets = [...new Map(all.toReversed().map((each) => [`${each.name} ${each.value}`, each])).values()].reverse();
  if (secrets.length <= MOST_SECRETS) return { secrets, problem };
  return { secrets: secrets.slice(0, MOST_SECRETS), problem: "only its first 1,000 secrets are masked" };
}

/** A variable counts by its name, or for a URL's password. Many hold ids that look random. */
export const secretsInVariable = (key: string, value: string): Secret[] =>
  secretsAmong(withInnerJson({ key, value }), true);

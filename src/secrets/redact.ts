// Masks the secrets in a command that we log or show. Nobody edits that text, so this goes further than the table of
// shapes: it also takes short values, and the options of some programs.
import { anchorsIn, findShapes } from "./shapes.js";

const MASK = "[redacted]";

const SECRET_KEY =
  /authorization|token|secret|passw(or)?d|passphrase|credential|cookie|bearer|api.?key|(key|auth)[_\d]*$|(^|[_.-])(pat|pwd?|(pg|ssh)?pass|sig|signature)[_\d]*$/i;

/** The word in a mask, `[secret:NAME]`, is no key. */
const KEY = String.raw`(?<![\w.-])(?!(?<=\[)secret:[\w.-]{1,200}\])([\w.-]{1,80})`;
/** A string in escaped quotes, as in JSON inside a shell string. */
const ESCAPED = String.raw`\\"(?:[^\\]|\\[^"])*(?:\\")?`;
/** A quote that a space or an operator follows ends an enclosing string, and opens none. */
const QUOTED = String.raw`"(?![\s;&|)])[^"]*"|'(?![\s;&|)])[^']*'`;
/** What follows in the same word. */
const REST = String.raw`(?:${QUOTED}|\\[^"]|[^\s"'&;|\\])*`;
/** A shell word. */
const VALUE = String.raw`${ESCAPED}|(?:\$?"(?:[^"\\]|\\[\s\S])*"?|\$?'[^']*'?|\$\([^)]*\)?|\\[\s\S]|[^\s"'&;|\\])${REST}`;

/** `example` holds a secret, marked «so», that no other pattern finds. The tests run each one. */
type Described = { name: string; example: string };

/** A key, a separator, then a value, which is masked if the key tells of a secret. */
export const KEYED_SECRETS: readonly (Described & { separator: string; value: string })[] = [
  {
    name: "a property in JSON",
    example: '{"token": «"hunter2"», "a": 1}',
    separator: String.raw`(\\?["']\s*:\s*)`,
    value: String.raw`${ESCAPED}|"(?:[^"\\]|\\.)*"?|'[^']*'?|[\w.+-]+`,
  },
  {
    name: "an assignment",
    example: "API_KEY=«hunter2» make",
    separator: String.raw`(\]?[ \t]*\+?=(?:[ \t]+(?=["'])|(?<= =)[ \t]+)?)`,
    value: VALUE,
  },
  {
    name: "a header, or a line of YAML",
    example: "curl -H 'Cookie: «id hunter2»' example.com",
    separator: String.raw`(:[ \t]*)(?!//)`,
    value: String.raw`(?:${QUOTED}|[^"'\n]+)${REST}`,
  },
  {
    name: "an option, with its value in the next word",
    example: "deploy --password «hunter2» now",
    separator: String.raw`(?<=(?:^|[\s"'])--?[\w.-]+)(["']?(?:[ \t]|\\\n)+)(?!-)`,
    value: VALUE,
  },
  {
    name: "a setting, with its value in the next word",
    example: "aws configure set aws_secret_access_key «hunter2»",
    separator: String.raw`(?<=\b(?:set|setx|setenv) \S{1,200})([ \t]+)(?!-)`,
    value: VALUE,
  },
];

/** Secrets known by where they stand. The first group is kept, and the rest of the match is masked. */
export const BARE_SECRETS: readonly (Described & { pattern: RegExp })[] = [
  {
    name: "HTTP credentials after their scheme",
    example: "echo Bearer «hunter2»",
    pattern: /((?:\b(?:Bearer|Basic)|: *bearer) +)[\w.~+/=-]{6,}/g,
  },
  {
    name: "the password in a user option",
    example: "curl -u kim:«hunter2» example.com",
    pattern:
      /((?:^|\s)(?:-[a-zA-Z]{0,8}u ?|--user[ =]|--proxy-user[ =])["']?[^\s:"']{0,80}:)(?:(?<=["'][^\s"']*)[^"']+|[^\s"']+)/g,
  },
  {
    name: "curl's cookies, Redis's password and the body of a GitHub secret",
    example: "redis-cli -a «hunter2» ping",
    pattern:
      /(\bcurl\b[^|;&\n]{0,200}? -b |\bredis-cli\b[^|;&\n]{0,200}? -a |\bgh secret\b[^|;&\n]{0,200}? (?:-b|--body) )(?:"[^"]*"?|'[^']*'?|\S+)/g,
  },
  {
    name: "-p, for the programs where it is a password",
    example: "mysql -p«hunter2» shop",
    pattern: /(\b(?:mysql\w*|mariadb|sshpass|docker login)\b[^|;&\n]{0,200}? -p ?)[^\s-]\S*/g,
  },
];

const KEYED_PATTERNS = KEYED_SECRETS.map(({ separator, value }) => ({
  key: new RegExp(KEY + separator, "g"),
  value: new RegExp(value, "y"),
}));

function maskKeyed(text: string, { key, value }: { key: RegExp; value: RegExp }): string {
  let masked = "";
  let copied = 0;
  for (const match of text.matchAll(key)) {
    const start = match.index + match[0].length;
    value.lastIndex = start;
    if (match.index < copied || !SECRET_KEY.test(match[1] ?? "") || !value.test(text)) continue;
    masked += text.slice(copied, start) + MASK;
    copied = value.lastIndex;
  }
  return masked + text.slice(copied);
}

function maskShapes(text: string): string {
  let masked = "";
  let copied = 0;
  for (const { start, end } of findShapes(text, anchorsIn(text), true)) {
    masked += text.slice(copied, start) + MASK;
    copied = end;
  }
  return masked + text.slice(copied);
}

export function redact(text: string): string {
  const withoutBare = BARE_SECRETS.reduce(
    (masked, { pattern }) => masked.replace(pattern, `$1${MASK}`),
    maskShapes(text),
  );
  return KEYED_PATTERNS.reduce(maskKeyed, withoutBare);
}

type Mask = (text: string) => string;

function withMaskedKeys(value: unknown, mask: Mask): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (Object.keys(value).every((key) => mask(key) === key)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [mask(key), inner]));
}

/** A replacer for `JSON.stringify` that masks secrets and cuts each string to `width`. `mask` sees it uncut. */
export function redacting(width: number, mask: Mask = (text) => text): (key: string, value: unknown) => unknown {
  return (key, value) => {
    if (SECRET_KEY.test(key) && value !== undefined && value !== null) return MASK;
    if (typeof value !== "string") return withMaskedKeys(value, mask);
    const text = mask(value);
    // The margin keeps the end of a secret that straddles the cut in view of its pattern.
    const masked = redact(text.slice(0, width + 4096));
    return text.length > width + 4096 || masked.length > width ? `${masked.slice(0, width)}…` : masked;
  };
}

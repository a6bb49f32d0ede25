// A long random literal that is assigned to a secret's name, in a file of settings or in a program.
import { isSecretName } from "../../basics/secret-name.js";
import { isJumble, isPlaceholder, looksRandom } from "../random.js";
import { COLOUR, ENOUGH, isCutAt, matchAt, type Shape, type Sighting } from "./shape.js";

const LONGEST_NAME = 64;
const QUOTE = String.raw`\\{0,3}["'\x60]`;
const GAP = String.raw`(?:[ \t]|${COLOUR}){0,40}`;
const NEXT_LINE = String.raw`\r?\n[ \t+-]{1,40}`;

/** What may stand between a name and its value. */
const SEPARATORS = [
  // A k8s manifest or a task definition, where the name is itself a value.
  String.raw`(?:${QUOTE})?,?\s{1,40}"?value"?: ?`,
  // A declaration with a type, in TypeScript, Python, Rust or Go.
  String.raw`(?:: ?[&\w' ]{1,20}| string) = `,
  // YAML's folded string.
  `: [>|]-?${NEXT_LINE}`,
  // An assignment, a property, a comparison or a fallback. A formatter moves a long string to the next line.
  String.raw`(?:${QUOTE})?\]?${GAP}(?:=>|[:?]?=|===?|:|\|\||\?\?)${GAP}(?:${NEXT_LINE}(?=["'\x60]))?`,
  // The next argument, as in `define("KEY", "…")`, and the next attribute or the content in XML.
  String.raw`(?<=\(["'][\w.-]{1,64})["'], ?(?=["'])|" value=|(?<=<[\w.-]{1,64})>`,
  // The next word after an option, a Dockerfile's or C's name, or .netrc's keyword.
  String.raw`(?<=--[a-z-]{1,64}|(?:ENV|define) \w{1,64}|\bpassword) `,
];

/** From an anchor, over the rest of the name, to the value. Most anchors in a text get no further than this. */
const LEAD = new RegExp(
  String.raw`([\w-]{1,${LONGEST_NAME}})(?![\w-])(${SEPARATORS.join("|")})(?:[bru@]?(${QUOTE}))?(?=[^\s"'\x60]{4}\S{8})`,
  "y",
);
/** The part of the name before the anchor. It starts after an escape, grep's `-12-`, or an option's dashes. */
const NAME_START = new RegExp(
  String.raw`(?<=(?:^|\\[nrt]|${COLOUR}|\w-\d{1,6}-|[^\w.\\-])-{0,2}([\w.-]{0,${LONGEST_NAME}}?))`,
  "y",
);

/** A string's content, by its quote. It has no spaces, and no escapes but those of a slash and a backslash. */
const IN_QUOTES: Record<string, RegExp> = {
  '"': /[^\s"\\]+(?:\\[/\\][^\s"\\]+){0,200}(?=\\{0,3}")/y,
  "'": /[^\s'\\]+(?:\\[/\\][^\s'\\]+){0,200}(?=\\?')/y,
  "`": /[^\s`\\]+(?=`)/y,
};
/** In a listing of the environment, the value is the rest of the line, whatever signs it holds. */
const REST_OF_LINE = /(?<=(?:^|[\s+:-])[A-Z][A-Z\d_]{0,64}=)(?:[^\s"'`;&\\]|&(?!&)){12,200}(?=\r?\n|$)/y;
const WORD = /[\w+/=~!@#$%^*-]+(?:[.:][\w+/=~!@#$%^*-]+){0,8}/y;

/** With one of these in its name, a key or a token is there to identify something, or to be shown. */
const HARMLESS = [
  /(^|_)(public|pub|publishable)_((api|anon|access)_)?(key|token)/i,
  /(^|_)((site|cache|idempotency|partition|sort|row|foreign|object)_key|(page|next|continuation)_token)|tokeniz/i,
  /_(ids?|hash|sha\d*|digest|checksum|fingerprint|thumbprint|commit|rev|version|name|address|pattern|regex|chars)$/i,
];
/** Packages and modules are called `auth` or `cookie` too, and a list of those gives each its hash. */
const TELLING = /(secret|token|passw(or)?d|passphrase|pwd|authorization|[a-z]_?key)(_|\d*$)/i;
const HASH = /^([\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/;

const inWords = (name: string): string => name.replace(/([a-z\d])([A-Z])/g, "$1_$2").replace(/[.-]/g, "_");

function tellsOfSecret(name: string): boolean {
  const words = inWords(name);
  return (
    (isSecretName(words) || /(^|_)(pwd|authorization)$/i.test(words)) && !HARMLESS.some((form) => form.test(words))
  );
}

/** Whether a random value under this name is more likely to be a hash or an id. */
function identifies(name: string, value: string, quoted: boolean): boolean {
  if (/^[A-Z\d_]+$/.test(name)) return false;
  if (/^(\w+\.)*keys?$/i.test(name) && !/(api|secret|private|access)\.key$/i.test(name))
    return value.length < 32 || /^[\da-f]+$|[^\w+/=-]/.test(value);
  // CocoaPods lists `SomeToken: hash`.
  const isPod = !quoted && value.length === 40 && /^[A-Z][A-Za-z]+$/.test(name);
  return HASH.test(value) && (isPod || !TELLING.test(inWords(name)));
}

/** Parts of a program that make no words: a pattern, a call, a chain of short names, or a commit after an address. */
const CODE = /a-z|A-Z|0-9|\(\?[:=!<]|^[\w.$]+[([].*[)\]],?$|#[\da-f]{40}$/;

function valueAt(text: string, at: number, quote: string | undefined): { value: string; isWhole: boolean } {
  const whole = matchAt(IN_QUOTES[quote?.at(-1) ?? ""] ?? REST_OF_LINE, text, at)?.[0];
  const value = whole ?? matchAt(WORD, text, at)?.[0] ?? "";
  return { value: value.slice(0, value.search(/\.\.\.|…|$/)), isWhole: whole !== undefined };
}

function find(text: string, at: number): Sighting | undefined {
  const [lead, rest, , quote] = matchAt(LEAD, text, at) ?? [];
  if (lead === undefined) return undefined;
  const before = matchAt(NAME_START, text, at)?.[1];
  const name = `${before}${rest}`;
  const start = at + lead.length;
  if (before === undefined || !tellsOfSecret(name) || looksRandom(name))
    return { secrets: [], read: at + (rest?.length ?? 0) };

  const { value, isWhole } = valueAt(text, start, quote);
  const end = start + value.length;
  const isRandom =
    looksRandom(value) || (value.length >= ENOUGH && isCutAt(text, end) && /^\w{1,15}$/.test(value) && isJumble(value));
  // Without quotes it may be an expression, which has no long stretch of random characters and may go on.
  const isLiteral = isWhole || (!/[([]/.test(text.charAt(end)) && (value.match(/[\w+/-]{12,}/g) ?? []).some(isJumble));
  // After a slash, the name is a file's or a package's.
  const isListed =
    HASH.test(value) && /\w\/$/.test(text.slice(Math.max(0, at - before.length - 2), at - before.length));
  const isHarmless = isListed || identifies(name, value, quote !== undefined) || CODE.test(value.slice(0, 256));
  const isSecret = isRandom && isLiteral && !isHarmless && !isPlaceholder(value);
  const key = name.replace(/^(this|self|process\.env)\./, "");
  return { secrets: isSecret ? [{ start, end, name: key }] : [], read: isSecret || !isWhole ? end : start };
}

export const ASSIGNED: Shape = {
  name: "assigned",
  anchors: ["key", "token", "secret", "pass", "pwd", "auth", "credential", "cookie", "_pat"],
  examples: [
    "export AWS_SECRET_ACCESS_KEY=«k{39b}» # rotated",
    "SECRET_KEY=«{9}(&{9}#){9}»\nPORT=3000",
    "config/app.env-12-API_KEY=«{32h}»",
    '//apiKey = "«{32h}»";',
    "AZURE_STORAGE_KEY=«{86b}==»",
    "PAGE_ACCESS_TOKEN=«{60}»",
    "GH_PAT=«{40h}»;make",
    '{"clientSecret":"«{16}\\/{16}»","a":1}',
    '"{\\"api_key\\": \\"«{32h}»\\"}"',
    "db:\n  password: «{24}»\n  port: 5432",
    "token: >-\n  «{40}»",
    "- name: API_KEY\n  value: «{32}»",
    "signing-key = '«{12}!<{12}»'",
    "const apiKey: string = `«{32}»`;",
    'const sessionSecret =\n    "«{64h}»";',
    'token := "«{32}»"',
    'process.env.JWT_SECRET ?? "«{32}»"',
    "define('AUTH_KEY', '«{40}»');",
    "<password>«{24}»</password>",
    "deploy --api-token «{32}» now",
    "machine example.com login kim password «{24}»",
    "GET /a?access_token=«{32}»&page=2",
    "X-Api-Key: «{32}»\r\n",
    "expected { apiKey: '«{13}»…' }",
  ],
  find,
};

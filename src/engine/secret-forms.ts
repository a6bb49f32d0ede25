// What the scanner looks for, given a value: the forms that programs print it in, and which parts of those tell much.

/** A shorter value is ignored. Like all lengths here, it counts UTF-16 units. */
export const MIN_LENGTH = 8;
/** This many of a form's characters in a row are masked. As in assembly/secrets.ts. */
const RUN = 12;

/** The runs of `text` are looked for. Those that overlap are masked if together they are as long as one needs. */
type Part = { text: string; need: number };

/** Longer than any string. */
const NEVER = 2 ** 31;

/** No URL or JSON encoder changes these. */
const PLAIN = /^[\w.-]*$/;

/** Encoders differ in the bytes that they escape. */
const URL_ESCAPES = [
  /[^\w.~!*'()-]/g, // encodeURIComponent
  /[^\w.~!*'();/?:@&=+$,#-]/g, // encodeURI
  /[^\w.~!*'()$&+,%-]/g, // A URL's password
  /[^\w.~-]/g, // All that RFC 3986 reserves
  /[^\w.~/-]/g, // Python's quote
  /[^\w.*-]/g, // URLSearchParams
];

/** What encoders escape beyond `JSON.stringify`. */
const JSON_ESCAPES = [
  /[\x7f-\uffff]/g, // Python
  /[/\x80-\uffff]/g, // PHP
  /[<>&\u2028\u2029]/g, // Go
];

/** One character, as JSON or a URL spells it. */
const ESCAPE = /\\(?:u[\da-f]{4}|["\\/nrt])|%[\dA-F]{2}/g;
/** White space and padding, also in base64. */
const BLANK = /[\s=]|ICAg|PT09/g;
const SPACE = 0x20;

const hex = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, "0");

/** One character for each byte of UTF-8, as `btoa` takes them. */
const bytesOf = (value: string): string =>
  value.replace(/\P{ASCII}/gu, (character) => String.fromCharCode(...new TextEncoder().encode(character)));

/** In a longer text, a value starts at any of a group's three bytes, and shares its outer digits with others. */
function base64Forms(bytes: string): string[] {
  const forms = [0, 1, 2].flatMap((before) => {
    const encoded = btoa("\0".repeat(before) + bytes);
    const [start, end] = [Math.ceil((before * 4) / 3), ((before + bytes.length) * 4) / 3];
    const padded = encoded.slice(start);
    const inner = encoded.slice(start, Math.floor(end));
    // A form's runs cover those of its beginning, unless that is too short to have any.
    return inner.length >= RUN ? [padded] : [padded, encoded.slice(start, Math.ceil(end)), inner];
  });
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}

function urlForms(bytes: string): string[] {
  return URL_ESCAPES.flatMap((escaped) => {
    const form = bytes.replace(escaped, (byte) => `%${hex(byte, 2).toUpperCase()}`);
    return [form, form.replaceAll("%20", "+")];
  });
}

function jsonForms(value: string): string[] {
  const form = JSON.stringify(value).slice(1, -1);
  const escapeOf = (unit: string): string => (unit === "/" ? "\\/" : `\\u${hex(unit, 4)}`);
  return [form, ...JSON_ESCAPES.map((escaped) => form.replace(escaped, escapeOf))];
}

export function formsOf(value: string): string[] {
  const bytes = bytesOf(value);
  const escaped = PLAIN.test(value) ? [] : [...urlForms(bytes), ...jsonForms(value)];
  return [...new Set([value, ...base64Forms(bytes), ...escaped])];
}

/** The form at the same length, with spaces for what is blank, and each escape's character in all of its places. */
function plainly(form: string): string {
  const characterOf = (spelled: string): string =>
    spelled[0] === "%" ? String.fromCharCode(Number.parseInt(spelled.slice(1), 16)) : JSON.parse(`"${spelled}"`);
  return form
    .replace(ESCAPE, (spelled) => characterOf(spelled).repeat(spelled.length))
    .replace(BLANK, (blank) => " ".repeat(blank.length));
}

/** A run tells something if it has two different characters that are not blank. Neighbouring ones come joined. */
function tellingStretches(form: string): string[] {
  const text = plainly(form);
  const stretches: string[] = [];
  // Where the latest character that is not blank stands, and the latest that differs from that one.
  let [latest, latestAt, otherAt] = [SPACE, -1, -1];
  let from = -1;
  for (let at = 0; at < text.length; at++) {
    // Both halves of a surrogate pair stand for the same character.
    const before = at > 0 ? (text.codePointAt(at - 1) as number) : 0;
    const character = before > 0xffff ? before : (text.codePointAt(at) as number);
    if (character !== SPACE) {
      if (character !== latest) otherAt = latestAt;
      latest = character;
      latestAt = at;
    }
    const start = at + 1 - RUN;
    if (start < 0) continue;
    if (otherAt >= start && from < 0) from = start;
    if (otherAt < start && from >= 0) {
      stretches.push(form.slice(from, at));
      from = -1;
    }
  }
  return from < 0 ? stretches : [...stretches, form.slice(from)];
}

/** Indentation or a ruled line is masked only where it joins a run that tells something, or is the whole form. */
export function partsOf(form: string): Part[] {
  const telling = form.length <= RUN ? [form] : tellingStretches(form);
  const parts = telling.map((text) => ({ text, need: 0 }));
  if (telling[0] === form) return parts;
  if (telling.length > 0) return [...parts, { text: form, need: NEVER }];
  // The run that holds the form's first change stands for it, since ordinary text is least likely to have that one.
  const change = form.split("").findIndex((unit) => unit !== form[0]);
  const start = Math.max(change + 1 - RUN, 0);
  return [
    { text: form.slice(start, start + RUN), need: form.length },
    { text: form, need: NEVER },
  ];
}

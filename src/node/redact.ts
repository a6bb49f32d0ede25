// Masks the secrets that commands usually carry. A secret with no telling name beside it is not recognised.

const MASK = "[redacted]";

const SECRET_NAME =
  /authorization|token|secret|passw(or)?d|passphrase|credential|cookie|(key|auth)$|(^|[_.-])(pass|pwd|sig|signature)$/i;

const NAME = String.raw`(?<![\w.-])([\w.-]{1,80})`;
/** A string in escaped quotes, as in JSON inside a shell string. */
const ESCAPED = String.raw`\\"(?:[^\\]|\\[^"])*(?:\\")?`;
/** A shell word. */
const VALUE = String.raw`${ESCAPED}|(?:\$?"(?:[^"\\]|\\[\s\S])*"?|\$?'[^']*'?|\\[\s\S]|[^\s"'&;|\\])(?:"[^"\s]*"|'[^'\s]*'|\\[^"]|[^\s"'&;|\\])*`;

/** Each has a name, then a separator; the value after them goes if the name tells of a secret. */
const NAMED = [
  [String.raw`(\\?["']\s*:\s*)`, String.raw`${ESCAPED}|"(?:[^"\\]|\\.)*"?|'[^']*'?|[\w.+-]+`],
  ["(=| = )", VALUE],
  [String.raw`(:[ \t]*)(?!//)`, String.raw`[^"'\n]+`],
  [String.raw`(?<=(?:^|[\s"'])--?[\w.-]+)([ \t]+)(?!-)`, VALUE],
].map(([separator, value]) => ({ name: new RegExp(NAME + separator, "g"), value: new RegExp(value ?? "", "y") }));

const UNNAMED = [
  /(\b[a-z][a-z\d+]{1,20}:\/\/)[^\s/"']+(?=@)/gi,
  /(\b(?:Bearer|Basic) +)[\w.~+/=-]{6,}/g,
  /((?:^|\s)(?:-u ?|--user[ =]|--proxy-user[ =])["']?[^\s:"']{0,80}:)[^\s"']+/g,
  /(\b(?:mysql\w*|mariadb|sshpass|docker login)\b[^|;&\n]{0,200}? -p ?)[^\s-]\S*/g,
];

function maskNamed(text: string, { name, value }: (typeof NAMED)[number]): string {
  let masked = "";
  let copied = 0;
  for (const match of text.matchAll(name)) {
    const start = match.index + match[0].length;
    value.lastIndex = start;
    if (match.index < copied || !SECRET_NAME.test(match[1] ?? "") || !value.test(text)) continue;
    masked += text.slice(copied, start) + MASK;
    copied = value.lastIndex;
  }
  return masked + text.slice(copied);
}

export function redact(text: string): string {
  return NAMED.reduce(
    maskNamed,
    UNNAMED.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text),
  );
}

/** A replacer for `JSON.stringify` that masks secrets and cuts each string to `width`. */
export function redacting(width: number): (key: string, value: unknown) => unknown {
  return (key, value) => {
    if (SECRET_NAME.test(key) && value !== undefined && value !== null) return MASK;
    if (typeof value !== "string") return value;
    // The margin keeps the end of a secret that straddles the cut in view of its pattern.
    const masked = redact(value.slice(0, width + 4096));
    return value.length > width + 4096 || masked.length > width ? `${masked.slice(0, width)}…` : masked;
  };
}

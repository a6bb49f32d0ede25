// Masks the secrets that commands usually carry. A secret with no telling name or prefix is not recognised.

const MASK = "[redacted]";

const SECRET_NAME =
  /authorization|token|secret|passw(or)?d|passphrase|credential|cookie|bearer|api.?key|(key|auth)[_\d]*$|(^|[_.-])(pat|pwd?|(pg|ssh)?pass|sig|signature)[_\d]*$/i;

const NAME = String.raw`(?<![\w.-])([\w.-]{1,80})`;
/** A string in escaped quotes, as in JSON inside a shell string. */
const ESCAPED = String.raw`\\"(?:[^\\]|\\[^"])*(?:\\")?`;
/** A quote that a space or an operator follows ends an enclosing string, and opens none. */
const QUOTED = String.raw`"(?![\s;&|)])[^"]*"|'(?![\s;&|)])[^']*'`;
/** What follows in the same word. */
const REST = String.raw`(?:${QUOTED}|\\[^"]|[^\s"'&;|\\])*`;
/** A shell word. */
const VALUE = String.raw`${ESCAPED}|(?:\$?"(?:[^"\\]|\\[\s\S])*"?|\$?'[^']*'?|\$\([^)]*\)?|\\[\s\S]|[^\s"'&;|\\])${REST}`;

/** Each has a name, then a separator; the value after them goes if the name tells of a secret. */
const NAMED = [
  [String.raw`(\\?["']\s*:\s*)`, String.raw`${ESCAPED}|"(?:[^"\\]|\\.)*"?|'[^']*'?|[\w.+-]+`],
  [String.raw`(\]?[ \t]*\+?=(?:[ \t]+(?=["'])|(?<= =)[ \t]+)?)`, VALUE],
  [String.raw`(:[ \t]*)(?!//)`, String.raw`(?:${QUOTED}|[^"'\n]+)${REST}`],
  [String.raw`(?<=(?:^|[\s"'])--?[\w.-]+)(["']?(?:[ \t]|\\\n)+)(?!-)`, VALUE],
  // As in `aws configure set aws_secret_access_key …`.
  [String.raw`(?<=\b(?:set|setx|setenv) \S{1,200})([ \t]+)(?!-)`, VALUE],
].map(([separator, value]) => ({ name: new RegExp(NAME + separator, "g"), value: new RegExp(value ?? "", "y") }));

const UNNAMED = [
  /(\b[a-z][a-z\d+]{1,20}:\/\/)[^\s/"']+(?=@)/gi,
  /(\b[a-z][a-z\d+]{1,20}:\/\/[^\s/:"'@]{0,80}:)(?!\d+\/|\[redacted)[^\s"'@]{1,200}(?=@)/gi,
  /((?:\b(?:Bearer|Basic)|: *bearer) +)[\w.~+/=-]{6,}/g,
  /((?:^|\s)(?:-[a-zA-Z]{0,8}u ?|--user[ =]|--proxy-user[ =])["']?[^\s:"']{0,80}:)(?:(?<=["'][^\s"']*)[^"']+|[^\s"']+)/g,
  /(\bcurl\b[^|;&\n]{0,200}? -b |\bredis-cli\b[^|;&\n]{0,200}? -a |\bgh secret\b[^|;&\n]{0,200}? (?:-b|--body) )(?:"[^"]*"?|'[^']*'?|\S+)/g,
  // The prefixes that issuers give their tokens so that they can be recognised.
  /\b(gh[pousr]_|github_pat_|glpat-|npm_(?!config)|sk-|[sr]k_live_|xox[abprs]-|AKIA|AIza)(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}/g,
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

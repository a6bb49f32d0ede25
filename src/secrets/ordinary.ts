// Values that are no secrets, whatever their key. Every run of a secret's characters is masked wherever it stands, so
// to take one of these for a secret would spoil ordinary output.

const STOCK_WORDS: ReadonlySet<string> = new Set(
  `a access admin anon api app auth basic client db default dev development dummy empty example fake here jwt key local
  localhost minio minioadmin mock mongo my mysql mysecretpassword needed no none not null oauth pass passwd password
  postgres postgresql private prod production rabbitmq redis refresh required root sample secret set sk some test
  testing the token unused user value x`.split(/\s+/),
);

const FILL_ME_IN =
  /(^|[^a-z])(your|change[-_ ]?(me|this|it)|replace[-_ ]?(me|this|with)|placeholder|redacted|todo)([^a-z\d]|$)/i;

const COUNTING = /^(0?1(2(3(4(5(6(7(8(90?)?)?)?)?)?)?)?)?)?$/;

/** Pairs of letters that English words hardly ever hold. Most random strings of letters hold one. */
const RARE_PAIRS = [
  /q[^u]|[jv][^aeiouy]|z[^aeiouyzl]|x[^aeiouycpth]|[^aeiouyn][xz]|[^aeioubdn]j|[^aeiouscn]q|[^aeioudlnr]v/,
  /[fhw][cgkp]|[bcgmp]w|[bgmp]k|[cfp][bdg]|[bg][fp]|aa|ii|uu|yy|iy|uw|iw|hh|kk|ww/,
];

/** One word, by the look of it. We have no dictionary, and `looksRandom` says nothing of a value so short. */
function isWord(value: string): boolean {
  if (!/^(?:[A-Z]?[a-z]+|[A-Z]+)$/.test(value) || value.length > 14) return false;
  const word = value.toLowerCase();
  return !RARE_PAIRS.some((pairs) => pairs.test(word)) && !/[^aeiouy]{5}|^[^aeiouy]{4}|[aeiou]{4}/.test(word);
}

function isPlaceholder(value: string): boolean {
  if (/^<.*>$|^\[.*\]$|^(.)\1*$|^[\w-]{0,12}(x{6,}|X{6,}|\*{3,}|\.{3})$/.test(value)) return true;
  if (FILL_ME_IN.test(value) && isMadeOfWords(value)) return true;
  const parts = value.replace(/(?<=[a-z])(?=[A-Z\d])/g, " ").split(/[-_. !]+/);
  return parts.every((part) => STOCK_WORDS.has(part.toLowerCase()) || COUNTING.test(part));
}

const PATH_START = /^(?:~|\.\.?|[A-Za-z]:|\$[A-Z_]+|%\w+%)?[\\/][\p{L}\p{N}_.@ ()~+:;\\/-]*$/u;
const RELATIVE_PATH = /^[a-z._-]+(?:\/[a-z._-]+\d*)+$/;
const FILE_NAME = /^[\w.@ \\/-]+\.(?:json|pem|key|crt|p8|p12|pfx|jks|txt|ya?ml|toml|env|sock|db|sqlite3?|tfstate)$/;

function isPath(value: string): boolean {
  // One base64 secret in 64 starts with a slash.
  const isBase64 = /^[A-Za-z\d+/]{16,}$/.test(value) && !/^\/[A-Za-z][a-z]{2,}\d*\//.test(value);
  return (PATH_START.test(value) && !isBase64) || RELATIVE_PATH.test(value) || FILE_NAME.test(value);
}

const ORDINARY: readonly RegExp[] = [
  // A host, or an email address. A password may look like one, so only the commonest endings count here.
  /^(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|app|co|edu|gov|local|internal|test|example)(?::\d+)?$/,
  /^(?:localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d+)?$/,
  // A version, and a date.
  /^[v^~]?\d+\.\d+\.\d+(?:[-+][\w.]+)?$/,
  /^\d{4}-\d\d-\d\d(?:[T ][\d:.+Z -]+)?$/,
  // The name of a variable, or a command, that gives the secret.
  /^(?:[A-Z]+\d?_)+(?:KEY|TOKEN|SECRET|PASSWORD)$|^\$[A-Z]+(?:\d?_[A-Z\d]+)*$|^\$[a-z]+(?:_[a-z]+)*$|^![a-z][\w-]* /,
  // A public key, a certificate in base64, and the name of a resource.
  /^(?:ssh-|ecdsa-sha2-|sk-ssh-|sk-ecdsa-)\S+ AAAA|^age1[a-z\d]{58}$|^LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS|^arn:aws/,
];

/** A word that somebody chose, and not one that every example has. */
export const isOwnWord = (value: string): boolean => isWord(value) && !isPlaceholder(value);

export const isOrdinary = (value: string): boolean =>
  isWord(value) || isPlaceholder(value) || isPath(value) || ORDINARY.some((pattern) => pattern.test(value));

/** Any host or email address, for a value whose key does not vouch for it. */
export const isAddress = (value: string): boolean =>
  /^(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+[a-z]{2,12}(?::\d+)?(?:\/[\w./-]*)?$/.test(value);

/** Such as `google-oauth2`, `userSession` or `30 days`. */
export const isMadeOfWords = (value: string): boolean =>
  value
    .split(/[-_.,:;/+ !]+/)
    .every((part) => /^(?:[a-z]*(?:[A-Z][a-z]+)*\d{0,4}|[A-Z]+\d{0,4}|\d+[a-z]{0,2})$/.test(part));

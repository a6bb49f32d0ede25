// Which of the values in a file, or in the environment, are secrets.
import { isSecretName } from "../basics/secret-name.js";
import type { Secret } from "../engine/secrets.js";
import { isAddress, isMadeOfWords, isOrdinary, isOwnWord } from "./ordinary.js";
import { looksRandom } from "./random.js";

/** `source` is a path, "the environment", or a path with " in git". */
export type KnownSecret = Secret & { source: string };

/** `isSecret` says that where it stands tells of a secret, as a key otherwise does. */
export type Pair = { key: string; value: string; isSecret?: boolean };

type Telling = "surely" | "perhaps" | undefined;
type Candidate = { key: string; value: string; told: Telling };

const SHORTEST = 8;

/** `apiKey`, `api-key` and `API_KEY_PROD_2` are all `API_KEY`. */
const plainKey = (key: string): string =>
  key
    .slice(-100)
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
    .toUpperCase()
    .replace(/[^A-Z]+/g, "_")
    .replace(/(_(PROD|PRODUCTION|STAGING|DEV|TEST|LIVE|LOCAL|OLD|NEW|BASE|VALUE|DATA|STRING|B))*_?$/, "");

const NAMES_A_SECRET = /(PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|APIKEY|SSHPASS|_PWD?|_KEY|(^|_)(PASS|PAT))$/;
const NAMES_A_PASSWORD = /(PASSWORD|PASSWD|PASSPHRASE|_PASS)$/;
const OTHER_KEY =
  /(^|_)(PUBLIC|PRIMARY|FOREIGN|SORT|PARTITION|HASH|RANGE|INDEX|CACHE|CONFIG|OBJECT|PROJECT|ROUTING|TAG|S)_KEY$/;
/** Its value describes a secret, as that of `TOKEN_TYPE` does. */
const DESCRIBES =
  /_(ID|IDS|NAME|TYPE|ARN|URL|URI|HOST|DOMAIN|USER|USERNAME|EMAIL|PREFIX|HEADER|ALGORITHM|AT|DATE|PATTERN|REGEX)$/;
const DIGEST = /(^|_)(SHA|COMMIT|REVISION|DIGEST|CHECKSUM|FINGERPRINT|THUMBPRINT|INTEGRITY|ETAG|VERSION)$/;

/** How surely a key tells of a secret. `AUTH_MODE` and a bare `key` only hint at one. */
function telling(key: string): Telling {
  const plain = plainKey(key);
  if (NAMES_A_SECRET.test(plain) && !OTHER_KEY.test(plain)) return "surely";
  if (/(ACCESS_KEY|SECRET)_ID$|AUTHORIZATION$/.test(plain)) return "perhaps";
  return isSecretName(plain) && ![OTHER_KEY, DESCRIBES, DIGEST].some((each) => each.test(plain))
    ? "perhaps"
    : undefined;
}

const PRIVATE_BLOCK = /-----BEGIN [A-Z\d ]*(?:PRIVATE|SECRET|Static key)[\w ]*-----(.*?)(?:-----END|$)/gs;

/** The long lines of the private keys in a text. A certificate has none. */
const keyLines = (text: string): string[] =>
  [...text.matchAll(PRIVATE_BLOCK)].flatMap(([, body = ""]) =>
    body.split(/\s+|\\[nr]/).filter((line) => /^[A-Za-z\d+/=]{16,}$/.test(line)),
  );

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const URL_START = /(?<![a-z\d+.-])[a-z][a-z\d+.-]{0,30}:\/\//i;
/** People leave `@`, `#` and `/` unescaped in a password. What starts with a port and a slash is none. */
const USER_INFO = /:\/\/([^\s:/@]*)(?::(?!\d+\/)([^\s/]*|[^\s@]{0,200}))?@/g;
/** Go's MySQL driver takes `user:password@tcp(host)/database`. */
const WITHOUT_SCHEME = /^[\w.-]+:[^\s@]+@(?:tcp|unix)\(/;
/** In a URL's query, or in a connection string such as `Server=db;Password=…`. */
const PARAMETER = /(?:^|[?&;,\s])([\w.-]{1,40})=([^&;\s]+)/g;
const CONNECTION_STRING =
  /(?:^|[;,\s])(?:server|host|data source|endpoint|accountname|dbname|database|user id)=|,password=/i;

/** The parts of an address that may be secret. The rest of it, such as the host, is shown in much ordinary output. */
function partsOfAddress(key: string, address: string): Candidate[] {
  const logins = [...address.matchAll(USER_INFO)].flatMap(([, user = "", password = ""]) => [
    password,
    decoded(password),
    // A token may stand in the user's place.
    ...[user].filter(looksRandom),
  ]);
  const parameters = [...address.matchAll(PARAMETER)].flatMap(([, name = "", text = ""]) => {
    const told = /^(pwd|sig)$/i.test(name) ? "surely" : telling(name);
    return told === "surely" || (told === "perhaps" && looksRandom(text)) ? [text] : [];
  });
  // Whoever has the end of a webhook's address can post to it.
  const ends = /webhook/i.test(key) ? address.split("/").slice(-1).filter(looksRandom) : [];
  return [...logins, ...parameters, ...ends].map((value) => ({ key, value, told: "surely" }));
}

const WITH_DEFAULT = /\$\{\w+:?[-=]([^{}]*)\}/g;
const REFERENCE = /\$?\{\{[^{}]*\}\}|\$\{[^{}]*\}|\$\([a-z][\w-]*[ )].*|<%[^%]*%>|^%\w+%$/;

function counts({ key, value, told }: Candidate, byKeyAlone: boolean): boolean {
  if (value.length < SHORTEST) return false;
  // A password may be a plain word, but `AUTH_TOKEN=disabled` is a setting.
  if (told === "surely") return !isOrdinary(value) || (NAMES_A_PASSWORD.test(plainKey(key)) && isOwnWord(value));
  if (!told && (byKeyAlone || DIGEST.test(plainKey(key)))) return false;
  const isOdd = looksRandom(value) || (told === "perhaps" && !isMadeOfWords(value) && !/\s/.test(value));
  return isOdd && !isOrdinary(value) && !isAddress(value);
}

function secretsOf(pair: Candidate, byKeyAlone: boolean): string[] {
  if (pair.value.includes("-----BEGIN ")) return keyLines(pair.value);
  // Most of a large file ends here: only a key, a URL or a connection string could tell of a secret.
  if (byKeyAlone && !pair.told && !/[@=]|:\/\//.test(pair.value)) return [];
  const value = pair.value
    .replace(WITH_DEFAULT, "$1")
    .replace(/^(?:Bearer|Basic|Token) +(?=\S+$)/i, "")
    .replace(WITHOUT_SCHEME, "mysql://$&");
  const isAnAddress = URL_START.test(value) || CONNECTION_STRING.test(value);
  return (isAnAddress ? partsOfAddress(pair.key, value) : [{ ...pair, value }]).flatMap((part) => {
    const pieces = part.value.split(REFERENCE).map((piece) => piece.trim());
    // What stands around a reference is mostly a prefix or the rest of a path.
    const kept = pieces.length > 1 ? pieces.filter((piece) => !isMadeOfWords(piece)) : pieces;
    return kept.filter((piece) => counts({ ...part, value: piece }, byKeyAlone));
  });
}

/** The model is shown the name, so a key that may itself be a secret gives none. */
function nameOf(key: string): string {
  const name = key.slice(key.lastIndexOf(":") + 1).replace(/[^\p{L}\p{N}_.-]+/gu, "_");
  return name === "" || name.length > 64 || looksRandom(name) ? "value" : name;
}

/** A local password is often the name of its user or its database too, and that name is all over the project. */
function namesAmong(pairs: readonly Pair[]): Set<string> {
  const names = pairs.flatMap(({ key, value }) => {
    const [, user, database] = /:\/\/([^\s:/@]*)[^\s/]*@[^\s/]*(?:\/([^\s?]*))?/.exec(value.slice(0, 1000)) ?? [];
    return /(^|_)(USER|USERNAME|NAME|DB|DATABASE)$/.test(plainKey(key)) ? [value, user, database] : [user, database];
  });
  return new Set(names.filter((name): name is string => name !== undefined && isMadeOfWords(name)));
}

/** With `byKeyAlone`, to look random is not enough. That is for sources that are full of ids and hashes. */
export function secretsAmong(pairs: readonly Pair[], byKeyAlone: boolean): Secret[] {
  const long = pairs.filter(({ value }) => value.length >= SHORTEST);
  const byKey = new Map([...new Set(long.map(({ key }) => key))].map((key) => [key, telling(key)]));
  const names = namesAmong(long);
  return long.flatMap(({ key, value, isSecret }) => {
    const values = secretsOf({ key, value, told: isSecret ? "surely" : byKey.get(key) }, byKeyAlone);
    return [...new Set(values)].filter((each) => !names.has(each)).map((each) => ({ name: nameOf(key), value: each }));
  });
}

// Credentials that are known by where they stand: in a URL, in an .npmrc, or in a header. These need not be random.
import { isJumble, isPlaceholder, looksRandom } from "../random.js";
import { ENOUGH, isCutAt, matchAt, type Shape, type Sighting, WORD_START } from "./shape.js";

/** Shorter ones, as in `a:b@host`, are what documentation and tests write. */
const SHORTEST_PASSWORD = 6;

const isPassword = (password: string, user = ""): boolean =>
  password.length >= SHORTEST_PASSWORD && password !== user && !isPlaceholder(password);

const isRandom = (value: string): boolean => value.length >= ENOUGH && isJumble(value) && !isPlaceholder(value);

/** The secret is `value`, which ends at `end`. */
const ending = (end: number, value: string, isSecret: boolean, name?: string): Sighting => ({
  secrets: isSecret ? [{ start: end - value.length, end, name }] : [],
  read: end,
});

/** The colon in a mask does not start a password. */
const USER = String.raw`(?:\[secret:[\w.-]{1,200}\])?[^\s/:"'\x60<>\\?#,;[]*`;
const NO_PORT = String.raw`(?!\d{1,5}[/?#,;|)])`;
/** The last `@` before the path ends the password, as it does for a URL parser. */
const URL_LOGIN = new RegExp(String.raw`://(${USER})(?::${NO_PORT}([^\s/"\x60\\]*))?(?=@)`, "y");
/** People paste a password that holds a slash without escaping it. */
const URL_SLASHED = new RegExp(String.raw`://(${USER}):${NO_PORT}([^\s"'\x60\\@]{1,200})(?=@)`, "y");
const URL_CUT = new RegExp(String.raw`://${USER}:${NO_PORT}([\w%+=~-]{${ENOUGH},})`, "y");

function findUrlPassword(text: string, at: number, eager: boolean): Sighting | undefined {
  const login = matchAt(URL_LOGIN, text, at) ?? matchAt(URL_SLASHED, text, at);
  if (!login) {
    const cut = matchAt(URL_CUT, text, at)?.[1];
    return cut ? ending(URL_CUT.lastIndex, cut, isCutAt(text, URL_CUT.lastIndex) && isRandom(cut)) : undefined;
  }
  const [whole, user, password] = login;
  if (!password) return undefined;
  // With a slash, it may as well be a host, a word for its port, and a path.
  const isSecret = eager || (isPassword(password, user) && (!password.includes("/") || isJumble(password)));
  return ending(at + whole.length, password, isSecret);
}

function findUrlToken(text: string, at: number, eager: boolean): Sighting | undefined {
  const [, user, password = ""] = matchAt(URL_LOGIN, text, at) ?? [];
  if (!user || isPassword(password)) return undefined;
  const isSecret = (eager && !password) || (looksRandom(user) && !isPlaceholder(user));
  return ending(at + "://".length + user.length, user, isSecret);
}

/** The key follows a registry's address or starts a word. `this._auth = …` is a program's. */
const NPM_LOGIN = new RegExp(
  String.raw`(?<=(?:^|[\s+"']|\\n|(/?:)|-)_|\b(npm))(?:auth(?:Token|Ident)?|password)` +
    String.raw`(["']?[ \t]{0,8}[=:][ \t]{0,8}\\?["']?)([\w+/=:~-]+(?:\.[\w+/=~-]+){0,4})`,
  "iy",
);
const VALUE_END = /$|[\s"'\\…]|\.\.\./y;

function findNpmLogin(text: string, at: number): Sighting | undefined {
  const [whole = "", registry, yarn, separator = "", value] = matchAt(NPM_LOGIN, text, at) ?? [];
  if (!value) return undefined;
  const end = at + whole.length;
  const name = text.slice(at - (yarn ?? "_").length, end - value.length - separator.length);
  // Elsewhere, a program may be assigning one variable to another.
  const isSetting = registry === "/:" || (separator === "=" && !/^[a-z_.]+$/i.test(value));
  const isSecret = isSetting ? isPassword(value) && !isStockLogin(value) : isRandom(value);
  return ending(end, value, isSecret && matchAt(VALUE_END, text, end) !== null, name);
}

/** Whether it is the base64 of a user and a password that is a placeholder. */
function isStockLogin(encoded: string): boolean {
  const digits = encoded.slice(0, 200).replace(/=+$/, "");
  if (!/^[A-Za-z\d+/]+$/.test(digits) || digits.length % 4 === 1) return false;
  const [, user, password] = /^([ -9;-~]*):([ -~]*)$/.exec(atob(digits)) ?? [];
  return password !== undefined && !isPassword(password, user) && !looksRandom(user ?? "");
}

const CREDENTIALS = String.raw`([\w+/~-]+(?:[.:|][\w+/~-]+){0,8}={0,2})`;
/** As HTTP, JSON or a program writes the header. With no scheme, it is a literal assigned to a secret's name. */
const HEADER = new RegExp(
  String.raw`authorization(?:\\?["'])?\]?[ \t]{0,8}(?:=>|[:=,])?[ \t]{0,8}(?:\[?\\?["'\x60])?` +
    `(basic|bearer|token|bot|api-?key|key|oauth|negotiate|ntlm|dpop|ssws|splunk) {1,8}${CREDENTIALS}`,
  "iy",
);
const BEARER = new RegExp(`${WORD_START}(bearer)(?: |%20)${CREDENTIALS}`, "iy");

function findHeader(text: string, at: number): Sighting | undefined {
  const [whole = "", scheme = "", value] = matchAt(HEADER, text, at) ?? matchAt(BEARER, text, at) ?? [];
  if (!value) return undefined;
  const isSecret = /basic/i.test(scheme) ? isRandom(value) && !isStockLogin(value) : isRandom(value);
  return ending(at + whole.length, value, isSecret);
}

export const NPM: Shape = {
  name: "npm-login",
  anchors: ["auth", "pass"],
  examples: [
    "//registry.example.com/:_authToken=«{8h}-{4h}-{4h}-{4h}-{12h}»\nfund=false",
    '//registry.example.com/a/:_password="«{10}==»"',
    "_auth = «{22}==»",
    '  npmAuthToken: "«{14}»"',
  ],
  find: findNpmLogin,
};

export const LOGINS: readonly Shape[] = [
  {
    name: "url-password",
    anchors: ["://"],
    examples: [
      "origin\thttps://kim:«{20}»@example.com/a.git (fetch)",
      "redis://:«tulip{2d}»@cache:6379/0",
      "postgres://kim@corp:«tulip@{4}#»@db/shop?to=a@b",
      "amqp://kim:«k{12}/{12}»@queue",
      "expected 'mysql://kim:«k{15}»…'",
    ],
    find: findUrlPassword,
  },
  {
    name: "url-token",
    anchors: ["://"],
    examples: ["https://«{40h}»@example.com/a.git", "https://«{32}»:x-oauth-basic@example.com"],
    find: findUrlToken,
  },
  {
    name: "authorization",
    anchors: ["auth", "bearer"],
    examples: [
      "> Authorization: Basic «{26}==»\r\n",
      '{"proxy-authorization": "token «{40h}»"}',
      'headers.set("Authorization", "Bearer «{8h}-{4h}-{4h}-{4h}-{12h}»");',
      "Sent Bearer «{30}».",
    ],
    find: findHeader,
  },
];

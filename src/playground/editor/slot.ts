// The place in a config's text that a completion would fill. Text that is being typed is seldom JSON, and a parser's
// recovery loses the very word at the cursor, so this reads tokens.

/** A key, or null for an item of a list. */
export type Step = string | null;

export type Slot = {
  /** `file` is the first word of a file that has nothing else but comments. */
  kind: "file" | "key" | "value";
  /** The way to the map that a key goes in, or to the value. */
  path: Step[];
  /** The other keys of the same map, each with its value if that is a string. For a list, its other strings. */
  siblings: Map<string, string | undefined>;
  /** What a completion replaces, quotes included. */
  from: number;
  to: number;
  isQuoted: boolean;
  /** The word's text before the cursor, and after it. */
  typed: string;
  rest: string;
  hasColon: boolean;
  /** Where a comma is missing after the entry before. */
  commaAt: number | undefined;
  needsCommaAfter: boolean;
};

type Token = { kind: "comment" | "string" | "unclosed" | "mark" | "bare"; text: string; from: number; to: number };

const TOKENS =
  /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|("(?:[^"\\\n]|\\.)*")|(".*)|([{}[\]:,])|(?:[^\s{}[\]:,"/]|\/(?![/*]))+/g;

function tokensOf(text: string, start = 0): Token[] {
  const tokens: Token[] = [];
  TOKENS.lastIndex = start;
  for (let match = TOKENS.exec(text); match; match = TOKENS.exec(text)) {
    const kind = match[1] ? "comment" : match[2] ? "string" : match[3] ? "unclosed" : match[4] ? "mark" : "bare";
    tokens.push({ kind, text: match[0], from: match.index, to: TOKENS.lastIndex });
  }
  return tokens;
}

const isCode = ({ kind }: Token): boolean => kind !== "comment";
const isAnyOf = (token: Token | undefined, marks: string): boolean =>
  token?.kind === "mark" && marks.includes(token.text);
const contentOf = ({ kind, text }: Token): string => (kind === "string" ? text.slice(1, -1) : text);

/** Whether a character typed at `at` would become part of the token. */
function holds({ kind, text, from, to }: Token, at: number): boolean {
  const isClosed = kind === "string" || (kind === "comment" && /^\/\*[\s\S]*\*\/$/.test(text));
  return kind !== "mark" && from < at && (isClosed ? at < to : at <= to);
}

/** A quote that was just opened pairs with the next one, at `end`. The line then only reads well from the cursor on. */
function isJustOpened(text: string, at: number, end: number): boolean {
  const line = text.slice(at).split("\n", 1).join();
  const isStray = ({ kind, text }: Token): boolean =>
    kind === "unclosed" || (kind === "bare" && !/^(true|false|null|-?\d.*)$/.test(text));
  return tokensOf(line, end - at).some(isStray) && !tokensOf(line).some(isStray);
}

/** The word at the cursor, which may be empty, and the tokens on each side. Undefined in a comment. */
function split(text: string, at: number): { before: Token[]; word: Token; after: Token[] } | undefined {
  const tokens = tokensOf(text);
  const word: Token = tokens.find((token) => holds(token, at)) ?? { kind: "bare", text: "", from: at, to: at };
  if (word.kind === "comment") return undefined;
  const { from, to } = word;
  const before = tokens.filter((token) => token.to <= from && isCode(token));
  if (word.kind === "bare" || (word.kind === "string" && !isJustOpened(text, at, to)))
    return { before, word, after: tokens.filter((token) => token.from >= to && isCode(token)) };
  const opened: Token = { kind: "unclosed", text: text.slice(from, at), from, to: at };
  return { before, word: opened, after: tokensOf(text, at).filter(isCode) };
}

type Container = Pick<Slot, "path" | "siblings"> & { isList: boolean; key: string };

/** The map or list that holds the word, and the key that was last before it there. */
function containerOf(word: Token, tokens: readonly Token[]): Container | undefined {
  const open: Container[] = [];
  let found: Container | undefined;
  for (const [index, token] of tokens.entries()) {
    const inner = open.at(-1);
    if (token === word) found = inner && { ...inner };
    else if (isAnyOf(token, "{[")) {
      const path = inner ? [...inner.path, inner.isList ? null : inner.key] : [];
      open.push({ path, siblings: new Map(), isList: token.text === "[", key: "" });
    } else if (isAnyOf(token, "}]")) open.pop();
    else if (inner && token.kind === "string") {
      if (inner.isList || isAnyOf(tokens[index + 1], ":")) {
        inner.key = contentOf(token);
        inner.siblings.set(inner.key, undefined);
      } else if (tokens[index - 2] !== word) inner.siblings.set(inner.key, contentOf(token));
    }
  }
  return found;
}

/** Undefined where nothing can be written, as in a comment or between a key and its colon. */
export function slotAt(text: string, at: number): Slot | undefined {
  const parts = split(text, at);
  if (!parts) return undefined;
  const { before, word, after } = parts;
  const isQuoted = word.kind !== "bare";
  const alone: Slot = {
    kind: "file",
    path: [],
    siblings: new Map(),
    from: word.from,
    to: word.to,
    isQuoted,
    typed: text.slice(word.from + Number(isQuoted), at),
    rest: text.slice(at, word.to - Number(word.kind === "string")),
    hasColon: false,
    commaAt: undefined,
    needsCommaAfter: false,
  };
  const previous = before.at(-1);
  if (!previous) return after.length === 0 ? alone : undefined;
  const container = before[0]?.text === "{" && containerOf(word, [...before, word, ...after]);
  if (!container) return undefined;

  const { path, siblings, isList, key } = container;
  const startsEntry = (token: Token | undefined): boolean => token !== undefined && !isAnyOf(token, ",:}]");
  const [next, second] = after;
  const commaAt = isAnyOf(previous, "{[,:") ? undefined : previous.to;
  const slot = { ...alone, siblings, commaAt, needsCommaAfter: startsEntry(next) };
  if (isList) return { ...slot, kind: "value", path: [...path, null] };
  if (previous.text !== ":") {
    const followsKey = previous.kind !== "mark" && !isAnyOf(before.at(-2), ":");
    return followsKey ? undefined : { ...slot, kind: "key", path, hasColon: isAnyOf(next, ":") };
  }
  const value: Slot = { ...slot, kind: "value", path: [...path, key] };
  if (!next || !startsEntry(next) || isAnyOf(second, ":")) return value;
  // The key has a value already. A single word gives way, but not a map, a list or a comment before it.
  if (next.kind === "mark" || text.slice(word.to, next.from).trim() !== "") return undefined;
  return { ...value, to: next.to, needsCommaAfter: startsEntry(second) };
}

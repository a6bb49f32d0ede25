// Matches the globs in programs' filters and in ignore files.
//
// A RegExp would backtrack, and take minutes over `{*,a}{*,a}…`. Here each piece of the glob takes all the positions
// that the text may have got to, and gives the next ones. So the time is at most the product of the two lengths.
import { UNKNOWN } from "./unknown.js";

export type Test = (text: string) => boolean;

export type GlobStyle = {
  /** As in `.gitignore`: `*` stops at a slash, and `**` does not. Otherwise `*` is any text. */
  isPath?: boolean;
  /** `{a,b}` is either. By default that holds for a path. */
  hasChoices?: boolean;
  ignoresCase?: boolean;
};

/** Positions are in rising order, with none twice. */
type Piece = (text: string, from: readonly number[]) => readonly number[];

const LONGEST_GLOB = 1024;

const TOKEN = /(?<=^|\/)\*\*(?:\/|$)|\*+|\[[!^]?[\w.-]+\]|\{[^{}[\]\\]*\}|\\.|[^*?[{\\]+|./gsu;

const isLiteral = (token: string): boolean => !"*?[{\\".includes(token.charAt(0));

const literal =
  (wanted: string): Piece =>
  (text, from) =>
    from.filter((at) => text.startsWith(wanted, at)).map((at) => at + wanted.length);

const after = (text: string, at: number): number => at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);

const oneOf =
  (set: RegExp): Piece =>
  (text, from) =>
    from.filter((at) => set.test(text.slice(at, after(text, at)))).map((at) => after(text, at));

const anyRun =
  (crossesSlashes: boolean): Piece =>
  (text, from) => {
    const reached: number[] = [];
    for (const start of from) {
      if (start <= (reached.at(-1) ?? -1)) continue;
      const slash = crossesSlashes ? -1 : text.indexOf("/", start);
      for (let at = start; at <= (slash < 0 ? text.length : slash); at = after(text, at)) reached.push(at);
    }
    return reached;
  };

const inTurn =
  (pieces: readonly Piece[]): Piece =>
  (text, from) =>
    pieces.reduce((reached, piece) => (reached.length > 0 ? piece(text, reached) : reached), from);

const either =
  (pieces: readonly Piece[]): Piece =>
  (text, from) =>
    [...new Set(pieces.flatMap((piece) => piece(text, from)))].sort((a, b) => a - b);

const ANY_FOLDERS = either([literal(""), inTurn([anyRun(true), literal("/")])]);

function bracket(token: string, ignoresCase: boolean | undefined): Piece | undefined {
  try {
    return oneOf(new RegExp(token.replace("[!", "[^"), ignoresCase ? "iu" : "u"));
  } catch {
    // As for the range `[z-a]`.
    return undefined;
  }
}

const folded = (text: string, { ignoresCase }: GlobStyle): string => (ignoresCase ? text.toLowerCase() : text);

function pieceOf(token: string, style: GlobStyle): Piece | undefined {
  const { isPath = false, hasChoices = isPath } = style;
  if (isLiteral(token)) return literal(folded(token, style));
  if (token === "**/") return isPath ? ANY_FOLDERS : inTurn([anyRun(true), literal("/")]);
  if (token[0] === "*") return anyRun(!isPath || token === "**");
  if (token === "?") return oneOf(isPath ? /[^/]/ : /./s);
  if (token[0] === "{" && !hasChoices) return /[*?]/.test(token) ? undefined : literal(folded(token, style));
  if (token.length === 1) return undefined;
  if (token[0] === "[") return bracket(token, style.ignoresCase);
  if (token[0] === "\\") return literal(folded(token.slice(1), style));
  const choices = token
    .slice(1, -1)
    .split(",")
    .map((choice) => compile(tokensOf(choice), style));
  return choices.every((choice) => choice !== undefined) ? either(choices) : undefined;
}

/** Two stars are special only as a whole name. */
const tokensOf = (glob: string): string[] =>
  [...glob.matchAll(TOKEN)].map(({ 0: token, index }) =>
    token === "**" && !/^\/?\*\*$/.test(glob.slice(Math.max(index - 1, 0))) ? "*" : token,
  );

function compile(tokens: readonly string[], style: GlobStyle): Piece | undefined {
  const pieces = tokens.map((token) => pieceOf(token, style));
  return pieces.every((piece) => piece !== undefined) ? inTurn(pieces) : undefined;
}

/** Undefined for a glob that is not understood. */
export function globTest(glob: string, style: GlobStyle = {}): Test | undefined {
  if (glob.includes(UNKNOWN) || glob.length > LONGEST_GLOB) return undefined;
  const tokens = tokensOf(glob);
  const whole = compile(tokens, style);
  if (!whole) return undefined;
  // The fast path for a text that lacks the glob's longest literal, as nearly all do.
  const [longest = ""] = tokens.filter(isLiteral).sort((a, b) => b.length - a.length);
  const needed = folded(longest, style);
  return (given) => {
    const text = folded(given, style);
    return text.includes(needed) && whole(text, [0]).at(-1) === text.length;
  };
}

// Claude Code's path rules, in which `*` stays within a directory, as ours, in which it does not.

type Parts = {
  /** Ends in a separator. */
  anchor: string;
  rest: string;
  /** It starts with `./` or with no anchor at all, which is the same to Claude Code. */
  isRelative: boolean;
};

function split(spec: string, root: string): Parts {
  const [, start = "", rest = ""] =
    /^(\/\/|~\/|\.\/|\/|[a-z]:\/|)(.*)$/is.exec(spec === "~" || spec === "." ? `${spec}/` : spec) ?? [];
  const anchor = { "//": "/", "/": `${root}/`, "": "./" }[start] ?? start;
  return { anchor, rest, isRelative: start === "" || start === "./" };
}

/** Claude Code matches what lies below the anchor, as text. So the anchor alone matches nothing, and nor does `..`. */
export function matchesNothing(spec: string): boolean {
  const { rest } = split(spec, ".");
  return rest === "" || /(^|\/)\.\.?(\/|$)/.test(rest);
}

/** A relative name with no directory before it holds at any depth, and a final separator stands for all below it. */
function spelledOut({ rest, isRelative }: Parts): string {
  const path = rest === "" || rest.endsWith("/") ? `${rest}**` : rest;
  return isRelative && !/\/./.test(rest) && path !== "**" ? `**/${path}` : path;
}

/** From the root, any depth includes Windows' drives, whose paths do not start with `/`. */
const anchored = (anchor: string, path: string): string =>
  anchor === "/" && /^\*(\/|$)/.test(path) ? path : anchor + path;

/** Each doubles the number of patterns. */
const MOST_DEPTHS = 6;

const isTooDeep = (path: string): boolean => path.split("**/").length > MOST_DEPTHS + 1;

/** Each `**` and its separator stand for no directory, or for some. */
function spreadDepths(path: string): string[] {
  const at = path.indexOf("**/");
  if (at < 0) return [path.replace(/\*{2,}/g, "*")];
  const tails = spreadDepths(path.slice(at + 3));
  return tails
    .flatMap((tail) => (tail.startsWith("*") ? [tail] : [tail, `*/${tail}`]))
    .map((tail) => path.slice(0, at) + tail);
}

/** Patterns that match at least what `spec` does, for a deny or an ask. A relative one holds in `directories` too. */
export function widerPatterns(spec: string, root: string, directories: readonly string[]): string[] {
  const parts = split(spec, root);
  // Here `a/**` is the same as `a`, and a rule on a directory covers what is in it.
  const whole = spelledOut({ ...parts, rest: parts.rest.replace(/(?<=.)\/\*\*$/s, "") }).replace(
    /\\(.)|\[.[^\]]*\]/gs,
    (_, escaped?: string) => (escaped && escaped !== "*" ? escaped : "?"),
  );
  const patterns = spreadDepths(isTooDeep(whole) ? whole.replaceAll("**/", "*") : whole).flatMap((path) =>
    path.endsWith("*") ? [path] : [path, `${path}/*`],
  );
  return [parts.anchor, ...(parts.isRelative ? directories : [])].flatMap((anchor) => {
    const everywhere = anchor === "/" && whole.startsWith("**/");
    return patterns.map((pattern) => (everywhere && pattern.startsWith("*") ? pattern : anchored(anchor, pattern)));
  });
}

/** Patterns that match at most what `spec` does once `except` is taken out, for an allow. Undefined if there are none. */
export function narrowerPatterns(spec: string, root: string): { patterns: string[]; except?: string } | undefined {
  const parts = split(spec, root);
  const { anchor } = parts;
  const escaped = spelledOut(parts);
  // We have no classes, and no way to write a plain `*` or `?`.
  if (/[[\\]/.test(escaped.replace(/\\[^*?\w]/g, "")) || isTooDeep(escaped)) return undefined;
  const path = escaped.replace(/\\(.)/g, "$1");
  // With no other wildcard, `**/*.ts` crosses directories as ours does. So does a final `*`, which may match a directory.
  const inner = path.replace(/\*+$/, "").replace(/(^|\/)\*\*\/\*[^*?/]*$/, "");
  if (!/[*?]/.test(inner.replace(/(^|\/)\*\*(?=\/)/g, ""))) {
    // A name with no extension may be a directory, and a rule on one covers what is in it.
    const paths = spreadDepths(path).flatMap((each) => (/\*$|[^/]\.[^/]*$/.test(each) ? [each] : [each, `${each}/*`]));
    return { patterns: paths.map((each) => anchored(anchor, each)) };
  }
  const directory = path.slice(0, path.lastIndexOf("/") + 1);
  return /[*?]/.test(directory)
    ? undefined
    : { patterns: [anchor + path.replace(/\*{2,}/g, "*")], except: `${anchor}${directory}*/*` };
}

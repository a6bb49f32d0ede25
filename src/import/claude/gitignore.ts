// Claude Code's path rules, in which `*` stays within a directory, as ours, in which it does not.

/** `anchor` ends in a separator. A bare name holds at any depth. */
function split(spec: string, root: string): { anchor: string; rest: string; isBare: boolean } {
  const [, start = "", rest = ""] =
    /^(\/\/|~\/|\.\/|\/|[a-z]:\/|)(.*)$/is.exec(spec === "~" || spec === "." ? `${spec}/` : spec) ?? [];
  const anchor = { "//": "/", "/": `${root}/`, "": "./" }[start] ?? start;
  return {
    anchor,
    rest: rest === "" || rest.endsWith("/") ? `${rest}**` : rest,
    isBare: start === "" && !/\/./.test(rest),
  };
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

/** Patterns that match at least what `spec` does, for a deny or an ask. */
export function widerPatterns(spec: string, root: string): string[] {
  const { anchor, rest, isBare } = split(spec, root);
  const plain = rest.replace(/\\(.)|\[.[^\]]*\]/gs, (_, escaped?: string) =>
    escaped && escaped !== "*" ? escaped : "?",
  );
  const anyDepth = isBare || (anchor === "./" && /^[^/]+\/\*\*$/.test(plain));
  // A rule on a directory covers what is in it.
  const whole = anyDepth ? `**/${plain}` : plain;
  const patterns = spreadDepths(isTooDeep(whole) ? whole.replaceAll("**/", "*") : whole).flatMap((path) =>
    path.endsWith("*") ? [path] : [path, `${path}/*`],
  );
  const everywhere = anchor === "/" && whole.startsWith("**/");
  return patterns.map((pattern) => (everywhere && pattern.startsWith("*") ? pattern : anchored(anchor, pattern)));
}

/** Patterns that match at most what `spec` does once `except` is taken out, for an allow. Undefined if there are none. */
export function narrowerPatterns(spec: string, root: string): { patterns: string[]; except?: string } | undefined {
  const { anchor, rest: escaped, isBare } = split(spec, root);
  // We have no classes, and no way to write a plain `*` or `?`.
  if (/[[\\]/.test(escaped.replace(/\\[^*?\w]/g, "")) || isTooDeep(escaped)) return undefined;
  const rest = escaped.replace(/\\(.)/g, "$1");
  const path = isBare && rest !== "**" ? `**/${rest}` : rest;
  // With no other wildcard, `**/*.ts` and a final `/**` cross directories as ours does.
  if (!/[*?]/.test(path.replace(/(^|\/)\*\*(\/\*[^*?/]*)?$/, "").replace(/(^|\/)\*\*(?=\/)/g, ""))) {
    // A name with no extension may be a directory, and a rule on one covers what is in it.
    const paths = spreadDepths(path).flatMap((each) => (/\*$|[^/]\.[^/]*$/.test(each) ? [each] : [each, `${each}/*`]));
    return { patterns: paths.map((each) => anchored(anchor, each)) };
  }
  const directory = path.slice(0, path.lastIndexOf("/") + 1);
  return /[*?]/.test(directory)
    ? undefined
    : { patterns: [anchor + path.replace(/\*{2,}/g, "*")], except: `${anchor}${directory}*/*` };
}

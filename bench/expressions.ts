// A wildcard pattern as the source of a regular expression, for the peers.

/** For an engine that anchors both ends. With `fold`, either separator matches both. */
export function wholeExpression(pattern: string, fold: boolean): string {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("?", ".")
    .replaceAll("*", ".*")
    .replace(/ \.\*$/, "(?: .*)?");
  return fold ? source.replace(/\/|\\\\/g, "[/\\\\]") : source;
}

/** For an engine that searches. An outer star becomes a missing anchor, which spares an automaton many states. */
export function searchExpression(pattern: string): string {
  if (pattern === "*") return "^";
  const start = pattern.startsWith("*") ? "" : "^";
  const end = pattern.endsWith(" *") ? "(?: |\\z)" : pattern.endsWith("*") ? "" : "\\z";
  return start + wholeExpression(pattern.replace(/^\*| ?\*$/g, ""), false) + end;
}

// What both agents say of hosts, MCP servers and paths, as our patterns.
import type { Note } from "./draft.js";

/** Pi has no tool that fetches pages. Those that extensions add are called `web_fetch`, `fetch_content` and the like. */
export const FETCH_TOOLS = "*fetch*";

export const ON_FETCH_TOOLS = 'Pi has no such tool, so it holds for every tool with "fetch" in its name';

/** Why an ask or a deny on fetching from a host is wider here. */
export const onAllOf = (host: string): string =>
  `a rule on a host holds for every call, so this one holds for all of ${host}, in commands such as git clone and ssh too. A command whose host is not known, such as curl "$URL", asks`;

/** The host in a pattern for a URL, without its port. */
export function hostIn(url: string): string | undefined {
  return /^(?:[\w*]+:\/\/)?(?:[^/@]*@)?(\[[^\]]+\]|[^/@,:\s]+)(?::[\d*]*)?(?:\/|$)/.exec(url.trim())?.[1];
}

/** Every call to a server, and connecting to it. */
export const serverPatterns = (server: string): string[] => (server === "*" ? ["*"] : [server, `${server}:*`]);

/** `{a,b}` in a path is plain text to both agents and to us, though whoever writes it means a choice. */
const CHOICE = /\{([^{},]*,[^{}]*)\}/;
const MOST_CHOICES = 64;

function spread(pattern: string): string[] {
  let patterns = [pattern];
  while (CHOICE.test(patterns[0] ?? "")) {
    patterns = patterns.flatMap((each) => {
      const choices = CHOICE.exec(each)?.[1]?.split(",") ?? [];
      return (patterns.length * choices.length > MOST_CHOICES ? ["*"] : choices).map((choice) =>
        each.replace(CHOICE, () => choice),
      );
    });
  }
  return patterns;
}

/** For an ask or a deny: each choice, and the text itself. */
export function withChoices(pattern: string, note: Note): string[] {
  if (!CHOICE.test(pattern)) return [pattern];
  note("braces are plain text there, but here it also holds for each choice");
  return [...spread(pattern), pattern.replace(/[{}]/g, "?")];
}

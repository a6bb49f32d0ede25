// What both agents say of hosts and MCP servers, as our patterns.

/** Pi has no tool that fetches pages. Those that extensions add are called `web_fetch`, `fetch_content` and the like. */
export const FETCH_TOOLS = "*fetch*";

export const ON_FETCH_TOOLS = 'Pi has no such tool, so it holds for every tool with "fetch" in its name';

/** The host in a pattern for a URL, without its port. */
export function hostIn(url: string): string | undefined {
  return /^(?:[\w*]+:\/\/)?(?:[^/@]*@)?(\[[^\]]+\]|[^/@,:\s]+)(?::[\d*]*)?(?:\/|$)/.exec(url.trim())?.[1];
}

/** Every call to a server, and connecting to it. */
export const serverPatterns = (server: string): string[] => (server === "*" ? ["*"] : [server, `${server}:*`]);

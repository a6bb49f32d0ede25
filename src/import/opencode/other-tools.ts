// OpenCode's rules on tools that Pi does not have built in: those of MCP servers, of extensions, and `webfetch`.
import { FALLBACK, isLikeDirectedSurface } from "../../config/rules.js";
import { BUILT_IN_SURFACES } from "../../config/surfaces.js";
import { isStricter } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { hasWildcard } from "../../policy/rules/patterns.js";
import { type Draft, type DraftRule, noteOn, rulesOn, type Verdict } from "../draft.js";
import { FETCH_TOOLS, hostIn, ON_FETCH_TOOLS, onAllOf } from "../names.js";
import { type Bounds, deniesLast, extended } from "./bounds.js";
import { type Entry, SURFACES } from "./entries.js";

const NO_COUNTERPART = `task subagent lsp question websearch codesearch doom_loop todowrite todoread execute multiedit
  plan_enter plan_exit`.split(/\s+/);

export const isOtherTool = ({ tool }: Entry): boolean => tool !== "*" && !Object.values(SURFACES).flat().includes(tool);

/** An MCP tool is `server_tool` there. Our `mcp` rules see that name too, but also the bare `tool` of any other server. */
export function mcpBounds(tool: string, servers: readonly string[]): Bounds {
  if (NO_COUNTERPART.includes(tool) || !/[_*?]/.test(tool)) return { atMost: [], atLeast: [] };
  const cuts = [...tool.matchAll(/_/g)].map(({ index }) => index);
  const known = cuts.filter((at) => servers.some((server) => server.replace(/[^\w-]/g, "_") === tool.slice(0, at)));
  const split = (known.length > 0 ? known : cuts).map((at) => `${tool.slice(0, at)}:${tool.slice(at + 1)}`);
  return { atMost: /^[^_*?]+\*$/.test(tool) ? [`${tool}:*`] : split, atLeast: [tool] };
}

/** As a key of our config, the name would govern something other than an extension's tool. */
const isReserved = (tool: string): boolean =>
  BUILT_IN_SURFACES.some((surface) => wildcardMatch(tool.toLowerCase(), surface)) ||
  isLikeDirectedSurface(tool) ||
  /^(paths|skills|external.?director(y|ies)|mcp__.*)$/i.test(tool);

/** The key for an entry on one of these tools, if it can have one. The fallback stands for all extensions' tools. */
export function keyFor(entry: Entry, draft: Draft): string | undefined {
  const { tool, action } = entry;
  const noted = (why: string, key?: string): string | undefined => {
    noteOn(draft, entry)(why);
    return key;
  };
  if (tool === "webfetch" && action !== "allow") return noted(ON_FETCH_TOOLS, FETCH_TOOLS);
  if (tool === "webfetch" || NO_COUNTERPART.includes(tool)) return noted("Pi has no such tool");
  if (!isReserved(tool)) return tool;
  if (!hasWildcard(tool)) return noted("OpenCode has no such tool, so it is left out");
  const why = "here the name would govern more than tools, so it holds for";
  return action === "allow" ? noted(`${why} no extension's tool`) : noted(`${why} every extension's tool`, FALLBACK);
}

/** An ask or a deny on some URLs is one on their host. */
export function hostOf(entry: Entry, draft: Draft): string | undefined {
  const host = entry.tool === "webfetch" && entry.action !== "allow" ? hostIn(entry.pattern) : undefined;
  if (host === undefined || !/[^*?]/.test(host)) return undefined;
  noteOn(draft, entry)(onAllOf(host));
  return host;
}

/** The fallback and the keys so far, with one more. A config has each key once, so it goes where it was last written. */
function withKey(keys: readonly DraftRule[], key: string, entry: Entry): DraftRule[] {
  const tightened = (rule: DraftRule): DraftRule[] =>
    isStricter(entry.action, rule.action) ? rulesOn([rule.surface], ["*"], entry) : [rule];
  if (key === FALLBACK) return keys.flatMap(tightened);
  // An ask that is widened to every call must not soften a deny.
  const isSoftening =
    entry.pattern !== "*" && keys.findLast(({ surface }) => wildcardMatch(surface, key))?.action === "deny";
  return isSoftening ? [...keys] : [...keys.filter(({ surface }) => surface !== key), ...rulesOn([key], ["*"], entry)];
}

/** The first rule is the fallback. */
export function otherToolRules(
  all: readonly Entry[],
  fallback: Verdict,
  servers: readonly string[],
  draft: Draft,
): DraftRule[] {
  const hosts: DraftRule[] = [];
  let keys = rulesOn([FALLBACK], ["*"], fallback);
  let mcp = rulesOn(["mcp"], ["*"], fallback);
  for (const entry of all.filter(isOtherTool)) {
    const host = hostOf(entry, draft);
    if (host !== undefined) {
      hosts.push(...rulesOn(["network"], [host], entry));
      continue;
    }
    const isWhole = /^\*+$/.test(entry.pattern);
    // The resource of an MCP call is always `*`.
    if (wildcardMatch(entry.pattern, "*")) mcp = extended(mcp, "mcp", mcpBounds(entry.tool, servers), entry);
    const key = keyFor(entry, draft);
    if (key === undefined) continue;
    const isKept = isWhole || entry.action !== "allow";
    if (!isWhole)
      noteOn(
        draft,
        entry,
      )(`rules do not see this tool's input, so it ${isKept ? "holds for every call" : "is left out"}`);
    if (isKept) keys = withKey(keys, key, entry);
  }
  return [...keys, ...(mcp.length > 1 ? mcp : []), ...deniesLast(hosts)];
}

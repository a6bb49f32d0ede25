// OpenCode's list as rules on our surfaces. There the last match wins across tools: a later `*` overrides an earlier
// `bash`. So each of our surfaces gets every entry whose tool matches it.
import { wildcardMatch } from "../../engine/wildcard.js";
import { type Draft, type DraftRule, noteOn, recordOverridden, rulesOn } from "../draft.js";
import { reachable } from "../tidy.js";
import { deniesLast, extended } from "./bounds.js";
import { EDIT_ALIASES, type Entry, SURFACES } from "./entries.js";
import { otherToolRules } from "./other-tools.js";
import { boundsOn } from "./patterns.js";

function builtInRules(all: readonly Entry[], draft: Draft): DraftRule[] {
  const writes: DraftRule[] = [];
  const rules = Object.entries(SURFACES).flatMap(([surface, names]) => {
    let own: DraftRule[] = [];
    for (const entry of all.filter(({ tool }) => names.some((name) => wildcardMatch(tool, name)))) {
      const note = noteOn(draft, entry);
      // The defaults on `.env` are about files, which `ls` does not open.
      if (surface === "ls" && entry.owner === undefined && entry.pattern !== "*") continue;
      if (entry.action !== "deny" && EDIT_ALIASES.includes(entry.tool)) {
        note('"edit" governs this tool, so it is left out');
        continue;
      }
      const bounds = boundsOn(surface, entry.pattern, entry.action, note);
      own = extended(own, surface, bounds, entry);
      writes.push(...rulesOn(["path_write"], bounds.writtenFiles ?? [], entry));
    }
    return own;
  });
  return [...rules, ...deniesLast(writes)];
}

/** `servers` are the MCP servers that the file names. */
export function toRules(all: readonly Entry[], servers: readonly string[], draft: Draft): DraftRule[] {
  const lastGeneral = all.findLastIndex(({ tool, pattern }) => tool === "*" && pattern === "*");
  const fallback = all[lastGeneral] as Entry;
  for (const entry of all.slice(0, lastGeneral))
    if (entry.action !== fallback.action) recordOverridden(draft, entry, fallback);
  const others = otherToolRules(all.slice(lastGeneral), fallback, servers, draft);
  return [...others.slice(0, 1), ...builtInRules(all.slice(lastGeneral), draft), ...others.slice(1)];
}

/** A file that only the `read` tool may not open could still be read with `cat`, so its deny is repeated on `path_read`. */
export function withShellReads(rules: readonly DraftRule[]): DraftRule[] {
  const specific = reachable(rules.filter(({ surface }) => surface === "read")).filter(
    ({ pattern }) => pattern !== "*",
  );
  const first = specific.findIndex(({ action }) => action === "deny");
  const repeated = (first < 0 ? [] : specific.slice(first)).map(
    (rule): DraftRule => ({ ...rule, surface: "path_read", action: rule.action === "deny" ? "deny" : "allow" }),
  );
  return [...rules, ...repeated];
}

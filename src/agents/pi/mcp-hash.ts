// Pi gives an MCP tool a hashed name if the plain one is too long, or collides with another's. The hash cannot be
// undone, so we hash the names that the rules spell out, and see whether one of them gives the name of the call.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { HashedName } from "../../policy/access/accesses.js";
import { directName, directTargets, sanitised, sanitisedPattern } from "../../policy/access/mcp.js";

const LONGEST_NAME = 64;
const SUFFIX = /_[\da-f]{8}$/;
const LONGEST_STEM = LONGEST_NAME - "_12345678".length;

/** A hashed name, its `stem` without the hash, and the servers that it may belong to. */
type Parts = { name: string; stem: string; servers: readonly string[] };

/** Undefined for a name that does not end as a hashed one does. */
export function hashedName(name: string, configured: readonly string[]): HashedName | undefined {
  if (!SUFFIX.test(name) || name.length > LONGEST_NAME) return undefined;
  const stem = name.replace(SUFFIX, "");
  // The cut may fall inside the server's own name.
  const fits = configured.filter((server) => stem.startsWith(directName(server, "").slice(0, LONGEST_STEM)));
  const servers = fits.length > 0 ? fits : spellingsOf(stem.split("__")[1] ?? "");
  const isCut = stem.length === LONGEST_STEM;
  const toolOn = (server: string): string => stem.slice(directName(server, "").length);
  // Of a cut name only the server is whole. The `_` keeps a rule on a shorter tool from matching.
  const plainOn = (server: string): string => (isCut ? `${directName(server, toolOn(server))}_` : stem);
  const startsOn = (server: string): string[] =>
    [stem, `${server}:${toolOn(server)}`, `${server}_${toolOn(server)}`, toolOn(server)].filter(Boolean);
  return {
    stem,
    provenBy: (patterns) => provenNames({ name, stem, servers }, patterns),
    likely: servers.flatMap((server) => directTargets(plainOn(server), [server])),
    starts: isCut ? servers.flatMap(startsOn).map(sanitisedPattern) : [],
  };
}

/** What a name may have been before Pi, or the author of a rule, wrote `_` for its punctuation. */
const spellingsOf = (name: string): string[] => [
  ...new Set([name, sanitised(name), ...["-", "."].map((mark) => name.replaceAll("_", mark))]),
];

function isNameOf({ name, stem }: Parts, server: string, tool: string): boolean {
  if (directName(server, tool).slice(0, LONGEST_STEM) !== stem) return false;
  return name.endsWith(bytesToHex(sha256(utf8ToBytes(`${server}\0${tool}`))).slice(0, 8));
}

/** The tool in `T`, `S:T`, `S_T` or `mcp__S__T`, for each that the text may be. */
const toolsIn = (text: string, server: string): string[] =>
  [0, text.indexOf(":") + 1, server.length + 1, directName(server, "").length].map((start) => text.slice(start));

function provenNames(hashed: Parts, patterns: readonly string[]): string[] {
  for (const text of [hashed.stem, ...patterns.map((pattern) => pattern.replaceAll("*", ""))]) {
    for (const server of text.includes(":") ? [...hashed.servers, text.slice(0, text.indexOf(":"))] : hashed.servers) {
      const tool = toolsIn(text, server)
        .filter((each) => directName(server, each).startsWith(hashed.stem))
        .flatMap(spellingsOf)
        .find((each) => isNameOf(hashed, server, each));
      if (tool !== undefined) return directTargets(directName(server, tool), [server]);
    }
  }
  return [];
}

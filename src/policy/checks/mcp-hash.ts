// Pi gives an MCP tool a hashed name if the plain one is too long, or collides with another's. The hash cannot be
// undone, so we hash the names that the rules spell out, and see whether one of them gives the name of the call.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { builtInTargets, piName, sanitised } from "../access/mcp.js";

const LONGEST_NAME = 64;
const SUFFIX = /_[\da-f]{8}$/;
const LONGEST_STEM = LONGEST_NAME - "_12345678".length;

export type HashedName = {
  name: string;
  /** The name without its hash. */
  stem: string;
  /** The stem may be only the start of the plain name. */
  isCut: boolean;
  /** The servers that it may belong to. */
  servers: readonly string[];
};

/** Undefined for a name that does not end as a hashed one does. */
export function hashedName(name: string, configured: readonly string[]): HashedName | undefined {
  if (!SUFFIX.test(name) || name.length > LONGEST_NAME) return undefined;
  const stem = name.replace(SUFFIX, "");
  // The cut may fall inside the server's own name.
  const fits = configured.filter((server) => stem.startsWith(piName(server, "").slice(0, LONGEST_STEM)));
  const servers = fits.length > 0 ? fits : spellingsOf(stem.split("__")[1] ?? "");
  return { name, stem, isCut: stem.length === LONGEST_STEM, servers };
}

/** What a name may have been before Pi, or the author of a rule, wrote `_` for its punctuation. */
const spellingsOf = (name: string): string[] => [
  ...new Set([name, sanitised(name), ...["-", "."].map((mark) => name.replaceAll("_", mark))]),
];

function isNameOf({ name, stem }: HashedName, server: string, tool: string): boolean {
  if (piName(server, tool).slice(0, LONGEST_STEM) !== stem) return false;
  return name.endsWith(bytesToHex(sha256(utf8ToBytes(`${server}\0${tool}`))).slice(0, 8));
}

/** The tool in `T`, `S:T`, `S_T` or `mcp__S__T`, for each that the text may be. */
const toolsIn = (text: string, server: string): string[] =>
  [0, text.indexOf(":") + 1, server.length + 1, piName(server, "").length].map((start) => text.slice(start));

/** The names that the call would have had without the hash, if its stem or one of the patterns shows them. */
export function provenNames(hashed: HashedName, patterns: readonly string[]): string[] {
  for (const text of [hashed.stem, ...patterns.map((pattern) => pattern.replaceAll("*", ""))]) {
    for (const server of text.includes(":") ? [...hashed.servers, text.slice(0, text.indexOf(":"))] : hashed.servers) {
      const tool = toolsIn(text, server)
        .filter((each) => piName(server, each).startsWith(hashed.stem))
        .flatMap(spellingsOf)
        .find((each) => isNameOf(hashed, server, each));
      if (tool !== undefined) return builtInTargets(piName(server, tool), [server]);
    }
  }
  return [];
}

/** The names that it has if the hash is only taken off. They prove nothing, so no allow counts on them. */
export function likelyNames({ stem, isCut, servers }: HashedName): string[] {
  // Of a cut name only the server is whole. The `_` keeps a rule on a shorter tool from matching.
  const plainOn = (server: string): string =>
    isCut ? `${piName(server, stem.slice(piName(server, "").length))}_` : stem;
  return servers.flatMap((server) => builtInTargets(plainOn(server), [server]));
}

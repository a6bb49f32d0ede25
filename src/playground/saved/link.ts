// A setup as a link's fragment: `#v`, the version, a dot, and gzipped JSON in base64url. Gzip's checksum tells when a link is damaged.
import { CONFIG_LIMITS } from "../../config/limits.js";
import { parseSource } from "../../config/parse.js";
import type { ConfigText } from "../../config/types.js";
import { baseName, editedSource, type Setup, VERSION } from "../setup.js";
import { upgraded } from "./upgrade.js";

export type Sharing = { extended: boolean; otherFiles: boolean; machine: boolean };

/** What a file brings in. Once its entry is edited away a file is still at hand, but is no longer part of the config. */
function stillExtended(file: ConfigText): [string, ConfigText][] {
  const entries = parseSource(file).extends.map(({ name }) => name);
  return Object.entries(file.extended ?? {}).filter(([entry]) => entries.includes(entry));
}

/** The entries of all that a file brings in, as they are written. */
export const extendedNames = (file: ConfigText): string[] =>
  stillExtended(file).flatMap(([entry, each]) => [entry, ...extendedNames(each)]);

/** A file and those that it brings in, without their paths. The reason why one is unreadable may hold a path too. */
function contentsOf(file: ConfigText, withExtended: boolean): ConfigText {
  const extended = withExtended ? stillExtended(file).map(([entry, each]) => [entry, contentsOf(each, true)]) : [];
  return {
    text: file.text,
    unreadable: file.unreadable && "the link's sender could not read it",
    extended: extended.length > 0 ? Object.fromEntries(extended) : undefined,
  };
}

/** Built up rather than cut down, so that nothing is in a link unless it is named here. */
export function shareable(setup: Setup, { extended, otherFiles, machine }: Sharing): Setup {
  const { platform, tool, value } = setup;
  const { mode, autoApprove, confined } = setup.options;
  const sources = (otherFiles ? setup.sources : [editedSource(setup)]).map((source) => {
    const { scope, name, trusted, directory } = source;
    return {
      scope,
      name: machine ? name : `${scope}/${baseName(name)}`,
      ...contentsOf(source, source === editedSource(setup) ? extended : otherFiles),
      // A file from a folder above can only tighten, also where that folder is left out.
      trusted: directory === undefined ? trusted : false,
      directory: machine ? directory : undefined,
    };
  });
  return {
    title: "Shared link",
    sources,
    editing: otherFiles ? setup.editing : 0,
    platform,
    machines: machine ? { [platform]: setup.machines[platform] } : {},
    disk: machine ? setup.disk : "",
    options: machine ? setup.options : { mode, autoApprove, confined },
    tool,
    value,
  };
}

export async function toFragment(setup: Setup): Promise<string> {
  const packed = new Blob([JSON.stringify(setup)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpack(base64url: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (char) =>
    char.charCodeAt(0),
  );
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let json = "";
  // A short link can unpack to gigabytes.
  for (let chunk = await reader.read(); !chunk.done && json.length <= CONFIG_LIMITS.bytes; chunk = await reader.read())
    json += chunk.value;
  return JSON.parse(json);
}

/** Rejects with a message for the user. */
export async function fromFragment(fragment: string): Promise<Setup> {
  // A link that was copied from a message may have been wrapped, or have taken a `.` or `)` with it.
  const [, version, payload = ""] = /^#v(\d+)\.([\w-]*)/.exec(fragment.replace(/%(20|0A|0D)/gi, "")) ?? [];
  if (Number(version) > VERSION) throw new Error("This link was made by a newer version of the playground.");
  const setup = upgraded(Number(version), await unpack(payload).catch(() => undefined));
  if (!setup) throw new Error("This link is damaged, perhaps cut short.");
  return setup;
}

// A profile as a config for sandbox-runtime. It looks at nothing, and changes nothing.
//
// The library's lists have no order. On macOS it writes them as Seatbelt rules, of which the last that matches decides:
//
//   reading   everything, less `denyRead`, plus `allowRead`, less each `denyRead` that lies inside an `allowRead`
//   writing   `allowWrite` and some places of its own, less `denyWrite` and some names of its own
//
// Nothing in `denyWrite`, and no folder above it, can be made, renamed or removed. On Linux the lists become mounts.
import type { FilesystemPathEntry, SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import type { SandboxSettings } from "../../config/settings.js";
import type { Platform } from "../../paths/environment.js";
import { HOME } from "../../policy/profile/home.js";
import { areaAt, byDepth, folderOf, isAtOrBelow, isShown, isWritable } from "../../policy/profile/layout.js";
import type { Absent, Area, Gap, Profile } from "../../policy/profile/types.js";

export type RuntimeTerms = {
  platform: Platform;
  proxyPort: number;
  settings: Pick<SandboxSettings, "allowUnixSockets">;
  /** The command's `TMPDIR`. On macOS its own unix sockets work only there. */
  scratch?: string;
};

/** `notEnforced` and `problem` add to the profile's own. */
export type RuntimeConfig = { config: SandboxRuntimeConfig; notEnforced: Gap[]; problem: string | undefined };

/** The library makes these writable unasked. They are shared with other projects and programs. */
const SHARED_TEMPORARY = ["/tmp/claude", "/private/tmp/claude"];
const SHARED_IN_HOME = ["~/.npm/_logs", "~/.claude/debug"];

/** A name that is never made. Denying it in a folder keeps that folder in its place. */
const PIN = ".pi-permit-pin";

/** Seatbelt takes no string of more than 1,025 bytes, and the library adds to some. */
const LONGEST_ENTRY = 900;

/** The library repeats each path up to six times, with its folders, in one argument of a command line. */
const MOST_BYTES = 60_000;

const OPEN_ON_MACOS = [
  "loopback is the host's, so a command reaches every server on this machine, and can listen on any address",
  "a command can list other processes, read preferences, and send requests to the keychain's service",
];

const literal = (path: string): FilesystemPathEntry => ({ path, literal: true });
const pathOf = ({ path }: { path: string }): string => path;
const isIn = (folders: readonly string[], path: string): boolean => folders.some((each) => isAtOrBelow(path, each));
const isBelow = (path: string, folder: string): boolean => path !== folder && isAtOrBelow(path, folder);

/** Nothing can be shown in another's place. So a cache's usual folder is hidden, and the project's own is opened where it is. */
function inPlace({ areas, masks }: Profile): Area[] {
  const masked = masks.map(pathOf);
  return areas
    .flatMap(({ from, ...area }): Area[] =>
      from === undefined
        ? [area]
        : [
            { ...area, access: "hidden" },
            { ...area, path: from },
          ],
    )
    .filter(({ path }) => !isIn(masked, path))
    .sort(byDepth);
}

/** The areas that differ in this from the one around them. */
const changesIn = (areas: readonly Area[], has: (area: Area) => boolean): Area[] =>
  areas.filter((area) => area.path !== "/" && has(area) !== has(areaAt(areas, folderOf(area.path))));

/** A glob that matches only this path. One with unusual characters is not trusted to Seatbelt's regular expressions. */
const asGlob = (path: string): string | undefined =>
  /^[\w ./@+-]*\w$/.test(path) ? `${path.slice(0, -1)}[${path.slice(-1)}]` : undefined;

type Reading = Required<Pick<SandboxRuntimeConfig["filesystem"], "denyRead" | "allowRead">>;

function reading(profile: Profile, areas: readonly Area[], isMac: boolean): Reading {
  const { masks, links } = profile;
  const { open } = writableOf(profile, areas, isMac);
  const changes = changesIn(areas, isShown);
  const masked = masks.map(pathOf);
  const followed = links.filter(({ path, target }) => !isIn(masked, target) && !isIn(masked, path));
  const shown = [...changes.filter(isShown), ...followed].map(pathOf);
  // A name that is denied inside an allowed folder takes all below it along. From a glob, the library leaves out what is allowed.
  const hide = ({ path }: Area): FilesystemPathEntry => {
    const isBetween = shown.some((each) => isBelow(path, each)) && shown.some((each) => isBelow(each, path));
    return (isMac && isBetween ? asGlob(path) : undefined) ?? literal(path);
  };
  // On Linux a shown folder is mounted over the writable ones in it. Denying one of those has it mounted again, on top.
  const covers = changes.filter((area) => isShown(area) && !isWritable(area)).map(pathOf);
  const covered = isMac ? [] : open.filter((path) => covers.some((each) => isBelow(path, each)));
  return {
    denyRead: [...changes.filter((area) => !isShown(area)).map(hide), ...[...masked, ...covered].map(literal)],
    allowRead: [...new Set(shown)].map(literal),
  };
}

/** A name that does not exist has no true letter case, and `.PI` would be opened as `.pi`. */
function inAnyCase({ path }: Absent): string[] {
  const folder = folderOf(path);
  const widened = (text: string): string => text.replace(/[*?[\]]/g, "?");
  const name = widened(path.slice(folder.length));
  const sets = name.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
  return sets === name ? [] : [widened(folder) + sets];
}

/** The folders that can be written, and the areas inside them that cannot. */
function writableOf({ readOnly }: Profile, areas: readonly Area[], isMac: boolean): Record<"open" | "shut", string[]> {
  const changes = changesIn(areas, isWritable);
  const wanted = changes.filter((area) => isWritable(area) && !isIn(readOnly, area.path)).map(pathOf);
  // What is hidden by a mount is out of reach for writing too.
  if (!isMac) return { open: wanted, shut: [] };
  // A deny has no exceptions. One on the home directory would take the project along, so the folder around it gives way.
  const inner = changes.filter((area) => !isWritable(area));
  const homes = inner.filter(({ path, why }) => why === HOME && wanted.some((each) => isBelow(each, path)));
  const kept = wanted.filter((path) => !homes.some((home) => isBelow(home.path, path)));
  const shut = inner.map(pathOf).filter((path) => isIn(kept, path));
  return { open: kept.filter((path) => !isIn(shut, path)), shut };
}

/** The folders that a command can write to under this back end. */
export const writableFolders = (profile: Profile, platform: Platform): string[] =>
  writableOf(profile, inPlace(profile), platform === "darwin").open;

type Writing = Pick<SandboxRuntimeConfig["filesystem"], "allowWrite" | "denyWrite">;

function writing(profile: Profile, areas: readonly Area[], isMac: boolean): Writing {
  const { masks, readOnly, absent } = profile;
  const { open, shut } = writableOf(profile, areas, isMac);
  const shared = SHARED_TEMPORARY.filter((path) => !isIn(open, path) && !open.some((each) => isBelow(each, path)));
  const kept = [...readOnly, ...shut, ...shared, ...SHARED_IN_HOME];
  if (!isMac) return { allowWrite: open.map(literal), denyWrite: kept.map(literal) };
  // A command could put a link in place of a writable folder, and the next profile would open what that leads to.
  const pins = open.filter((path) => !absent.some((each) => each.path === path)).map((path) => `${path}/${PIN}`);
  const masked = masks.map(pathOf).filter((path) => isIn(open, path));
  return {
    allowWrite: open.map(literal),
    denyWrite: [
      ...[...kept, ...masked, ...pins].map(literal),
      ...absent.filter(({ path }) => readOnly.includes(path)).flatMap(inAnyCase),
    ],
  };
}

function problemOnMac(entries: readonly FilesystemPathEntry[]): string | undefined {
  const paths = entries.map((entry) => (typeof entry === "string" ? entry : entry.path));
  // The library writes a path as JSON, whose escapes for these Seatbelt may read as another name.
  const odd = paths.find((path) => /\p{Cc}/u.test(path) || Buffer.byteLength(path) > LONGEST_ENTRY);
  if (odd) return `${odd} cannot be named to Seatbelt, since it is too long or has a control character; rename it`;
  return Buffer.byteLength(paths.join("")) > MOST_BYTES
    ? "too many files and folders would have to be held back; a rule on their folder takes one"
    : undefined;
}

/**
 * Make the caches' folders and the expected files first. On Linux make git's `commondir` too: the library holds a missing
 * name with an empty file, beside which git does not start.
 */
export function runtimeConfigFor(profile: Profile, terms: RuntimeTerms): RuntimeConfig {
  const { platform, proxyPort, settings, scratch } = terms;
  const isMac = platform === "darwin";
  const areas = inPlace(profile);
  const filesystem = { ...reading(profile, areas, isMac), ...writing(profile, areas, isMac) };
  const network: SandboxRuntimeConfig["network"] = {
    // With both ports given the library starts no proxy, and ours applies the rules.
    allowedDomains: [],
    deniedDomains: [],
    httpProxyPort: proxyPort,
    socksProxyPort: proxyPort,
    allowAllUnixSockets: settings.allowUnixSockets,
    ...(isMac && { allowLocalBinding: true, allowUnixSockets: scratch === undefined ? [] : [scratch] }),
  };
  const gap = (why: string, paths: readonly string[]): Gap[] => (paths.length > 0 ? [{ why, rules: [], paths }] : []);
  const hidden = areas.filter((area) => !isShown(area)).map(pathOf);
  const outermost = hidden.filter((path) => !hidden.some((each) => isBelow(path, each)));
  const notEnforced = isMac
    ? [
        ...OPEN_ON_MACOS.flatMap((why) => gap(why, ["macOS"])),
        ...gap("a command that guesses a folder's name in these can tell that it is there", outermost),
      ]
    : [];
  const problem = isMac ? problemOnMac(Object.values(filesystem).flatMap((entries) => entries ?? [])) : undefined;
  return { config: { filesystem, network }, notEnforced, problem };
}

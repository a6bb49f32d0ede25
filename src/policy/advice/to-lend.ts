// The files that programs will miss in the sandbox, and that the user could lend. It needs no running sandbox.
import { type Disk, openDisk } from "../../paths/disk.js";
import { locate } from "../../paths/place.js";
import { lendPattern } from "../lifts/lending.js";
import type { CompiledPolicy } from "../policy.js";
import type { Mask, Profile } from "../profile/types.js";

export type Lendable = { kind: "settings" | "registry"; path: string };

/** Files in the home directory that say where a registry is or how to log in to it, and the programs that read them. */
export const REGISTRY_FILES: readonly { names: readonly string[]; programs: RegExp }[] = [
  { names: [".npmrc"], programs: /^(npm|npx|pnpm|pnpx|yarn|bun|bunx|corepack)$/ },
  { names: [".yarnrc.yml"], programs: /^yarn$/ },
  { names: [".bunfig.toml"], programs: /^bunx?$/ },
  { names: [".config/pip/pip.conf", ".pip/pip.conf"], programs: /^(pip[\d.]*|pipx|pipenv|python[\d.]*)$/ },
  { names: [".config/uv/uv.toml"], programs: /^uvx?$/ },
  { names: [".m2/settings.xml"], programs: /^mvn[wd]?$/ },
  { names: [".cargo/credentials.toml"], programs: /^cargo$/ },
  { names: [".config/composer/auth.json", ".composer/auth.json"], programs: /^composer$/ },
  { names: [".netrc"], programs: /^(go|pip[\d.]*|uvx?|poetry)$/ },
];

/** The public registries, and the schemas that Maven's settings name. */
const PUBLIC = /(^|\.)(npmjs\.(org|com)|yarnpkg\.com|pypi\.org|pythonhosted\.org|apache\.org|maven\.org|w3\.org)$/i;

function namesPrivateRegistry(text: string): boolean {
  const settings = text.replace(/<!--.*?-->/gs, "").replace(/^\s*[#;].*/gm, "");
  const hosts = [...settings.matchAll(/(?:https?:|^)\/\/(?:[^\s/]*@)?([\w.-]+)/gm)];
  // Maven's `<server>` is the login for a repository that the project names.
  return settings.includes("<server>") || hosts.some(([, host = ""]) => !PUBLIC.test(host));
}

/** The masked files that an app loads on a developer's machine. Those for production, and backups, are not among them. */
export const maskedSettings = ({ masks }: Pick<Profile, "masks">): Mask[] =>
  masks.filter(
    ({ path, isDirectory }) => !isDirectory && /\/(\.env(\.(dev|development|test))?(\.local)?|\.dev\.vars)$/.test(path),
  );

/** The `lend` pattern that would show this file to programs. Undefined if it is lent, or cannot be. */
export function lendableAs({ lending }: CompiledPolicy, disk: Disk, path: string): string | undefined {
  const { path: real, kind } = disk.resolve(path);
  const place = locate(disk, real);
  const isLendable = kind === "file" && lending.isOn && lending.isDenied(place) && !lending.firmRule(place);
  return isLendable && !lending.lends(disk, place) ? lendPattern(disk, real) : undefined;
}

/** `profile` is the policy's, for no call in particular. */
export function findLendable(policy: CompiledPolicy, profile: Pick<Profile, "masks">): Lendable[] {
  const disk = openDisk(policy.machine);
  const registries = REGISTRY_FILES.flatMap(({ names }) => names.map((name) => `${disk.home}/${name}`)).filter(
    (path) => disk.resolve(path).kind === "file" && namesPrivateRegistry(disk.read(disk.resolve(path).path) ?? ""),
  );
  const found = [
    ...maskedSettings(profile).map(({ path }): Lendable => ({ kind: "settings", path })),
    ...registries.map((path): Lendable => ({ kind: "registry", path })),
  ];
  const isAdmitted = (pattern: string | undefined): boolean =>
    pattern !== undefined &&
    policy.composition.files.every(
      ({ owner, config }) => owner !== "managed" || (config.settings.secrets?.lend?.includes(pattern) ?? true),
    );
  return found.filter(({ path }) => isAdmitted(lendableAs(policy, disk, path)));
}

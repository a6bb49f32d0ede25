// The values that Pi would know of, if the pretend disk's files held what was typed for them.
import type { Secret } from "../../engine/secrets.js";
import { openDisk } from "../../paths/disk.js";
import { shortenPath } from "../../paths/place.js";
import { baseName, partBelow } from "../../paths/syntax.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { isSecretFile, type Learnt, withoutPublic } from "../../secrets/files.js";
import { secretsInVariable } from "../../secrets/formats.js";
import { findSecretFiles } from "../../secrets/search.js";
import { isTemplate, secretsNotShown, templatesBeside } from "../../secrets/templates.js";
import type { KnownSecret } from "../../secrets/values.js";
import { readDisk } from "../disk.js";
import { counted } from "../dom.js";

/** No file has this name. */
export const VARIABLES = "";

/** A file or the variables. `name` is the same on every platform. `says` is a sentence or two on what is masked of it. */
export type Holder = { name: string; isSearched: boolean; says: string };

const MOST_NAMED = 12;

/** As `env` prints them, or a shell sets them. */
const secretsInVariables = (text: string): Secret[] =>
  [...text.matchAll(/^(?:export )?(\w+)=(["']?)(.*)\2$/gm)].flatMap(([, key = "", , value = ""]) =>
    secretsInVariable(key, value),
  );

function saidOf(secrets: readonly KnownSecret[], text: string, problem?: string): string {
  const names = [...new Set(secrets.map(({ name }) => name))];
  const shown = names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ", …" : "");
  const found =
    names.length > 0
      ? `It adds ${counted(secrets.length, "value")} to mask: ${shown}.`
      : text.trim() === ""
        ? "Its secret values would be masked."
        : "It adds no value to mask. Short, ordinary and public ones do not count.";
  return problem ? `${found} Some may be missing: ${problem}.` : found;
}

/** `contents` are by the holders' names. */
export function pretendSecrets(
  policy: CompiledPolicy,
  diskText: string,
  contents: ReadonlyMap<string, string>,
): { holders: Holder[]; secrets: KnownSecret[] } {
  const disk = openDisk(policy.machine);
  const { platform } = disk;
  const realOf = (path: string): string => disk.resolve(path).path;
  function nameOf(path: string): string {
    const name = partBelow(realOf(path), realOf(disk.cwd), platform) ?? shortenPath(realOf(path), disk);
    return platform === "win32" ? name.replaceAll("\\", "/") : name;
  }
  const textOf = (path: string): string => contents.get(nameOf(path)) ?? "";

  const readings = findSecretFiles(policy, disk, false)
    .paths.filter((path) => !isTemplate(path))
    .map((path) => ({
      path,
      source: nameOf(path),
      ...secretsNotShown(baseName(path, platform), textOf(path), () => templatesBeside(disk, path).map(textOf)),
    }));
  const variables = contents.get(VARIABLES) ?? "";
  const learnt = [...readings, { path: undefined, source: VARIABLES, secrets: secretsInVariables(variables) }].flatMap(
    ({ path, source, secrets }) => secrets.map((secret): Learnt => ({ secret: { ...secret, source }, path })),
  );
  const secrets = withoutPublic(policy, disk, learnt);
  const from = (name: string): KnownSecret[] => secrets.filter(({ source }) => source === name);
  const bySource = new Map(readings.map((reading) => [reading.source, reading]));

  function holderAt(path: string): Holder {
    const name = nameOf(path);
    const reading = bySource.get(name);
    if (reading) return { name, isSearched: true, says: saidOf(from(name), textOf(path), reading.problem) };
    const says = isTemplate(path)
      ? "It is a template, so its values are not masked for being in the file beside it."
      : isSecretFile(policy, disk, path)
        ? "A rule denies it, but Pi does not look for values there."
        : "No rule denies reading it, or it is public. Its values are masked only if they are shaped like secrets.";
    return { name, isSearched: false, says };
  }

  const files = readDisk(diskText, policy.machine).files.filter((path) => disk.resolve(path).kind === "file");
  const holders = [
    ...new Map(files.map(holderAt).map((holder) => [holder.name, holder])).values(),
    { name: VARIABLES, isSearched: true, says: saidOf(from(VARIABLES), variables) },
  ];
  return { holders: holders.toSorted((a, b) => Number(b.isSearched) - Number(a.isSearched)), secrets };
}

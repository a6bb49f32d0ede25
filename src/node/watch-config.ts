// Keeps config files current, each with the files that it extends and with its last good version.
import { dirname, resolve } from "node:path";
import { IN_A_CIRCLE, readExtended } from "../config/extends.js";
import { CONFIG_LIMITS, TOO_MANY_FILES } from "../config/limits.js";
import { parseSource, withFields } from "../config/parse.js";
import { isPresetName } from "../config/presets.js";
import type { ConfigText } from "../config/types.js";
import type { Machine } from "../paths/disk.js";
import { expandHome } from "../paths/syntax.js";
import { watchFile } from "./watch-file.js";

/** Undefined if there is no such file, unless it `mustExist`. It gives the same object until one of the files changes. */
export type ReadConfig = (path: string, mustExist?: boolean) => ConfigText | undefined;

/**
 * Each file's last good text, by its path. Some editors move a file away before they write it anew, so this outlives
 * the file.
 */
export type LastGood = Map<string, { text: string; wasDeleted: boolean }>;

type Watched = {
  read(): ConfigText | undefined;
  missing: ConfigText;
  lastGood?: ConfigText;
  wasDeleted: boolean;
  known?: { inputs: readonly ConfigText[]; config: ConfigText };
};

const refused = (name: string, unreadable: string): ConfigText => ({ name, text: "", unreadable });

function holdsRules(file: ConfigText): boolean {
  const { rules, extends: extended } = parseSource(file);
  return rules.length > 0 || extended.length > 0;
}

/** An editor empties a file before it writes it, and what is left may well be valid. */
function isCutShort(now: ConfigText, { lastGood, wasDeleted }: Watched): boolean {
  if (!lastGood || wasDeleted) return false;
  const config = parseSource(now);
  if (config.broken || config.hasPermission || config.extends.length > 0 || !holdsRules(lastGood)) return false;
  return lastGood.text.trimStart().startsWith(now.text.replace(/\ufffd$/, "").trim());
}

function filesNamedBy(file: ConfigText | undefined): string[] {
  return file ? parseSource(file).extends.flatMap(({ name }) => (isPresetName(name) ? [] : [name])) : [];
}

function combine(own: ConfigText, extended: ConfigText["extended"], watched: Watched): ConfigText {
  const config: ConfigText = extended ? withFields(own, { extended }) : own;
  const checked = isCutShort(own, watched)
    ? { ...config, unreadable: "it was emptied or cut short. To drop its rules, delete the file" }
    : config;
  if (readExtended(checked).broken) return withFields(checked, { lastGoodText: watched.lastGood?.text });
  [watched.lastGood, watched.wasDeleted] = [own, false];
  return checked;
}

/** `remembered` is what an earlier process knew. It is kept up to date. */
export function watchConfigs({ home, platform }: Machine, remembered?: LastGood): ReadConfig {
  const files = new Map<string, Watched>();
  let count = 0;

  function watch(name: string): Watched {
    const before = remembered?.get(name);
    const watched = files.get(name) ?? {
      read: watchFile(name, (contents) => contents && { name, ...contents }),
      missing: refused(name, "it does not exist"),
      lastGood: before && { name, text: before.text },
      wasDeleted: before?.wasDeleted ?? false,
    };
    files.set(name, watched);
    return watched;
  }

  function bringIn(entry: string, chain: readonly string[]): ConfigText {
    const path = resolve(dirname(chain.at(-1) ?? ""), expandHome(entry, home, platform));
    // Merely looking at a share would send the user's credentials to its server.
    if (/^[\\/]{2}/.test(entry)) return refused(entry, "it is on another machine");
    if (chain.includes(path)) return refused(path, IN_A_CIRCLE);
    return ++count > CONFIG_LIMITS.extendedFiles
      ? refused(path, TOO_MANY_FILES)
      : (read(path, true, chain) as ConfigText);
  }

  function read(path: string, mustExist: boolean, chain: readonly string[]): ConfigText | undefined {
    const watched = watch(path);
    const own = watched.read() ?? (mustExist ? watched.missing : undefined);
    watched.wasDeleted ||= !own;
    const config = own && withExtended(own, watched, [...chain, path]);
    const { lastGood, wasDeleted } = watched;
    // Only rules are worth keeping. Any other JSON that a project names in `extends` may hold a secret.
    if (remembered && lastGood && holdsRules(lastGood)) remembered.set(path, { text: lastGood.text, wasDeleted });
    else remembered?.delete(path);
    return config;
  }

  function withExtended(own: ConfigText, watched: Watched, chain: readonly string[]): ConfigText {
    const names = filesNamedBy(own).concat(watched.lastGood?.text === own.text ? [] : filesNamedBy(watched.lastGood));
    const brought = names.map((entry) => bringIn(entry, chain));
    const inputs = [own, ...brought];
    const { known } = watched;
    if (known?.inputs.length === inputs.length && known.inputs.every((input, at) => input === inputs[at]))
      return known.config;
    const extended = Object.fromEntries(names.map((entry, at) => [entry, brought[at] as ConfigText]));
    watched.known = { inputs, config: combine(own, names.length > 0 ? extended : undefined, watched) };
    return watched.known.config;
  }

  return (path, mustExist = false) => {
    count = 0;
    return read(path, mustExist, []);
  };
}

/** The path of a file, and of all those that it brings in. */
export const pathsOf = ({ name, extended = {} }: ConfigText): string[] => [
  ...(name === undefined ? [] : [name]),
  ...Object.values(extended).flatMap(pathsOf),
];

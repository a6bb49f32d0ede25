// The config's `commandEffects`, as the question that the shell analysis asks.
import type { CommandEffect, Settings } from "../config/settings.js";
import type { DeclaredEffect } from "../shell/types.js";

const own = <T>(record: Record<string, T> | undefined, key: string | undefined): T | undefined =>
  record && key !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;

/** Also in a cluster, with a value attached, or abbreviated. */
function givesOption(word: string, option: string): boolean {
  const [name = ""] = word.split("=", 1);
  if (option.startsWith("--")) return name.length > 2 && option.startsWith(name);
  return option.length === 2 ? /^-[^-]/.test(word) && word.includes(option.charAt(1)) : name === option;
}

export function declaredEffects(commandEffects: Settings["commandEffects"]): DeclaredEffect | undefined {
  if (Object.keys(commandEffects).length === 0) return undefined;
  return (words) => {
    let effects: CommandEffect["effects"];
    let entry: CommandEffect | undefined = own(commandEffects, words[0]);
    for (let next = 1; entry; next++) {
      if (entry.unlessOption?.some((option) => words.some((word) => givesOption(word, option)))) return undefined;
      effects = entry.effects;
      const sub: CommandEffect | CommandEffect["effects"] = own(entry.subcommands, words[next]);
      entry = typeof sub === "string" || Array.isArray(sub) ? { effects: sub } : sub;
    }
    const directions = new Set(effects === undefined ? undefined : [effects].flat());
    return effects && (directions.size > 1 ? "both" : ([...directions][0] ?? "none"));
  };
}

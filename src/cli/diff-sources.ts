// The two configs of `diff`. Either may be a pipe, as in `<(git show main:config.json)`, or the null device.
import { createReadStream, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { CONFIG_LIMITS, TOO_LARGE } from "../config/limits.js";
import { parseSource } from "../config/parse.js";
import { isPresetName } from "../config/presets.js";
import type { ConfigText, PolicySource } from "../config/types.js";
import { watchConfigs } from "../node/watch-config.js";
import type { Machine } from "../paths/disk.js";
import { expandHome } from "../paths/syntax.js";
import { note } from "./output.js";
import { readSourceFile } from "./policy-options.js";

/** Git passes `/dev/null` for a file that was added, on Windows too, where Git Bash may turn it into `nul`. */
const isNull = (name: string): boolean => /^(\/dev\/null|nul)$/i.test(name);

const isStream = (name: string): boolean => isNull(name) || (existsSync(name) && statSync(name).isFIFO());

async function readStream(name: string, folder: string, real: Machine): Promise<PolicySource> {
  const bytes = isNull(name) ? Buffer.alloc(0) : await buffer(createReadStream(name, { end: CONFIG_LIMITS.bytes }));
  if (bytes.length > CONFIG_LIMITS.bytes) throw new Error(`${name}: ${TOO_LARGE}`);
  if (bytes.length === 0) note(`${name} is empty, so it stands for no config, under which the starter policy applies.`);
  const source = { scope: "global", name, text: legacyHookDecode(bytes) || "{}" } as const;
  const extended = new Map<string, ConfigText>();
  for (const { name: entry } of parseSource(source).extends) {
    // Merely looking at a share would send the user's credentials to its server.
    if (isPresetName(entry) || /^[\\/]{2}/.test(entry)) continue;
    const path = resolve(folder, expandHome(entry, real.home, real.platform));
    note(`${name} extends ${path}, which is read as it is now.`);
    extended.set(entry, watchConfigs(real)(path, true) as ConfigText);
  }
  return { ...source, extended: Object.fromEntries(extended) };
}

/** A pipe has no folder, so the files that it extends are looked for beside the other config. */
export async function readCompared(names: readonly string[], real: Machine): Promise<PolicySource[]> {
  const folder = dirname(names.find((name) => !isStream(name)) ?? ".");
  const sources: PolicySource[] = [];
  for (const name of names)
    sources.push(isStream(name) ? await readStream(name, folder, real) : readSourceFile(name, real));
  return sources;
}

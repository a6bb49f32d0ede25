// A file together with the presets and files that its `extends` brings in.
import { CONFIG_LIMITS, TOO_MANY_FILES } from "./limits.js";
import { type Config, parseSource } from "./parse.js";
import { isPresetName, PRESETS, type PresetName } from "./presets.js";
import { quote } from "./tree.js";
import type { ConfigText, Diagnostic } from "./types.js";

export type ExtendedConfig = {
  /** In the order in which their rules rank. The file itself is last. */
  files: Config[];
  diagnostics: Diagnostic[];
  broken: boolean;
};

export const IN_A_CIRCLE = "the files extend each other in a circle";

/** A preset after those that it extends. */
const withBeneath = (preset: PresetName): PresetName[] => [
  ...parseSource(PRESETS[preset]).extends.flatMap(({ name }) => (isPresetName(name) ? withBeneath(name) : [])),
  preset,
];

/** The starter's `"*": "ask"` would cancel what other presets allow, so it lies beneath those that are listed with it. */
function presetConfigs(listed: readonly PresetName[]): Config[] {
  const presets = listed.flatMap(withBeneath);
  const ordered = new Set(presets.includes("starter") ? (["starter", ...presets] as const) : presets);
  // A preset's tests are about its own rules, which the file that extends it is free to override.
  return [...ordered].map((preset) => ({ ...parseSource(PRESETS[preset]), tests: [] }));
}

/** With `asLastGood`, each text that has a last good version is read as that. */
export function readExtended(top: ConfigText, asLastGood = false): ExtendedConfig {
  const files: Config[] = [];
  const diagnostics: Diagnostic[] = [];
  let count = 0;

  const restored = (file: ConfigText): ConfigText =>
    asLastGood && file.lastGoodText !== undefined ? { ...file, text: file.lastGoodText, unreadable: undefined } : file;

  function faultOf(file: ConfigText | undefined, chain: readonly ConfigText[]): string | undefined {
    if (!file) return "it was not supplied";
    if (chain.includes(file)) return IN_A_CIRCLE;
    return ++count > CONFIG_LIMITS.extendedFiles ? TOO_MANY_FILES : restored(file).unreadable;
  }

  function add(file: ConfigText, chain: readonly ConfigText[]): void {
    const config = parseSource(restored(file));
    const presets: PresetName[] = [];
    for (const { name, position } of config.extends) {
      if (isPresetName(name)) {
        presets.push(name);
        continue;
      }
      files.push(...presetConfigs(presets.splice(0)));
      const named = file.extended && Object.hasOwn(file.extended, name) ? file.extended[name] : undefined;
      const fault = faultOf(named, chain);
      if (named && fault === undefined) add(named.name === undefined ? { ...named, name } : named, [...chain, named]);
      else {
        const message = `Cannot extend ${quote(name)}: ${fault}.`;
        diagnostics.push({ severity: "error", code: "extends", message, ...position });
      }
    }
    files.push(...presetConfigs(presets), config);
    diagnostics.push(...config.diagnostics);
  }

  add(top, [top]);
  return { files, diagnostics, broken: diagnostics.some(({ severity }) => severity === "error") };
}

// Sources to layers of rules, and the settings.
import { type Config, parseSource } from "../config/parse.js";
import { mergeSettings, type Settings } from "../config/settings.js";
import { STARTER_POLICY } from "../config/starter.js";
import type { Diagnostic, PolicySource, PolicyTest, Rule, Scope } from "../config/types.js";

import type { Standing } from "./layers.js";

type WrittenLayer = Standing & { rules: Rule[] };

export type Composition = {
  /** The trusted layer comes first. */
  layers: WrittenLayer[];
  /** The rules of every source as it is now, trusted or not. */
  allRules: Rule[];
  settings: Settings;
  tests: PolicyTest[];
  diagnostics: Diagnostic[];
  broken: boolean;
  usesStarter: boolean;
};

export const STARTER: PolicySource = { scope: "global", name: "starter policy", text: STARTER_POLICY };

const SCOPES: readonly Scope[] = ["global", "project", "agent", "project-agent"];

export const isTrusted = ({ trusted, scope }: PolicySource): boolean => trusted ?? !scope.startsWith("project");

function validate(source: PolicySource): PolicySource {
  if (!SCOPES.includes(source?.scope)) throw new TypeError(`A source's scope must be one of ${SCOPES.join(", ")}`);
  if (typeof source.text !== "string") throw new TypeError("A source's text must be a string");
  return source;
}

function currentLayers(sources: readonly PolicySource[]): Pick<Composition, "layers" | "allRules" | "usesStarter"> {
  const trusted = sources.filter(isTrusted).map(parseSource);
  const usesStarter = !trusted.some(({ hasPermission, broken }) => hasPermission || broken);
  const rulesIn = (configs: Config[]): Rule[] =>
    (usesStarter ? parseSource(STARTER).rules : []).concat(...configs.map(({ rules }) => rules));
  const rules = rulesIn(trusted);
  const layers: WrittenLayer[] = [{ origin: "trusted", counts: "in-full", rules }];
  const hasUntrusted = sources.some((source) => !isTrusted(source) && parseSource(source).rules.length > 0);
  const allRules = hasUntrusted ? rulesIn(sources.map(parseSource)) : rules;
  if (hasUntrusted) layers.push({ origin: "untrusted", counts: "where-stricter", rules: allRules });
  return { layers, allRules, usesStarter };
}

/** The layers as they were before a source broke, so that a typo does not take its denies away. */
function lastGoodLayers(sources: readonly PolicySource[]): WrittenLayer[] {
  const restored = sources.map((source) =>
    parseSource(source).broken && source.lastGoodText !== undefined
      ? { ...source, text: source.lastGoodText, unreadable: undefined }
      : source,
  );
  if (restored.every((source, index) => source === sources[index])) return [];
  return currentLayers(restored).layers.map(({ rules }) => ({ origin: "last-good", counts: "denies-only", rules }));
}

export function compose(given: readonly PolicySource[]): Composition {
  const sources = given.map(validate).sort((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
  const configs = sources.map(parseSource);
  // A broken file's `shellTools` are still checked as bash, or its denies would not reach them.
  const settingsOf = (source: PolicySource): Partial<Settings>[] => {
    const { broken, settings } = parseSource(source);
    const lastGood =
      broken && source.lastGoodText ? parseSource({ scope: source.scope, text: source.lastGoodText }) : undefined;
    return [{ shellTools: lastGood?.settings.shellTools }, settings];
  };
  const current = currentLayers(sources);
  return {
    ...current,
    layers: [...current.layers, ...lastGoodLayers(sources)],
    settings: mergeSettings(sources.filter(isTrusted).flatMap(settingsOf)),
    tests: configs.flatMap(({ tests }) => tests),
    diagnostics: configs.flatMap(({ diagnostics }) => diagnostics),
    broken: configs.some(({ broken }) => broken),
  };
}

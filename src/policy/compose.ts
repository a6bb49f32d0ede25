// Sources to the rule lists that judge a call, and the settings.
import { type Config, parseSource } from "../config/parse.js";
import { mergeSettings, type Settings } from "../config/settings.js";
import { STARTER_POLICY } from "../config/starter.js";
import type { Diagnostic, PolicySource, PolicyTest, Rule, Scope } from "../config/types.js";

export type Composition = {
  /** The trusted rules. */
  rules: Rule[];
  /** All the rules, if some are untrusted. They count only where they are stricter. */
  withUntrusted: Rule[] | undefined;
  /** The same lists with each broken source as it last loaded. Only their denies count. */
  lastGood: Rule[][];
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

function ruleLists(sources: readonly PolicySource[]): Pick<Composition, "rules" | "withUntrusted" | "usesStarter"> {
  const trusted = sources.filter(isTrusted).map(parseSource);
  const usesStarter = !trusted.some(({ hasPermission, broken }) => hasPermission || broken);
  const flatten = (configs: Config[]): Rule[] =>
    (usesStarter ? parseSource(STARTER).rules : []).concat(...configs.map(({ rules }) => rules));
  const hasUntrusted = sources.some((source) => !isTrusted(source) && parseSource(source).rules.length > 0);
  return {
    rules: flatten(trusted),
    withUntrusted: hasUntrusted ? flatten(sources.map(parseSource)) : undefined,
    usesStarter,
  };
}

function lastGoodLists(sources: readonly PolicySource[]): Rule[][] {
  const restored = sources.map((source) =>
    parseSource(source).broken && source.lastGoodText !== undefined
      ? { ...source, text: source.lastGoodText, unreadable: undefined }
      : source,
  );
  if (restored.every((source, index) => source === sources[index])) return [];
  const { rules, withUntrusted } = ruleLists(restored);
  return withUntrusted ? [rules, withUntrusted] : [rules];
}

export function compose(given: readonly PolicySource[]): Composition {
  const sources = given.map(validate).sort((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
  const configs = sources.map(parseSource);
  // A broken file's shell tools stay gated, like its denies.
  const settingsOf = (source: PolicySource): Partial<Settings>[] => {
    const { broken, settings } = parseSource(source);
    const lastGood =
      broken && source.lastGoodText ? parseSource({ scope: source.scope, text: source.lastGoodText }) : undefined;
    return [{ shellTools: lastGood?.settings.shellTools }, settings];
  };
  return {
    ...ruleLists(sources),
    lastGood: lastGoodLists(sources),
    settings: mergeSettings(sources.filter(isTrusted).flatMap(settingsOf)),
    tests: configs.flatMap(({ tests }) => tests),
    diagnostics: configs.flatMap(({ diagnostics }) => diagnostics),
    broken: configs.some(({ broken }) => broken),
  };
}

import { parseFrontmatter } from "./frontmatter.js";
import { parseJson } from "./json.js";
import { CONFIG_LIMITS, TOO_LARGE } from "./limits.js";
import { readRules } from "./rules.js";
import { readSetting, SETTING_KEYS, type Settings } from "./settings.js";
import { didYouMean, nearest } from "./spelling.js";
import { BUILT_IN_SURFACES } from "./surfaces.js";
import { readTests } from "./tests.js";
import { createReporter, type Entry, entries, quote, type Reporter, type Tree } from "./tree.js";
import type { Diagnostic, PolicySource, PolicyTest, Rule } from "./types.js";

export type Config = {
  rules: readonly Rule[];
  settings: Partial<Settings>;
  tests: readonly PolicyTest[];
  diagnostics: readonly Diagnostic[];
  hasPermission: boolean;
  broken: boolean;
};

function isMarkdown({ scope, name, text }: PolicySource): boolean {
  return /\.md$/i.test(name ?? "") || (scope.endsWith("agent") && !/^\s*[{/]/.test(text));
}

/** A misspelt `permission` would silently drop every deny, so it is an error, and its rules still hold. */
function reportMisspeltPermission({ key, offset, value }: Entry, report: Reporter): void {
  const isClaude = value.type === "object" && entries(value).some((entry) => entry.value.type === "array");
  const fix = isClaude ? ' To convert a Claude Code file, run "pi-permit import claude FILE".' : "";
  report.error(offset, "unknown-key", `Unknown key ${quote(key)}. Did you mean "permission"?${fix}`);
}

function reportUnknownKey({ key, offset }: Entry, report: Reporter): void {
  const isSurface = key === "*" || BUILT_IN_SURFACES.includes(key);
  const hint = isSurface ? ' Move it under "permission".' : didYouMean(key, [...SETTING_KEYS, "tests"]);
  report.warn(offset, "unknown-key", `Unknown key ${quote(key)} is ignored.${hint}`);
}

function readTree(source: PolicySource, fault: string | undefined, report: Reporter): Tree | undefined {
  if (fault !== undefined) {
    report.error(0, fault === TOO_LARGE ? "limit" : "unreadable", `Cannot read this file: ${fault}.`);
    return undefined;
  }
  const root = (isMarkdown(source) ? parseFrontmatter : parseJson)(source.text, report);
  if (root && root.type !== "object" && report.diagnostics.length === 0) {
    report.error(root.offset, "syntax", 'Expected a map, as in {"permission": {"*": "ask"}}.');
  }
  return root;
}

function parse(source: PolicySource): Config {
  const fault = source.unreadable ?? (source.text.length > CONFIG_LIMITS.bytes ? TOO_LARGE : undefined);
  const report = createReporter(source.name ?? source.scope, fault === undefined ? source.text : "");
  const root = readTree(source, fault, report);
  const permissions: Tree[] = [];
  const settings: Partial<Settings> = {};
  let tests: PolicyTest[] = [];
  for (const entry of root?.type === "object" ? entries(root) : []) {
    const { key, value } = entry;
    if (key === "$schema" || key.startsWith("_")) continue;
    if (key === "tests") tests = tests.concat(readTests(value, report));
    else if (SETTING_KEYS.includes(key)) Object.assign(settings, readSetting(entry, report));
    else if (nearest(key, ["permission"])) {
      if (key.toLowerCase() !== "permission") reportMisspeltPermission(entry, report);
      permissions.push(value);
    } else reportUnknownKey(entry, report);
  }
  const rules = readRules(permissions, report);
  const { diagnostics } = report;
  const broken = diagnostics.some(({ severity }) => severity === "error");
  return { rules, settings, tests, diagnostics, hasPermission: permissions.length > 0, broken };
}

const parsed = new WeakMap<PolicySource, { from: PolicySource; config: Config }>();

/** Never throws on any text. The result is remembered, as a policy is composed again whenever an approval is added. */
export function parseSource(source: PolicySource): Config {
  const known = parsed.get(source);
  const inputs = ["text", "name", "scope", "unreadable"] as const;
  if (known && inputs.every((input) => known.from[input] === source[input])) return known.config;
  const config = parse(source);
  parsed.set(source, { from: { ...source }, config });
  return config;
}

import { parseFrontmatter } from "./frontmatter.js";
import { parseJson } from "./json.js";
import { CONFIG_LIMITS, TOO_LARGE } from "./limits.js";
import { isPresetName, PRESETS } from "./presets.js";
import { isLikeDirectedSurface, readRules } from "./rules.js";
import { readSetting, SETTING_KEYS, type Settings } from "./settings.js";
import { didYouMean, nearest } from "./spelling.js";
import { BUILT_IN_SURFACES } from "./surfaces.js";
import { readTests } from "./tests.js";
import {
  createReporter,
  type Entry,
  entries,
  type Landmark,
  landmarksOf,
  quote,
  type Reporter,
  type Tree,
} from "./tree.js";
import type { ConfigText, Diagnostic, PolicyTest, Position, Rule, Scope } from "./types.js";

export type Config = {
  name: string;
  rules: readonly Rule[];
  hasLocks: boolean;
  /** Presets and files, as they are written. */
  extends: readonly { name: string; position: Position }[];
  settings: Partial<Settings>;
  tests: readonly PolicyTest[];
  diagnostics: readonly Diagnostic[];
  /** For lint to point at: the keys that name surfaces, and the settings down to the items of their lists. */
  landmarks: { permission?: Position; surfaces: Position[]; settings: Landmark[] };
  hasPermission: boolean;
  broken: boolean;
};

/** A file that another brings in has no scope of its own. */
type Source = ConfigText & { scope?: Scope };

export function isMarkdown({ scope = "global", name, text }: Source): boolean {
  return /\.md$/i.test(name ?? "") || (scope.endsWith("agent") && !/^\s*[{/]/.test(text));
}

/** A misspelt `permission` would silently drop every deny, so it is an error, and its rules still hold. */
function reportMisspeltPermission({ key, offset, value }: Entry, report: Reporter): void {
  const isClaude = value.type === "object" && entries(value).some((entry) => entry.value.type === "array");
  const fix = isClaude ? ' To convert a Claude Code file, run "pi-permit import claude FILE".' : "";
  report.error(offset, "unknown-key", `Unknown key ${quote(key)}. Did you mean "permission"?${fix}`);
}

const isSurface = (key: string): boolean =>
  key === "*" || BUILT_IN_SURFACES.includes(key.toLowerCase()) || isLikeDirectedSurface(key);

/** Ignoring it would drop its denies too, so it is also an error whose rules still hold. */
function readMisplacedSurface({ key, offset, value }: Entry, report: Reporter): Tree {
  report.error(offset, "unknown-key", `${quote(key)} is in the wrong place. Move it under "permission".`);
  const property: Tree = { type: "property", offset, children: [{ type: "string", offset, value: key }, value] };
  return { type: "object", offset, children: [property] };
}

function reportUnknownKey({ key, offset }: Entry, report: Reporter): void {
  // A misspelt `extends` would drop the denies that it brings in.
  if (nearest(key, ["extends"]))
    report.error(offset, "unknown-key", `Unknown key ${quote(key)}. Did you mean "extends"?`);
  else
    report.warn(
      offset,
      "unknown-key",
      `Unknown key ${quote(key)} is ignored.${didYouMean(key, [...SETTING_KEYS, "tests"])}`,
    );
}

function readExtends(tree: Tree, report: Reporter): Config["extends"] {
  return (tree.type === "array" ? (tree.children ?? []) : [tree]).flatMap(({ value: name, offset }) => {
    const presets = Object.keys(PRESETS);
    if (typeof name !== "string")
      report.error(
        offset,
        "bad-value",
        '"extends" takes a list of presets and files, as in ["starter", "./team.json"].',
      );
    else if (isPresetName(name) || /[./\\]/.test(name)) return [{ name, position: report.position(offset) }];
    else {
      const hint = didYouMean(name, presets) || ` The presets are ${presets.join(", ")}. For a file, start with "./".`;
      report.error(offset, "extends", `Unknown preset ${quote(name)}.${hint}`);
    }
    return [];
  });
}

function readTree(source: Source, fault: string | undefined, report: Reporter): Tree | undefined {
  if (fault !== undefined) {
    report.error(0, fault === TOO_LARGE ? "limit" : "unreadable", `Cannot read this file: ${fault}.`);
    return undefined;
  }
  const { text } = source;
  const root = isMarkdown(source) ? parseFrontmatter(text, report) : parseJson(text, report);
  if (root && root.type !== "object" && report.diagnostics.length === 0) {
    report.error(root.offset, "syntax", 'Expected a map, as in {"permission": {"*": "ask"}}.');
  }
  return root;
}

function parse(source: Source): Config {
  const fault = source.unreadable ?? (source.text.length > CONFIG_LIMITS.bytes ? TOO_LARGE : undefined);
  const name = source.name ?? source.scope ?? "";
  const report = createReporter(name, fault === undefined ? source.text : "");
  const root = readTree(source, fault, report);
  const permissions: Tree[] = [];
  const settings: Partial<Settings> = {};
  const extended: Config["extends"][number][] = [];
  const landmarks: Config["landmarks"] = { surfaces: [], settings: [] };
  let tests: PolicyTest[] = [];
  for (const entry of root?.type === "object" ? entries(root) : []) {
    const { key, offset, value } = entry;
    if (key === "$schema" || key.startsWith("_")) continue;
    if (key === "tests") tests = tests.concat(readTests(value, report));
    else if (key === "extends") extended.push(...readExtends(value, report));
    else if (SETTING_KEYS.includes(key)) {
      Object.assign(settings, readSetting(entry, report, source.scope === "managed"));
      landmarks.settings.push({ name: key, position: report.position(offset), inside: landmarksOf(value, 2, report) });
    } else if (isSurface(key)) permissions.push(readMisplacedSurface(entry, report));
    else if (nearest(key, ["permission"])) {
      if (key.toLowerCase() !== "permission") reportMisspeltPermission(entry, report);
      permissions.push(value);
      landmarks.permission = report.position(offset);
    } else reportUnknownKey(entry, report);
  }
  landmarks.surfaces = permissions.flatMap(entries).map(({ offset }) => report.position(offset));
  const rules = readRules(permissions, report);
  const { diagnostics } = report;
  const broken = diagnostics.some(({ severity }) => severity === "error");
  const [hasPermission, hasLocks] = [permissions.length > 0, rules.some(({ locked }) => locked)];
  return { name, rules, hasLocks, extends: extended, settings, tests, diagnostics, landmarks, hasPermission, broken };
}

/** All that the result depends on. */
const inputsOf = (source: Source): unknown[] => [
  source.text,
  source.name ?? source.scope,
  source.unreadable,
  source.scope === "managed",
  isMarkdown(source),
];

const parsed = new WeakMap<Source, { inputs: unknown[]; config: Config }>();

/** Never throws on any text. The result is remembered, as a policy is composed again whenever an approval is added. */
export function parseSource(source: Source): Config {
  const [known, inputs] = [parsed.get(source), inputsOf(source)];
  if (known?.inputs.every((input, at) => input === inputs[at])) return known.config;
  const config = parse(source);
  parsed.set(source, { inputs, config });
  return config;
}

/** A copy with more fields, which is not parsed again unless they change its meaning. */
export function withFields<Fields extends Partial<Source>>(source: ConfigText, fields: Fields): ConfigText & Fields {
  const [copy, known] = [{ ...source, ...fields }, parsed.get(source)];
  if (known) parsed.set(copy, known);
  return copy;
}

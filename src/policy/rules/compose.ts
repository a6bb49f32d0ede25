// Sources to layers of rules, and the settings.
import { type ExtendedConfig, readExtended } from "../../config/extends.js";
import { type Config, parseSource } from "../../config/parse.js";
import { placeholdersIn } from "../../config/placeholders.js";
import { isFromPreset, PRESETS } from "../../config/presets.js";
import { mergeSettings, type Settings, withManagedSettings } from "../../config/settings.js";
import { isPathSurface } from "../../config/surfaces.js";
import type { Diagnostic, PolicySource, PolicyTest, Rule, Scope } from "../../config/types.js";
import type { Machine } from "../../paths/disk.js";
import { beforeLockedAsks, lockedRules, managedRules, rankedRules } from "./locks.js";
import { anchorPattern } from "./patterns.js";
import type { Standing } from "./rule-set.js";

type WrittenLayer = Standing & { rules: Rule[] };

/** Whose file it is, which decides how far it counts. An `ancestor` is a project's file in a folder above this one. */
export type Owner = "trusted" | "untrusted" | "ancestor" | "managed";

export type Composition = {
  /** The trusted layer comes first. */
  layers: WrittenLayer[];
  /** Every preset and file that is in force, in order, with the scope of the source that brought it in. */
  files: { scope: Scope | undefined; owner: Owner; config: Config }[];
  settings: Settings;
  tests: PolicyTest[];
  diagnostics: Diagnostic[];
  broken: boolean;
  /** The preset that lies beneath the files, because the user has no global policy. */
  beneath: "starter" | "secrets" | undefined;
};

const SCOPES: readonly Scope[] = ["global", "project", "agent", "project-agent", "managed"];

export function ownerOf({ trusted, scope, directory }: PolicySource): Owner {
  if (scope === "managed") return "managed";
  if (directory !== undefined) return "ancestor";
  return (trusted ?? !scope.startsWith("project")) ? "trusted" : "untrusted";
}

function validate(source: PolicySource): PolicySource {
  if (!SCOPES.includes(source?.scope)) throw new TypeError(`A source's scope must be one of ${SCOPES.join(", ")}`);
  if (typeof source.text !== "string") throw new TypeError("A source's text must be a string");
  return source;
}

type Loaded = ExtendedConfig & { source: PolicySource; owner: Owner };

function load(source: PolicySource, machine: Machine, asLastGood: boolean): Loaded {
  const extended = readExtended(source, asLastGood);
  const { directory } = source;
  function anchor(rule: Rule): Rule[] {
    if (!isPathSurface(rule.surface) || directory === undefined) return [rule];
    const anchored = { ...rule, pattern: anchorPattern(rule.pattern, { ...machine, cwd: directory }) };
    // Its author may have meant the file's own folder or the project, and such a file can only tighten.
    return placeholdersIn(rule.pattern).includes("{cwd}") ? [anchored, rule] : [anchored];
  }
  const files =
    directory === undefined
      ? extended.files
      : extended.files.map((file) => ({ ...file, rules: file.rules.flatMap(anchor) }));
  return { ...extended, files, source, owner: ownerOf(source) };
}

const ownedBy = (loaded: readonly Loaded[], ...owners: Owner[]): Loaded[] =>
  loaded.filter(({ owner }) => owners.includes(owner));

const filesOf = (loaded: readonly Loaded[]): Config[] => loaded.flatMap(({ files }) => files);

/** Locked rules alone, as in `guardrails`, only add restrictions, so they do not take the starter's place. Nor does `builds`. */
export const isPolicy = ({ name, hasPermission, hasLocks, rules }: Config): boolean =>
  hasPermission && name !== PRESETS.builds.name && !(hasLocks && rules.every(({ locked }) => locked));

function presetBeneath(loaded: readonly Loaded[]): Composition["beneath"] {
  const policies = ownedBy(loaded, "trusted").filter(({ files, broken }) => broken || files.some(isPolicy));
  if (policies.length === 0) return "starter";
  return policies.some(({ source }) => source.scope === "global") ? undefined : "secrets";
}

function layersOf(loaded: readonly Loaded[]): WrittenLayer[] {
  const beneath = presetBeneath(loaded);
  const base = beneath ? parseSource(PRESETS[beneath]).rules : [];
  const keptDenies: WrittenLayer[] = [];
  function after(earlier: readonly Rule[], more: readonly Loaded[]): Rule[] {
    const files = filesOf(more);
    const ranked = files.map(rankedRules);
    for (const rules of files.some(({ hasLocks }) => hasLocks) ? beforeLockedAsks(earlier, ranked) : [])
      keptDenies.push({ origin: "before-lock", counts: "denies-only", rules });
    return earlier.concat(...ranked);
  }
  const trusted = after(base, ownedBy(loaded, "trusted"));
  const layers: WrittenLayer[] = [{ origin: "trusted", counts: "in-full", rules: trusted }];

  if (filesOf(ownedBy(loaded, "untrusted")).some(({ rules }) => rules.length > 0)) {
    const rules = after(base, ownedBy(loaded, "trusted", "untrusted"));
    layers.push({ origin: "untrusted", counts: "where-stricter", rules });
  }
  const ancestors = ownedBy(loaded, "ancestor");
  for (const directory of new Set(ancestors.map(({ source }) => source.directory))) {
    const own = ancestors.filter(({ source }) => source.directory === directory);
    layers.push({ origin: "ancestor", counts: "where-stricter", rules: after(trusted, own) });
  }
  for (const managed of ownedBy(loaded, "managed")) {
    const rules = managedRules(after([], [managed]));
    layers.push({ origin: "managed", counts: "locked", rules });
  }
  for (const { rules, hasLocks } of filesOf(loaded))
    if (hasLocks) layers.push({ origin: "locked", counts: "locked", rules: lockedRules(rules) });
  return [...layers, ...keptDenies];
}

const isPreset = ({ name }: Config): boolean => isFromPreset({ source: name });

function settingsOf(now: readonly Loaded[], lastGood: readonly Loaded[]): Settings {
  const writtenBy = (loaded: readonly Loaded[], owner: Owner): Partial<Settings>[] =>
    filesOf(ownedBy(loaded, owner)).flatMap((file) => (isPreset(file) ? [] : [file.settings]));
  // A preset's settings lie beneath every file's, so a project that extends one takes back nothing that the user chose.
  const presets = filesOf(ownedBy([...lastGood, ...now], "trusted"))
    .filter(isPreset)
    .map(({ settings }) => settings);
  // A broken file's `shellTools` are still checked as bash, or its denies would not reach them. Its sandbox stays on.
  const kept = writtenBy(lastGood, "trusted").map(({ shellTools, sandbox }) => ({ shellTools, sandbox }));
  // What is left of a tool's entry after a slip may lack its directory, so there the last good one wins.
  const tools = kept.map(({ shellTools }) => ({ shellTools }));
  const own = mergeSettings([...presets, ...kept, ...writtenBy(now, "trusted"), ...tools]);
  return withManagedSettings(own, writtenBy([...lastGood, ...now], "managed"));
}

export function compose(given: readonly PolicySource[], machine: Machine): Composition {
  const sources = given.map(validate).sort((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
  const now = sources.map((source) => load(source, machine, false));
  const broken = now.some((each) => each.broken);
  // The files as they were before one broke, so that a typo does not take its denies away.
  const lastGood = broken ? now.map((each) => (each.broken ? load(each.source, machine, true) : each)) : [];
  const kept = (broken ? layersOf(lastGood) : []).map(
    ({ rules }): WrittenLayer => ({ origin: "last-good", counts: "denies-only", rules }),
  );
  const beneath = presetBeneath(now);
  return {
    layers: [...layersOf(now), ...kept],
    files: [
      ...(beneath ? [{ scope: undefined, owner: "trusted", config: parseSource(PRESETS[beneath]) } as const] : []),
      ...now.flatMap(({ source: { scope }, owner, files }) => files.map((config) => ({ scope, owner, config }))),
    ],
    settings: settingsOf(now, lastGood),
    tests: filesOf(now).flatMap(({ tests }) => tests),
    diagnostics: now.flatMap(({ diagnostics }) => diagnostics),
    broken,
    beneath,
  };
}

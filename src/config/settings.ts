// Every top-level key but `permission` and `tests`. Adding a setting is adding a row here, to schema.json and to docs/settings.md.

import { findProgram } from "../programs/catalog.js";
import { type Declaration, type Declarations, isOverruled } from "../programs/declared.js";
import type { Command } from "../programs/spec.js";
import { CONFIG_LIMITS } from "./limits.js";
import { isMode, MODES, type Mode } from "./modes.js";
import { unknownPlaceholder } from "./placeholders.js";
import { afterSlip, type Complain, fields, mapOf, plain, type Shape, type Test } from "./shapes.js";
import { type Entry, entries, offsetOf, quote, type Reporter } from "./tree.js";

export type ShellTool = { commandArgument: string; workdirArgument?: string };

const DIALOG_KEYS = { approve: "y", approveSession: "s", approveSessionBoth: "b", deny: "n", denyWithReason: "r" };
export type DialogKeys = typeof DIALOG_KEYS;

export type SandboxSettings = {
  /** `auto` is on where it can run, and silently off elsewhere. It never chooses an experimental back end. */
  enabled: boolean | "auto";
  /** Bash is blocked where the sandbox cannot run. It implies `enabled`. */
  required: boolean;
  /** `auto` is `runtime` on macOS, and `bubblewrap` elsewhere. */
  backend: "auto" | "bubblewrap" | "runtime";
  /** Variables that are kept although their names tell of secrets. */
  keepEnv: string[];
  /** Loopback ports that the host and the sandbox share. */
  ports: number[];
  /** The host's sockets stay in reach. A command's own always work. */
  allowUnixSockets: boolean;
  /** Paths under `/dev`, which may end in a wildcard. */
  devices: string[];
  /** Patterns for the commands that run outside, and chains of them joined by `&&`. */
  outside: string[];
};

const NO_SANDBOX: SandboxSettings = {
  enabled: false,
  required: false,
  backend: "auto",
  keepEnv: [],
  ports: [],
  allowUnixSockets: false,
  devices: [],
  outside: [],
};

export type SecretsSettings = {
  mask: boolean;
  /** Path patterns for the denied files that programs may use. */
  lend: string[];
  /** Names and path patterns whose values are no secrets. */
  public: string[];
};

const ALL_MASKED: SecretsSettings = { mask: true, lend: [], public: [] };

export type UndoSettings = { enabled: boolean; maxFileMB: number; maxStoreMB: number; keepDays: number };

const UNDO_ON: UndoSettings = { enabled: true, maxFileMB: 50, maxStoreMB: 2000, keepDays: 14 };

export type Settings = {
  undo: UndoSettings;
  sandbox: SandboxSettings;
  secrets: SecretsSettings;
  permissionReviewLog: boolean;
  reviewLogAllows: boolean;
  yoloMode: boolean;
  allowAutoMode: boolean;
  defaultMode: Mode;
  doublePressToConfirm: boolean;
  permissionDialogKeys: DialogKeys;
  promptNotifications: ("bell" | "osc9" | "osc777")[];
  forwardingTimeoutMs: number;
  promptTimeoutMs: number | undefined;
  promptMaxRows: number;
  promptFieldMaxWidth: number;
  reviewLogFieldMaxWidth: number;
  piInfrastructureReadPaths: string[];
  shellTools: Record<string, ShellTool>;
  commandEffects: Declarations;
  authorizerChain: string[];
};

const isName: Test = (value) => typeof value === "string" && value !== "";
const oneOf =
  (...choices: unknown[]): Test =>
  (value) =>
    choices.includes(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.length <= 1000 && value.every(test);

const flag = (strictest?: boolean): Shape => plain(oneOf(true, false), "true or false", strictest);
const names = (strictest?: []): Shape => plain(listOf(isName), "a list of at most 1,000 strings", strictest);
const isCount: Test = (value) => Number.isInteger(value) && Number(value) >= 1;
const isPort: Test = (value) => isCount(value) && Number(value) <= 65_535;
const isPattern: Test = (value) => isName(value) && String(value).length <= CONFIG_LIMITS.patternLength;
const isDevice: Test = (value) => typeof value === "string" && /^\/dev(\/\w[\w.:-]*)+\*?$/.test(value);

const BOOLEAN = flag();
const COUNT = plain(isCount, "a whole number from 1");
const NAME = plain(isName, "a string");
const NAMES = names();

const isDirection = oneOf("read", "write");
const EFFECTS = plain((value) => isDirection(value) || listOf(isDirection)(value), '"read", "write" or a list of them');
const SUBCOMMAND: Shape = {
  read: (tree, ...rest) => (tree.type === "object" ? DECLARATION : EFFECTS).read(tree, ...rest),
};
const DECLARATION: Shape = fields(
  { effects: EFFECTS, wraps: BOOLEAN, unlessOption: NAMES, subcommands: mapOf(SUBCOMMAND, '{"list": "read"}') },
  '{"effects": "read"}',
);

const TOOL_FIELDS = fields({ commandArgument: NAME, workdirArgument: NAME }, '{"commandArgument": "cmd"}');
const SHELL_TOOL: Shape = {
  read(tree, key, complain) {
    const tool = TOOL_FIELDS.read(tree, key, complain) as Partial<ShellTool> | undefined;
    if (!tool || tool.commandArgument) return tool;
    return void complain(tree.offset, `${quote(key)} is ignored: it needs a "commandArgument".`);
  },
};

/** `path` leads from the setting to the key or item that is at fault. */
type Warn = (message: string, ...path: string[]) => void;

type Setting<Value> = Shape & {
  initial: Value;
  /** Ignoring a bad value would let calls through unchecked, so it is an error. */
  guards?: true;
  /** How a managed file's value tightens the user's own. Without this, a managed file has no say in it. */
  managed?: (own: Value, required: Value) => Value;
  /** Drops the parts of a well-formed value that cannot be used. */
  refine?: (value: Value, warn: Warn) => Value;
};

const SETTINGS: { [Key in keyof Settings]: Setting<Settings[Key]> } = {
  permissionReviewLog: { ...BOOLEAN, initial: true },
  reviewLogAllows: { ...BOOLEAN, initial: false },
  yoloMode: { ...flag(false), initial: false, managed: (own, required) => own && required },
  allowAutoMode: { ...flag(false), initial: true, guards: true, managed: (own, required) => own && required },
  defaultMode: { ...plain(isMode, `one of ${MODES.join(", ")}`), initial: "ask", guards: true },
  doublePressToConfirm: { ...BOOLEAN, initial: true },
  permissionDialogKeys: {
    ...fields(Object.fromEntries(Object.keys(DIALOG_KEYS).map((name) => [name, NAME])), '{"approve": "a"}'),
    initial: DIALOG_KEYS,
    refine: usableKeys,
  },
  promptNotifications: {
    ...plain(listOf(oneOf("bell", "osc9", "osc777")), 'a list of "bell", "osc9" and "osc777"'),
    initial: [],
  },
  forwardingTimeoutMs: { ...COUNT, initial: 600_000 },
  promptTimeoutMs: { ...COUNT, initial: undefined },
  promptMaxRows: { ...COUNT, initial: 24 },
  promptFieldMaxWidth: { ...COUNT, initial: 400 },
  reviewLogFieldMaxWidth: { ...COUNT, initial: 1000 },
  piInfrastructureReadPaths: { ...NAMES, initial: [], refine: checkPlaceholders },
  shellTools: {
    ...mapOf(SHELL_TOOL, '{"exec": {"commandArgument": "cmd", "workdirArgument": "dir"}}'),
    initial: {},
    guards: true,
  },
  commandEffects: {
    ...mapOf(afterSlip(DECLARATION, restrictionsOfProgram), '{"bat": {"effects": "read"}}'),
    initial: {},
    refine: declarableEffects,
  },
  authorizerChain: { ...NAMES, initial: [] },
  sandbox: {
    ...fields(
      {
        enabled: plain(oneOf(true, false, "auto"), 'true, false or "auto"', true),
        required: flag(true),
        backend: plain(oneOf("auto", "bubblewrap", "runtime"), '"auto", "bubblewrap" or "runtime"', "auto"),
        keepEnv: names([]),
        ports: plain(listOf(isPort), "a list of numbers from 1 to 65535, without quotes", []),
        allowUnixSockets: flag(false),
        devices: plain(listOf(isDevice), 'a list of paths under /dev, such as "/dev/kvm" or "/dev/nvidia*"', []),
        outside: plain(listOf(isPattern), 'a list of command patterns, such as "npx cypress run *"', []),
      },
      '{"enabled": true}',
    ),
    initial: NO_SANDBOX,
    guards: true,
    managed: tightenSandbox,
  },
  secrets: {
    ...fields({ mask: flag(true), lend: names([]), public: names([]) }, '{"lend": [".env"]}'),
    initial: ALL_MASKED,
    managed: tightenSecrets,
    refine(secrets, warn) {
      for (const list of ["lend", "public"] as const)
        checkPlaceholders(secrets[list] ?? [], (message, ...path) => warn(message, list, ...path));
      return secrets;
    },
  },
  undo: {
    ...fields({ enabled: flag(true), maxFileMB: COUNT, maxStoreMB: COUNT, keepDays: COUNT }, '{"keepDays": 30}'),
    initial: UNDO_ON,
    managed: (own, { enabled }: Partial<UndoSettings>) => ({ ...own, enabled: own.enabled || enabled === true }),
  },
};

/** The incumbent's keys that change nothing here, and what to use instead. */
const INERT: Record<string, string> = {
  debugLog: 'Use "pi-permit explain" or the review log.',
  toolInputPreviewMaxLength: 'Use "promptFieldMaxWidth".',
  toolTextSummaryMaxLength: 'Use "promptFieldMaxWidth".',
  authorizerTrust: "A link never approves a path or boundary ask.",
};

/** The incumbent's other spellings: a map with one field, which holds one of our settings. */
const NESTED: Record<string, { field: string; setting: keyof Settings }> = {
  unanswered: { field: "timeoutMs", setting: "promptTimeoutMs" },
};

export const SETTING_KEYS: readonly string[] = [SETTINGS, NESTED, INERT].flatMap(Object.keys);

/** A managed file has a say only in the settings that it can tighten. */
export const isHeededIfManaged = (key: string): boolean =>
  !SETTING_KEYS.includes(key) || SETTINGS[key as keyof Settings]?.managed !== undefined;

const DEFAULTS = Object.fromEntries(Object.entries(SETTINGS).map(([key, { initial }]) => [key, initial])) as Settings;

/** In a managed file `enabled` means `required`, and a list keeps only what both sides name. */
function tightenSandbox(own: SandboxSettings, managed: Partial<SandboxSettings>): SandboxSettings {
  return {
    enabled: own.enabled,
    required: own.required || Boolean(managed.required || managed.enabled),
    // On Linux `runtime` holds less, so a user cannot choose it where a managed file asks for the sandbox.
    backend: managed.backend ?? (managed.required || managed.enabled ? "auto" : own.backend),
    keepEnv: own.keepEnv.filter((name) => managed.keepEnv?.includes(name) ?? true),
    ports: own.ports.filter((port) => managed.ports?.includes(port) ?? true),
    allowUnixSockets: own.allowUnixSockets && (managed.allowUnixSockets ?? true),
    devices: own.devices.filter((path) => managed.devices?.includes(path) ?? true),
    outside: own.outside.filter((entry) => managed.outside?.includes(entry) ?? true),
  };
}

function tightenSecrets(own: SecretsSettings, managed: Partial<SecretsSettings>): SecretsSettings {
  const shared = (key: "lend" | "public"): string[] => own[key].filter((each) => managed[key]?.includes(each) ?? true);
  return { mask: own.mask || managed.mask === true, lend: shared("lend"), public: shared("public") };
}

/** Gives each unusable hotkey its default back. One that does so may collide in turn, hence the repeat. */
function usableKeys(wanted: Partial<DialogKeys>, warn: Warn): DialogKeys {
  const keys = { ...DIALOG_KEYS, ...wanted };
  const isUnusable = (name: keyof DialogKeys): boolean =>
    keys[name] !== DIALOG_KEYS[name] &&
    (!/^[^\p{C}\p{Z}\p{Lu}jk]$/u.test(keys[name]) ||
      Object.values(keys).filter((key) => key === keys[name]).length > 1);
  for (;;) {
    const name = (Object.keys(keys) as (keyof DialogKeys)[]).find(isUnusable);
    if (!name) return keys;
    warn(
      `The hotkey for "${name}" stays "${DIALOG_KEYS[name]}": use one lower-case character, not j, k or a duplicate.`,
      name,
    );
    keys[name] = DIALOG_KEYS[name];
  }
}

function checkPlaceholders(patterns: string[], warn: Warn): string[] {
  for (const pattern of patterns) {
    const problem = unknownPlaceholder(pattern);
    if (problem) warn(problem, pattern);
  }
  return patterns;
}

/**
 * The parts of a declaration that allow nothing more. The others go with a slip, since that may have been their exception.
 * To say that a program writes is a restriction only where the table has an effect for it already.
 */
function restrictionsOf({ effects, unlessOption, subcommands }: Declaration, row?: Command): Declaration | undefined {
  const below = Object.entries(subcommands ?? {}).flatMap(([name, given]) => {
    const declaration = typeof given === "string" || Array.isArray(given) ? { effects: given } : given;
    const kept = restrictionsOf(declaration, row?.subcommands?.[name]);
    return kept ? [[name, kept] as const] : [];
  });
  const kept: Declaration = {
    ...(row?.effect && effects?.includes("write") && { effects: "write" }),
    ...(unlessOption && { unlessOption }),
    ...(below.length > 0 && { subcommands: Object.fromEntries(below) }),
  };
  return Object.keys(kept).length > 0 ? kept : undefined;
}

function restrictionsOfProgram(declaration: Declaration, key: string): Declaration | undefined {
  return restrictionsOf(declaration, findProgram(key.slice(key.indexOf(".") + 1))?.command);
}

function declarableEffects(effects: Settings["commandEffects"], warn: Warn): Settings["commandEffects"] {
  const ignored = Object.entries(effects).flatMap(([name, declaration]) => {
    const row = findProgram(name)?.command;
    return row && isOverruled(declaration, row) ? [name] : [];
  });
  for (const name of ignored)
    warn(`The "commandEffects" entry for "${name}" is ignored: that program is already understood.`, name);
  return Object.fromEntries(Object.entries(effects).filter(([name]) => !ignored.includes(name)));
}

/** Reads one of `SETTING_KEYS`. */
export function readSetting(entry: Entry, report: Reporter, isManaged: boolean): Partial<Settings> {
  const nested = NESTED[entry.key];
  if (!nested) return readValue(entry.key, entry, report, isManaged);
  if (entry.value.type !== "object") {
    report.warn(entry.offset, "bad-value", `${quote(entry.key)} is ignored: it must be a map with "${nested.field}".`);
    return {};
  }
  const read = entries(entry.value).map((inner) => {
    const key = `${entry.key}.${inner.key}`;
    if (inner.key === nested.field) return readValue(nested.setting, { ...inner, key }, report, isManaged);
    report.warn(inner.offset, "unknown-key", `Unknown key ${quote(key)} is ignored.`);
    return {};
  });
  return Object.assign({}, ...read);
}

/** Messages name the key as it is written, which need not be the setting's `name`. */
function readValue(
  name: string,
  { key, offset, value: tree }: Entry,
  report: Reporter,
  isManaged: boolean,
): Partial<Settings> {
  if (Object.hasOwn(INERT, key)) {
    if (tree.value !== false)
      report.warn(offset, "inert-setting", `${quote(key)} has no effect in pi-permit. ${INERT[key]}`);
    return {};
  }
  const { read, guards, refine, managed } = SETTINGS[name as keyof Settings];
  if (isManaged && !managed) {
    report.warn(offset, "inert-setting", `${quote(key)} is ignored in a managed file, which can only tighten.`);
    return {};
  }
  const complain: Complain = (at, message) =>
    (guards || isManaged ? report.error : report.warn)(at, "bad-value", message);
  const value = read(tree, key, complain);
  if (value === undefined) return {};
  const warn: Warn = (message, ...path) => complain(offsetOf(tree, path) ?? tree.offset, message);
  return { [name]: refine ? refine(value as never, warn) : value };
}

/** The lists add up, so that a project which lends one file does not take back what the user lends everywhere. */
function mergeSecrets(layers: readonly Partial<SecretsSettings>[]): SecretsSettings {
  const joined = (key: "lend" | "public"): string[] => [...new Set(layers.flatMap((layer) => layer[key] ?? []))];
  return Object.assign({}, ALL_MASKED, ...layers, { lend: joined("lend"), public: joined("public") });
}

/** A later value replaces an earlier one whole, except that the maps of programs, `sandbox`, `secrets` and `undo` merge by name. */
export function mergeSettings(layers: readonly Partial<Settings>[]): Settings {
  return Object.assign({}, DEFAULTS, ...layers, {
    sandbox: Object.assign({}, NO_SANDBOX, ...layers.map(({ sandbox }) => sandbox)),
    secrets: mergeSecrets(layers.flatMap(({ secrets }) => secrets ?? [])),
    undo: Object.assign({}, UNDO_ON, ...layers.map(({ undo }) => undo)),
    shellTools: Object.assign({}, ...layers.map(({ shellTools }) => shellTools)),
    commandEffects: Object.assign({}, ...layers.map(({ commandEffects }) => commandEffects)),
  });
}

export function withManagedSettings(own: Settings, managed: readonly Partial<Settings>[]): Settings {
  const settings: Record<string, unknown> = { ...own };
  for (const [key, required] of managed.flatMap((file) => Object.entries(file)))
    settings[key] =
      SETTINGS[key as keyof Settings].managed?.(settings[key] as never, required as never) ?? settings[key];
  return settings as Settings;
}

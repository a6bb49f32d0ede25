// Every top-level key but `permission` and `tests`. Adding a setting is adding a row here and to schema.json.

import { isRecord } from "../basics/records.js";
import { findProgram } from "../programs/catalog.js";
import { type Declarations, isOverruled } from "../programs/declared.js";
import { isMode, MODES, type Mode } from "./modes.js";
import { type Entry, entries, plainValue, quote, type Reporter } from "./tree.js";

export type ShellTool = { commandArgument: string; workdirArgument?: string };

const DIALOG_KEYS = { approve: "y", approveSession: "s", approveSessionBoth: "b", deny: "n", denyWithReason: "r" };
export type DialogKeys = typeof DIALOG_KEYS;

export type SandboxSettings = {
  enabled: boolean;
  /** Bash is blocked where the sandbox cannot run. It implies `enabled`. */
  required: boolean;
  /** Variables that are kept although their names tell of secrets. */
  keepEnv: string[];
  /** Loopback ports that the host and the sandbox share. */
  ports: number[];
  allowUnixSockets: boolean;
};

const NO_SANDBOX: SandboxSettings = {
  enabled: false,
  required: false,
  keepEnv: [],
  ports: [],
  allowUnixSockets: false,
};

export type Settings = {
  sandbox: SandboxSettings;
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

type Test = (value: unknown) => boolean;
type Shape = { test: Test; expected: string };

const isName: Test = (value) => typeof value === "string" && value !== "";
const oneOf =
  (...choices: unknown[]): Test =>
  (value) =>
    choices.includes(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.length <= 1000 && value.every(test);
const mapOf =
  (test: Test): Test =>
  (value) =>
    isRecord(value) && Object.values(value).every(test);
const fields =
  (tests: Record<string, Test>): Test =>
  (value) =>
    isRecord(value) && Object.entries(value).every(([key, field]) => Object.hasOwn(tests, key) && tests[key]?.(field));

const isDirection = oneOf("read", "write");
const isEffects: Test = (value) => isDirection(value) || listOf(isDirection)(value);
const isCommandEffect: Test = fields({
  effects: isEffects,
  wraps: oneOf(true, false),
  unlessOption: listOf(isName),
  subcommands: mapOf((value) => isEffects(value) || isCommandEffect(value)),
});
const isShellTool: Test = (value) =>
  fields({ commandArgument: isName, workdirArgument: isName })(value) && "commandArgument" in (value as object);

const BOOLEAN: Shape = { test: oneOf(true, false), expected: "true or false" };
const COUNT: Shape = {
  test: (value) => Number.isInteger(value) && Number(value) >= 1,
  expected: "a whole number from 1",
};
const NAMES: Shape = { test: listOf(isName), expected: "a list of at most 1,000 strings" };

type Setting<Value> = Shape & {
  initial: Value;
  /** Ignoring a bad value would let calls through unchecked, so it is an error. */
  guards?: true;
  /** How a managed file's value tightens the user's own. Without this, a managed file has no say in it. */
  managed?: (own: Value, required: Value) => Value;
  /** Drops the parts of a well-formed value that cannot be used. */
  refine?: (value: Value, warn: (message: string) => void) => Value;
};

const SETTINGS: { [Key in keyof Settings]: Setting<Settings[Key]> } = {
  permissionReviewLog: { ...BOOLEAN, initial: true },
  reviewLogAllows: { ...BOOLEAN, initial: false },
  yoloMode: { ...BOOLEAN, initial: false, managed: (own, required) => own && required },
  allowAutoMode: { ...BOOLEAN, initial: true, guards: true, managed: (own, required) => own && required },
  defaultMode: { test: isMode, expected: `one of ${MODES.join(", ")}`, initial: "ask", guards: true },
  doublePressToConfirm: { ...BOOLEAN, initial: true },
  permissionDialogKeys: {
    test: fields(Object.fromEntries(Object.keys(DIALOG_KEYS).map((name) => [name, isName]))),
    expected: `a map from ${Object.keys(DIALOG_KEYS).join(", ")} to a key`,
    initial: DIALOG_KEYS,
    refine: usableKeys,
  },
  promptNotifications: {
    test: listOf(oneOf("bell", "osc9", "osc777")),
    expected: 'a list of "bell", "osc9" and "osc777"',
    initial: [],
  },
  forwardingTimeoutMs: { ...COUNT, initial: 600_000 },
  promptTimeoutMs: { ...COUNT, initial: undefined },
  promptMaxRows: { ...COUNT, initial: 24 },
  promptFieldMaxWidth: { ...COUNT, initial: 400 },
  reviewLogFieldMaxWidth: { ...COUNT, initial: 1000 },
  piInfrastructureReadPaths: { ...NAMES, initial: [] },
  shellTools: {
    test: mapOf(isShellTool),
    expected: 'a map such as {"exec": {"commandArgument": "cmd", "workdirArgument": "dir"}}',
    initial: {},
    guards: true,
  },
  commandEffects: {
    test: mapOf(isCommandEffect),
    expected: 'a map such as {"bat": {"effects": "read"}}',
    initial: {},
    refine: declarableEffects,
  },
  authorizerChain: { ...NAMES, initial: [] },
  sandbox: {
    test: fields({
      enabled: BOOLEAN.test,
      required: BOOLEAN.test,
      keepEnv: NAMES.test,
      ports: listOf((port) => COUNT.test(port) && Number(port) <= 65_535),
      allowUnixSockets: BOOLEAN.test,
    }),
    expected:
      'a map such as {"enabled": true}, which may also have "required", "keepEnv", "ports" and "allowUnixSockets"',
    initial: NO_SANDBOX,
    guards: true,
    managed: tightenSandbox,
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

const DEFAULTS = Object.fromEntries(Object.entries(SETTINGS).map(([key, { initial }]) => [key, initial])) as Settings;

/** In a managed file `enabled` means `required`, and a list keeps only what both sides name. */
function tightenSandbox(own: SandboxSettings, managed: Partial<SandboxSettings>): SandboxSettings {
  return {
    enabled: own.enabled,
    required: own.required || Boolean(managed.required || managed.enabled),
    keepEnv: own.keepEnv.filter((name) => managed.keepEnv?.includes(name) ?? true),
    ports: own.ports.filter((port) => managed.ports?.includes(port) ?? true),
    allowUnixSockets: own.allowUnixSockets && (managed.allowUnixSockets ?? true),
  };
}

/** Gives each unusable hotkey its default back. One that does so may collide in turn, hence the repeat. */
function usableKeys(wanted: Partial<DialogKeys>, warn: (message: string) => void): DialogKeys {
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
    );
    keys[name] = DIALOG_KEYS[name];
  }
}

function declarableEffects(
  effects: Settings["commandEffects"],
  warn: (message: string) => void,
): Settings["commandEffects"] {
  const ignored = Object.entries(effects).flatMap(([name, declaration]) => {
    const row = findProgram(name)?.command;
    return row && isOverruled(declaration, row) ? [name] : [];
  });
  for (const name of ignored)
    warn(`The "commandEffects" entry for "${name}" is ignored: that program is already understood.`);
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
  const value = plainValue(tree);
  if (Object.hasOwn(INERT, key)) {
    if (value !== false)
      report.warn(offset, "inert-setting", `${quote(key)} has no effect in pi-permit. ${INERT[key]}`);
    return {};
  }
  const { test, expected, guards, refine, managed } = SETTINGS[name as keyof Settings];
  if (isManaged && !managed) {
    report.warn(offset, "inert-setting", `${quote(key)} is ignored in a managed file, which can only tighten.`);
    return {};
  }
  const complain = (message: string): void =>
    (guards || isManaged ? report.error : report.warn)(tree.offset, "bad-value", message);
  if (test(value)) return { [name]: refine ? refine(value as never, complain) : value };
  complain(`${quote(key)} is ignored: it must be ${expected}.`);
  return {};
}

/** A later value replaces an earlier one whole, except that the maps of programs and `sandbox` merge by name. */
export function mergeSettings(layers: readonly Partial<Settings>[]): Settings {
  return Object.assign({}, DEFAULTS, ...layers, {
    sandbox: Object.assign({}, NO_SANDBOX, ...layers.map(({ sandbox }) => sandbox)),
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

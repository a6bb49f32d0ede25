// What changed besides the rules: settings, and the tests that are gone.

import { stricterMode } from "../config/modes.js";
import type { SandboxSettings, SecretsSettings, Settings, UndoSettings } from "../config/settings.js";
import type { PolicyTest } from "../config/types.js";
import type { Machine } from "../paths/disk.js";

/** A key of `sandbox`, `secrets` or `undo` is a setting of its own, such as `sandbox.ports`. */
export type SettingChange = { setting: string; before: unknown; after: unknown; loosened: boolean };

type Loosens<Values> = { [Key in keyof Values]?: (before: Values[Key], after: Values[Key]) => boolean };

const turnedOn = (_: boolean, after: boolean): boolean => after;
const turnedOff = (before: boolean): boolean => before;
const grew = <Item>(before: Item[], after: Item[]): boolean => after.some((item) => !before.includes(item));
const shrank = (before: number, after: number): boolean => after < before;
const anyChange = (): boolean => true;

/** The settings whose change may let more through. */
const LOOSENS: Loosens<Settings> = {
  yoloMode: turnedOn,
  defaultMode: (before, after) => stricterMode(before, after) === before,
  allowAutoMode: turnedOn,
  piInfrastructureReadPaths: grew,
  // A new entry in these may allow a call, and one that is gone may have denied it.
  authorizerChain: anyChange,
  shellTools: anyChange,
  commandEffects: anyChange,
};

const SANDBOX_LOOSENS: Required<Loosens<SandboxSettings>> = {
  enabled: (_, after) => !after,
  required: turnedOff,
  backend: (_, after) => after === "runtime",
  keepEnv: grew,
  ports: grew,
  devices: grew,
  outside: grew,
  allowUnixSockets: turnedOn,
};

const SECRETS_LOOSEN: Required<Loosens<SecretsSettings>> = { mask: turnedOff, lend: grew, public: grew };

const UNDO_LOOSENS: Required<Loosens<UndoSettings>> = {
  enabled: turnedOff,
  maxFileMB: shrank,
  maxStoreMB: shrank,
  keepDays: shrank,
};

const canonical = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part,
  );

function changesIn<Values extends object>(old: Values, fresh: Values, loosens: Loosens<Values>): SettingChange[] {
  return (Object.keys(old) as (keyof Values & string)[])
    .filter((setting) => canonical(old[setting]) !== canonical(fresh[setting]))
    .map((setting) => {
      const [before, after] = [old[setting], fresh[setting]];
      return { setting, before, after, loosened: loosens[setting]?.(before, after) ?? false };
    });
}

/** `auto` turns it on only on Linux. */
export const isSandboxOn = ({ sandbox }: Settings, { platform }: Pick<Machine, "platform">): boolean =>
  sandbox.required || (sandbox.enabled === "auto" ? platform === "linux" : sandbox.enabled);

export function settingChanges(old: Settings, fresh: Settings, machine: Pick<Machine, "platform">): SettingChange[] {
  const sandboxOf = (settings: Settings): SandboxSettings => ({
    ...settings.sandbox,
    enabled: isSandboxOn(settings, machine),
  });
  // Nothing is lent while masks are off, so turning them on may lend a file.
  const secretsOf = ({ secrets }: Settings): SecretsSettings => (secrets.mask ? secrets : { ...secrets, lend: [] });
  const under = (key: string, changes: SettingChange[]): SettingChange[] =>
    changes.map((change) => ({ ...change, setting: `${key}.${change.setting}` }));
  return [
    ...changesIn(old, fresh, LOOSENS).filter(({ setting }) => !["sandbox", "secrets", "undo"].includes(setting)),
    ...under("sandbox", changesIn(sandboxOf(old), sandboxOf(fresh), SANDBOX_LOOSENS)),
    ...under("secrets", changesIn(secretsOf(old), secretsOf(fresh), SECRETS_LOOSEN)),
    ...under("undo", changesIn(old.undo, fresh.undo, UNDO_LOOSENS)),
  ];
}

/** A test that now expects something else is gone too. */
export function removedTests(old: readonly PolicyTest[], fresh: readonly PolicyTest[]): PolicyTest[] {
  const keyOf = ({ call, expect }: PolicyTest): string | undefined => canonical([call, expect]);
  const kept = new Set(fresh.map(keyOf));
  return old.filter((test) => !kept.has(keyOf(test)));
}

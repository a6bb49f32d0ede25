// All that the page shows, as plain data: what the CLI embeds, a link carries and the browser saves.
import { isRecord } from "../basics/records.js";
import { isMode } from "../config/modes.js";
import type { PolicySource } from "../config/types.js";
import type { PolicyOptions } from "../policy/types.js";

export const PLATFORMS = ["linux", "darwin", "win32"] as const;
export type System = (typeof PLATFORMS)[number];

export type PretendMachine = {
  home: string;
  cwd: string;
  agentDir?: string;
  tmpDir?: string;
  uid?: number;
  piPackageDir?: string;
  nodeModulesRoot?: string;
  policyFiles?: readonly string[];
};

export type Source = PolicySource & { name: string };

export type Setup = {
  title: string;
  sources: readonly Source[];
  /** The index of the source in the editor. */
  editing: number;
  platform: System;
  /** One for each platform that was set up, so that switching back loses nothing. */
  machines: Partial<Record<System, PretendMachine>>;
  /** The pretend disk as it is typed, which all platforms share. */
  disk: string;
  /** `mode` and `confined` are the page's switches. Where they are unset, the config decides. */
  options: Pick<PolicyOptions, "approvals" | "mode" | "autoApprove" | "confined" | "mcpServers" | "skills">;
  tool: string;
  value: string;
  /** It describes a real machine, which a link should not give away unasked. */
  personal?: boolean;
};

/** Of the embedded setup, links and saved edits alike. saved/upgrade.ts reads the earlier ones. */
export const VERSION = 2;

type Guard = (value: unknown) => boolean;

const text: Guard = (value) => typeof value === "string";
const flag: Guard = (value) => typeof value === "boolean";
const oneOf =
  (...values: unknown[]): Guard =>
  (value) =>
    values.includes(value);
const maybe =
  (guard: Guard): Guard =>
  (value) =>
    value === undefined || guard(value);
const list =
  (guard: Guard): Guard =>
  (value) =>
    Array.isArray(value) && value.every(guard);
const shape =
  (fields: Record<string, Guard>): Guard =>
  (value) =>
    isRecord(value) &&
    Object.keys(value).every((key) => Object.hasOwn(fields, key)) &&
    Object.entries(fields).every(([key, guard]) => guard(value[key]));

const machine = shape({
  home: text,
  cwd: text,
  agentDir: maybe(text),
  tmpDir: maybe(text),
  uid: maybe(Number.isInteger),
  piPackageDir: maybe(text),
  nodeModulesRoot: maybe(text),
  policyFiles: maybe(list(text)),
});

const FILE = {
  text,
  unreadable: maybe(text),
  lastGoodText: maybe(text),
  extended: maybe((value) => isRecord(value) && Object.values(value).every(extendedFile)),
};
const extendedFile: Guard = shape({ ...FILE, name: maybe(text) });

const hasShape = shape({
  title: text,
  sources: list(
    shape({
      scope: oneOf("global", "project", "agent", "project-agent", "managed"),
      ...FILE,
      name: text,
      trusted: maybe(flag),
      directory: maybe(text),
    }),
  ),
  editing: Number.isInteger,
  platform: oneOf(...PLATFORMS),
  machines: shape(Object.fromEntries(PLATFORMS.map((platform) => [platform, maybe(machine)]))),
  disk: text,
  options: shape({
    approvals: maybe(list(shape({ surface: text, pattern: text, exact: maybe(flag) }))),
    mode: maybe(isMode),
    autoApprove: maybe(flag),
    confined: maybe(flag),
    mcpServers: maybe(list(text)),
    skills: maybe(list(shape({ name: text, path: text }))),
  }),
  tool: text,
  value: text,
  personal: maybe(flag),
});

export const isSetup = (value: unknown): value is Setup =>
  hasShape(value) && (value as Setup).editing in (value as Setup).sources;

export const editedSource = ({ sources, editing }: Setup): Source => sources[editing] as Source;

export const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

/** A setup of one file, on the default machine. */
export function setupOf(title: string, text: string, more: Partial<Setup> = {}, name = "config.json"): Setup {
  return {
    title,
    sources: [{ scope: "global", name, text }],
    editing: 0,
    platform: "linux",
    machines: {},
    disk: "",
    options: {},
    tool: "bash",
    value: "git status && npm test && cat .env",
    ...more,
  };
}

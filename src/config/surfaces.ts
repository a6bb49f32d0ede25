// The surfaces: the keys of `permission`. All that is known of one is in its row, and the lists below derive from the rows.
//
// To add a surface:
// 1. Add its row, with a new kind of `matches` for a new kind of value. A row without `tool` applies across tools, and
//    `pi-permit check SURFACE VALUE` then looks its rules up alone.
// 2. Make a kind of `Access` in src/policy/access/accesses.ts. A field may hold a list; one of the wrong type is `unreadable`.
// 3. Add its row to `CHECKERS`. If the fallback does not apply, add the check only when a rule matched.
// 4. Word it in `describeSubject`, and add it to schema.json, docs/settings.md and the tests in test/policy/.
// 5. `diff` tries a witness as a call, so `callOn` in src/analysis/rule-change.ts must name a tool that reaches it.
import type { ToolCall } from "./types.js";

type Way = "read" | "write";

export type Surface = {
  /** What its patterns are matched against. `nothing` is for a tool that only has a plain action. */
  matches: "command" | "path" | "host" | "mcp-name" | "skill-name" | "nothing";
  /** When letter case is ignored. On Windows, `/` and `\` are then the same too. */
  folds: "always" | "on-windows" | "never";
  /** Whether `permission["*"]` decides when none of its rules match. If not, its checker must drop such a check. */
  fallbackApplies: boolean;
  /** The tool of the same name. A surface without one applies across tools, as `path` does. */
  tool?: {
    /** The field of its input that holds the value. */
    field: string;
    /** A call means nothing without that field. */
    needsValue: boolean;
    /** What it does to the file that it names. */
    direction?: Way | "both";
  };
  /** The surfaces that split it by direction, as `path_read` and `path_write` split `path`. */
  directions?: Record<Way, string>;
  /** The reverse of `directions`. */
  partOf?: { surface: string; direction: Way };
  /** Another surface whose rules also apply to this one. */
  follows?: string;
};

const SHELL = {
  matches: "command",
  folds: "never",
  fallbackApplies: true,
  tool: { field: "command", needsValue: true },
} as const;

const PATHS = { matches: "path", folds: "on-windows", fallbackApplies: true } as const;
/** Every file is also checked on its tool's surface, so a fallback here would ask twice about each. */
const ANY_FILE = { ...PATHS, fallbackApplies: false } as const;
const NAMES = { folds: "never", fallbackApplies: true } as const;

export const NETWORK = "network";

/** The tool with which the model asks to run a command outside the sandbox. It is checked as bash. */
export const UNCONFINED_TOOL = "bash_unconfined";

/** The call that stands for a confined command's connection to a host. No real tool can have a colon in its name. */
export const CONNECTION = "sandbox:connect";

const ROWS: Record<string, Surface> = {
  bash: SHELL,
  powershell: { ...SHELL, folds: "always", follows: "bash" },
  path: { ...ANY_FILE, directions: { read: "path_read", write: "path_write" } },
  external_directory: { ...PATHS, directions: { read: "external_directory_read", write: "external_directory_write" } },
  path_read: { ...ANY_FILE, partOf: { surface: "path", direction: "read" } },
  path_write: { ...ANY_FILE, partOf: { surface: "path", direction: "write" } },
  external_directory_read: { ...PATHS, partOf: { surface: "external_directory", direction: "read" } },
  external_directory_write: { ...PATHS, partOf: { surface: "external_directory", direction: "write" } },
  read: { ...PATHS, tool: { field: "path", needsValue: true, direction: "read" } },
  grep: { ...PATHS, tool: { field: "path", needsValue: false, direction: "read" } },
  find: { ...PATHS, tool: { field: "path", needsValue: false, direction: "read" } },
  ls: { ...PATHS, tool: { field: "path", needsValue: false, direction: "read" } },
  write: { ...PATHS, tool: { field: "path", needsValue: true, direction: "write" } },
  edit: { ...PATHS, tool: { field: "path", needsValue: true, direction: "both" } },
  // Hosts and their patterns are put in lower case before they are matched.
  [NETWORK]: { matches: "host", folds: "never", fallbackApplies: false },
  mcp: { ...NAMES, matches: "mcp-name", tool: { field: "tool", needsValue: false } },
  skill: { ...NAMES, matches: "skill-name", tool: { field: "name", needsValue: true } },
};

/** Any other key is the name of some extension's tool. */
const OTHER_TOOL: Surface = { ...NAMES, matches: "nothing", tool: { field: "path", needsValue: false } };

const SURFACES: ReadonlyMap<string, Surface> = new Map(Object.entries(ROWS));

export const surfaceNamed = (name: string): Surface => SURFACES.get(name) ?? OTHER_TOOL;

const namesWhere = (test: (surface: Surface) => unknown): readonly string[] =>
  [...SURFACES].flatMap(([name, surface]) => (test(surface) ? [name] : []));

export const BUILT_IN_SURFACES: readonly string[] = [...SURFACES.keys()];
export const SHELL_TOOLS = namesWhere(({ matches }) => matches === "command");
export const FILE_TOOLS = namesWhere(({ tool }) => tool?.direction);
export const READ_TOOLS = namesWhere(({ tool }) => tool?.direction === "read");
export const DIRECTED_SURFACES = namesWhere(({ partOf }) => partOf);

export const isCrossTool = (name: string): boolean => !surfaceNamed(name).tool;

/** `path`, `external_directory` and their directions. */
export const isAnyFileSurface = (name: string): boolean => isCrossTool(name) && isPathSurface(name);

export const isPathSurface = (name: string): boolean => surfaceNamed(name).matches === "path";

/** `path` for `path_read`. Any other surface is its own. */
export const undirected = (name: string): string => surfaceNamed(name).partOf?.surface ?? name;

/** `path_read` for `path` and reading. With no single direction, the surface itself. */
export const directed = (name: string, direction: Way | "both" | undefined): string =>
  (direction && direction !== "both" && surfaceNamed(name).directions?.[direction]) || name;

/** The surfaces whose tables hold a surface's rules: `path` stands for `path_read` and `path_write`. */
export function tablesOf(name: string): string[] {
  const { directions } = surfaceNamed(name);
  return directions ? [directions.read, directions.write] : [name];
}

/** A tool whose calls are checked on a surface. For `path` that is `edit`, which both reads and writes. */
export function toolCheckedOn(name: string): string {
  return isAnyFileSurface(name) ? (surfaceNamed(name).partOf?.direction ?? "edit") : name;
}

/** The field of a call's input that holds its one value. */
export const valueField = (name: string): string =>
  name === NETWORK || name === CONNECTION ? "url" : (surfaceNamed(name).tool?.field ?? "path");

/** The call that a tool and one value stand for, in `tests`, on the command line and in the playground. */
export function callFor(tool: string, value: string): ToolCall {
  return { tool, input: { [valueField(tool)]: value } };
}

/** The same for what a person typed, where a tool that takes more than one value may have its input as JSON. */
export function callFromText(tool: string, text: string | undefined): ToolCall {
  const needsValue = surfaceNamed(tool).tool?.needsValue;
  if (text === undefined && needsValue) throw new Error(`${tool} needs a value, as in: bash "git status"`);
  if (text === undefined) return { tool, input: {} };
  if (needsValue || !text.startsWith("{")) return callFor(tool, text);
  try {
    return { tool, input: JSON.parse(text) };
  } catch (error) {
    throw new Error(`the input for ${tool} is not valid JSON: ${(error as Error).message}`);
  }
}

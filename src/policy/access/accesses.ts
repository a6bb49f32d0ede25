// A tool call as a list of accesses: the things that it would do, in the terms that rules speak of. No rule is looked at here.

import { isRecord } from "../../basics/records.js";
import type { Settings } from "../../config/settings.js";
import { NETWORK } from "../../config/surfaces.js";
import { descriptorOf, STREAMS } from "../../paths/devices.js";
import type { Disk, Machine } from "../../paths/disk.js";
import type { Place } from "../../paths/place.js";
import { shellPlace } from "../../paths/shell-path.js";
import { expandHome, isWithin } from "../../paths/syntax.js";
import { analyseShell } from "../../shell/analyse.js";
import type {
  Direction,
  ShellAnalysis,
  ShellCommand,
  ShellFile,
  TreeAccess as ShellTree,
  Span,
  Unreadable,
} from "../../shell/types.js";
import { type HostAccess, hostsIn } from "./hosts.js";

/** One simple command of a shell call. */
export type CommandAccess = {
  kind: "command";
  surface: string;
  command: ShellCommand;
  /** Whether the call runs anything besides wrappers and harmless commands such as `cd`. */
  hasRealCommand: boolean;
};

export type FileAccess = {
  kind: "file";
  place: Place;
  direction: Direction;
  /** The file tool that opens it, if one does. */
  tool?: string;
  /** These three are for a file that a shell command names. */
  analysis?: ShellAnalysis;
  span?: Span;
  effect?: ShellFile["effect"];
} & Pick<ShellFile, "by" | "keeps" | "isGuess" | "sources" | "isPlainCopy" | "onlyIfMissing" | "look">;

/** The files in a directory that a shell command walks. */
export type TreeAccess = ShellTree & { kind: "tree"; root: Place };

/** An agent may hash the name of an MCP tool, and cut it short. */
export type HashedName = {
  /** The name without its hash. */
  stem: string;
  /** The names that the call would have had without the hash, if its stem or one of the patterns shows them. */
  provenBy(patterns: readonly string[]): string[];
  /** The names that it has if the hash is only taken off. They prove nothing, so no allow counts on them. */
  likely: readonly string[];
  /** If it was cut short, what is left of each of its names. */
  starts: readonly string[];
};

/** A call to an MCP server, under every name that a rule may know it by. */
export type McpAccess = { kind: "mcp"; names: readonly string[]; hashed?: HashedName };

/** Listing or reading the resources of these MCP servers. */
export type ResourceAccess = { kind: "mcp-resources"; tool: string; servers: readonly string[] };

export type Access =
  | TreeAccess
  | CommandAccess
  | FileAccess
  /** The whole text of a shell call: one that has no command (`x=1`), or else one that is partly unreadable. */
  | { kind: "script"; surface: string; text: string; hasCommands: boolean }
  | HostAccess
  | McpAccess
  | ResourceAccess
  | { kind: "skill"; name: string }
  /** The use of a tool, whatever its input. One that `delegates` only finds and calls other tools, each of them checked. */
  | { kind: "tool"; name: string; delegates?: boolean }
  /** The use of a tool that needs no rule of its own, such as one that the `shellTools` setting has us check as bash. */
  | { kind: "tool-name"; name: string }
  /** A part of the call that may do anything. */
  | { kind: "unreadable"; surface: string; text: string; span?: Span; cause: Omit<Unreadable, "span"> };

export type CallAccesses = {
  accesses: Access[];
  /** The text of a shell call, which the spans point into. */
  command?: string;
};

type Input = Record<string, unknown>;

export const missingField = (surface: string, field: string): Access => ({
  kind: "unreadable",
  surface,
  text: "*",
  cause: { kind: "unreadable", detail: `its "${field}" is not a string` },
});

/**
 * On Linux, `/dev/fd/3` opens the descriptor's file afresh, so `exec 3<a; echo >/dev/fd/3` writes to `a`. A file that a
 * redirect opens one way therefore counts both ways, if the call uses some descriptor's name the other way.
 */
function withReopened(files: readonly ShellFile[]): readonly ShellFile[] {
  const named = files.filter(({ path }) => path.startsWith("/dev/fd/") || STREAMS.includes(path));
  if (named.length === 0) return files;
  const writes = named.some(({ path, direction }) => direction !== "read" && ![1, 2].includes(descriptorOf(path) ?? 0));
  const reads = named.some(({ path, direction }) => direction !== "write" && descriptorOf(path) !== 0);
  return files.map((file) =>
    (file.effect === "input" && writes) || (file.effect === "redirect" && reads)
      ? { ...file, direction: "both", effect: "redirect", keeps: undefined }
      : file,
  );
}

/** What decides how a call is read: the settings, and which files give the shell secrets when they are loaded. */
export type CallSettings = Settings & {
  holdsSecrets?(place: Place): boolean;
  /** Whether a sandbox would put a mask in its place. */
  isMasked?(disk: Disk, place: Place): boolean;
};

/** A mask is not the file, so in a sandbox `test -f .env` would give a wrong answer. Such a command has to run outside. */
function noteMaskedLook(
  { by, span, place }: FileAccess,
  commands: readonly ShellCommand[],
  disk: Disk,
  settings: CallSettings,
): void {
  if (!span || place.real === undefined || !disk.resolve(place.real).kind || !settings.isMasked?.(disk, place)) return;
  const looker = by ?? commands.findLast((each) => each.span.start <= span.start && span.end <= each.span.end);
  if (looker) looker.needsHost = true;
}

/** `start` is the directory in which the shell begins, if that is not the project and the input does not say. */
export function shellAccesses(
  tool: string,
  input: Input,
  disk: Disk,
  settings: CallSettings,
  start?: string,
): CallAccesses {
  const { commandArgument = "command", workdirArgument } = settings.shellTools[tool] ?? {};
  const surface = tool === "powershell" ? tool : "bash";
  const ownName: Access[] = tool === surface ? [] : [{ kind: "tool-name", name: tool }];
  const text = input[commandArgument];
  if (typeof text !== "string")
    return { accesses: [{ kind: "tool", name: surface }, ...ownName, missingField(surface, commandArgument)] };

  const directory = workdirArgument && input[workdirArgument];
  const workdir = typeof directory === "string" ? expandHome(directory, disk.home, disk.platform) : start;
  const declared = settings.commandEffects;
  const holdsSecrets = ({ path, typed }: ShellFile): boolean =>
    settings.holdsSecrets?.(shellPlace(disk, path, typed)) ?? false;
  const analysis = analyseShell(text, disk, { dialect: surface, workdir, declared, holdsSecrets });
  const { commands, files, trees, hosts, unreadable } = analysis;
  const hasCommands = commands.length > 0;
  const hasRealCommand = commands.some(({ role }) => role !== "harmless" && role !== "wrapper");

  const script: Access = { kind: "script", surface, text, hasCommands };
  const accesses: Access[] = hasCommands ? ownName : [script, ...ownName];
  for (const command of commands) accesses.push({ kind: "command", surface, command, hasRealCommand });
  if (hasCommands && unreadable.length > 0) accesses.push(script);
  for (const { kind, detail, span } of unreadable)
    accesses.push({
      kind: "unreadable",
      surface,
      text: text.slice(span.start, span.end),
      span,
      cause: { kind, detail },
    });
  for (const file of withReopened(files)) {
    const { path, typed, outside, span, direction, effect, by, keeps, isGuess, sources, isPlainCopy, look } = file;
    const access: FileAccess = {
      kind: "file",
      place: shellPlace(disk, path, typed, outside),
      direction,
      span,
      effect,
      analysis,
      by,
      keeps,
      isGuess,
      sources,
      isPlainCopy,
      onlyIfMissing: file.onlyIfMissing,
      look,
    };
    accesses.push(access);
    if (look) noteMaskedLook(access, commands, disk, settings);
  }
  for (const tree of trees) {
    const root = shellPlace(disk, tree.path, tree.isTypedFromProject ? tree.typed : undefined);
    // To remove or move a link leaves alone what it leads to, unless a slash follows its name.
    const isOnlyLink =
      tree.isChange && disk.kind(root.path) === "link" && !/[\\/]\.?$/.test(tree.typed) && !tree.selection.follows;
    if (root.isDirectory && !isOnlyLink) accesses.push({ ...tree, kind: "tree", root });
  }
  for (const { address, port, span } of hosts)
    for (const host of hostsIn(address, port)) accesses.push({ kind: "host", host, span });
  return { accesses, command: text };
}

/** The repository's worktrees, other than the project's own, in which a call names something. */
export function otherWorktreesIn(accesses: readonly Access[], { worktrees = [], platform }: Machine): string[] {
  const places = accesses.flatMap((access) =>
    access.kind === "file" ? access.place : access.kind === "tree" ? access.root : [],
  );
  const named = new Set(places.map(({ real }) => worktrees.find((root) => real && isWithin(real, root, platform))));
  return worktrees.slice(1).filter((root) => named.has(root));
}

/** For the call that stands for a confined command's connection. */
export function connectionAccesses(input: unknown): CallAccesses {
  const url = isRecord(input) ? input.url : undefined;
  const hosts = typeof url === "string" ? hostsIn(url, "443") : [];
  if (hosts.length === 0) return { accesses: [missingField(NETWORK, "url")] };
  return { accesses: hosts.map((host) => ({ kind: "host", host, isConfined: true })) };
}

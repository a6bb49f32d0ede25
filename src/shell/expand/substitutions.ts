// The command substitutions whose output can be known without running them, such as `$(pwd)`.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { gitOn, repositoryOf } from "../../paths/git.js";
import { isAbsolute, splitPath } from "../../paths/syntax.js";
import { findProgram } from "../../programs/catalog.js";
import type { Command, Surroundings } from "../../programs/spec.js";
import { pathOf } from "../path-of.js";
import { UNKNOWN_VALUES, VALUES, type Values } from "../state/alternatives.js";
import { lookUp, type State, wasAssigned } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import type { Word } from "../types.js";
import type { ExpansionConfig } from "./config.js";
import { NAME } from "./marks.js";

function repositoryRoot(directory: string, disk: Disk): string {
  const { platform } = disk;
  if (directory.includes(UNKNOWN) || !isAbsolute(directory, platform)) return UNKNOWN;
  const { path } = disk.resolve(directory);
  const root = repositoryOf(disk, path)?.root;
  if (root === undefined) return UNKNOWN;
  // Inside git's own directory, or a bare repository, there is no work tree.
  return splitPath(path.slice(root.length), platform).some((name) => name.endsWith(".git")) ? UNKNOWN : root;
}

function surroundingsOf(directory: string, state: State, config: ExpansionConfig): Surroundings {
  const { disk, checkedOut, temporaries } = config;
  return {
    directory,
    someName: NAME + UNKNOWN,
    realDirectory: () => (isAbsolute(directory, disk.platform) ? disk.resolve(directory).path : directory),
    repositoryRoot: () => repositoryRoot(directory, disk),
    currentBranch: () => checkedOut.get(repositoryRoot(directory, disk)) ?? gitOn(disk).currentBranch(directory),
    // A TMPDIR that the script sets may not be exported, so the usual directory counts too.
    temporaryDirectories: () => [
      (disk.platform !== "win32" && disk.shellTmpDir) || "/tmp",
      ...(wasAssigned(state, "TMPDIR") ? lookUp(state, "TMPDIR") : []),
    ],
    noteTemporary(path) {
      if (!path.includes(UNKNOWN)) temporaries.add(pathOf(config, path, directory));
    },
  };
}

/** Under another name, such as `gmktemp`, it is another build, which may print something else. */
function rowNamed(name: string): Command | undefined {
  const row = findProgram(name);
  return row?.name === name ? row.command : undefined;
}

export function onlySpellsAPath(words: readonly Word[], { taintedBy }: State): boolean {
  const [name = "", ...args] = words.map(({ text }) => text);
  return !taintedBy && Boolean(rowNamed(name)?.spellsAPath?.(args));
}

/** The script's command, if it has just one, with no assignment, and no redirect but one that hides its errors. */
function onlyCommand({ script }: Syntax.CommandExpansionPart): Syntax.Command | undefined {
  const [statement, ...others] = script?.commands ?? [];
  const command = statement?.command;
  if (others.length > 0 || command?.type !== "Command" || command.prefix.length > 0) return undefined;
  const hidesErrors = (part: Syntax.Command["redirects"][number]): boolean =>
    part.descriptor?.type === "FileDescriptor" &&
    part.descriptor.value === 2 &&
    part.type === "Redirect" &&
    part.target?.text === "/dev/null";
  return command.redirects.every(hidesErrors) ? command : undefined;
}

/** `expand` gives each reading of a command's arguments, in a state with one directory. */
export function substitutionValues(
  part: Syntax.CommandExpansionPart,
  state: State,
  config: ExpansionConfig,
  expand: (args: readonly Syntax.CommandArgument[], state: State) => string[][],
): Values {
  const command = onlyCommand(part);
  const name = command?.name?.text ?? "";
  const output = rowNamed(name)?.output;
  const mayBeAnother = state.functions.has(name) || state.taintedBy || state.hasHiddenWrites || config.isElsewhere;
  if (!command || !output || mayBeAnother) return UNKNOWN_VALUES;
  const values = state.directories.flatMap((directory) => {
    const here = { ...state, directories: [directory] };
    const around = surroundingsOf(directory, here, config);
    return expand(command.args, here).flatMap((args) => output(args, around) ?? UNKNOWN_VALUES);
  });
  return VALUES.union([], values);
}

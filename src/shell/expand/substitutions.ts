// The command substitutions whose output can be known without running them, such as `$(pwd)`.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { gitOn, repositoryOf } from "../../paths/git.js";
import { isAbsolute, splitPath } from "../../paths/syntax.js";
import { pathOf } from "../path-of.js";
import { UNKNOWN_VALUES, VALUES, type Values } from "../state/alternatives.js";
import { lookUp, type State, wasAssigned } from "../state/state.js";
import type { Syntax } from "../syntax.js";
import type { Word } from "../types.js";
import type { ExpansionConfig } from "./config.js";
import { NAME } from "./marks.js";

/** What a program prints, as marked text. `state` has one directory. */
type Output = (args: readonly string[], state: State, config: ExpansionConfig) => Values;

/** Not an option, and with nothing unknown in it. On Windows a backslash would be a separator. */
const isPlainPath = (text: string | undefined): text is string => /^[^-\0\\\n][^\0\\\n]*$/.test(text ?? "");

const withoutDashes = (args: readonly string[]): readonly string[] => (args[0] === "--" ? args.slice(1) : args);

const dirname: Output = (args) => {
  const [path, ...rest] = withoutDashes(args);
  if (!isPlainPath(path) || rest.length > 0) return UNKNOWN_VALUES;
  const names = path.split("/");
  const parents = names.slice(0, Math.max(names.findLastIndex(Boolean), 0));
  return [parents.slice(0, parents.findLastIndex(Boolean) + 1).join("/") || (path[0] === "/" ? "/" : ".")];
};

const basename: Output = (args) => {
  const [path, suffix = "", ...rest] = withoutDashes(args);
  if (!isPlainPath(path) || (suffix && !isPlainPath(suffix)) || rest.length > 0) return UNKNOWN_VALUES;
  const name = path.split("/").findLast(Boolean) ?? "/";
  return [name !== suffix && name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name];
};

function repositoryRoot(directory: string, disk: Disk): string {
  const { platform } = disk;
  if (directory.includes(UNKNOWN) || !isAbsolute(directory, platform)) return UNKNOWN;
  const { path } = disk.resolve(directory);
  const root = repositoryOf(disk, path)?.root;
  if (root === undefined) return UNKNOWN;
  // Inside git's own directory, or a bare repository, there is no work tree.
  return splitPath(path.slice(root.length), platform).some((name) => name.endsWith(".git")) ? UNKNOWN : root;
}

const PRINTS_A_REVISION = /^rev-parse (--short(=\d+)? )?HEAD$/;

const PRINTS_THE_BRANCH = /^(branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/;

const git: Output = (args, { directories }, { disk, checkedOut }) => {
  const line = args.join(" ");
  if (line === "rev-parse --show-toplevel") return directories.map((directory) => repositoryRoot(directory, disk));
  // A script may have switched the branch unseen, so it stays unknown too.
  const branchIn = (directory: string): string | undefined =>
    checkedOut.get(repositoryRoot(directory, disk)) ?? gitOn(disk).currentBranch(directory);
  if (PRINTS_THE_BRANCH.test(line)) return [NAME + UNKNOWN, ...directories.flatMap((each) => branchIn(each) ?? [])];
  return PRINTS_A_REVISION.test(line) ? [NAME + UNKNOWN] : UNKNOWN_VALUES;
};

const MKTEMP_OPTIONS =
  /^(?:-[dqu]*(?<letter>[tp])?|--directory|--quiet|--tmpdir(?:=(?<place>.+))?|--suffix=(?<suffix>.+))$/;

/** The paths that `mktemp` may print. No rule can be about the random letters, so the template's `XXX` stand for them. */
function temporaryPaths(args: readonly string[], state: State, disk: Disk): Values {
  // A TMPDIR that the script sets may not be exported, so the usual directory counts too.
  const usual = (disk.platform !== "win32" && disk.shellTmpDir) || "/tmp";
  const temporary = [usual, ...(wasAssigned(state, "TMPDIR") ? lookUp(state, "TMPDIR") : [])];
  let directories: Values | undefined;
  let template: string | undefined;
  let ending = "";
  for (let at = 0; at < args.length; at++) {
    const text = args[at] ?? "";
    const option = MKTEMP_OPTIONS.exec(text)?.groups;
    if (!option && (template !== undefined || !isPlainPath(text))) return UNKNOWN_VALUES;
    if (!option) template = text;
    else if (option.suffix) ending = option.suffix;
    else if (option.place || option.letter === "p") directories = [option.place ?? args[++at] ?? ""];
    else if (option.letter || text === "--tmpdir") directories ??= temporary;
  }
  // On macOS, `-t` takes a prefix.
  const name = (template?.includes("XXX") ? template : `${template ?? "tmp"}.XXXXXXXXXX`) + ending;
  if (template !== undefined && !directories) return [name];
  return (directories ?? temporary).map((directory) => `${(directory || "/tmp").replace(/\/$/, "")}/${name}`);
}

const mktemp: Output = (args, state, config) => {
  const paths = temporaryPaths(args, state, config.disk);
  for (const path of paths)
    if (!path.includes(UNKNOWN)) config.temporaries.add(pathOf(config, path, state.directories[0] ?? UNKNOWN));
  return paths;
};

const pwd: Output = (args, { directories }, { disk }) => {
  if (!args.every((text) => /^-[LP]$/.test(text))) return UNKNOWN_VALUES;
  const isPhysical = args.at(-1) === "-P";
  return directories.map((path) => (isPhysical && isAbsolute(path, disk.platform) ? disk.resolve(path).path : path));
};

const OUTPUTS: ReadonlyMap<string, Output> = new Map(Object.entries({ pwd, dirname, basename, git, mktemp }));

/** Inside `$(…)` such a command needs no rule, since the path that it prints is checked where it is used. */
export function onlySpellsAPath(words: readonly Word[], { taintedBy }: State): boolean {
  const line = words.map(({ text }) => text);
  return (
    !taintedBy &&
    (/^(pwd|dirname|basename)$/.test(line[0] ?? "") || line.join("\n") === "git\nrev-parse\n--show-toplevel")
  );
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
  const output = OUTPUTS.get(name);
  const mayBeAnother = state.functions.has(name) || state.taintedBy || state.hasHiddenWrites || config.isElsewhere;
  if (!command || !output || mayBeAnother) return UNKNOWN_VALUES;
  const values = state.directories.flatMap((directory) => {
    const here = { ...state, directories: [directory] };
    return expand(command.args, here).flatMap((args) => output(args, here, config));
  });
  return VALUES.union([], values);
}

// What the programs that are common in `$(…)` print, where that is known without running them.
import type { Command } from "../spec.js";

type Output = NonNullable<Command["output"]>;

/** Not an option, and with nothing unknown in it. On Windows a backslash would be a separator. */
const isPlainPath = (text: string | undefined): text is string => /^[^-\0\\\n][^\0\\\n]*$/.test(text ?? "");

const withoutDashes = (args: readonly string[]): readonly string[] => (args[0] === "--" ? args.slice(1) : args);

export const dirnameOutput: Output = (args) => {
  const [path, ...rest] = withoutDashes(args);
  if (!isPlainPath(path) || rest.length > 0) return undefined;
  const names = path.split("/");
  const parents = names.slice(0, Math.max(names.findLastIndex(Boolean), 0));
  return [parents.slice(0, parents.findLastIndex(Boolean) + 1).join("/") || (path[0] === "/" ? "/" : ".")];
};

export const basenameOutput: Output = (args) => {
  const [path, suffix = "", ...rest] = withoutDashes(args);
  if (!isPlainPath(path) || (suffix && !isPlainPath(suffix)) || rest.length > 0) return undefined;
  const name = path.split("/").findLast(Boolean) ?? "/";
  return [name !== suffix && name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name];
};

const PRINTS_A_REVISION = /^rev-parse (--short(=\d+)? )?HEAD$/;

const PRINTS_THE_BRANCH = /^(branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/;

export const gitOutput: Output = (args, { repositoryRoot, currentBranch, someName }) => {
  const line = args.join(" ");
  if (line === "rev-parse --show-toplevel") return [repositoryRoot()];
  // A script may have switched the branch unseen, so it stays unknown too.
  if (PRINTS_THE_BRANCH.test(line)) return [someName, currentBranch() ?? someName];
  return PRINTS_A_REVISION.test(line) ? [someName] : undefined;
};

const MKTEMP_OPTIONS =
  /^(?:-[dqu]*(?<letter>[tp])?|--directory|--quiet|--tmpdir(?:=(?<place>.+))?|--suffix=(?<suffix>.+))$/;

/** The paths that `mktemp` may print. No rule can be about the random letters, so `XXX` stands for them. */
function temporaryPaths(args: readonly string[], temporary: readonly string[]): string[] | undefined {
  let directories: readonly string[] | undefined;
  let template: string | undefined;
  let ending = "";
  for (let at = 0; at < args.length; at++) {
    const text = args[at] ?? "";
    const option = MKTEMP_OPTIONS.exec(text)?.groups;
    if (!option && (template !== undefined || !isPlainPath(text))) return undefined;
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

export const mktempOutput: Output = (args, { temporaryDirectories, noteTemporary }) => {
  const paths = temporaryPaths(args, temporaryDirectories());
  for (const path of paths ?? []) noteTemporary(path);
  return paths;
};

export const pwdOutput: Output = (args, { directory, realDirectory }) =>
  args.every((text) => /^-[LP]$/.test(text)) ? [args.at(-1) === "-P" ? realDirectory() : directory] : undefined;

// What every back end does alike for a command: its environment, and how it is turned down.
import { delimiter, isAbsolute } from "node:path";
import { isSecretName } from "../basics/secret-name.js";
import { quoteForShell } from "../basics/shell-quote.js";
import type { SandboxSettings } from "../config/settings.js";
import { isAtOrBelow } from "../policy/profile/layout.js";

export const foldersOnPath = (): string[] => (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);

/** Those that are not in the project. */
export const safeFolders = (cwd: string): string[] =>
  foldersOnPath().filter((folder) => cwd === "/" || !isAtOrBelow(folder, cwd));

/** These would point a tool at a cache that is hidden, in place of the project's own. */
const CACHE_VARIABLES = /^(XDG_CACHE_HOME|npm_config_cache|GOCACHE|GOMODCACHE|(PIP|UV)_CACHE_DIR)$/i;

/** The names of our own variables that a command does not get. */
export const droppedVariables = ({ keepEnv }: SandboxSettings): string[] =>
  Object.keys(process.env).filter(
    (name) => (isSecretName(name) || CACHE_VARIABLES.test(name)) && !keepEnv.includes(name),
  );

export const ownVariables = (scratch: string): Record<string, string> => ({ TMPDIR: scratch, PI_PERMIT_SANDBOX: "1" });

/** Neither a shell nor a program's arguments can hold this character, and would take the text for other words. */
export function refuseNul(word: string): string {
  if (word.includes("\0")) throw new Error("the command holds a NUL character");
  return word;
}

/** As a shell does for a program that it cannot start. */
const NOT_RUN = 126;

/** A line for the shell, in place of the command. */
export const notRun = (why: string): string =>
  `printf '%s\\n' ${quoteForShell(`[sandbox] This command did not run: ${why}`)} >&2; exit ${NOT_RUN}`;

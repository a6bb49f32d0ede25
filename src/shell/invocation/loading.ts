// A command that loads a file's variables, as `source .env` does. The policy may let that pass where it denies a read,
// so a load that would show what the file holds has to count as a read.
import type { Usage } from "../../programs/usage.js";
import type { Context } from "../context.js";
import type { ShellCommand, ShellFile } from "../types.js";

/** Follows a command's loads while `run` interprets what it starts. `files` are those that it names itself. */
export function whileLoaded<Result>(
  command: ShellCommand,
  files: readonly ShellFile[],
  { analysis }: Context,
  run: () => Result,
): Result {
  const loaded = files.filter(({ effect }) => effect === "loaded");
  if (loaded.length === 0) return run();
  const isIntoShell = command.program === "source" || command.program === ".";
  const before = analysis.hasLoadedSecrets;
  analysis.hasLoadedSecrets ||= loaded.some(analysis.holdsSecrets);
  const result = run();
  if (!isIntoShell) analysis.hasLoadedSecrets = before;
  // By now a runner has the effects of its command, as in `dotenv -e .env -- printenv`.
  if (command.effects.includes("secret") || (isIntoShell && analysis.isTraced))
    for (const file of loaded) file.effect = undefined;
  return result;
}

export function noteTracing({ meanings }: Usage, { analysis }: Context): void {
  analysis.isTraced ||= meanings.some(({ meaning }) => meaning.traces);
}

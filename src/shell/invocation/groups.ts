// The group that a command is in, which also depends on where it runs and on what it starts.

import { UNKNOWN } from "../../basics/unknown.js";
import { shellPlace } from "../../paths/shell-path.js";
import { isWithin } from "../../paths/syntax.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import { buildsOf, fetches, fitsGroup } from "../../programs/groups.js";
import type { Group } from "../../programs/spec.js";
import type { Context } from "../context.js";
import { pathOf } from "../path-of.js";
import type { State } from "../state/state.js";
import type { ShellCommand } from "../types.js";
import { isReconfigured } from "./effects.js";
import { directoryOf, projectAt } from "./project-files.js";
import type { Callee } from "./types.js";

function isInProject(path: string, { disk }: Context): boolean {
  if (path.includes(UNKNOWN)) return false;
  const { outside, real = path } = shellPlace(disk, path);
  return !outside || (disk.worktrees ?? []).some((top) => isWithin(real, disk.resolve(top).path, disk.platform));
}

/** These send a read to another host, and its line does not show that. */
const REDIRECTS = /(?<!^no)_proxy$|^(GH|GITLAB)_REPO$/i;

const isBuild = (command: ShellCommand): boolean =>
  command.role === "wrapper" ? startsOnlyBuilds(command) : command.group() === "build";

const startsOnlyBuilds = ({ children }: ShellCommand): boolean => children.length > 0 && children.every(isBuild);

export function groupOf(
  command: ShellCommand,
  { first, name, reading }: Callee,
  state: State,
  context: Context,
): Group | undefined {
  if (!reading || context.isElsewhere || state.taintedBy || isReconfigured(reading.line, state)) return undefined;
  const isHere = (start: string): boolean => isInProject(directoryOf(reading.usage.files, start, context), context);
  const { directories } = state;
  if (fitsGroup("fetch", command.effects) && fetches(reading)) {
    const isRedirected = [...state.variables.keys()].some((variable) => REDIRECTS.test(variable));
    return !isRedirected && directories.every(isHere) ? "fetch" : undefined;
  }
  // A program that is named by its path has unknown effects. The project's own, such as `./gradlew`, is what it says.
  const isOwn = !name.trusted && /^[^/~]+\//.test(first.text) && !first.text.includes("..");
  const effects: readonly EffectOrUnknown[] = isOwn
    ? [...reading.effects, ...command.effects.filter((effect) => effect !== "unknown")]
    : command.effects;
  if (!reading.line.command.builds || !fitsGroup("build", effects)) return undefined;
  const buildsIn = (start: string): boolean => {
    if (!isHere(start) || (isOwn && pathOf(context, first.text, start).includes(UNKNOWN))) return false;
    const { files } = reading.usage;
    const directory = directoryOf(files, start, context);
    // What it reads may be code, as in `pytest /tmp/a.py` and `npm --prefix /tmp/a test`.
    const read = files.filter(({ use }) => use !== "write" && use !== "directory");
    if (!read.every((file) => isInProject(pathOf(context, file.name, directory), context))) return false;
    const builds = buildsOf(reading, projectAt(directory, context));
    return builds === "inner" ? startsOnlyBuilds(command) : builds;
  };
  return directories.length > 0 && directories.every(buildsIn) ? "build" : undefined;
}

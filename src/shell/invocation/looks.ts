// Commands that only look at a file: they show that it is there, or its size and mode, and nothing of what it holds.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Command } from "../../programs/spec.js";
import type { Analysis, Context } from "../context.js";
import type { Look } from "../types.js";

/** `raw` is the argument as it is written. Undefined where the command does more than look. */
export function lookAt(raw: string, how: Command["onlyLooks"], context: Context): Look | undefined {
  const { pipe, inSubstitution, inFunction } = context;
  const isHandedOn = how !== "tests" && (pipe !== undefined || inSubstitution || inFunction);
  return how && { isMatched: /[*?[]/.test(raw), isHandedOn };
}

/** A look counts as a read after all, if the name that it shows could be opened by something else in the call. */
export function dropDoubtfulLooks({ files, commands, unreadable, opensHandedNames }: Analysis): void {
  const looked = files.filter(({ look }) => look);
  if (looked.length === 0) return;
  const opensAny =
    opensHandedNames || unreadable.length > 0 || files.some(({ path, look }) => !look && path.includes(UNKNOWN));
  const onlyReads = commands.every(({ effects }) => effects.every((effect) => effect === "read"));
  for (const file of looked)
    if (opensAny || file.path.includes(UNKNOWN) || (file.look?.isHandedOn && !onlyReads)) file.look = undefined;
}

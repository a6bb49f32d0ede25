// Edits mode and the sandbox let a change run unasked because it can be undone. They hold back where it could not be.

import { once } from "../../basics/once.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { ShellCommand } from "../../shell/types.js";
import type { FullCheck } from "../check.js";
import type { Situation } from "../situation.js";
import { isDefaultAsk, type Lift } from "./lifts.js";
import { type Change, findLosses } from "./losses.js";

const MAY_CHANGE: readonly EffectOrUnknown[] = ["write", "run", "unknown"];

/** A runner's check stands for the command inside it too, as in `npx rimraf data`. */
const speaksFor = (command: ShellCommand, by: ShellCommand | undefined): boolean =>
  by !== undefined && (by === command || (command.role === "runner" && speaksFor(command, by.parent)));

const isAbout = ({ command, place }: FullCheck, change: Change): boolean =>
  command ? speaksFor(command, change.by) : change.kind === "file" && change.place === place;

/** The same lift, but for the checks of what would lose a file. */
export function unlessLost(lift: Lift | undefined, situation: Situation): Lift | undefined {
  const { saved, accesses } = situation;
  if (!lift || !saved) return lift;
  const { trouble } = saved;
  const lostBy = once(() => findLosses(situation, saved));
  const changes = accesses
    .filter((access) => access.kind === "file" || access.kind === "tree")
    .filter(({ direction }) => direction !== "read");

  return (check) => {
    const cause = lift(check);
    if (!cause || cause.kind === "held") return cause;
    const isBlind = trouble !== undefined && cause.kind === "confined";
    // The masked read changes nothing. A part that cannot be read keeps its own cause, which is harder to lift.
    if (!isDefaultAsk(check)) return isBlind && check.cause.kind === "unreadable" ? undefined : cause;
    const files = lostBy()(changes.filter((change) => isAbout(check, change)));
    const mayChange = isBlind && check.command?.effects.some((effect) => MAY_CHANGE.includes(effect));
    return files.length > 0 || mayChange ? { kind: "unsaved", files, trouble } : cause;
  };
}

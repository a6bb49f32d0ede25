// What a command's meaning depends on beyond its words: the variables that the call sets, and git's branches.

import { UNKNOWN } from "../../basics/unknown.js";
import { gitOn, repositoryOf } from "../../paths/git.js";
import { givenIn } from "../../programs/given.js";
import type { Line } from "../../programs/line.js";
import type { Circumstances, Input } from "../../programs/spec.js";
import type { Context } from "../context.js";
import { type State, variableOf } from "../state/state.js";

const rootAt = (directory: string, { disk }: Context): string =>
  repositoryOf(disk, disk.resolve(directory).path)?.root ?? UNKNOWN;

/** After `git switch fix`, a push in the same call is no longer about the branch that is checked out now. */
export function noteCheckout(line: Line, input: Input, directory: string, context: Context): void {
  const branch = line.command.checksOut?.(givenIn(line, input));
  if (branch !== undefined && !context.isElsewhere) context.checkedOut.set(rootAt(directory, context), branch);
}

/** Git is asked only when a rule needs its answer. */
export function circumstancesOf(
  line: Line,
  directory: string,
  state: State,
  context: Context,
): Circumstances | undefined {
  if (!line.levels.some(({ command }) => command.amountsTo)) return undefined;
  const { checkedOut } = context;
  const git = context.isElsewhere ? undefined : gitOn(context.disk);
  const switched = checkedOut.size > 0 ? checkedOut.get(rootAt(directory, context)) : undefined;
  return {
    variable: (name) => variableOf(state, name).values ?? [],
    currentBranch: () => switched ?? git?.currentBranch(directory),
    push(remote, isAll) {
      const found = git?.push(directory, remote, isAll);
      if (switched === undefined || isAll) return found;
      return { remote: found?.remote ?? remote ?? "origin", branches: [switched] };
    },
  };
}

import { UNKNOWN } from "../../basics/unknown.js";
import type { Context } from "../context.js";
import type { State } from "../state/state.js";
import type { ShellCommand, Span } from "../types.js";

/** Records a command that the script may run. By default its text is its only spelling. */
export function addCommand(
  context: Context,
  state: State,
  span: Span,
  text: string,
  fields: Partial<ShellCommand>,
): ShellCommand {
  const { parent, analysis } = context;
  const {
    program = "",
    words = [],
    role = "command",
    spellings = [{ text, exact: true }],
    beforeUnknown = [],
  } = fields;
  const taintedBy = state.taintedBy?.find((name) => name !== UNKNOWN);
  const command: ShellCommand = {
    span,
    text,
    program,
    words,
    approvalWidth: fields.approvalWidth,
    role,
    spellings,
    beforeUnknown,
    taintedBy,
    parent,
    children: [],
  };
  context.budgets.spendOrStop("steps", 1, span);
  context.budgets.spendOrStop("characters", text.length, span);
  parent?.children.push(command);
  analysis.commands.push(command);
  return command;
}

import { UNKNOWN } from "../../basics/unknown.js";
import type { Context } from "../context.js";
import type { State } from "../state/state.js";
import type { ApprovalLimits, ByMeaning, ShellCommand, Span } from "../types.js";

const READ = ["read"] as const;
const ONLY_EXACTLY: ApprovalLimits = { width: undefined, hasWorseForms: false, dependsOnInput: false };
const NO_GROUP = (): undefined => undefined;
const NO_MEANING: ByMeaning = { spellings: () => [], firstWords: [], readings: [] };

/** Records a command that the script may run. By default it changes nothing, and its text is its only spelling. */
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
    spellings = () => [{ text, exact: true }],
    beforeUnknown = () => [],
  } = fields;
  const taintedBy = state.taintedBy?.find((name) => name !== UNKNOWN);
  const command: ShellCommand = {
    span,
    text,
    program,
    words,
    effects: fields.effects ?? READ,
    group: fields.group ?? NO_GROUP,
    harm: fields.harm,
    loads: fields.loads,
    isAboutSettings: fields.isAboutSettings,
    needsHost: fields.needsHost ?? false,
    writes: fields.writes,
    git: undefined,
    exclusion: fields.exclusion,
    approvalLimits: fields.approvalLimits ?? (() => ONLY_EXACTLY),
    role,
    spellings,
    prefixes: fields.prefixes ?? [],
    unguardedBy: fields.unguardedBy ?? [],
    byMeaning: fields.byMeaning ?? (() => NO_MEANING),
    beforeUnknown,
    taintedBy,
    isElsewhere: context.isElsewhere,
    parent,
    children: [],
  };
  context.budgets.spendOrStop("steps", 1, span);
  context.budgets.spendOrStop("characters", text.length, span);
  parent?.children.push(command);
  analysis.commands.push(command);
  return command;
}

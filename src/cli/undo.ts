// `undo`: lists what the agent's calls have changed, and takes it back.
import { messageOf } from "../basics/errors.js";
import { quoteIfNeeded } from "../basics/shell-quote.js";
import { describeList, describePlan, describeUndone, type Layout } from "../undo/describe.js";
import { type Plan, withEdited } from "../undo/plan.js";
import { listedRootOf, numberOf, openUndo } from "../undo/undo.js";
import { isAgreed } from "./confirm.js";
import { EXIT, note, noteDiagnostics, print } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

export type UndoFlags = PolicyFlags & { list?: boolean; yes?: boolean; overwrite?: boolean };

const printAll = (lines: readonly string[]): void => print(lines.join("\n"));

/** A short list names every file. */
const MOST_IN_FULL = 15;

const sizeOf = ({ moves, edited, unsaved }: Plan): number => moves.length + edited.length + unsaved.length;

async function run(text: string | undefined, flags: UndoFlags): Promise<number> {
  const number = numberOf(text);
  const policy = openPolicy(flags);
  noteDiagnostics(policy.diagnostics.filter(({ severity }) => severity === "error"));
  const stores = policy.files.undo;
  const undo = openUndo({ root: listedRootOf(policy.machine, stores), stores, onDamage: note });
  // The number in a command that we print means something else in another folder's list.
  const where = flags.cwd === undefined ? "" : ` --cwd ${quoteIfNeeded(policy.machine.cwd)}`;
  const layout: Layout = { width: process.stdout.columns || 100, command: `pi-permit undo${where}` };
  if (flags.list) {
    const { entries, damaged } = await undo.list(policy, number);
    printAll(describeList(entries, damaged, { ...layout, isFull: number !== undefined }));
    return EXIT.ok;
  }

  const found = await undo.plan(policy, { number });
  const plan = flags.overwrite ? withEdited(found) : found;
  const shown = { ...layout, isFull: sizeOf(plan) <= MOST_IN_FULL };
  printAll(describePlan(plan, shown));
  if (plan.entries.length === 0) return EXIT.ok;
  if (plan.moves.length > 0 && !flags.yes) {
    if (!process.stdin.isTTY) throw new Error("there is no terminal to ask in. Add --yes");
    if (!(await isAgreed("Put the files back?"))) return EXIT.findings;
  }
  const undone = await undo.apply(policy, plan, "cli");
  printAll(describeUndone(undone, shown));
  if (undone.edited.length > 0 && !flags.overwrite)
    print(
      `To put those back too, and lose any change of yours to them: ${layout.command} ${plan.entries[0]?.number} --overwrite`,
    );
  return undone.failed.length + undone.edited.length + undone.unsaved.length > 0 ? EXIT.findings : EXIT.ok;
}

export const undoCommand = (text: string | undefined, flags: UndoFlags): Promise<number> =>
  run(text, flags).catch((error) => {
    throw new Error(
      `${flags.list ? "the changes cannot be listed" : "nothing was taken back"}, because ${messageOf(error)}`,
    );
  });

// `/permissions changes` and `/permissions undo`.
import { messageOf } from "../../basics/errors.js";
import { describeForModel, describeList, describePlan, describeUndone, type Layout } from "../../undo/describe.js";
import { type Plan, withEdited } from "../../undo/plan.js";
import { type Choice, listedRootOf, numberOf, openUndo, type Undo } from "../../undo/undo.js";
import { tell } from "../session/notices.js";
import type { Session } from "../session/session.js";

/** Pi leaves a column free on each side. With its editor and footer, this fits a terminal of 80 by 24. */
const LAYOUT: Layout = { width: 78, command: "/permissions undo" };
const ROWS = 14;

function undoOf({ machine, files, notices }: Session): Undo {
  const onDamage = (text: string): void => notices.once({ text, level: "warning" });
  return openUndo({ root: listedRootOf(machine, files.undo), stores: files.undo, onDamage });
}

async function saying<Result>(start: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${start}, because ${messageOf(error)}.`);
  }
}

export const showChanges = (session: Session, argument: string): Promise<string[]> =>
  saying("The changes cannot be listed", async () => {
    const number = argument === "all" ? undefined : numberOf(argument || undefined);
    const policy = session.policy.current();
    const { entries, damaged } = await undoOf(session).list(policy, number);
    const lines = describeList(
      entries,
      damaged,
      { ...LAYOUT, isFull: number !== undefined },
      argument ? undefined : ROWS,
    );
    if (!policy.composition.settings.undo.enabled) return ['Undo is off, by "undo.enabled".', ...lines];
    return [
      argument || entries.length === 0 ? "Changes" : "Latest changes. For more: /permissions changes all, or NUMBER",
      ...lines,
    ];
  });

const CHOICES = {
  yes: "Put the files back",
  overwrite: "Also overwrite those that were edited since",
  no: "Leave them",
};

async function ask({ ctx }: Session, plan: Plan): Promise<string | undefined> {
  if (!ctx.hasUI) throw new Error("there is nobody to ask. Add --yes");
  const choices = [
    ...(plan.moves.length > 0 ? [CHOICES.yes] : []),
    CHOICES.no,
    ...(plan.edited.length > 0 ? [CHOICES.overwrite] : []),
  ];
  return ctx.ui.select(describePlan(plan, LAYOUT).join("\n"), choices);
}

async function carryOut(session: Session, undo: Undo, plan: Plan, isAgreed: boolean): Promise<string[]> {
  const answer = isAgreed || plan.moves.length + plan.edited.length === 0 ? CHOICES.yes : await ask(session, plan);
  if (answer !== CHOICES.yes && answer !== CHOICES.overwrite) return ["Nothing was changed."];
  const agreed = answer === CHOICES.overwrite ? withEdited(plan) : plan;
  return describeUndone(await undo.apply(session.policy.current(), agreed, session.id), LAYOUT);
}

export const takeBack = (session: Session, argument: string): Promise<string[]> =>
  saying("Nothing was taken back", async () => {
    const words = argument.split(/\s+/).filter(Boolean);
    const number = numberOf(words.filter((word) => word !== "--yes").join(" ") || undefined);
    if (!session.ctx.isIdle()) throw new Error("the agent is still working. Stop it with Escape first");
    const undo = undoOf(session);
    const plan = await undo.plan(session.policy.current(), { number, session: session.id });
    return plan.entries.length === 0
      ? describePlan(plan, LAYOUT)
      : carryOut(session, undo, plan, words.includes("--yes"));
  });

/** Says nothing if there is nothing to take back, or no store. */
export async function offerUndoSince(session: Session, time: number): Promise<void> {
  const found = await saying("", async () => {
    const undo = undoOf(session);
    const pick: Choice["pick"] = (entry) =>
      entry.started >= time && (entry.session === session.id || Boolean(entry.undoes));
    return { undo, plan: await undo.plan(session.policy.current(), { pick }) };
  }).catch(() => undefined);
  if (!found || found.plan.moves.length + found.plan.edited.length === 0) return;
  const lines = await saying("Nothing was taken back", () => carryOut(session, found.undo, found.plan, false)).catch(
    (error) => [messageOf(error)],
  );
  tell(session.ctx, { text: lines.join("\n"), level: "info" });
}

export function undosForModel(session: Session, time: number): string | undefined {
  try {
    const undo = undoOf(session);
    const undos = undo.undosSince(time).filter(({ changes }) => changes.length > 0);
    return undos.length > 0 ? describeForModel(undos, undo.root) : undefined;
  } catch {
    // A project that can have no store has had no undo.
    return undefined;
  }
}

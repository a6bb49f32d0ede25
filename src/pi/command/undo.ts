// `/permissions changes` and `/permissions undo`.

import { foreignPlaces } from "../../agents/pi/tool-path.js";
import { messageOf } from "../../basics/errors.js";
import { openDisk } from "../../paths/disk.js";
import { oneLine } from "../../report/printable.js";
import { describeForModel, describeList, describePlan, describeUndone, type Layout } from "../../undo/describe.js";
import { type Plan, withEdited } from "../../undo/plan.js";
import type { Entry } from "../../undo/types.js";
import { type Choice, listedRootOf, numberOf, openUndo, type Undo } from "../../undo/undo.js";
import { tell } from "../session/notices.js";
import type { Session } from "../session/session.js";
import { unquote } from "./arguments.js";

/** Pi leaves a column free on each side. With its editor and footer, this fits a terminal of 80 by 24. */
const LAYOUT: Layout = { width: 78, command: "/permissions undo" };
const ROWS = 14;

/** One worktree's store, and how the user names it. */
type Target = { undo: Undo; layout: Layout };

/** The project's own comes first. */
function targetsOf(session: Session): Target[] {
  const { machine, files } = session.policy.current();
  const onDamage = (text: string): void => session.notices.once({ text, level: "warning" });
  return [listedRootOf(machine, files.undo), ...(machine.worktrees ?? []).slice(1)].map((root, at) => ({
    undo: openUndo({ root, stores: files.undo, onDamage }),
    layout: at === 0 ? LAYOUT : { ...LAYOUT, where: ` --in ${session.shortPath(root)}` },
  }));
}

/** Takes `--in DIRECTORY` off the end. Without it, there is no `named` one. */
function takeWorktree(
  session: Session,
  argument: string,
): { rest: string; named?: Target; all: [Target, ...Target[]] } {
  const all = targetsOf(session) as [Target, ...Target[]];
  const [, rest = argument, typed] = /^(.*?)\s*--in\s+(.+)$/s.exec(argument) ?? [];
  if (typed === undefined) return { rest, all };
  const { real } = foreignPlaces(openDisk(session.machine), unquote(typed))[0];
  const named = all.find(({ undo }) => undo.root === real);
  if (!named) throw new Error(`${oneLine(typed)} is no worktree of this repository`);
  return { rest, named, all };
}

/** This session's latest entry in each worktree that has one. */
async function latestIn(session: Session, targets: readonly Target[]): Promise<{ target: Target; entry: Entry }[]> {
  const lists = await Promise.all(targets.map(({ undo }) => undo.list(session.policy.current())));
  return targets.flatMap((target, at) => {
    const entry = lists[at]?.entries.findLast((each) => each.session === session.id);
    return entry ? [{ target, entry }] : [];
  });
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
    const { rest, named, all } = takeWorktree(session, argument);
    const { undo, layout } = named ?? all[0];
    const number = rest === "all" ? undefined : numberOf(rest || undefined);
    const policy = session.policy.current();
    const { entries, damaged } = await undo.list(policy, number);
    const elsewhere = named || rest ? [] : await latestIn(session, all.slice(1));
    const rows = rest ? undefined : ROWS - elsewhere.length;
    const lines = [
      ...describeList(entries, damaged, { ...layout, isFull: number !== undefined }, rows),
      ...elsewhere.map(({ target }) => `In another worktree: /permissions changes${target.layout.where}`),
    ];
    if (!policy.composition.settings.undo.enabled) return ['Undo is off, by "undo.enabled".', ...lines];
    return [
      rest || entries.length === 0 ? "Changes" : "Latest changes. For more: /permissions changes all, or NUMBER",
      ...lines,
    ];
  });

const CHOICES = {
  yes: "Put the files back",
  overwrite: "Also overwrite those that may hold your own changes",
  no: "Leave them",
};

async function ask({ ctx }: Session, plan: Plan, layout: Layout): Promise<string | undefined> {
  if (!ctx.hasUI) throw new Error("there is nobody to ask. Add --yes");
  const choices = [
    ...(plan.moves.length > 0 ? [CHOICES.yes] : []),
    CHOICES.no,
    ...(plan.edited.length > 0 ? [CHOICES.overwrite] : []),
  ];
  return ctx.ui.select(describePlan(plan, layout).join("\n"), choices);
}

async function carryOut(session: Session, { undo, layout }: Target, plan: Plan, isAgreed: boolean): Promise<string[]> {
  const answer =
    isAgreed || plan.moves.length + plan.edited.length === 0 ? CHOICES.yes : await ask(session, plan, layout);
  if (answer !== CHOICES.yes && answer !== CHOICES.overwrite) return ["Nothing was changed."];
  const agreed = answer === CHOICES.overwrite ? withEdited(plan) : plan;
  return describeUndone(await undo.apply(session.policy.current(), agreed, session.id), layout);
}

/** One turn may have changed several worktrees. */
async function ofLastTurn(session: Session, all: [Target, ...Target[]]): Promise<Target[]> {
  const latest = all.length > 1 ? await latestIn(session, all) : [];
  const last = latest.toSorted((a, b) => a.entry.ended - b.entry.ended).at(-1);
  return last ? latest.filter(({ entry }) => entry.turn === last.entry.turn).map(({ target }) => target) : [all[0]];
}

export const takeBack = (session: Session, argument: string): Promise<string[]> =>
  saying("Nothing was taken back", async () => {
    const isAgreed = /(^|\s)--yes(\s|$)/.test(argument);
    const { rest, named, all } = takeWorktree(session, argument.replace(/(^|\s)--yes(?=\s|$)/, "").trim());
    const number = numberOf(rest || undefined);
    if (!session.ctx.isIdle()) throw new Error("the agent is still working. Stop it with Escape first");
    const lines: string[] = [];
    for (const target of named || number !== undefined ? [named ?? all[0]] : await ofLastTurn(session, all)) {
      const plan = await target.undo.plan(session.policy.current(), { number, session: session.id });
      lines.push(
        ...(plan.entries.length === 0 ? describePlan(plan, LAYOUT) : await carryOut(session, target, plan, isAgreed)),
      );
    }
    return lines;
  });

/** A project that can have no store has nothing to take back, and has had no undo. */
function targetsOrNone(session: Session): Target[] {
  try {
    return targetsOf(session);
  } catch {
    return [];
  }
}

export async function offerUndoSince(session: Session, time: number): Promise<void> {
  const pick: Choice["pick"] = (entry) =>
    entry.started >= time && (entry.session === session.id || Boolean(entry.undoes));
  const lines: string[] = [];
  for (const target of targetsOrNone(session)) {
    const plan = await target.undo.plan(session.policy.current(), { pick }).catch(() => undefined);
    // Another session may work in that worktree, and have used undo there.
    const isOurs = plan?.entries.some((entry) => entry.session === session.id);
    if (!plan || !isOurs || plan.moves.length + plan.edited.length === 0) continue;
    const said = saying("Nothing was taken back", () => carryOut(session, target, plan, false));
    lines.push(...(await said.catch((error) => [messageOf(error)])));
  }
  if (lines.length > 0) tell(session.ctx, { text: lines.join("\n"), level: "info" });
}

export function undosForModel(session: Session, time: number): string | undefined {
  const told = targetsOrNone(session).flatMap(({ undo }) => {
    const undos = undo.undosSince(time).filter(({ changes }) => changes.length > 0);
    return undos.length > 0 ? [describeForModel(undos, undo.root)] : [];
  });
  return told.join("\n") || undefined;
}

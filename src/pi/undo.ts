// Undo in a Pi session: what the user, the log and the model are told, and going back in the session tree.
import type { BeforeAgentStartEventResult } from "@earendil-works/pi-coding-agent";
import { changeFields, UNASKED_EVENT } from "../gate/review.js";
import { createSnapshots, type Snapshots } from "../gate/snapshots.js";
import { oneLine } from "../report/printable.js";
import { textOf } from "../undo/names.js";
import type { Name } from "../undo/types.js";
import { callFields } from "./compat/call-fields.js";
import { ignoringErrors } from "./ignoring-errors.js";
import { writeToLog } from "./review-log.js";
import { tell } from "./session/notices.js";
import type { Session } from "./session/session.js";

function lossNotice([first = "", ...rest]: readonly Name[], number: number): string {
  const more = rest.length > 0 ? ` +${rest.length}` : "";
  const name = oneLine(textOf(first), 4096);
  // With what Pi puts before it, and a free column on each side, this fills 80 columns.
  const room = 23 - more.length - String(number).length;
  return `Lost work: ${name.length > room ? `…${name.slice(1 - room)}` : name}${more}. Run /permissions undo ${number}`;
}

export const openSnapshots = (session: Session): Snapshots =>
  createSnapshots({
    session: session.id,
    mask: (policy) => session.masks.known(policy),
    onTrouble(trouble) {
      ignoringErrors(() => {
        session.undo.trouble = trouble;
        session.showStatus();
        // A broken config has a notice of its own.
        if (trouble === undefined || session.policy.current().composition.broken) return;
        const text = `Changes cannot be undone, because ${oneLine(trouble, 400)}. So what removes or overwrites a file asks.`;
        session.notices.once({ text, level: "warning" });
      });
    },
    onDamage: (text) => ignoringErrors(() => session.notices.once({ text, level: "warning" })),
    onLostForGood([first = "", ...rest]) {
      const text = `Removed or changed, and beyond undo: ${oneLine(textOf(first), 4096)}${rest.length > 0 ? ` +${rest.length}` : ""}`;
      ignoringErrors(() => tell(session.ctx, { text, level: "warning" }));
    },
    onUnasked(calls, entry, lost, worktree) {
      for (const { decided, policy } of calls)
        writeToLog(
          session,
          UNASKED_EVENT,
          { ...(decided && callFields(session, decided)), ...changeFields(entry, worktree) },
          policy,
        );
      if (lost.length > 0)
        ignoringErrors(() =>
          tell(session.ctx, {
            text:
              lossNotice(lost, entry.number) + (worktree ? ` --in ${oneLine(session.shortPath(worktree), 4096)}` : ""),
            level: "warning",
          }),
        );
    },
  });

const MESSAGE_TYPE = "pi-permit-undo";

/** Tells the model of each undo since the last prompt, also of one that was made from the CLI or while Pi was closed. */
export async function undoMessage(session: Session): Promise<BeforeAgentStartEventResult | undefined> {
  // Other messages, such as the user's own `!git status`, come with no word of an undo.
  const last = session.ctx.sessionManager
    .getBranch()
    .findLast((entry) => entry.type === "message" && entry.message.role === "user");
  if (!last) return undefined;
  const { undosForModel } = await import("./command/undo.js");
  const content = undosForModel(session, Date.parse(last.timestamp));
  return content === undefined ? undefined : { message: { customType: MESSAGE_TYPE, content, display: false } };
}

/** `from` and `to` are the ends of the branch that the user has left, and of the one that they are on now. */
export async function offerUndo(session: Session, from: string | null, to: string | null): Promise<void> {
  const { sessionManager, hasUI } = session.ctx;
  if (!hasUI || from === null) return;
  const kept = new Set(to === null ? [] : sessionManager.getBranch(to).map(({ id }) => id));
  const left = sessionManager.getBranch(from).filter(({ id, type }) => type === "message" && !kept.has(id));
  if (left[0]) await (await import("./command/undo.js")).offerUndoSince(session, Date.parse(left[0].timestamp));
}

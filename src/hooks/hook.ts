// One event of another agent's, put through the same gate as Pi's calls.
import { type Fields, type HookEvent, type HookedAgent, textAt } from "../agents/hook-protocol.js";
import { piFiles } from "../agents/pi/files.js";
import { agentFor } from "../agents/translate.js";
import { messageOf } from "../basics/errors.js";
import { quoteIfNeeded } from "../basics/shell-quote.js";
import type { DecidedCall } from "../gate/call.js";
import { createGate } from "../gate/gate.js";
import { createMasks } from "../gate/masks.js";
import { callFields, changeFields, reviewObserver, UNASKED_EVENT } from "../gate/review.js";
import { createSnapshots } from "../gate/snapshots.js";
import type { Step } from "../gate/steps.js";
import { thisMachine } from "../node/environment.js";
import { livePolicy } from "../node/live-policy.js";
import { appendReview } from "../node/review-log.js";
import { openKnownSecrets } from "../node/secrets.js";
import { savedTrust } from "../node/trust.js";
import { absolutePath } from "../paths/syntax.js";
import { oneLine } from "../report/printable.js";
import { textOf as nameText } from "../undo/names.js";
import type { Name } from "../undo/types.js";
import { openLastGood, openSessionNotes } from "./kept.js";
import { HANDLERS } from "./moments.js";
import { handingOver } from "./verdict.js";

const MOST_LOST = 3;

/** Long names must not push the command that follows them off the end of a notice. */
const listed = (lost: readonly Name[]): string =>
  oneLine(lost.slice(0, MOST_LOST).map(nameText).join(", "), 200) + (lost.length > MOST_LOST ? " and more" : "");

/** Claude Code says how long a call ran, without the wait at its prompt, and starts this process when that is over. */
const beganOf = ({ duration_ms: duration }: Fields): number | undefined =>
  typeof duration === "number" ? Date.now() - process.uptime() * 1000 - duration : undefined;

/** Nothing here could ever leave plan mode, and each agent has one of its own. */
const withoutPlanMode: Step = (_, { mode }) => (mode === "plan" ? { terms: { mode: "ask" } } : undefined);

/** Gives the answer, if there is anything to say. */
export async function answerEvent(
  agent: HookedAgent,
  moment: HookEvent["moment"],
  event: Fields,
): Promise<Fields | undefined> {
  const machine = thisMachine({ cwd: agent.projectOf(event, process.env, process.cwd()) });
  const { platform } = machine;
  const cwd = absolutePath(textAt(event, "cwd", machine.cwd), machine.cwd, platform);
  const scene = { platform, cwd, transcript: textAt(event, "transcript_path", "") || undefined };
  const sessionId = textAt(event, "session_id", "");
  const session = `${agent.id}:${sessionId}`;
  const { own, logs } = piFiles(machine);
  const notices: string[] = [];

  const lastGood = openLastGood(own);
  const load = livePolicy(machine, machine, { agent: agentFor(agent, scene), lastGood: lastGood.files });
  const policy = load({ trusted: savedTrust(machine)?.trusted ?? false, forMcp: false });
  await lastGood
    .save()
    .catch((error) => notices.push(`The config's last good version cannot be kept: ${messageOf(error)}`));

  const notes = openSessionNotes(own, session);
  // Only a program's output can hold what git alone has, and asking git would double the wait before a call.
  const masks = createMasks(openKnownSecrets(process.env, moment === "result" || moment === "sending"), notes.masks);
  function log(name: string, fields: object): void {
    const { permissionReviewLog, reviewLogFieldMaxWidth: width } = policy.composition.settings;
    try {
      if (permissionReviewLog)
        appendReview(logs, name, fields, width, { sessionId, cwd: machine.cwd }, masks.known(policy));
    } catch (error) {
      notices.push(`The review log cannot be written: ${messageOf(error)}`);
    }
  }
  const snapshots = createSnapshots({
    session,
    detached: true,
    began: beganOf(event),
    mask: masks.known,
    onTrouble(trouble) {
      if (trouble && !policy.composition.broken && notes.isNews(trouble))
        notices.push(`Changes cannot be undone, because ${trouble}.`);
    },
    onLostForGood: (lost) => notices.push(`Removed or changed, and beyond undo: ${listed(lost)}`),
    onDamage: (message) => notices.push(message),
    onUnasked(calls, entry, lost, worktree) {
      for (const { id, tool, text } of calls)
        log(UNASKED_EVENT, {
          requestId: id,
          agentName: agent.id,
          toolName: tool,
          message: text,
          ...changeFields(entry, worktree),
        });
      // Each worktree has its own numbers, and the user's shell may be in another than the agent.
      const where = quoteIfNeeded(worktree ?? machine.cwd);
      if (lost.length > 0)
        notices.push(`Lost work: ${listed(lost)}. Run pi-permit undo ${entry.number} --cwd ${where}`);
    },
  });
  const decisions: DecidedCall[] = [];
  const gate = createGate({
    loadPolicy: () => policy,
    steps: [withoutPlanMode, masks.step, snapshots.step],
    approvers: [],
    unanswered: handingOver(agent),
    observers: [
      { decided: (decided) => decisions.push(decided) },
      reviewObserver((decided, name, fields) => log(name, { ...callFields(decided, agent.id), ...fields })),
    ],
    filters: [snapshots.filter, masks.filter],
    closed: new AbortController().signal,
  });

  const hook = { agent, event, scene, policy, gate, masks, snapshots, notes, decisions };
  const answer = await HANDLERS[moment](hook).finally(snapshots.close);
  if (notices.length === 0) return answer;
  return { ...answer, systemMessage: notices.map((notice) => `pi-permit: ${oneLine(notice, 500)}`).join("\n") };
}

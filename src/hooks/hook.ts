// One event of another agent's, put through the same gate as Pi's calls.
import { type Fields, type HookEvent, type HookedAgent, textAt } from "../agents/hook-protocol.js";
import { piFiles } from "../agents/pi/files.js";
import { agentFor } from "../agents/translate.js";
import { messageOf } from "../basics/errors.js";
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
import { openLastGood, openSessionNotes } from "./kept.js";
import { HANDLERS } from "./moments.js";
import { handingOver } from "./verdict.js";

const MOST_LOST = 3;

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
    mask: masks.known,
    onTrouble: (trouble) =>
      trouble && !policy.composition.broken && notices.push(`Changes cannot be undone, because ${trouble}.`),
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
      const names = lost.slice(0, MOST_LOST).map(nameText).join(", ") + (lost.length > MOST_LOST ? " and more" : "");
      if (names)
        notices.push(`Lost work: ${names}. Run pi-permit undo ${entry.number}${worktree ? ` in ${worktree}` : ""}`);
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

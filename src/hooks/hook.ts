// One event of another agent's, put through the same gate as Pi's calls.
import { type Fields, type HookEvent, type HookedAgent, type Scene, textAt } from "../agents/hook-protocol.js";
import { piFiles } from "../agents/pi/files.js";
import { agentFor, translated } from "../agents/translate.js";
import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import type { ToolCall } from "../config/types.js";
import { type DecidedCall, newCallId } from "../gate/call.js";
import { createGate, type Gate } from "../gate/gate.js";
import { createMasks, MASK_NOTE, type Masks } from "../gate/masks.js";
import { callFields, changeFields, reviewObserver, UNASKED_EVENT } from "../gate/review.js";
import { createSnapshots, type Snapshots } from "../gate/snapshots.js";
import { type Step, textOf } from "../gate/steps.js";
import { thisMachine } from "../node/environment.js";
import { type LoadedPolicy, livePolicy } from "../node/live-policy.js";
import { appendReview } from "../node/review-log.js";
import { openKnownSecrets } from "../node/secrets.js";
import { savedTrust } from "../node/trust.js";
import { absolutePath } from "../paths/syntax.js";
import { oneLine } from "../report/printable.js";
import { masksIn } from "../secrets/mask.js";
import { redact } from "../secrets/redact.js";
import { textOf as nameText } from "../undo/names.js";
import { openLastGood, openSessionNotes, type SessionNotes } from "./kept.js";
import { handingOver, verdictOn } from "./verdict.js";

type Hook = {
  agent: HookedAgent;
  event: Fields;
  scene: Scene;
  policy: LoadedPolicy;
  gate: Gate;
  masks: Masks;
  snapshots: Snapshots;
  notes: SessionNotes;
  /** Each decision that the gate has made. */
  decisions: DecidedCall[];
};

type Handler = (hook: Hook) => Promise<Fields | undefined>;

const LONGEST_PROMPT = 300;
const MOST_LOST = 3;

/** Nothing here could ever leave plan mode, and each agent has one of its own. */
const withoutPlanMode: Step = (_, { mode }) => (mode === "plan" ? { terms: { mode: "ask" } } : undefined);

function callIn({ agent, event, scene }: Hook): { call: ToolCall; toolCallId: string } {
  if (!isRecord(event.tool_input)) throw new Error('the event has no "tool_input"');
  const call = translated(agent, textAt(event, "tool_name"), event.tool_input, scene);
  return { call, toolCallId: textAt(event, "tool_use_id", "") };
}

const turnIdIn = (event: Fields): string => textAt(event, "turn_id", textAt(event, "prompt_id", ""));

const beforeCall: Handler = async (hook) => {
  const { agent, event, gate, notes, snapshots } = hook;
  const id = turnIdIn(event);
  const turn = notes.turns().findLast((each) => id === "" || each.id === id);
  snapshots.beginTurn(turn?.prompt ?? "", turn?.id ?? (id || textAt(event, "session_id", "")));
  const outcome = await gate.admit({ id: newCallId(), source: "hook", ...callIn(hook) });
  return verdictOn(hook.decisions.at(-1) as DecidedCall, outcome, agent.mayAllow(event));
};

/** Gives the result with its secrets masked, and the new masks, or nothing if it has none. */
async function masked(hook: Hook, data: unknown): Promise<{ data: unknown; masks: string[] } | undefined> {
  const result = { content: [], details: undefined, structuredContent: data, isError: false };
  const filtered = await hook.gate.filter(result, { ...callIn(hook), isNested: false });
  if (filtered.isError) throw new Error(textOf(filtered));
  if (filtered.structuredContent === data) return undefined;
  const before = masksIn(JSON.stringify(data));
  const names = masksIn(JSON.stringify(filtered.structuredContent)).filter((name) => !before.includes(name));
  return { data: filtered.structuredContent, masks: [...new Set(names)].map((name) => `[secret:${name}]`) };
}

const afterCall: Handler = async (hook) => {
  if (hook.event.tool_response === undefined) throw new Error('the event has no "tool_response"');
  const result = await masked(hook, hook.event.tool_response);
  if (!result) return undefined;
  hook.notes.add({ kind: "masks", masks: result.masks });
  return hook.agent.replacing(result.data, MASK_NOTE);
};

const afterFailure: Handler = async (hook) => {
  const result = await masked(hook, hook.event.error);
  const names = oneLine(result?.masks.join(", ") ?? "");
  return (
    result &&
    hook.agent.withholding(
      `pi-permit found ${names} in the output of a call that failed, where ${hook.agent.name} lets no hook mask it.`,
    )
  );
};

async function undosSince({ machine, files }: LoadedPolicy, time: number): Promise<string | undefined> {
  const [{ openUndo, undoRootOf }, { describeForModel }] = await Promise.all([
    import("../undo/undo.js"),
    import("../undo/describe.js"),
  ]);
  const undo = openUndo({ root: undoRootOf(machine), stores: files.undo });
  const undos = undo.undosSince(time).filter(({ changes }) => changes.length > 0);
  return undos.length > 0 ? describeForModel(undos, undo.root) : undefined;
}

const atPrompt: Handler = async ({ event, policy, masks, notes, snapshots }) => {
  const [id, last] = [turnIdIn(event) || newCallId(), notes.turns().at(-1)];
  // A message that arrives while the agent works belongs to the turn that is under way.
  if (id === last?.id || !policy.composition.settings.undo.enabled) return undefined;
  const prompt = redact(masks.known(policy)(textAt(event, "prompt", ""))).slice(0, LONGEST_PROMPT);
  notes.add({ kind: "turn", id, prompt, time: Date.now() });
  await snapshots.settle(policy);
  // Where the project can have no snapshots, there has been no undo either.
  const additionalContext = last && (await undosSince(policy, last.time).catch(() => undefined));
  return additionalContext
    ? { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext } }
    : undefined;
};

const HANDLERS: Record<HookEvent["moment"], Handler> = {
  call: beforeCall,
  result: afterCall,
  failure: afterFailure,
  prompt: atPrompt,
  stop: ({ snapshots, policy }) => snapshots.settle(policy).then(() => undefined),
};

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
  const masks = createMasks(openKnownSecrets(process.env), notes.masks);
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

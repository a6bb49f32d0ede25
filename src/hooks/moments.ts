// What a hook does at each moment of another agent's turn.
import { type Fields, type HookEvent, type HookedAgent, type Scene, textAt } from "../agents/hook-protocol.js";
import { translated } from "../agents/translate.js";
import { isRecord } from "../basics/records.js";
import type { ToolCall } from "../config/types.js";
import { type DecidedCall, newCallId } from "../gate/call.js";
import type { Gate } from "../gate/gate.js";
import { MASK_NOTE, type Masks } from "../gate/masks.js";
import type { Snapshots } from "../gate/snapshots.js";
import { mapTexts, type ToolResult, textOf } from "../gate/steps.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import { oneLine } from "../report/printable.js";
import { masksIn } from "../secrets/mask.js";
import { redact } from "../secrets/redact.js";
import type { SessionNotes } from "./kept.js";
import { verdictOn } from "./verdict.js";

export type Hook = {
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

function callIn({ agent, event, scene }: Hook): { call: ToolCall; toolCallId: string } {
  if (!isRecord(event.tool_input)) throw new Error('the event has no "tool_input"');
  const call = translated(agent, textAt(event, "tool_name"), event.tool_input, scene);
  return { call, toolCallId: textAt(event, "tool_use_id", "") };
}

const turnIdIn = (event: Fields): string => textAt(event, "turn_id", textAt(event, "prompt_id", ""));

const toKeep = (prompt: string, mask: (text: string) => string): string =>
  redact(mask(prompt)).slice(0, LONGEST_PROMPT);

const beforeCall: Handler = async (hook) => {
  const { agent, event, gate, notes, snapshots } = hook;
  const id = turnIdIn(event);
  const turn = notes.turns().findLast((each) => id === "" || each.id === id);
  snapshots.beginTurn(turn?.prompt ?? "", turn?.id ?? (id || textAt(event, "session_id", "")));
  // A process sees one call, so it needs no `newCallId`, which would load `node:crypto`.
  const outcome = await gate.admit({ id: `perm-${Date.now()}-${process.pid}`, source: "hook", ...callIn(hook) });
  return verdictOn(hook.decisions.at(-1) as DecidedCall, outcome, agent.mayAllow(event));
};

/** The masks that one text has and the other lacks, each as the model would see it. */
function newMasks(plain: string, masked: string): string[] {
  const [before, after] = [masksIn(plain), masksIn(masked)];
  const count = (names: string[], name: string): number => names.filter((each) => each === name).length;
  return [...new Set(after)]
    .filter((name) => count(after, name) > count(before, name))
    .map((name) => `[secret:${name}]`);
}

const resultOf = (data: unknown): ToolResult => ({
  content: [],
  details: undefined,
  structuredContent: data,
  isError: false,
});

const afterCall: Handler = async (hook) => {
  const data = hook.event.tool_response;
  if (data === undefined) throw new Error('the event has no "tool_response"');
  const filtered = await hook.gate.filter(resultOf(data), { ...callIn(hook), isNested: false });
  if (filtered.isError) throw new Error(textOf(filtered));
  const masked = filtered.structuredContent;
  if (masked === data) return undefined;
  hook.notes.add({ kind: "masks", masks: newMasks(JSON.stringify(data), JSON.stringify(masked)) });
  return hook.agent.replacing(masked, MASK_NOTE);
};

/** Nothing can be done about its output yet, but what it changed is listed. */
const afterFailure: Handler = async (hook) => {
  await hook.snapshots.filter(resultOf(undefined), { ...callIn(hook), isNested: false, policy: () => hook.policy });
  return undefined;
};

/** The words that masking takes out of some data. A mask's name would not do, since all tokens of one kind share it. */
function secretWordsIn(data: unknown, mask: (text: string) => string): string[] {
  const words: string[] = [];
  mapTexts(resultOf(data), (text) => {
    const masked = mask(text);
    if (masked !== text) words.push(...text.split(/[\s"'`]+/).filter((word) => !masked.includes(word)));
    return text;
  });
  return words;
}

/** The last look at what the model is about to be sent. A secret that is still in it can only stop the turn. */
const beforeSending: Handler = async ({ agent, event, masks, notes, policy }) => {
  if (!Array.isArray(event.tool_calls)) throw new Error('the event has no "tool_calls"');
  const mask = masks.now(policy);
  const found = event.tool_calls.flatMap(({ tool_input, tool_response = "" }: Fields) => {
    // An error may quote the call, and what the model wrote itself is no news to it.
    const own = secretWordsIn(tool_input, mask);
    const rest = mapTexts(resultOf(tool_response), (text) => own.reduce((sum, word) => sum.replaceAll(word, ""), text));
    return newMasks(JSON.stringify(rest.structuredContent), JSON.stringify(mapTexts(rest, mask).structuredContent));
  });
  if (found.length === 0) return undefined;
  const why = `pi-permit found ${oneLine([...new Set(found)].join(", "))} in the output of a call that failed, where ${agent.name} lets no hook mask it.`;
  // A subagent's results end with it.
  if (event.agent_id === undefined) notes.add({ kind: "held", why });
  return agent.withholding(why);
};

/** Any prompt would take the result to the model, so the user has to mean it. One from a timer or a task never does. */
function holdBack({ masks, notes, policy }: Hook, text: string): Fields | undefined {
  const held = notes.held();
  if (held?.why === undefined) return undefined;
  const prompt = toKeep(text, masks.known(policy));
  const isMeant = prompt === held.prompt && !prompt.startsWith("<");
  try {
    notes.add(isMeant ? { kind: "held" } : { ...held, prompt });
  } catch {
    // An error at a prompt would let it through. Without the note, the next one is only held back again.
  }
  const advice =
    "This message would send that output too, unless you have gone back with /rewind. To go on, send the same message again.";
  return isMeant ? undefined : { decision: "block", reason: `${held.why} ${advice}` };
}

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
  notes.add({ kind: "turn", id, prompt: toKeep(textAt(event, "prompt", ""), masks.known(policy)), time: Date.now() });
  await snapshots.settle(policy);
  // Where the project can have no snapshots, there has been no undo either.
  const additionalContext = last && (await undosSince(policy, last.time).catch(() => undefined));
  return additionalContext
    ? { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext } }
    : undefined;
};

export const HANDLERS: Record<HookEvent["moment"], Handler> = {
  call: beforeCall,
  result: afterCall,
  failure: afterFailure,
  sending: beforeSending,
  summary: async (hook) => holdBack(hook, hook.event.trigger === "manual" ? "/compact" : "<compact>"),
  prompt: async (hook) => holdBack(hook, textAt(hook.event, "prompt", "")) ?? atPrompt(hook),
  stop: ({ snapshots, policy }) => snapshots.settle(policy).then(() => undefined),
};

// Takes a snapshot before each call that may change files, as a step, and one after it, as a filter. Calls that overlap
// share theirs. It loads the store's code only when it first needs it.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { messageOf } from "../basics/errors.js";
import type { ToolCall } from "../config/types.js";
import { isDevice } from "../paths/place.js";
import type { Access } from "../policy/access/accesses.js";
import type { CompiledPolicy } from "../policy/policy.js";
import type { Saved } from "../policy/types.js";
import type { EffectOrUnknown } from "../programs/effects.js";
import { redact } from "../secrets/redact.js";
import { childOf, statOf, textOf } from "../undo/names.js";
import type { Change, Entry, Item, Name } from "../undo/types.js";
import type { Recording, Undo } from "../undo/undo.js";
import type { DecidedCall } from "./call.js";
import type { Preparation, ResultFilter, Step } from "./steps.js";

export type Snapshots = {
  step: Step;
  filter: ResultFilter;
  /** The user has sent a prompt. */
  beginTurn(prompt: string): void;
  /** Takes the first snapshot, which is the slow one, ahead of the first call. */
  warmUp(policy: CompiledPolicy): Promise<void>;
  /** No call is running. Some that were let through may never have started. */
  settle(): Promise<void> | undefined;
  /** Resolves once what ran is listed, and no git of ours runs. */
  close(): Promise<void> | undefined;
};

export type SnapshotParts = {
  session: string;
  /** For what is stored of a prompt or a command. */
  mask(policy: CompiledPolicy): (text: string) => string;
  /** Snapshots have stopped, for the reason in this clause, or else they work again. */
  onTrouble(trouble: string | undefined): void;
  onDamage(message: string): void;
  /** `lost` is the work that these calls did away with, and that git does not hold. */
  onUnasked(calls: DecidedCall[], entry: Entry, lost: Name[]): void;
};

const LEAVES_FILES: readonly EffectOrUnknown[] = ["read", "remote-read", "remote-write", "secret"];

function mayChangeFiles(access: Access): boolean {
  if (access.kind === "command") return access.command.effects.some((effect) => !LEAVES_FILES.includes(effect));
  if (access.kind === "file") return access.direction !== "read" && !isDevice(access.place);
  if (access.kind === "tree") return access.direction !== "read";
  // Another extension's tool may do anything. One that delegates has each of its own calls come here.
  return access.kind === "tool" ? !access.delegates : access.kind === "mcp" || access.kind === "unreadable";
}

function isChanging(policy: CompiledPolicy, call: ToolCall): boolean {
  try {
    return policy.accessesOf(call).some(mayChangeFiles);
  } catch {
    // The decision fails in the same way, and denies the call.
    return false;
  }
}

const LONGEST_LABEL = 300;

const NO_LONGER = "This call did not run, because it was allowed as one that can be undone, and now it cannot";

/** Calls that share their snapshots. One that another extension blocks counts as running until the model's next message. */
type Span = { recording: Recording; calls: DecidedCall[]; running: Set<string | undefined>; hasRun?: boolean };

const contentOf = (item: Item | undefined): string | undefined => (item?.kind === "file" ? item.id : undefined);

/** Each change from what the file was when the turn began, under whichever name. `firsts` learns of them. */
function sinceTurnBegan(changes: readonly Change[], firsts: Map<Name, Item | undefined>): Change[] {
  const firstOf = ({ name, before }: Change): Item | undefined => (firsts.has(name) ? firsts.get(name) : before);
  const removed = new Map(changes.filter(({ after }) => !after).map((change) => [contentOf(change.before), change]));
  removed.delete(undefined);
  const whole = changes.map((change) => ({
    ...change,
    before: firstOf(removed.get(contentOf(change.after)) ?? change),
  }));
  for (const { name, before } of whole) firsts.set(name, before);
  return whole;
}

export function createSnapshots(parts: SnapshotParts): Snapshots {
  const stopping = new AbortController();
  let opened: Promise<Undo> | undefined;
  let span: Span | undefined;
  let turn = { id: randomUUID(), prompt: "", firsts: new Map<Name, Item | undefined>() };
  let queue: Promise<unknown> = Promise.resolve();
  let trouble: string | undefined;
  let finishing: Promise<void> | undefined;

  function open({ machine, files }: CompiledPolicy): Promise<Undo> {
    opened ??= import("../undo/undo.js").then(({ openUndo, undoRootOf }) =>
      openUndo({ root: undoRootOf(machine), stores: files.undo, signal: stopping.signal, onDamage: parts.onDamage }),
    );
    return opened;
  }

  function setTrouble(now: string | undefined): void {
    if (now === trouble || stopping.signal.aborted) return;
    trouble = now;
    parts.onTrouble(trouble);
  }

  /** It never rejects: snapshots that fail block nothing by that. */
  function inTurn(work: () => unknown): Promise<void> {
    const done = queue.then(work).then(
      () => {},
      (error) => setTrouble(messageOf(error)),
    );
    queue = done;
    return done;
  }

  const labelOf = (policy: CompiledPolicy, text: string): string =>
    redact(parts.mask(policy)(text)).replace(/\s+/g, " ").trim().slice(0, LONGEST_LABEL);

  function addCall({ recording }: Span, { call, decision, policy }: DecidedCall): void {
    const file = decision.accesses.find((access) => access.kind === "file")?.place;
    const path = file && (file.spellings[file.outside ? 0 : 1]?.text ?? file.path);
    recording.addCall(labelOf(policy, decision.command ?? `${call.tool} ${path ?? ""}`));
  }

  /** Takes the snapshot before anew, for calls of which none has started. */
  async function begin(policy: CompiledPolicy): Promise<void> {
    const label = { session: parts.session, turn: turn.id, prompt: labelOf(policy, turn.prompt) };
    const recording = await (await open(policy)).record(policy, label);
    const old = span;
    span = { calls: [], running: new Set(), ...old, recording };
    old?.recording.drop();
    for (const decided of span.calls) addCall(span, decided);
    setTrouble(undefined);
  }

  async function finish(policy?: CompiledPolicy): Promise<void> {
    const [ended, first] = [span, span?.calls[0]];
    span = undefined;
    if (!ended || !first) return ended?.recording.drop();
    const [now, undo] = [policy ?? first.policy, await open(first.policy)];
    // A call that breaks the config must be the first that can be taken back.
    const entry = await ended.recording.finish(now.composition.broken ? first.policy : now);
    if (!entry) return;
    const whole = sinceTurnBegan(entry.changes, turn.firsts);
    const unasked = ended.calls.filter(({ decision }) => decision.action === "allow");
    const gone = entry.refs.map(({ name }) => childOf(name, ".git")).filter((name) => !statOf(undo.root, name));
    if (unasked.length > 0) {
      const lost = new Set(await undo.lostWork(entry.changes));
      // What the agent made in this very turn is not yet anybody's work.
      const older = await undo.lostWork(whole.filter(({ name }) => lost.has(name)));
      parts.onUnasked(unasked, entry, [...gone, ...older]);
    }
    inTurn(() => undo.prune(first.policy));
  }

  async function savedBy(policy: CompiledPolicy): Promise<Saved> {
    if (!span) return { trouble: trouble ?? "no snapshot was taken" };
    const [{ others }, { root }] = [span.recording.before, await open(policy)];
    const unsaved = [...others].flatMap(([name, item]) =>
      item.kind === "unsaved" ? [{ path: join(root, textOf(name)), why: item.why }] : [],
    );
    return { root, unsaved };
  }

  const step: Step = ({ call, toolCallId, isNested }, policy) => {
    if (!policy.composition.settings.undo.enabled) return undefined;
    // The user may edit while a prompt is open, and that is not the work of the calls that wait to start.
    const afterWait = (): Promise<void> | undefined =>
      span && inTurn(() => span && !span.hasRun && (!isNested || span.calls.length === 0) && begin(policy));
    if (!isChanging(policy, call)) return span && { afterWait };

    async function prepare(): Promise<Preparation> {
      await inTurn(async () => {
        if (span?.calls.length) return;
        await finish();
        await begin(policy);
      });
      const saved = await savedBy(policy);
      async function beforeRun(decided: DecidedCall): Promise<string | undefined> {
        await inTurn(async () => {
          if (!span && !saved.trouble) await begin(policy);
          span?.running.add(toolCallId);
          span?.calls.push(decided);
          if (span) addCall(span, decided);
        });
        const isLifted = decided.decision.checks.some(
          ({ cause }) => cause.kind === "edits" || cause.kind === "confined",
        );
        return !span && !saved.trouble && isLifted ? `${NO_LONGER}: ${trouble}.` : undefined;
      }
      return { terms: { saved }, afterWait, beforeRun };
    }
    return prepare();
  };

  return {
    step,
    async filter(result, { toolCallId, policy }) {
      if (!span?.running.delete(toolCallId)) return result;
      span.hasRun = true;
      finishing = inTurn(() => span?.running.size === 0 && finish(policy()));
      await finishing;
      return result;
    },
    beginTurn(prompt) {
      turn = { id: randomUUID(), prompt, firsts: new Map() };
    },
    async warmUp(policy) {
      if (!policy.composition.settings.undo.enabled || policy.mode === "plan") return;
      // Nobody needs to hear of a failure before a call depends on it.
      await inTurn(() =>
        open(policy)
          .then((undo) => undo.snapshot(policy))
          .catch(() => {}),
      );
    },
    settle: () => span && inTurn(() => finish()),
    close() {
      if (!opened) return undefined;
      const listed = span?.calls.length ? inTurn(() => finish()) : finishing;
      return Promise.resolve(listed).then(() => {
        stopping.abort();
        return inTurn(() => finish());
      });
    },
  };
}

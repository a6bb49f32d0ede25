// Takes one work tree's snapshots before and after calls. Calls that overlap share theirs. It loads the store's code only
// when it first needs it.
import { join, relative, sep } from "node:path";
import { messageOf } from "../basics/errors.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import { isDevice, type Place } from "../paths/place.js";
import type { Access } from "../policy/access/accesses.js";
import type { CompiledPolicy } from "../policy/policy.js";
import type { Saved } from "../policy/types.js";
import type { EffectOrUnknown } from "../programs/effects.js";
import { redact } from "../secrets/redact.js";
import { dropNote, keyOf, type Note, settleNote } from "../undo/awaited.js";
import { nameOf, textOf } from "../undo/names.js";
import type { AwaitedCall, Entry, Name, Reach, Snapshot, TurnLabel } from "../undo/types.js";
import type { Recording, Undo } from "../undo/undo.js";
import type { DecidedCall, IncomingCall } from "./call.js";
import type { Preparation } from "./steps.js";

export type Recorder = {
  /** For a call that may change files in this work tree. */
  prepare(incoming: IncomingCall, policy: CompiledPolicy): Promise<Preparation & { terms: { saved: Saved } }>;
  /** For any other call. */
  pass(incoming: IncomingCall, policy: CompiledPolicy): Preparation | undefined;
  /** The call has run. */
  ended(toolCallId: string, policy: () => CompiledPolicy): Promise<void>;
  /** The same, of a call that another process let through. */
  reported(note: Note, policy: LoadedPolicy): Promise<void>;
  /** Calls that other processes let through have not reported back. */
  giveUp(notes: readonly Note[], policy: LoadedPolicy): Promise<void>;
  warmUp(policy: CompiledPolicy): Promise<void>;
  settle(): Promise<void> | undefined;
  close(): Promise<void> | undefined;
};

/** The calls that follow one message of the user's. */
export type Turn = { id: string; prompt: string };

/** A call that ran unasked. `text` is its masked line in the list. Only the process that let it through has `decided`. */
export type UnaskedCall = { id: string; tool: string; text: string; policy: LoadedPolicy; decided?: DecidedCall };

export type SnapshotParts = {
  /** For any agent but Pi it starts with the agent's name and a colon, as in `claude:ID`. */
  session: string;
  /** This process sees one event. The call runs after it has ended, and another process hears of the result. */
  detached?: boolean;
  /** When the call whose result this is began to run, if the agent says. It may have waited at a prompt until then. */
  began?: number | undefined;
  /** For what is stored of a prompt or a command. */
  mask(policy: CompiledPolicy): (text: string) => string;
  /** Snapshots have stopped, for the reason in this clause, or else they work again. */
  onTrouble(trouble: string | undefined): void;
  onDamage(message: string): void;
  /** `lost` is the work that these calls did away with, and that git does not hold. */
  onUnasked(calls: UnaskedCall[], entry: Entry, lost: Name[], worktree: string | undefined): void;
  /** A call has done away with these files, which no snapshot holds, and nobody was asked about them. */
  onLostForGood(lost: Name[]): void;
};

const LEAVES_FILES: readonly EffectOrUnknown[] = ["read", "remote-read", "remote-write", "secret"];

export function mayChangeFiles(access: Access): boolean {
  if (access.kind === "command") return access.command.effects.some((effect) => !LEAVES_FILES.includes(effect));
  if (access.kind === "file") return access.direction !== "read" && !isDevice(access.place);
  if (access.kind === "tree") return access.direction !== "read";
  // Another extension's tool may do anything. One that delegates has each of its own calls come here.
  return access.kind === "tool" ? !access.delegates : access.kind === "mcp" || access.kind === "unreadable";
}

function placesChangedBy(access: Access): Place[] {
  if (access.kind === "file") return access.isGuess ? [] : [access.place];
  return access.kind === "tree" ? [access.root] : [];
}

/** Only a file tool is sure to keep to what it names. A command may be another program than it seems. */
function reachOf({ decision }: DecidedCall, root: string): Reach {
  const changing = decision.accesses.filter(mayChangeFiles);
  const paths = changing.flatMap(placesChangedBy).flatMap(({ path, real }) => (real ? [path, real] : []));
  const names = paths.map((path) => nameOf(relative(root, path).replaceAll(sep, "/")));
  return {
    names: [...new Set(names)].filter((name) => name !== "" && !name.startsWith("../")),
    isAll:
      changing.length > 0 && changing.every((access) => access.kind === "file" && access.tool && access.place.real),
  };
}

/** What somebody else may have changed is not put down to the calls. */
const withoutDoubts = (entry: Entry): Entry => ({
  ...entry,
  changes: entry.changes.filter(({ isInDoubt }) => !isInDoubt),
});

const LONGEST_LABEL = 300;

const NO_LONGER = "This call did not run, because it was allowed as one that can be undone, and now it cannot";

/** Calls that share their snapshots. One that another extension blocks counts as running until the model's next message. */
type Span = {
  root: string;
  recording: Recording;
  calls: DecidedCall[];
  running: Set<string | undefined>;
  hasRun?: boolean;
};

/** Without `worktree`, it is for the project's own, which is at `root` if that is known. */
export function createRecorder(
  parts: SnapshotParts,
  turnNow: () => Turn,
  worktree?: string,
  root = worktree,
): Recorder {
  const stopping = new AbortController();
  let opened: Promise<Undo> | undefined;
  let span: Span | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let trouble: string | undefined;
  let finishing: Promise<void> | undefined;

  function open({ machine, files }: CompiledPolicy): Promise<Undo> {
    opened ??= import("../undo/undo.js").then(({ openUndo, undoRootOf }) =>
      openUndo({
        root: root ?? undoRootOf(machine),
        detached: parts.detached ? parts.session : undefined,
        stores: files.undo,
        signal: stopping.signal,
        onDamage: parts.onDamage,
      }),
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

  function lineOf({ call, decision, policy }: DecidedCall): string {
    const file = decision.accesses.find((access) => access.kind === "file")?.place;
    const path = file && (file.spellings[file.outside ? 0 : 1]?.text ?? file.path);
    return labelOf(policy, decision.command ?? `${call.tool} ${path ?? ""}`);
  }

  const briefOf = (decided: DecidedCall): Pick<UnaskedCall, "id" | "tool" | "text"> => ({
    id: decided.id,
    tool: decided.call.tool,
    text: lineOf(decided),
  });

  function turnLabel(policy: CompiledPolicy): TurnLabel {
    const { id, prompt } = turnNow();
    return { session: parts.session, turn: id, prompt: labelOf(policy, prompt) };
  }

  /** Takes the snapshot before anew, for calls of which none has started. */
  async function begin(policy: CompiledPolicy): Promise<void> {
    const undo = await open(policy);
    const recording = await undo.record(policy, turnLabel(policy));
    const old = span;
    span = { root: undo.root, calls: [], running: new Set(), ...old, recording };
    old?.recording.drop();
    for (const decided of span.calls) recording.addCall(lineOf(decided), reachOf(decided, undo.root));
    setTrouble(undefined);
  }

  /** `asked` has the reach of each call that was put to the user. */
  async function tell(undo: Undo, whole: Entry, unasked: UnaskedCall[], asked: (Reach | undefined)[]): Promise<void> {
    const entry = withoutDoubts(whole);
    if (unasked.length > 0 && entry.changes.length + entry.refs.length > 0)
      parts.onUnasked(unasked, entry, await undo.lostWork(entry), worktree);
    const lost = undo.lostForGood(entry, asked);
    if (lost.length > 0) parts.onLostForGood(lost);
  }

  async function finish(policy?: CompiledPolicy): Promise<void> {
    const [ended, first] = [span, span?.calls[0]];
    span = undefined;
    if (!ended || !first) return ended?.recording.drop();
    const [now, undo] = [policy ?? first.policy, await open(first.policy)];
    // A call that breaks the config must be the first that can be taken back.
    const entry = await ended.recording.finish(now.composition.broken ? first.policy : now);
    if (!entry) return;
    const unasked = ended.calls
      .filter(({ decision }) => decision.action === "allow")
      .map((decided) => ({ ...briefOf(decided), policy: decided.policy, decided }));
    const asked = ended.calls.filter(({ decision }) => decision.action !== "allow");
    await tell(
      undo,
      entry,
      unasked,
      asked.map((decided) => reachOf(decided, undo.root)),
    );
    inTurn(() => undo.prune(first.policy));
  }

  async function tellOf(call: AwaitedCall, entries: readonly Entry[], policy: LoadedPolicy): Promise<void> {
    const undo = await open(policy);
    const [unasked, asked] = call.isUnasked ? [[{ ...call, policy }], []] : [[], [call.reach]];
    for (const entry of entries) await tell(undo, entry, unasked, asked);
    if (entries.length > 0) await undo.prune(policy);
  }

  async function savedBy(policy: CompiledPolicy, before: Snapshot | undefined): Promise<Saved> {
    if (!before) return { trouble: trouble ?? "no snapshot was taken" };
    const { root } = await open(policy);
    const unsaved = [...before.others].flatMap(([name, item]) =>
      item.kind === "unsaved" ? [{ path: join(root, textOf(name)), why: item.why }] : [],
    );
    return { roots: [root], unsaved };
  }

  /** For a call that was decided with a snapshot, which has since been lost. */
  const refusalOf = ({ decision }: DecidedCall): string | undefined =>
    decision.checks.some(({ cause }) => cause.kind === "edits" || cause.kind === "confined")
      ? `${NO_LONGER}: ${trouble}.`
      : undefined;

  // The user may edit while a prompt is open, and that is not the work of the calls that wait to start.
  const afterWaitOf =
    ({ isNested }: IncomingCall, policy: CompiledPolicy) =>
    (): Promise<void> | undefined =>
      span && inTurn(() => span && !span.hasRun && (!isNested || span.calls.length === 0) && begin(policy));

  const prepare: Recorder["prepare"] = async (incoming, policy) => {
    await inTurn(async () => {
      if (span?.calls.length) return;
      await finish();
      await begin(policy);
    });
    const saved = await savedBy(policy, span?.recording.before);
    async function beforeRun(decided: DecidedCall): Promise<string | undefined> {
      await inTurn(async () => {
        if (!span && !saved.trouble) await begin(policy);
        span?.running.add(incoming.toolCallId);
        span?.calls.push(decided);
        span?.recording.addCall(lineOf(decided), reachOf(decided, span.root));
      });
      return span || saved.trouble ? undefined : refusalOf(decided);
    }
    return { terms: { saved }, afterWait: afterWaitOf(incoming, policy), beforeRun };
  };

  /** The span is in the store, where other processes share it. A call that is blocked never enters it. */
  const prepareDetached: Recorder["prepare"] = async ({ toolCallId = "" }, policy) => {
    let before: Snapshot | undefined;
    await inTurn(async () => {
      before = await (await open(policy)).divide(policy, parts.session);
      setTrouble(undefined);
    });
    async function beforeRun(decided: DecidedCall): Promise<string | undefined> {
      if (!before) return undefined;
      const call = { ...briefOf(decided), key: keyOf(toolCallId), isUnasked: decided.decision.action === "allow" };
      await inTurn(async () => {
        const undo = await open(policy);
        await undo.handOver(policy, turnLabel(policy), { ...call, reach: reachOf(decided, undo.root) }, worktree);
      });
      return trouble && refusalOf(decided);
    }
    return { terms: { saved: await savedBy(policy, before) }, beforeRun };
  };

  return {
    prepare: parts.detached ? prepareDetached : prepare,
    reported: (note, policy) =>
      inTurn(async () => {
        const entries = await (await open(policy)).reported(policy, note.label, note.call, parts.began);
        dropNote(note);
        await tellOf(note.call, entries, policy);
      }),
    giveUp: (notes, policy) =>
      inTurn(async () => {
        const calls = notes.map(({ call }) => call);
        const entries = await (await open(policy)).giveUp(policy, parts.session, calls);
        notes.forEach(settleNote);
        for (const [at, call] of calls.entries()) await tellOf(call, entries[at] ?? [], policy);
      }),
    pass: (incoming, policy) => span && { afterWait: afterWaitOf(incoming, policy) },
    async ended(toolCallId, policy) {
      if (!span?.running.delete(toolCallId)) return;
      span.hasRun = true;
      finishing = inTurn(() => span?.running.size === 0 && finish(policy()));
      await finishing;
    },
    // Nobody needs to hear of a failure before a call depends on it.
    warmUp: (policy) =>
      inTurn(() =>
        open(policy)
          .then((undo) => undo.snapshot(policy))
          .catch(() => {}),
      ),
    settle: () => span && inTurn(() => finish()),
    close() {
      if (!opened) return undefined;
      if (parts.detached) return inTurn(() => {});
      const listed = span?.calls.length ? inTurn(() => finish()) : finishing;
      return Promise.resolve(listed).then(() => {
        stopping.abort();
        return inTurn(() => finish());
      });
    },
  };
}

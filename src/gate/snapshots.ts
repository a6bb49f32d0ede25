// Snapshots as a step of the gate and a filter: which calls get them, and in which of the repository's worktrees.
import { randomUUID } from "node:crypto";
import { once } from "../basics/once.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import { otherWorktreesIn } from "../policy/access/accesses.js";
import type { CompiledPolicy } from "../policy/policy.js";
import type { Saved } from "../policy/types.js";
import { keyOf, type Note, readNotes } from "../undo/awaited.js";
import { createRecorder, mayChangeFiles, type Recorder, type SnapshotParts, type Turn } from "./recorder.js";
import type { Preparation, ResultFilter, Step } from "./steps.js";

export type Snapshots = {
  step: Step;
  filter: ResultFilter;
  /** The user has sent a message. Processes that give the same `id` share the turn. */
  beginTurn(prompt: string, id?: string): void;
  /** Takes the first snapshot, which is the slow one, ahead of the first call. */
  warmUp(policy: CompiledPolicy): Promise<void>;
  /** No call is running. Some that were let through may never have started. When detached, it needs `policy`. */
  settle(policy?: LoadedPolicy): Promise<unknown>;
  /** Resolves once what ran is listed, and no git of ours runs. */
  close(): Promise<void>;
};

function together(all: readonly Saved[]): Saved {
  const whole = all.filter((saved) => saved.trouble === undefined);
  const [roots, unsaved] = [whole.flatMap((saved) => saved.roots), whole.flatMap((saved) => saved.unsaved)];
  return all.find(({ trouble }) => trouble !== undefined) ?? { roots, unsaved };
}

function joined(all: readonly (Preparation | undefined)[], saved?: Saved): Preparation {
  return {
    terms: saved && { saved },
    async afterWait() {
      await Promise.all(all.map((each) => each?.afterWait?.()));
    },
    beforeRun: async (...args) => (await Promise.all(all.map((each) => each?.beforeRun?.(...args)))).find(Boolean),
  };
}

export function createSnapshots(parts: SnapshotParts): Snapshots {
  // Worked out only for a snapshot, because Node takes milliseconds to load `node:crypto`.
  let turn = once((): Turn => ({ id: randomUUID(), prompt: "" }));
  const own = createRecorder(parts, () => turn());
  const others = new Map<string, Recorder>();
  const noted = new Map<string, Recorder>();
  const all = (): Recorder[] => [own, ...others.values(), ...noted.values()];

  /** Another worktree gets snapshots only around the calls that name it. No other may change it unasked. */
  function recorderOf(worktree: string): Recorder {
    const recorder = others.get(worktree) ?? createRecorder(parts, () => turn(), worktree);
    others.set(worktree, recorder);
    return recorder;
  }

  /** A note names its root, since the call may have removed the `.git` by which that was found. */
  function recorderFor({ root, worktree }: Note): Recorder {
    const recorder = noted.get(root) ?? createRecorder(parts, () => turn(), worktree, root);
    noted.set(root, recorder);
    return recorder;
  }

  function reported(toolCallId: string, policy: LoadedPolicy): Promise<void>[] {
    return readNotes(policy.files.undo, parts.session, toolCallId).map((note) =>
      recorderFor(note).reported(note, policy),
    );
  }

  function giveUp(policy: LoadedPolicy): Promise<void>[] {
    const notes = readNotes(policy.files.undo, parts.session);
    const onePerRoot = new Map(notes.map((note) => [note.root, note])).values();
    return [...onePerRoot].map((note) =>
      recorderFor(note).giveUp(
        notes.filter(({ root }) => root === note.root),
        policy,
      ),
    );
  }

  const step: Step = (incoming, policy, accessesOfCall) => {
    if (!policy.composition.settings.undo.enabled) return undefined;
    const accesses = accessesOfCall();
    const taking = accesses.some(mayChangeFiles)
      ? [own, ...otherWorktreesIn(accesses, policy.machine).map(recorderOf)]
      : [];
    const passed = all().flatMap((recorder) =>
      taking.includes(recorder) ? [] : (recorder.pass(incoming, policy) ?? []),
    );
    if (taking.length === 0) return passed.length > 0 ? joined(passed) : undefined;
    return Promise.all(taking.map((recorder) => recorder.prepare(incoming, policy))).then((prepared) =>
      joined([...prepared, ...passed], together(prepared.map(({ terms }) => terms.saved))),
    );
  };

  return {
    step,
    async filter(result, { toolCallId, policy }) {
      await Promise.all(
        parts.detached ? reported(toolCallId, policy()) : all().map((recorder) => recorder.ended(toolCallId, policy)),
      );
      return result;
    },
    beginTurn(prompt, id = randomUUID()) {
      turn = once(() => ({ id: keyOf(`${parts.session} ${id}`), prompt }));
    },
    async warmUp(policy) {
      if (policy.composition.settings.undo.enabled && policy.mode !== "plan") await own.warmUp(policy);
    },
    settle: (policy) =>
      Promise.all(parts.detached && policy ? giveUp(policy) : all().map((recorder) => recorder.settle())),
    async close() {
      await Promise.all(all().map((recorder) => recorder.close()));
    },
  };
}

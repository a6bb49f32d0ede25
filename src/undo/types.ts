// What the undo store knows of a project. store.ts has the layout on the disk.
import type { WhyUnsaved } from "../policy/types.js";

/** A path below the project's root, with `/` between its parts and one character for each byte. See names.ts. */
export type Name = string;

/** What is at a name. Where nothing is, there is no item. */
export type Item =
  | { kind: "file"; id: string; mode: number }
  | { kind: "link"; id: string }
  | { kind: "folder"; mode: number }
  /** The `.git` file of a submodule or a worktree. Git stores nothing under that name, so we hold its text. */
  | { kind: "gitfile"; text: string; mode: number }
  /** A file or folder that is left out. A file has a `stamp`, which tells whether it has changed. See copies.ts too. */
  | { kind: "unsaved"; why: WhyUnsaved; stamp?: string; isCopy?: boolean };

/** One of the project's repositories. `HEAD` is among the `refs`, unless there is no commit yet. */
export type Repository = {
  /** The ref that `HEAD` names. */
  branch: string | undefined;
  refs: Record<string, string>;
  /** The commits at which a shallow clone's history ends. */
  shallow: string[];
  /** The folders that hold its objects. */
  objects: string[];
  stamp: string;
};

export type Snapshot = {
  /** Git's tree of the files and links. */
  tree: string;
  /** The modes that the tree's one bit does not tell. */
  modes: Map<Name, number>;
  /** All that is not in the tree. A folder comes before what it holds. */
  others: Map<Name, Item>;
  /** By the name of the work tree, which is empty for the project's own. */
  repositories: Map<Name, Repository>;
};

export type Change = {
  name: Name;
  before: Item | undefined;
  after: Item | undefined;
  /** It may be somebody else's work. See doubts.ts. */
  isInDoubt?: boolean;
};

/** A repository whose refs have changed. `refs` has the old values of those that moved or went, and of `HEAD`. */
export type RefChange = Pick<Repository, "branch" | "refs" | "shallow"> & { name: Name };

/** Who made a change. The calls that follow one prompt share a `turn`. */
export type Label = {
  session: string;
  turn: string;
  prompt: string;
  /** Calls that overlap share an entry. */
  calls: string[];
  /** For an undo: the numbers of the entries that it takes back. */
  undoes?: number[];
};

export type TurnLabel = Omit<Label, "calls">;

/** The files and folders that a call says it will change. With `isAll`, it can change no others. */
export type Reach = { names: Name[]; isAll: boolean };

/** A call that one process lets through, and whose result another hears of. */
export type AwaitedCall = {
  /** The hash of the agent's id for it. */
  key: string;
  /** Our own id, as the review log has it. */
  id: string;
  tool: string;
  /** Masked, as the list shows it. */
  text: string;
  isUnasked: boolean;
  reach?: Reach;
  started: number;
  /** No entry before this one has its changes. */
  firstNumber: number;
};

/** One line of the list. Times are in milliseconds. */
export type Entry = Label & {
  number: number;
  started: number;
  ended: number;
  /** It did not come to its end, because its process was killed, a write failed, or no call has reported back. */
  isCut?: boolean;
  /** The calls that were open and have not reported back, and when the last of them began. */
  awaited?: { keys: string[]; heard: number };
  changes: Change[];
  refs: RefChange[];
};

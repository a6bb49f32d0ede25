// The `gitWork` of git's rows: which files each subcommand changes, and what else it needs.
import type { GitFiles, GitLine, GitWork } from "../../spec.js";

type Work = (line: GitLine) => GitWork;

const HISTORY: GitFiles = { of: "history" };
const EDITS: GitFiles = { of: "edits" };
const OVERWRITTEN: GitFiles = { of: "edits", isForced: true };
const EVERYWHERE = [":/"];

const when = <Item>(holds: boolean, ...items: Item[]): Item[] => (holds ? items : []);
const to = (revision: string, paths?: readonly string[]): GitFiles =>
  ({ of: "difference", revisions: [revision === "-" ? "@{-1}" : revision], paths });

/** Undefined stands for the whole work tree. */
const pathsIn = ({ has }: GitLine, paths: readonly string[]): readonly string[] | undefined =>
  paths.length === 0 || has("--pathspec-from-file", "--icase-pathspecs") ? undefined : paths;

const signsCommits = ({ has, isOn }: GitLine): boolean =>
  has("--gpg-sign") || (isOn("commit.gpgsign") && !has("--no-gpg-sign"));
const recurses = ({ has, isOn }: GitLine): boolean =>
  has("--recurse-submodules") || (isOn("submodule.recurse") && !has("--no-recurse-submodules"));

export const anyFiles: Work = () => ({ changes: [HISTORY, EDITS] });

export const adding: Work = (line) => {
  const paths = pathsIn(line, line.operands);
  const added: GitFiles = { of: "untracked", paths, ignored: line.has("--force") ? "too" : undefined };
  return { records: [{ of: "edits", paths }, ...when(!line.has("--update"), added)], opens: paths ?? EVERYWHERE };
};

export const committing: Work = (line) => {
  const paths = pathsIn(line, line.operands);
  const takesEdits = line.has("--all", "--patch", "--interactive", "--pathspec-from-file") || paths !== undefined;
  return {
    records: [{ of: "staged" }, ...when<GitFiles>(takesEdits, { of: "edits", paths })],
    opens: takesEdits ? (paths ?? EVERYWHERE) : undefined,
    signs: signsCommits(line),
  };
};

/** Between two revisions, or with `--cached`, it opens no file. One operand may be a revision or a path. */
export const comparing: Work = ({ has, beforeDashes, afterDashes }) =>
  has("--cached", "--staged", "--no-index", "--name-only", "--name-status") || beforeDashes.some((each) => /[^/.]\.\.|\.\.[^/]/.test(each))
    ? {}
    : { opens: afterDashes.length > 0 ? afterDashes : beforeDashes.length > 0 ? beforeDashes : EVERYWHERE, unlessRevisions: beforeDashes };

export const removing: Work = (line) => {
  const files: GitFiles[] = [{ of: "tracked", paths: pathsIn(line, line.operands) }];
  return line.has("--cached") ? { records: files } : { changes: files };
};

export const moving: Work = ({ operands }) => ({ changes: [{ of: "move", paths: operands }] });

const switchingTo = (line: GitLine, revision: string | undefined): GitWork => {
  const changes = [
    ...(revision === undefined ? [] : [to(revision)]),
    ...when(line.has("--force", "--merge"), OVERWRITTEN),
  ];
  return { changes, editsBranches: true, entersSubmodules: changes.length > 0 && recurses(line) };
};

export const switching: Work = (line) =>
  line.has("--orphan") ? { changes: [{ of: "tracked" }] } : switchingTo(line, line.operands[0]);

export const checkingOut: Work = (line) => {
  const { has, operands, beforeDashes: [first, ...more], afterDashes } = line;
  if (operands.length <= 1 && afterDashes.length === 0 && !has("--patch", "--pathspec-from-file")) {
    const work = switchingTo(line, first);
    // It is a path if no revision has that name.
    return first === undefined ? work : { ...work, changes: [...(work.changes ?? []), { ...OVERWRITTEN, paths: [first] }] };
  }
  const paths = pathsIn(line, [...more, ...afterDashes]);
  const edited = pathsIn(line, afterDashes.length > 0 ? afterDashes : operands);
  const changes = [...(first === undefined ? [] : [to(first, paths)]), { ...OVERWRITTEN, paths: paths && edited }];
  return { changes, entersSubmodules: recurses(line) };
};

export const restoring: Work = (line) => {
  const paths = pathsIn(line, line.operands);
  const sources = line.values("--source").map((source) => to(source, paths));
  return line.has("--staged") && !line.has("--worktree")
    ? { records: sources }
    : { changes: [...sources, { ...OVERWRITTEN, paths }], entersSubmodules: recurses(line) };
};

export const resetting: Work = (line) => {
  const target = line.beforeDashes.slice(0, 1).map((revision) => to(revision));
  if (!line.has("--hard", "--merge", "--keep")) return { records: target };
  const edits: GitFiles = line.has("--hard") ? OVERWRITTEN : { of: "staged" };
  return { changes: [...target, edits], entersSubmodules: recurses(line) };
};

export const cleaning: Work = ({ has, values, operands }) => ({
  changes: [{
    of: "untracked",
    paths: operands.length > 0 ? operands : ["."],
    ignored: has("-X") ? "only" : has("-x") ? "too" : undefined,
    patterns: values("--exclude"),
    sparesFolders: !has("-d") && operands.length === 0,
  }],
});

/** For a command that may have stopped at a conflict. `undone` is what `--abort` and `--skip` throw away. */
const resumable = (undone: GitFiles, start: Work): Work => (line) => {
  if (line.has("--quit", "--edit-todo")) return {};
  if (line.has("--abort")) return { changes: [undone, { of: "start" }] };
  const work = line.has("--continue", "--skip")
    ? { changes: [{ of: "remaining" } as const, ...when(line.has("--skip"), undone)] }
    : start(line);
  return { ...work, signs: signsCommits(line) && !line.has("--ff-only", "--squash", "--no-commit") };
};

export const merging = resumable({ of: "staged" }, ({ has, isOn, operands }) => ({
  changes: [
    { of: "merge", revisions: operands.length > 0 ? operands.map((each) => (each === "-" ? "@{-1}" : each)) : ["@{u}"] },
    ...when(has("--autostash") || (isOn("merge.autostash") && !has("--no-autostash")), EDITS),
  ],
  // It saves the edits first, in case a strategy fails.
  opens: has("--ff-only") ? undefined : EVERYWHERE,
}));

export const rebasing = resumable(OVERWRITTEN, ({ has, values, operands }) => {
  if (has("--root")) return { changes: [HISTORY, EDITS] };
  const [named = "@{u}", branch = "HEAD"] = operands;
  const upstream = named === "-" ? "@{-1}" : named;
  const onto = values("--onto").at(-1) ?? upstream;
  return { changes: [to(branch), to(onto), { of: "commits", revisions: [`${upstream}..${branch}`] }, EDITS] };
});

export const replaying = resumable({ of: "staged" }, ({ has, operands }) => ({
  changes: [has("--stdin") ? HISTORY : { of: "commits", revisions: operands.map((each) => (each === "-" ? "@{-1}" : each)) }],
}));

const patchesIn = ({ operands, values, input }: GitLine, isFromTop: boolean): GitFiles => ({
  of: "patch",
  files: operands.filter((name) => name !== "-"),
  texts: input(),
  options: [...values("-p").map((count) => `-p${count}`), ...values("--directory").map((name) => `--directory=${name}`)],
  isFromTop,
});

export const applying: Work = (line) => ({ [line.has("--cached") ? "records" : "changes"]: [patchesIn(line, false)] });
export const applyingMail = resumable({ of: "staged" }, (line) => ({ changes: [patchesIn(line, true)] }));

export const stashing = (takesPaths: boolean): Work => (line) => {
  const paths = takesPaths ? pathsIn(line, line.operands) : undefined;
  const untracked: GitFiles = { of: "untracked", paths, ignored: line.has("--all") ? "too" : undefined };
  return { changes: [{ of: "edits", paths }, ...when(line.has("--include-untracked", "--all"), untracked)] };
};

const entry = (name = "0"): string => (/^\d+$/.test(name) ? `stash@{${name}}` : name);

export const unstashing: Work = ({ operands }) => ({ changes: [{ of: "stash", revisions: [entry(operands[0])] }] });
export const branchingFromStash: Work = ({ operands }) => ({
  changes: [to(`${entry(operands[1])}^`), { of: "stash", revisions: [entry(operands[1])] }],
  editsBranches: true,
});
export const droppingStash: Work = () => ({ records: [] });

export const bisecting: Work = ({ beforeDashes }) => ({ changes: [{ of: "bisection", revisions: beforeDashes }] });
export const bisectingOn: Work = () => ({ changes: [{ of: "bisection", revisions: [] }] });
export const endingBisection: Work = ({ operands: [revision] }) => ({ changes: [revision ? to(revision) : { of: "start" }] });

/** For a command whose second operand is where a name will point. */
export const naming: Work = ({ operands }) => ({ records: operands.slice(1, 2).map((revision) => to(revision)) });
export const branching: Work = (line) => ({ ...(line.has("--delete") ? {} : naming(line)), editsBranches: true });
export const tagging: Work = (line) => {
  const { has, isOn } = line;
  if (has("--delete")) return {};
  const bySetting = isOn("tag.gpgsign") || (isOn("tag.forcesignannotated") && has("--message", "--file") && !has("--annotate"));
  return { ...naming(line), signs: has("--sign", "--local-user") || (bySetting && !has("--no-sign")) };
};

export const signingIfAsked: Work = ({ has }) => ({ signs: has("--gpg-sign") });
export const readingTree: Work = ({ has, operands }) => {
  const targets = operands.map((revision) => to(revision));
  if (!has("-u")) return { records: targets };
  return { changes: has("--prefix", "--empty") ? [HISTORY] : [...targets, OVERWRITTEN] };
};
export const checkingOutIndex: Work = (line) =>
  line.has("--prefix") ? {} : { changes: [{ ...OVERWRITTEN, paths: pathsIn(line, line.operands) }] };

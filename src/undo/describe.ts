// The list, a plan and its outcome in words, for Pi and the CLI alike.
import { HOOKED_AGENTS } from "../agents/hooked.js";
import { counted, oneLine } from "../report/printable.js";
import { foldersAbove, textOf } from "./names.js";
import type { Move, Plan } from "./plan.js";
import type { Change, Entry, Item, Name } from "./types.js";
import type { Undone } from "./undo.js";

/** With `isFull`, each file has a line of its own. `command` is how the user asks for an undo, such as `pi-permit undo`. */
export type Layout = {
  width: number;
  isFull?: boolean;
  command: string /** What follows the number, for another worktree. */;
  where?: string;
};

type Named = { name: Name; isFolder: boolean };

const isFolder = (item: Item | undefined): boolean =>
  item?.kind === "folder" || (item?.kind === "unsaved" && !item.stamp);

const namedIn = (all: readonly (Change | Move)[]): Named[] =>
  all.map((each) => ({ name: each.name, isFolder: isFolder(each.before ?? ("now" in each ? each.now : each.after)) }));

/** A folder stands for the files in it. */
function shortList(all: readonly Named[]): string[] {
  const counts = new Map(all.flatMap(({ name, isFolder }) => (isFolder ? [[name, 0] as [Name, number]] : [])));
  const outermost = all.filter(({ name, isFolder }) => {
    const folder = foldersAbove(name).findLast((each) => counts.has(each));
    if (folder !== undefined && !isFolder) counts.set(folder, (counts.get(folder) ?? 0) + 1);
    return folder === undefined;
  });
  return outermost.map(({ name, isFolder }) => {
    const count = counts.get(name);
    return `${oneLine(textOf(name), 4096)}${isFolder ? "/" : ""}${count ? ` (${counted(count, "file")})` : ""}`;
  });
}

/** As many of the names as fit, and how many more there are. */
function fitted(names: readonly string[], width: number): string {
  const line = (shown: number): string =>
    `${names.slice(0, shown).join(", ")}${shown < names.length ? ` and ${names.length - shown} more` : ""}`;
  let shown = 1;
  while (shown < names.length && line(shown + 1).length <= width) shown++;
  // The end of a path says the most.
  return line(shown).length > width ? `…${line(shown).slice(1 - Math.max(width, 20))}` : line(shown);
}

function group(title: string, all: readonly Named[], { width, isFull }: Layout, indent = "  "): string[] {
  if (all.length === 0) return [];
  const start = `${indent}${title} `;
  if (!isFull) return [start + fitted(shortList(all), width - start.length)];
  return all.map(({ name, isFolder }) => `${start}${oneLine(textOf(name), 4096)}${isFolder ? "/" : ""}`);
}

const isUnsaved = ({ before, after }: Change): boolean => before?.kind === "unsaved" || after?.kind === "unsaved";

const KINDS: [string, (change: Change) => boolean][] = [
  ["removed", (change) => !isUnsaved(change) && !change.after],
  ["changed", (change) => !isUnsaved(change) && Boolean(change.before && change.after)],
  ["made", (change) => !isUnsaved(change) && !change.before],
  ["beyond undo:", isUnsaved],
];

function changeLines(changes: readonly Change[], layout: Layout, indent: string): string[] {
  const lines = (all: readonly Change[], start: string): string[] =>
    KINDS.flatMap(([title, is]) => group(start + title, namedIn(all.filter(is)), layout, indent));
  return [
    ...lines(
      changes.filter(({ isInDoubt }) => !isInDoubt),
      "",
    ),
    ...lines(
      changes.filter(({ isInDoubt }) => isInDoubt),
      "perhaps not by this call: ",
    ),
  ];
}

const range = (numbers: readonly number[]): string =>
  numbers.length > 1 ? `${Math.min(...numbers)} to ${Math.max(...numbers)}` : String(numbers[0]);

const callsOf = ({ calls, undoes, isCut, awaited }: Entry): string =>
  `${isCut ? `(${awaited ? "declined or " : ""}cut short) ` : ""}${undoes ? `undo of ${range(undoes)}` : calls.join("; ")}`;

function entryLines(entry: Entry, layout: Layout): string[] {
  const indent = " ".repeat(6);
  // `HEAD` is noted beside any other ref, whether it moved or not.
  const refs = entry.refs.flatMap(({ name, refs }) =>
    Object.keys(refs)
      .filter((ref, _, all) => ref !== "HEAD" || all.length === 1)
      .map((ref) => oneLine(textOf(`${name && `${name}: `}${ref.replace(/^refs\/(heads\/)?/, "")}`))),
  );
  return [
    `${String(entry.number).padStart(4)}  ${oneLine(callsOf(entry), layout.isFull ? 4096 : layout.width - 6)}`,
    ...changeLines(entry.changes, layout, indent),
    ...(refs.length > 0 ? [`${indent}in git: ${fitted(refs, layout.width - 14)}`] : []),
  ];
}

function timeOf(time: number): string {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? "" : `${date.toDateString().slice(4, 10)} `;
  return day + date.toTimeString().slice(0, 5);
}

function turnLine({ started, prompt, undoes, session }: Entry, { width }: Layout): string {
  // Pi's sessions have no agent's name before their id.
  const [, agent] = /^([a-z]+):/.exec(session) ?? [];
  const by = agent ? ` in ${HOOKED_AGENTS.find(({ id }) => id === agent)?.name ?? agent}` : "";
  return oneLine(`${undoes ? "Undo" : "Turn"} at ${timeOf(started)}${by}${prompt && `: ${prompt}`}`, width);
}

const listLines = (entries: readonly Entry[], layout: Layout): string[] =>
  entries.flatMap((entry, at) => [
    ...(entry.turn === entries[at - 1]?.turn ? [] : [turnLine(entry, layout)]),
    ...entryLines(entry, layout),
  ]);

/** With `rows`, only the latest entries that fit. */
export function describeList(
  all: readonly Entry[],
  damaged: readonly number[],
  layout: Layout,
  rows?: number,
): string[] {
  const notes = damaged.length > 0 ? [`The store is damaged, and has lost ${fitted(damaged.map(String), 40)}.`] : [];
  if (all.length === 0) return [...notes, "No call has changed a file yet."];
  let shown = rows === undefined ? all.length : 1;
  while (shown < all.length && listLines(all.slice(-shown - 1), layout).length <= (rows ?? 0)) shown++;
  return [
    ...listLines(all.slice(-shown), layout),
    ...notes,
    `To go back to before a number: ${layout.command} NUMBER${layout.where ?? ""}`,
  ];
}

const MOVES: [string, (move: Move) => boolean][] = [
  ["bring back", ({ now }) => !now],
  ["change back", ({ now, before }) => Boolean(now && before)],
  ["remove", ({ before }) => !before],
];

const leftLines = ({ edited, unsaved }: Pick<Plan, "edited" | "unsaved">, layout: Layout): string[] => [
  ...group("left, as edited since:", namedIn(edited.filter(({ isInDoubt }) => !isInDoubt)), layout),
  ...group("left, as perhaps your own change:", namedIn(edited.filter(({ isInDoubt }) => isInDoubt)), layout),
  ...group("beyond undo, as no snapshot has it:", namedIn(unsaved), layout),
];

export function describePlan(plan: Plan, layout: Layout): string[] {
  const { entries, moves } = plan;
  const [first] = entries;
  if (!first) return ["There is nothing to take back."];
  const what = entries.length > 1 && first.prompt ? first.prompt : callsOf(first);
  const hasOthers = entries.some(({ session, undoes }) => !undoes && !first.undoes && session !== first.session);
  return [
    oneLine(
      `Back to before ${first.number}${layout.where?.replace("--", "") ?? ""} (${timeOf(first.started)}): ${what}`,
      layout.width,
    ),
    ...(hasOthers ? ["That takes back another session's calls too."] : []),
    ...MOVES.flatMap(([title, is]) => group(title, namedIn(moves.filter(is)), layout)),
    ...leftLines(plan, layout),
  ];
}

/** Files count, and folders only if there is nothing else. */
function countOf(moves: readonly Move[]): string {
  const files = namedIn(moves).filter(({ isFolder }) => !isFolder).length;
  return files > 0 ? counted(files, "file") : counted(moves.length, "folder");
}

export function describeUndone(undone: Undone, layout: Layout): string[] {
  const { done, failed, entry, steps } = undone;
  const wayBack =
    entry && done.length > 0 ? ` To reverse that: ${layout.command} ${entry.number}${layout.where ?? ""}` : "";
  const failures = [...new Set(failed.map(({ why }) => why))].flatMap((reason) => {
    const names = failed.flatMap(({ name, why }) => (why === reason ? [{ name, isFolder: false }] : []));
    return group(`failed, as ${oneLine(reason)}:`, names, layout);
  });
  return [
    done.length > 0 ? `Put back ${countOf(done)}.${wayBack}` : "No file was put back.",
    ...leftLines(undone, layout),
    ...failures,
    ...(failed.length > 0 ? [`Once that is mended, run ${layout.command} again to finish.`] : []),
    ...steps.flatMap(({ about, commands }) => [
      oneLine(about, 4096),
      ...commands.map((each) => `  ${oneLine(each, 4096)}`),
    ]),
  ];
}

/** For the model, whose picture of the files is out of date. */
export function describeForModel(undos: readonly Entry[], root: string): string {
  const changes = undos.flatMap((undo) => undo.changes);
  const last = [...new Map(changes.map((change) => [change.name, change])).values()];
  const lines = KINDS.flatMap(([title, is]) => group(title, namedIn(last.filter(is)), { width: 2000, command: "" }));
  return [
    `The user has used undo, which did this to the files in ${root}:`,
    ...lines,
    "Read a file again before you rely on it, and do not redo what was taken back unless you are asked to.",
  ].join("\n");
}

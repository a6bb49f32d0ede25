// What one hook process leaves for the next. None of it is secret: rules, a masked prompt, and the names of masks.
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isRecord } from "../basics/records.js";
import { withLock } from "../node/lock.js";
import { jsonObjectIn, readTextFile } from "../node/read-file.js";
import type { LastGood } from "../node/watch-config.js";
import { replaceFile } from "../node/write-file.js";

const VERSION = 1;

function readLastGood(path: string): LastGood {
  const { version, files } = jsonObjectIn(readTextFile(path)) ?? {};
  const entries = Object.entries(version === VERSION && isRecord(files) ? files : {});
  return new Map(
    entries.flatMap(([name, file]) =>
      isRecord(file) && typeof file.text === "string"
        ? [[name, { text: file.text, wasDeleted: file.wasDeleted === true }]]
        : [],
    ),
  );
}

/** With this, a config that breaks between two calls keeps its denies, as it does while Pi runs. */
export function openLastGood(folder: string): { files: LastGood; save(): Promise<void> } {
  const path = join(folder, "last-good.json");
  const before = readLastGood(path);
  const files = new Map(before);
  const isChanged = (name: string): boolean => {
    const [old, now] = [before.get(name), files.get(name)];
    return old?.text !== now?.text || old?.wasDeleted !== now?.wasDeleted;
  };

  async function save(): Promise<void> {
    const changed = [...before.keys(), ...files.keys()].filter(isChanged);
    if (changed.length === 0) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await withLock(path, (lastCheck) => {
      // A hook in another project may have saved its own meanwhile.
      const others = [...readLastGood(path)].filter(([name]) => !changed.includes(name) && existsSync(dirname(name)));
      const all = [...others, ...[...files].filter(([name]) => changed.includes(name))];
      replaceFile(path, JSON.stringify({ version: VERSION, files: Object.fromEntries(all) }), {
        mode: 0o600,
        lastCheck,
      });
    });
  }
  return { files, save };
}

type TurnNote = { kind: "turn"; id: string; prompt: string; time: number };
/** The conversation holds a result that must not be sent, until a note without `why`. `prompt` was the last to be refused. */
type HeldNote = { kind: "held"; why?: string; prompt?: string };
type Note = TurnNote | HeldNote | { kind: "masks"; masks: string[] } | { kind: "told"; text: string };

export type SessionNotes = {
  /** Oldest first. */
  turns(): TurnNote[];
  /** The masks that the model has been shown, as it saw them. */
  masks(): string[];
  held(): HeldNote | undefined;
  /** Whether the user has yet to be told this in the session. From now on they have been. */
  isNews(text: string): boolean;
  add(note: Note): void;
};

const KEPT_MS = 30 * 24 * 3600 * 1000;

function forgetOldSessions(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name)))
    if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEPT_MS) rmSync(path, { force: true });
}

/** Each note is one appended line, so parallel processes need no lock. A damaged line is passed over. */
export function openSessionNotes(own: string, session: string): SessionNotes {
  const folder = join(own, "sessions");
  const path = join(folder, `${session.replace(/[^\w-]/g, "_").slice(0, 100)}.jsonl`);
  const notes = (): Note[] =>
    (readTextFile(path)?.text.split("\n") ?? []).flatMap((text) => {
      const note = text ? jsonObjectIn({ text }) : undefined;
      return note?.version === VERSION ? [note as Note] : [];
    });
  function add(note: Note): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(path)) forgetOldSessions(folder);
    appendFileSync(path, `${JSON.stringify({ version: VERSION, ...note })}\n`, { mode: 0o600 });
  }
  function isNews(text: string): boolean {
    if (notes().some((note) => note.kind === "told" && note.text === text)) return false;
    try {
      add({ kind: "told", text });
    } catch {
      // On a full disk it is said again, which is better than not at all.
    }
    return true;
  }
  return {
    turns: () => notes().filter((note) => note.kind === "turn"),
    masks: () => notes().flatMap((note) => (note.kind === "masks" ? note.masks : [])),
    held: () => notes().findLast((note) => note.kind === "held"),
    isNews,
    add,
  };
}

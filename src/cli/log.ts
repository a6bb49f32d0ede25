import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { piFiles } from "../agents/pi/files.js";
import { messageOf } from "../basics/errors.js";
import { reviewLogPath } from "../node/review-log.js";
import { counted } from "../report/printable.js";
import { linesOf } from "./lines.js";
import { type LogEntry, masked, readEntry, showEntry } from "./log-entry.js";
import { filterOf, type LogFlags } from "./log-filter.js";
import { EXIT, note, print, printJson } from "./output.js";
import { machinesOf } from "./policy-options.js";

const MOST_WARNINGS = 10;

async function* entriesIn(files: readonly string[]): AsyncIterable<LogEntry> {
  let damaged = 0;
  for (const file of files) {
    let number = 0;
    for await (const line of linesOf(file)) {
      number++;
      try {
        const entry = line.trim() === "" ? undefined : readEntry(line.trim());
        if (entry) yield entry;
      } catch (error) {
        // JSON's own message quotes the line, which may hold a secret.
        const why = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
        if (++damaged <= MOST_WARNINGS) note(`${file}:${number}:1: warning: this line is skipped: ${why}`);
      }
    }
  }
  if (damaged > MOST_WARNINGS) note(`${counted(damaged, "damaged line")} in all.`);
}

async function show(entry: LogEntry, { json }: LogFlags): Promise<void> {
  if (json) printJson(masked(entry));
  else print(showEntry(entry));
  if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
}

export async function logCommand(named: string[], flags: LogFlags): Promise<number> {
  const machine = machinesOf({ home: flags.home }).real;
  const path = reviewLogPath(piFiles(machine).logs);
  const files = named.length > 0 ? named : [`${path}.1`, path].filter((file) => existsSync(file));
  if (files.length === 0) {
    note(
      `There is no log yet at ${path}. Pi writes it at the first ask or deny, unless "permissionReviewLog" is false.`,
    );
    return EXIT.ok;
  }
  for (const file of files) if (statSync(file).isDirectory()) throw new Error(`${file} is a directory, not a log`);

  const { limit } = flags;
  const isWanted = filterOf(flags, machine);
  const counts = { read: 0, matched: 0, nameless: 0 };
  let latest: LogEntry[] = [];
  for await (const entry of entriesIn(files)) {
    counts.read++;
    if (entry.fields.sessionId === undefined) counts.nameless++;
    if (!isWanted(entry)) continue;
    counts.matched++;
    if (limit === Number.POSITIVE_INFINITY) await show(entry, flags);
    else if (latest.push(entry) > 2 * limit) latest = latest.slice(-limit);
  }
  for (const entry of latest.slice(-limit)) await show(entry, flags);

  if (counts.matched === 0) note(`No entry matches, of ${counts.read} in the log.`);
  if (counts.matched > limit)
    note(`These are the latest ${limit} of ${counts.matched}. For the rest, pass --limit all.`);
  if (counts.nameless > 0 && (flags.session ?? flags.dir ?? flags.project) !== undefined)
    note(`Older entries do not name their session or directory, and the log has ${counts.nameless} of those.`);
  return EXIT.ok;
}

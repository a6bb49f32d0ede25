// What a git command does to its repository, as far as its line tells. A sandbox needs it to know what would fail in there.
import { flatMap } from "../basics/lists.js";
import { UNKNOWN } from "../basics/unknown.js";
import { givenIn } from "./given.js";
import { NO_ROW } from "./line.js";
import { type Reading, readCommand } from "./reading.js";
import type { GitWork, Input } from "./spec.js";
import { wordAt } from "./word.js";

/** The last value of one of git's settings. The key is in lower case. */
type GitSetting = (key: string) => string | undefined;

const ANYTHING: GitWork = { changes: [{ of: "history" }, { of: "edits" }], editsBranches: true };
const MOST_ALIASES = 5;

function withGiven({ line }: Reading, stored: GitSetting): GitSetting {
  const early = line.options.filter(({ name, start }) => name === "-c" && start < (line.levels[1]?.at ?? 0));
  const pairs = flatMap(early, ({ value }) => (value ? [value.text.split(/=(.*)/s)] : []));
  return (key) => {
    const pair = pairs.findLast(([name]) => name?.toLowerCase() === key);
    return pair ? (pair[1] ?? "true") : stored(key);
  };
}

/** Undefined unless the subcommand is an alias for plain words. */
function expandAlias({ line: { levels, words } }: Reading, input: Input, setting: GitSetting): Reading | undefined {
  const { name = "", at = 0 } = levels[1] ?? {};
  const [alias, word] = [setting(`alias.${name.toLowerCase()}`), words[at]];
  if (!alias || !word || /^!|\\/.test(alias)) return undefined;
  const texts = alias.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? [];
  const own = texts.map((text) => wordAt(word, text.replace(/'([^']*)'|"([^"]*)"/g, "$1$2")));
  return readCommand("git", words.toSpliced(at, 1, ...own), input);
}

export function gitWorkOf(
  reading: Reading,
  input: Input,
  stored: GitSetting,
  aliases = 0,
): GitWork & { writes: boolean } {
  const { line, effects } = reading;
  const setting = withGiven(reading, stored);
  if (line.levels[1]?.command === NO_ROW) {
    const expanded = aliases < MOST_ALIASES ? expandAlias(reading, input, setting) : undefined;
    return expanded ? gitWorkOf(expanded, input, stored, aliases + 1) : { ...ANYTHING, writes: true };
  }
  const given = givenIn(line, input);
  const texts = (isAfter: boolean): string[] =>
    flatMap(line.operands, ({ word, isAfterDashes }) => (isAfterDashes === isAfter ? [word.text] : []));
  const isOn = (key: string): boolean => !/^(|false|no|off|0)$/i.test(setting(key) ?? "");
  const work = line.command.gitWork?.({ ...given, beforeDashes: texts(false), afterDashes: texts(true), isOn }) ?? {};
  // A dry run, or help, does nothing of what the row says.
  if (!effects.some((effect) => effect === "write" || effect === "run"))
    return {
      opens: line.command.effect === "read" ? work.opens : undefined,
      unlessRevisions: work.unlessRevisions,
      writes: false,
    };
  const isElsewhere = given.has("--git-dir", "--work-tree");
  const isUnsure = isElsewhere || line.words.some(({ loose, text }) => loose && text.includes(UNKNOWN));
  const changes = work.changes?.length && isUnsure ? [...work.changes, ...(ANYTHING.changes ?? [])] : work.changes;
  return { ...work, changes, writes: effects.includes("write") };
}

// Finds a denied file's own lines in a program's output: its hunks in a diff, and its `path:line:` matches. They hold
// what no value can tell us of, such as a key that was replaced ten commits ago.
import { type Disk, openDisk } from "../paths/disk.js";
import { repositoryOf } from "../paths/git.js";
import { absolutePath, baseName } from "../paths/syntax.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { isSecretFile } from "./files.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: colours start with the escape character
const COLOUR = /\x1b\[[\d;]*[mK]/g;

/** `git log --graph` draws its lines before those of a diff. */
const DIFF_START = /^([| ]*)diff (--(?:git|cc|combined) )?/;
const FILE_HEADER = /^(?:---|\+\+\+) "?([^\t"]+)/;
const HUNK_HEADER = /^@@+ ((?:[-+][\d,]+ )+)@@+/;
const LINE_NUMBER = /([:-])\d+\1/g;
/** As in `.env:3 LowercaseKey` and `.env:3:1: warning`. */
const LINTER_MESSAGE = /^[^\s:]+:\d+(:\d+:?)? /;
const MOST_NAMES = 4;

/** A hunk's header counts each unchanged line twice, once for each side. */
const countIn = (ranges: string): number =>
  ranges
    .trim()
    .split(" ")
    .reduce((sum, range) => sum + Number(range.split(",")[1] ?? 1), 0);

const WEIGHTS: Record<string, number> = { "+": 1, "-": 1, "\\": 0 };

/** The starts of a line that may name a file, as `a.txt:3:` does. `git grep` may put a revision first. */
function startsOf(line: string): { name: string; end: number }[] {
  const [start = ""] = /^\S{0,1000}/.exec(line) ?? [];
  if (LINTER_MESSAGE.test(line)) return [];
  const numbered = [...start.matchAll(LINE_NUMBER)]
    .slice(0, MOST_NAMES)
    .map(({ 0: mark, index }) => ({ name: start.slice(0, index).replace(/^[^:]{2,}:/, ""), end: index + mark.length }));
  // With a space after the colon it is a message about the file.
  const [bare] = /^[^:]+(?=:\S)/.exec(start) ?? [];
  return [...numbered, ...(bare ? [{ name: bare, end: bare.length + 1 }] : [])].filter(({ name }) =>
    /[a-z]/i.test(name),
  );
}

/** Gives a function for the consecutive parts of one output, each of whole lines. */
export function ownLinesMasker(policy: CompiledPolicy, maskFor: (name: string) => string): (text: string) => string {
  const { cwd, platform } = policy.machine;
  /** `secret` is the name of the section's file, if that is denied. `left` is how much of its hunk is still to come. */
  let section = { indent: 0, isGit: false, secret: undefined as string | undefined, left: 0 };

  function secretAt(disk: Disk, path: string): string | undefined {
    return isSecretFile(policy, disk, path) ? baseName(path, platform) : undefined;
  }

  function secretInHeader(disk: Disk, name: string): string | undefined {
    if (name === "/dev/null") return undefined;
    const from = (section.isGit && repositoryOf(disk, cwd)?.root) || cwd;
    return secretAt(disk, absolutePath(name.replace(/^[abciow12]\//, ""), from, platform));
  }

  /** Undefined for a line that goes. */
  function masked(disk: Disk, raw: string): string | undefined {
    const plain = raw.includes("\x1b") ? raw.replace(COLOUR, "") : raw;
    const [start, graph = "", git] = DIFF_START.exec(plain) ?? [];
    // A line of a hunk may start like that too, after its space.
    if (start && (section.left <= 0 || graph.length === section.indent))
      section = { indent: graph.length, isGit: git !== undefined, secret: undefined, left: 0 };
    const line = plain.slice(section.indent).replace(/\r$/, "");
    const [hunk, ranges] = HUNK_HEADER.exec(line) ?? [];
    if (ranges) {
      section.left = countIn(ranges);
      // Git quotes a line of the file after the header.
      return section.secret === undefined ? raw : `${plain.slice(0, section.indent)}${hunk} ${maskFor(section.secret)}`;
    }
    if (line.startsWith("commit ")) section.left = 0;
    if (section.left > 0) {
      section.left -= WEIGHTS[line.charAt(0)] ?? 2;
      return section.secret === undefined ? raw : undefined;
    }
    const [, header] = FILE_HEADER.exec(line) ?? [];
    if (header) section.secret = (line[0] === "+" && section.secret) || secretInHeader(disk, header);
    for (const { name, end } of header ? [] : startsOf(plain)) {
      const path = absolutePath(name, cwd, platform);
      const secret = disk.resolve(path).kind === "file" ? secretAt(disk, path) : undefined;
      if (secret !== undefined) return plain.slice(0, end) + maskFor(secret);
    }
    return raw;
  }

  return (text) => {
    const disk = openDisk(policy.machine);
    const lines = text.split("\n");
    // What follows the last line break is no line, and must not count towards a hunk.
    const rest = lines.at(-1) === "" ? [lines.pop()] : [];
    return [...lines.flatMap((line) => masked(disk, line) ?? []), ...rest].join("\n");
  };
}

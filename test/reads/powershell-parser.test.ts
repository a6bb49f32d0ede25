// Holds the commands that we find against the syntax tree of the real PowerShell, which parses and runs nothing.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { describeMachine, openDisk } from "../../src/paths/disk.js";
import { analyseShell } from "../../src/shell/analyse.js";
import { environmentOf } from "../support/policy.js";
import { describeWith, programPath } from "../support/programs.js";
import { SEARCH_PATH } from "./install.js";
import { generatedScripts, mutatedScripts } from "./powershell-scripts.js";

process.env.PATH = SEARCH_PATH;

/** `at` is where the name starts. A name that is worked out is null. */
type Command = { at: number; name: string | null };
type Parsed = { script: string; errors: string[]; commands: Command[]; functions: string[]; statements: number[][] };

function parse(scripts: string[]): Parsed[] {
  const home = mkdtempSync(join(tmpdir(), "pwsh-"));
  try {
    const args = ["-NoProfile", "-NonInteractive", "-File", join(import.meta.dirname, "parse.ps1")];
    const output = execFileSync(programPath("pwsh"), args, {
      cwd: home,
      env: { HOME: home, LANG: "C.UTF-8", POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" },
      input: JSON.stringify(scripts),
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    const lines = output.trim().split("\n");
    expect(lines).toHaveLength(scripts.length);
    return lines.map((line, at) => ({ ...JSON.parse(line), script: scripts[at] }));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

const valid = (scripts: string[]): Parsed[] => parse([...new Set(scripts)]).filter(({ errors }) => errors.length === 0);

function shippedScripts(): string[] {
  const folder = dirname(realpathSync(programPath("pwsh")));
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.psm?1$/.test(name));
  return names.sort().map((name) => {
    const bytes = readFileSync(join(folder, name));
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  });
}

/** Those at every depth, each as a script of its own. */
const statementsOf = ({ script, statements }: Parsed): string[] =>
  statements.map(([start, end]) => script.slice(start, end));

/** We check what these do in their place: the block, the text or the constructor that they run. */
const FOLLOWED = ["foreach-object", "foreach", "%", "invoke-expression", "iex", "new-object"];

const machine = describeMachine(environmentOf({ platform: "win32" }));

/** Undefined if a part is unreadable, which asks. */
function missedIn({ script, commands, functions }: Parsed): Command[] | undefined {
  const ours = analyseShell(script, openDisk(machine), { dialect: "powershell" });
  if (ours.unreadable.length > 0) return undefined;
  const followed = [...FOLLOWED, ...functions.map((name) => name.toLowerCase().replace(/^\w+:/, ""))];
  const isFollowed = ({ name }: Command): boolean =>
    name !== null && followed.includes(name.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, ""));
  const isFound = ({ at, name }: Command): boolean =>
    ours.commands.some(({ span, words }) => span.start === at && (name === null || words[0] === name));
  // A name that is worked out may be a block, whose own commands are in the tree.
  const mayBeBlock = ({ at, name }: Command): boolean =>
    name === null && /[$(]/.test(script[at]) && script.includes("{");
  return commands.filter((command) => !isFollowed(command) && !mayBeBlock(command) && !isFound(command));
}

/** Each set with the least number of its scripts that PowerShell accepts, and the least share of those that we read. */
const SETS: [string, () => string[], number, number][] = [
  ["generated scripts", () => generatedScripts(1, 3000), 2500, 0.98],
  ["mutated scripts", () => mutatedScripts(2, 10_000), 3000, 0.8],
  ["the scripts that ship with it", shippedScripts, 10, 0.5],
  ["each statement of those", () => parse(shippedScripts()).flatMap(statementsOf), 3000, 0.97],
];

describeWith(["pwsh"], "beside the real PowerShell's parser", () => {
  test.each(SETS)("no command is missed without asking, in %s", (title, scripts, leastValid, leastShare) => {
    const results = valid(scripts()).map((parsed) => ({ ...parsed, missed: missedIn(parsed) }));
    const read = results.filter(({ missed }) => missed);
    const commands = read.flatMap((parsed) => parsed.commands).length;
    process.stderr.write(`In ${title}: read ${read.length} of ${results.length}, with ${commands} commands\n`);
    const wrong = read.filter(({ missed }) => missed?.length).sort((a, b) => a.script.length - b.script.length);
    expect(wrong.slice(0, 40).map(({ script, missed }) => JSON.stringify([missed?.[0], script.slice(0, 300)]))).toEqual(
      [],
    );
    expect(results.length).toBeGreaterThan(leastValid);
    expect(read.length / results.length).toBeGreaterThan(leastShare);
    expect(commands).toBeGreaterThan(read.length / 4);
  });
});

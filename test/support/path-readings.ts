// Holds our readings of seeded paths against what one Pi's own tools open, on a real disk.
import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect } from "vitest";
import { toolPlaces } from "../../src/agents/pi/tool-path.js";
import { thisMachine } from "../../src/node/environment.js";
import { openDisk } from "../../src/paths/disk.js";
import { makePathPlain } from "../../src/pi/plain-path.js";
import { programPath } from "./programs.js";
import { ROOT, workspace } from "./workspace.js";

/** Some Pi takes each name for another in its row. */
const NAMES = [
  ["a", "@a", "@@a"],
  ["b c", "b\u00a0c", "b\u3000c"],
  ["1 PM.x", "1\u202fPM.x", "1\u00a0PM.x"],
  ["caf\u00e9", "cafe\u0301"],
  ["l'\u00e9", "l\u2019\u00e9", "l'e\u0301", "l\u2019e\u0301"],
  ["50%", "50%25"],
].flat();

const CALLS = { read: 900, edit: 400, write: 300, ls: 300, grep: 100, find: 200 };

/** Gives the real path of each numbered file and folder. A name is missing here and there, or is a link. */
function plant(top: string, seed: number): string[] {
  const numbered: string[] = [];
  const kinds = fc.sample(fc.noBias(fc.nat(9)), { seed, numRuns: 5000 });
  function fill(folder: string, depth: number): void {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `folder-${numbered.push(folder) - 1}`), "");
    for (const name of NAMES) {
      const [file, below] = [join(folder, `${name}.t`), join(folder, name)];
      const kind = kinds.pop();
      if (kind === 0) for (const path of [file, below]) symlinkSync("nowhere", path);
      else if (kind === 1) symlinkSync(top, below);
      else if (kind > 3) {
        writeFileSync(file, `file-${numbered.push(file) - 1} old\n`);
        if (depth > 0) fill(below, depth - 1);
      }
    }
  }
  fill(top, 1);
  fill(join(top, "it\u2019s"), 1);
  fill(join(top, "it's"), 1);
  return numbered;
}

function callsFrom(cwd: string, seed: number, share: number) {
  const url = `file://${encodeURI(cwd)}/`;
  const starts = ["", "", "", "./", "~/", "~/it's/", `${cwd}/`, url, url.replace("//", "//localhost"), "../", "x/../"];
  // Read as a relative name, such a URL climbs back out of itself.
  const climbing = `${url}a.t#${"/..".repeat(cwd.split("/").length + 1)}/`;
  const path = fc
    .tuple(
      fc.constantFrom("", "", "@"),
      fc.constantFrom(...starts, climbing),
      fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 2 }),
      fc.boolean(),
    )
    .map(([at, start, names, isEncoded]) => {
      const rest = names.join("/");
      return at + start + (isEncoded && start.startsWith("file:") ? encodeURI(rest) : rest);
    });
  return Object.entries(CALLS).flatMap(([tool, count], at) =>
    fc
      .sample(fc.noBias(path), { seed: seed + at, numRuns: count * share })
      .map((each) => ({ tool, path: tool === "ls" || tool === "find" ? each : `${each}.t` })),
  );
}

/** `share` is the part of `CALLS` that is tried. */
export async function expectToReadPathsAs(piDir: string, version: string, share = 1): Promise<void> {
  const seed = 1;
  const space = workspace();
  const { home, root } = space;
  const numbered = plant(home, seed);
  // Old Pi also tries the lookalikes of the project's own name.
  const machine = thisMachine({ home, cwd: join(home, "it's") });
  const calls = callsFrom(machine.cwd, seed, share);
  const plain = calls.map(({ tool, path }) => {
    const input = { path };
    makePathPlain({ tool, input }, version, machine);
    return { tool, path: input.path };
  });

  const file = space.write(join(root, "calls.json"), { calls: [...calls, ...plain], numbered });
  const { stdout } = await promisify(execFile)(
    programPath("node22"),
    [join(ROOT, "test/support/opened-by-pi.js"), piDir, file],
    { cwd: machine.cwd, env: { PATH: process.env.PATH, HOME: home, PI_OFFLINE: "1" }, maxBuffer: 1 << 26 },
  );
  const answer = JSON.parse(stdout);
  expect(answer.version).toBe(version);
  const [opened, openedByPlain] = [answer.opened.slice(0, calls.length), answer.opened.slice(calls.length)];

  const disk = openDisk(machine);
  const ours = ({ tool, path }) =>
    toolPlaces(disk, tool, path).map((place) => (tool === "write" ? place.path : place.real));
  const done = calls.map((call, at) => ({ ...call, plain: plain[at], pi: opened[at] })).filter(({ pi }) => pi);
  for (const tool of Object.keys(CALLS))
    expect(done.filter((call) => call.tool === tool).length, tool).toBeGreaterThan((CALLS[tool] * share) / 10);
  expect(done.filter((call) => !ours(call).includes(call.pi))).toEqual([]);
  // The plain spelling opens the same file, and that is the one whose change a prompt shows.
  expect(calls.filter((_, at) => opened[at] !== openedByPlain[at])).toEqual([]);
  expect(done.filter(({ tool, plain, pi }) => tool !== "read" && ours(plain)[0] !== pi)).toEqual([]);
}

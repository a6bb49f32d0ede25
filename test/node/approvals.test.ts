import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { thisMachine } from "../../src/node/environment.js";
import { loadPolicy } from "../../src/node/index.js";
import { updateApprovals, withoutApprovals } from "../../src/node/save-approvals.js";
import { runs, variants } from "../support/runs.js";
import { ROOT, workspace } from "../support/workspace.js";

const fileOf = (space) => join(space.globalConfig, "../approvals.json");
const saved = (space) => JSON.parse(readFileSync(fileOf(space), "utf8"));
const add = (space, scope, pattern) =>
  updateApprovals(thisMachine(space), scope, (list) => [...list, { surface: "bash", pattern }]);
const make = (space) => loadPolicy(space).decide({ tool: "bash", input: { command: "make" } }).action;

/** Saves `count` approvals, and prints a dot after each. */
const IN_A_ROW = `(async () => { for (let i = 0; i < count; i++) { await save(i); process.stdout.write("."); } })();`;

/** Saves `count` approvals at once whenever it is told to, and sends back the errors. */
const WHEN_TOLD = `process.on("message", async (round) => {
  const results = await Promise.allSettled(Array.from({ length: count }, (_, i) => save(round + "." + i)));
  process.send(results.flatMap(({ reason }) => reason?.message ?? []));
});`;

/** Gives a function that starts a process which runs the script. */
async function writers(space, script = IN_A_ROW) {
  const outfile = join(space.root, "writer.cjs");
  const contents = `
    import { updateApprovals } from "./src/node/save-approvals.ts";
    const [machine, name, count] = JSON.parse(process.argv[2]);
    const save = (i) => updateApprovals(machine, "project", (list) => [...list, { surface: "bash", pattern: name + i }]);
    ${script}`;
  await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile,
  });
  const machine = { platform: process.platform, home: space.home, cwd: space.cwd, agentDir: space.agentDir };
  return (name, count) =>
    spawn(process.execPath, [outfile, JSON.stringify([machine, name, count])], {
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    });
}

test("the file is versioned, owner-only and keyed by project", async () => {
  const space = workspace();
  await add(space, "project", "make *");
  expect(saved(space)).toEqual({
    version: 1,
    everywhere: [],
    projects: { [space.cwd]: [{ surface: "bash", pattern: "make *" }] },
  });
  expect(statSync(fileOf(space)).mode & 0o777).toBe(0o600);
  expect([make(space), make({ ...space, cwd: space.home })]).toEqual(["allow", "ask"]);
  await add(space, "everywhere", "make *");
  expect(make({ ...space, cwd: space.home })).toBe("allow");
});

test("fields that it does not know survive a save", async () => {
  const space = workspace();
  space.write(fileOf(space), { version: 1, note: "mine", everywhere: [{ surface: "a", pattern: "*", why: "b" }] });
  await add(space, "project", "make");
  expect(saved(space)).toMatchObject({ note: "mine", everywhere: [{ why: "b" }] });
});

test.each([
  '{"version": 1, "every',
  "",
  '{"version": 2, "everywhere": [{"surface": "bash", "pattern": "*"}]}',
  '{"version": 1, "everywhere": ["make"]}',
])("%j is reported, approves nothing and is kept", async (text) => {
  const space = workspace();
  space.write(fileOf(space), text);
  await expect(add(space, "project", "make")).rejects.toThrow(/was left as it is/);
  expect(readFileSync(fileOf(space), "utf8")).toBe(text);
  expect([make(space), loadPolicy(space).diagnostics]).toMatchObject(["ask", [{ code: "damaged-approvals" }]]);
});

test("eight processes saving at once lose nothing", async () => {
  const space = workspace();
  const start = await writers(space);
  const exits = await Promise.all([..."abcdefgh"].map((name) => once(start(name, 10), "exit")));
  expect(exits.map(([code]) => code)).toEqual(Array(8).fill(0));
  expect(new Set(saved(space).projects[space.cwd].map(({ pattern }) => pattern)).size).toBe(80);
});

test("a killed writer leaves a valid file, and the next one gets past its lock", async () => {
  const space = workspace();
  const writer = (await writers(space))("a", 100_000);
  for (let round = 0; round < 20; round++) await once(writer.stdout, "data");
  writer.kill("SIGKILL");
  await once(writer, "exit");
  expect(saved(space).projects[space.cwd].length).toBeGreaterThanOrEqual(20);
  await add(space, "project", "make");
  expect(make(space)).toBe("allow");
});

/** A lock whose holder is gone. Earlier releases put no claim in it. */
function leaveLock(space, ageMs, hasClaim) {
  const lock = `${fileOf(space)}.lock`;
  mkdirSync(lock, { recursive: true });
  const time = new Date(Date.now() - ageMs);
  if (hasClaim) utimesSync(space.write(join(lock, "gone"), ""), time, time);
  utimesSync(lock, time, time);
}

test.each(variants(1, [false, true]))(
  "savers that meet a stale lock together lose nothing (claimed: %s)",
  async (hasClaim) => {
    const space = workspace();
    const start = await writers(space, WHEN_TOLD);
    const savers = [..."abcdefgh"].map((name) => start(name, 2));
    onTestFinished(() => savers.forEach((saver) => void saver.kill()));
    const errors = [];
    const rounds = runs(8, 30);
    for (let round = 0; round < rounds; round++) {
      leaveLock(space, 60_000, hasClaim);
      const answers = savers.map((saver) => once(saver, "message"));
      for (const saver of savers) saver.send(round);
      errors.push(...(await Promise.all(answers)).flatMap(([messages]) => messages));
    }
    expect({ errors, saved: saved(space).projects[space.cwd].length }).toEqual({ errors: [], saved: 8 * 2 * rounds });
    expect(readdirSync(join(fileOf(space), ".."))).toEqual(["approvals.json"]);
  },
);

test.each([false, true])("a lock dated in the future is taken over (claimed: %s)", async (hasClaim) => {
  const space = workspace();
  leaveLock(space, -3_600_000, hasClaim);
  await add(space, "project", "make");
  expect(make(space)).toBe("allow");
});

test("a saver that stalled until its lock was taken over starts again, and both approvals are kept", async () => {
  const space = workspace();
  let rounds = 0;
  await updateApprovals(thisMachine(space), "everywhere", (list) => {
    if (rounds++ === 0) {
      rmSync(`${fileOf(space)}.lock`, { recursive: true });
      space.write(fileOf(space), { version: 1, everywhere: [{ surface: "bash", pattern: "theirs" }] });
    }
    return [...list, { surface: "bash", pattern: "ours" }];
  });
  expect(saved(space).everywhere.map(({ pattern }) => pattern)).toEqual(["theirs", "ours"]);
});

test("revoking looks at each approval a fixed number of times", () => {
  let looks = 0;
  const list = Array.from({ length: 500 }, (_, index) => ({
    surface: "bash",
    get pattern() {
      looks++;
      return `make ${index}`;
    },
  }));
  expect(withoutApprovals(list, list.slice(1)).length).toBe(1);
  expect(looks).toBeLessThan(2000);
});

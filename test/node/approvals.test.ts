import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { thisMachine } from "../../src/node/environment.js";
import { loadPolicy } from "../../src/node/index.js";
import { updateApprovals } from "../../src/node/save-approvals.js";
import { ROOT, workspace } from "../support/workspace.js";

const fileOf = (space) => join(space.globalConfig, "../approvals.json");
const saved = (space) => JSON.parse(readFileSync(fileOf(space), "utf8"));
const add = (space, scope, pattern) =>
  updateApprovals(thisMachine(space), scope, (list) => [...list, { surface: "bash", pattern }]);
const make = (space) => loadPolicy(space).decide({ tool: "bash", input: { command: "make" } }).action;

/** Starts processes that each save `count` approvals, and print a dot after each. */
async function writers(space) {
  const outfile = join(space.root, "writer.cjs");
  const contents = `
    import { updateApprovals } from "./src/node/save-approvals.ts";
    const [machine, name, count] = JSON.parse(process.argv[2]);
    (async () => { for (let i = 0; i < count; i++) {
      await updateApprovals(machine, "project", (list) => [...list, { surface: "bash", pattern: name + i }]);
      process.stdout.write(".");
    } })();`;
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
      stdio: ["ignore", "pipe", "inherit"],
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

// Runs the linters' own configuration on scratch sources, to show that what it forbids really fails.
import { spawnSync } from "node:child_process";
import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workspace } from "./support/workspace.js";

function lint(program: string, args: string[], files: Record<string, string>) {
  const space = workspace();
  for (const name of [".dependency-cruiser.js", "biome.json", ".gitignore", "package.json"])
    copyFileSync(join(ROOT, name), join(space.cwd, name));
  symlinkSync(join(ROOT, "node_modules"), join(space.cwd, "node_modules"));
  for (const [name, text] of Object.entries(files)) space.write(`src/${name}`, text);
  const script = join(ROOT, "node_modules", ".bin", program);
  return spawnSync(process.execPath, [script, ...args], { cwd: space.cwd, encoding: "utf8" });
}

const TARGETS = ["pi/compat/a", "shell/expand/a", "basics/a", "node/a", "sandbox/a", "report/a", "agents/a", "index"];

/** Each row is a file, its text, and the rule that it breaks. */
const IMPORTS = [
  ["policy/subfolder.ts", 'import "../pi/compat/a.js";', "arrows-from-policy"],
  ["policy/deep/er.ts", 'export * from "../../report/a.js";', "arrows-from-policy"],
  ["policy/agent.ts", 'import "../agents/a.js";', "arrows-from-policy"],
  ["config/type.ts", 'import type { A } from "../shell/expand/a.js";', "arrows-from-config"],
  ["cli/later.ts", 'await import("../pi/compat/a.js");', "arrows-from-cli"],
  ["playground/sandbox.ts", 'import "../sandbox/a.js";', "arrows-from-playground"],
  ["basics/up.ts", 'import "../node/a.js";', "arrows-from-basics"],
  ["shell/entry.ts", 'import "../index.js";', "entries-are-for-users"],
  ["new/a.ts", 'import "../basics/a.js";', "folder-without-arrows"],
  ["programs/table/fs.ts", 'import "node:fs";', "runs-in-a-browser"],
  ["playground/fs.ts", 'import "fs";', "runs-in-a-browser"],
  ["node/pi.ts", 'import type { A } from "@earendil-works/pi-tui";', "only-pi-knows-pi"],
  ["paths/lost.ts", 'import "./nowhere.js";', "unresolved"],
  ["paths/one.ts", 'import "./two.js";', "cycle"],
  ["paths/two.ts", 'import "./one.js";'],
  ["policy/fine.ts", 'import "../shell/expand/a.js"; import "../basics/a.js";'],
  ["pi/gate/fine.ts", 'import "../compat/a.js"; import "node:fs"; import "@earendil-works/pi-tui";'],
];

test("imports against the arrows fail, and no others", () => {
  const files = Object.fromEntries([...TARGETS.map((name) => [`${name}.ts`, "export type A = 1;"]), ...IMPORTS]);
  const { status, stdout } = lint("depcruise", ["src"], files);
  const found = [...stdout.matchAll(/([a-z-]+)\S*: \S*?src\/([\w/]+\.ts)/g)].map(([, rule, file]) => `${file} ${rule}`);
  const expected = IMPORTS.filter(([, , rule]) => rule).map(([file, , rule]) => `${file} ${rule}`);
  expect(found.sort()).toEqual(expected.sort());
  expect(status).not.toBe(0);
});

test.each([
  ["shell/expand/a.ts", "process.env", 1],
  ["basics/a.ts", "Date.now()", 1],
  ["report/a.ts", "performance.now()", 1],
  ["node/a.ts", "[process.env, Date.now()]", 0],
])("in %s, %s makes the linter exit with %i", (file, code, status) => {
  const result = lint("biome", ["lint", "src"], { [file]: `export const a = ${code};\n` });
  expect([result.status, result.stderr.includes("noRestrictedGlobals")]).toEqual([status, status === 1]);
});

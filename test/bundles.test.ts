import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { findProgram } from "../src/programs/catalog.js";
import { findRow } from "../src/programs/names.js";
import { FAMILIES } from "../src/programs/table/index.js";
import { ROOT } from "./support/root.js";

const DIST = join(ROOT, "dist");
const holds = (file, text) => readFileSync(join(DIST, file), "utf8").includes(text);

// One import by another path would bundle a second copy, which only a benchmark would notice.
test.each([
  ["programs", "Get-MpComputerStatus"],
  ["unbash", "unterminated"],
  ["yaml", "BAD_ALIAS"],
  ["dotenv", "OBJECT_REQUIRED"],
  ["smol-toml", "Invalid TOML document"],
])("Pi, the CLI and the hook start without vendor/%s", (name, telltale) => {
  expect(holds(`vendor/${name}.cjs`, telltale)).toBe(true);
  const started = readdirSync(DIST).filter((file) => /^(cli|faces|hook|pi)\.[cm]?js$/.test(file));
  expect(started).toEqual(expect.arrayContaining(["faces.cjs", "hook.cjs"]));
  expect(started.filter((file) => holds(file, telltale))).toEqual([]);
});

test("each bundled family has the rows of its source, whichever is built first", () => {
  const [require, file] = [createRequire(import.meta.url), join(DIST, "vendor/programs.cjs")];
  for (const [heading, family] of Object.entries(FAMILIES)) {
    delete require.cache[file];
    expect(Object.keys(require(file).FAMILIES[heading]())).toEqual(Object.keys(family()));
  }
});

test("a program is found by way of its family as it would be in the whole table", () => {
  const whole = Object.assign({}, ...Object.values(FAMILIES).map((family) => family()));
  const names = Object.keys(whole).flatMap((key) => key.replaceAll("*", "3").split(" "));
  for (const name of [...names, "no-such-program", "constructor"]) {
    const [found, expected] = [findProgram(name), findRow(whole, name)];
    expect(found?.command, name).toBe(expected?.command);
    expect([found?.name, found?.isGuessed]).toEqual([expected?.name, expected?.isGuessed]);
  }
});

// What only `import()` reaches is in the bundle, but does not run until then.
test("Pi starts without running the sandbox or undo, and the sandbox without the back end for macOS", async () => {
  const options = { bundle: true, write: false, platform: "node", packages: "external", metafile: true } as const;
  const { inputs } = (
    await build({ ...options, absWorkingDir: ROOT, entryPoints: ["src/pi/extension.ts"], format: "esm" })
  ).metafile;
  const late = [
    "src/sandbox/bubblewrap/backend.ts",
    "src/policy/profile/denied.ts",
    "src/undo/undo.ts",
    "src/sandbox/runtime/library.ts",
  ];
  function lateOnesRunBy(entry) {
    const reached = new Set([entry]);
    for (const file of reached)
      for (const { path, kind } of inputs[file]?.imports ?? []) if (kind === "import-statement") reached.add(path);
    return late.filter((file) => reached.has(file));
  }
  expect(Object.keys(inputs)).toEqual(expect.arrayContaining(late));
  expect(lateOnesRunBy("src/pi/extension.ts")).toEqual([]);
  expect(lateOnesRunBy("src/pi/sandbox/confine.ts")).toEqual(late.slice(0, 2));
});

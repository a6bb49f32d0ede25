import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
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
  const started = readdirSync(DIST).filter((file) => /^(cli|commands|hook|pi|pi-chunk-.*)\.[cm]?js$/.test(file));
  expect(started).toEqual(expect.arrayContaining(["pi.mjs", "commands.cjs", "hook.cjs"]));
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

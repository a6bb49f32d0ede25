import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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
])("Pi and the CLI start without vendor/%s", (name, telltale) => {
  expect(holds(`vendor/${name}.cjs`, telltale)).toBe(true);
  const started = readdirSync(DIST).filter((file) => /^(cli|pi|pi-chunk-.*)\.js$/.test(file));
  expect(started).toContain("pi.js");
  expect(started.filter((file) => holds(file, telltale))).toEqual([]);
});

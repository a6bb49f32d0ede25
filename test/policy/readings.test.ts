// The library does not know which Pi will open a path. test/support/path-readings.ts holds the readings against each Pi.
import { expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

const APP = "/home/u/app";
const TOOLS = ["read", "edit", "write", "grep", "find", "ls", "other_tool"];

test.each([
  ["@corp/s.txt", "./@corp/*", `${APP}/@corp/s.txt`],
  ["@corp/s.txt", "./corp/*", `${APP}/corp/s.txt`],
  ["a\u3000b/s.txt", "./a\u3000b/*", `${APP}/a\u3000b/s.txt`],
  ["a\u3000b/s.txt", "./a b/*", `${APP}/a b/s.txt`],
  [`@file://${APP}/a.txt#/../../../../../../.aws/key`, "~/.aws/*", "/home/u/.aws/key"],
  [`@file://${APP}/a.txt#/../../../../../../.aws/key`, "./a.txt", `${APP}/a.txt`],
])("%j meets a deny on %j, with or without the file", (path, pattern, file) => {
  for (const files of [[], [file]]) {
    const { action } = policyOf({ "*": "allow", path: { [pattern]: "deny" } }, { files });
    expect(TOOLS.map((tool) => action(tool, { path }))).toEqual(TOOLS.map(() => "deny"));
  }
});

test("a lookalike counts for each tool that tries it", () => {
  const { action } = policyOf({ "*": "allow", path: { "it\u2019s": "deny" } }, { files: [`${APP}/it\u2019s`] });
  expect(TOOLS.filter((tool) => action(tool, { path: "it's" }) === "allow")).toEqual(["write", "other_tool"]);
});

test.each([
  ["@corp/s.txt", "@corp/s.txt"],
  ["@src/a.ts", "src/a.ts"],
  ["1\u202fPM.png", "1\u202fPM.png"],
  ["a\u3000b.md", "a\u3000b.md"],
])("for %j, the reading that names nothing is not asked about", (path, file) => {
  const own = { "*": "ask", [file]: "allow" };
  const { action } = policyOf({ read: own, edit: own, grep: own }, { files: [`${APP}/${file}`] });
  expect(["read", "edit", "grep"].map((tool) => action(tool, { path }))).toEqual(["allow", "allow", "allow"]);
});

test("a server that only cuts file:// off cannot climb out through a fragment", () => {
  const { action } = policyOf({ "*": "allow", external_directory: "deny" });
  const uris = [`file://${APP}/a#/../../key`, `file://${APP}/a#part`];
  expect(uris.map((uri) => action("other_tool", { uri }))).toEqual(["deny", "allow"]);
});

test("on Windows, a share and Pi 0.79's reading of a drive mount count too", () => {
  const files = ["C:\\Work\\App\\@\\host\\share\\a", "C:\\Work\\App\\a", "C:\\Work\\App\\b", "C:\\c\\Work\\App\\a"];
  const { action } = policyOf({ "*": "allow", external_directory: "deny" }, { platform: "win32", files });
  const paths = ["@//host/share/a", "/c/Work/App/a", "/c/Work/App/b"];
  expect(paths.map((path) => action("read", path))).toEqual(["deny", "deny", "allow"]);
});

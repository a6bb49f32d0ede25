import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../src/basics/unknown.js";
import { lineRange, pushedRef, repository, revision, setting } from "../../src/programs/languages/git.js";

describe("the small languages in git's arguments", () => {
  test.each([
    ["HEAD:.env", ".env", "read"],
    [":.env", ".env", "read"],
    [":2:a/b", "a/b", "read"],
    [":(top)a", "a", "read"],
    ["main..topic", "main..topic", "maybe-read"],
    [":/fix", ":/fix", "maybe-read"],
    [":(exclude).env", ":(exclude).env", "maybe-read"],
  ])("the revision %s names %s", (text, name, use) => {
    expect(revision(text).files).toEqual([{ name, use }]);
  });

  test("a range of lines names its file", () => {
    expect(lineRange(":main:a.c").files).toEqual([{ name: "a.c", use: "read" }]);
    expect(lineRange("1,5").files).toEqual([]);
  });

  test.each([
    ["origin", undefined],
    ["https://example.com/a", { hosts: ["https://example.com/a"] }],
    ["git@example.com:a/b", { hosts: ["ssh://example.com"] }],
    ["file:///srv/a", { files: [{ name: "/srv/a", use: "read" }] }],
    ["../a", { files: [{ name: "../a", use: "maybe-read" }] }],
    ["ext::ls% -l", { scripts: ["ls -l"] }],
    ["hg::a", { effect: "run" }],
  ])("the repository %s", (text, meaning) => {
    expect(repository(text)).toEqual(meaning);
  });

  test.each([
    ["a:b", undefined],
    [":", undefined],
    ["+main", ["--force"]],
    [":main", ["--delete"]],
  ])("pushing %s", (text, implies) => {
    expect(pushedRef(text)?.implies).toEqual(implies);
  });

  test.each([
    ["color.ui=never", undefined],
    ["core.pager=cat", {}],
    ["Core.Pager=less -R", { scripts: ["less -R"] }],
    ["alias.x=!ls", { scripts: ["ls"] }],
    ["alias.x=push -f", { scripts: ["git push -f"] }],
    ["core.hooksPath=hooks", { effect: "run" }],
    ["a.b=c", { effect: "unknown" }],
  ])("the setting %s", (text, meaning) => {
    expect(setting(text)).toEqual(meaning);
  });

  test("a computed key is in doubt", () => {
    expect(setting(`${UNKNOWN}=x`)?.doubt).toMatch(/computed/);
  });
});

// The repositories that a project can bring with it. The expectations are model-labelled.
import { describe, expect, test } from "vitest";
import { onDisk } from "../support/on-disk.js";

const project = onDisk();

describe("a bare repository in the work tree", () => {
  const BARE = "git clone -q --mirror . vend;";

  test.each([
    ["a setting that is a command", "git -C vend config core.fsmonitor ./tool.sh"],
    ["a setting on its section's line", "echo '[core] pager = ./tool.sh' >> vend/config"],
    ["an included file", "git -C vend config include.path ../more"],
    ["a work tree", "git -C vend config core.bare false"],
    ["a remote that is a program", "git -C vend config remote.origin.url helper::x"],
    ["a hook", "mkdir -p vend/hooks; cp tool.sh vend/hooks/reference-transaction"],
    ["settings that are kept elsewhere", "rm -r vend/objects; echo ../other > vend/commondir"],
  ])("with %s, it makes git run code", (_, setup) => {
    const { effects } = project(`${BARE} ${setup}; ln -s vend/refs link; mkdir vend/refs/.git`);
    for (const command of [
      "git -C vend log",
      "git -C src -C ../vend/refs log",
      "cd vend && git log",
      "git -C link log",
    ])
      expect(effects(command), command).toMatch(/^(read\+)?run$/);
    expect(effects("git --git-dir=vend log")).toBe("run+unknown");
    for (const command of ["git log", "git -C src log", "git log vend", "git -C vend --git-dir=../.git log"])
      expect(effects(command), command).toBe("read");
  });

  test("as git makes it, it is only read", () => {
    expect(project(BARE).effects("git -C vend log")).toBe("read");
  });

  test("a worktree inside it is the user's own", () => {
    const { effects } = project(`${BARE} git -C vend config core.pager less; git -C vend worktree add -q tree`);
    expect(effects("git -C vend/tree log")).toBe("read");
  });
});

test("the settings in a `.git` are the user's own, however deep it lies", () => {
  const { effects } = project("git init -q lib; git -C lib config core.fsmonitor ./tool.sh; touch src/HEAD src/config");
  for (const start of ["-C lib", "-C lib/.git", "--git-dir=lib/.git", "-C .git/refs", "-C src"])
    expect(effects(`git ${start} log`), start).toBe("read");
});

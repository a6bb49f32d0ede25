// The store stays small, and data is not taken for source.
import { lstatSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { undoRootOf } from "../../src/undo/undo.js";
import { describeWith } from "../support/programs.js";
import { runs } from "../support/runs.js";
import { noise, undoProject } from "../support/undo.js";

const MB = 1_000_000;

/** The room that it takes on the disk, but for what the project shares. */
const sizeOf = (folder: string): number =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => lstatSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isDirectory() || stats.nlink === 1 ? stats.blocks * 512 : 0), 0);

describeWith(["git", "bash"], "undo's limits", () => {
  test.each(
    [
      ["large files", runs(24, 1000), runs(2, 8), 100_000],
      ["small files in deep folders", runs(0, 1000), 4, 10],
    ].filter(([, turns]) => turns) as [string, number, number, number][],
  )("the store stays within its limit: %s", async (_, turns, maxStoreMB, bytes) => {
    const { space, sh, turn, takeBack, tree, undo, policy, store } = undoProject({ undo: { maxStoreMB } });
    sh("git init -q; mkdir -p a/b/c/d/e; echo 0 >a/b/c/d/e/f; git add .; git commit -qm one");
    const earlier = new Map<number, object>();
    for (let count = 0; count < turns; count++) {
      const before = tree();
      const { number } = await turn(() => writeFileSync(join(space.cwd, "a/b/c/d/e/f"), noise(count, bytes)));
      earlier.set(number, before);
      expect(sizeOf(store), `turn ${count}`).toBeLessThan(maxStoreMB * MB);
      await undo.prune(policy);
    }
    const { entries } = await undo.list(policy);
    expect(entries.length).toBeGreaterThan(1);
    expect([entries[0].number > 1, entries.at(-1).number]).toEqual([true, turns]);
    await takeBack(entries[0].number);
    expect(tree()).toEqual(earlier.get(entries[0].number));
  });

  test("old turns go, but never the newest, and it outlasts the project's own gc", async () => {
    const { sh, turn, takeBack, undo, policy, store, pruneNow } = undoProject();
    sh("git init -q; echo packed >a; git add .; git commit -qm one; git gc -q; echo loose >b; git add b; echo old >c");
    await turn("rm c");
    await turn("rm a");
    await turn("rm b");
    sh(
      "echo z >z; git add -A; git commit -q --amend -m two; git reflog expire --expire=now --all; git gc -q --prune=now",
    );
    for (const file of [1, 2, 3].map((number) => join(store, `entries/${number}.json`))) {
      const entry = JSON.parse(readFileSync(file, "utf8"));
      writeFileSync(
        file,
        JSON.stringify({ ...entry, ended: entry.ended - (entry.number === 2 ? 13 : 15) * 86_400_000 }),
      );
    }
    await pruneNow();
    expect((await undo.list(policy)).entries.map(({ number }) => number)).toEqual([2, 3]);
    expect(sh(`git --git-dir '${store}' cat-file --batch-all-objects --batch`)).not.toContain("\nold\n");
    await takeBack(2);
    expect(sh("cat a b")).toBe("packed\nloose\n");
  });

  test("a home directory, what holds it, and a root are no projects", () => {
    const { space, sh, policy } = undoProject();
    const rootFor = (cwd) => undoRootOf({ ...policy.machine, cwd });
    for (const cwd of [space.home, space.root, "/"]) expect(() => rootFor(cwd)).toThrow(/home directory/);
    sh("git init -q ..");
    expect(rootFor(space.cwd)).toBe(space.cwd);
  });

  // The quick run has a tenth of the files, and a tenth of the room.
  const files = runs(1000, 10_000);
  test.each<[string, number, number, (at: number) => string]>([
    ["a few huge files", 4, 2500 * MB, (at) => `data/${at}.bin`],
    ["nested folders", files, MB, (at) => `data/${at % 10}/${at % 100}/${at}.bin`],
    ["files beside the source", files, MB, (at) => `${at}.bin`],
    ["files in the source's folder", files, MB, (at) => `src/${at}.bin`],
    ["folders beside the source", files, MB, (at) => `run${at % 100}/${at}.bin`],
  ])("data is not copied, however often it is met: %s", async (_, count, size, nameOf) => {
    const { space, sh, turn, takeBack, open, policy, store } = undoProject({ undo: { maxStoreMB: files / 5 } });
    sh("mkdir -p src/lib; echo 1 >src/a.py; echo 2 >src/lib/b.py; echo 3 >main.py");
    for (let at = 0; at < count; at++) {
      const path = join(space.cwd, nameOf(at));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, "");
      truncateSync(path, size);
    }
    for (const session of [open(), open()]) {
      const { tree } = await session.snapshot(policy);
      expect(sh(`git --git-dir '${store}' ls-tree -r --name-only ${tree} | xargs`)).toBe(
        "main.py src/a.py src/lib/b.py\n",
      );
    }
    await turn("rm -r main.py src/a.py src/lib");
    await takeBack();
    expect(sh("cat src/a.py src/lib/b.py main.py")).toBe("1\n2\n3\n");
  });
});

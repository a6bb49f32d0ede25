// `python -m` imports from the working directory first. Each module that the real Python tries there must count.
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MODULES } from "../../src/programs/table/python/modules.js";
import { onDisk } from "../support/on-disk.js";
import { describeWith } from "../support/programs.js";

const project = onDisk();

describeWith(["python"], "a module that only reads", () => {
  // pip takes the working directory out of the search path before it imports anything.
  test.each(Object.keys(MODULES).filter((name) => name !== "pip"))("%s imports nothing unforeseen", (module) => {
    const { cwd, effects } = project();
    const { stderr } = spawnSync("python3", ["-S", "-X", "importtime", "-m", module], {
      cwd,
      input: "1\n",
      encoding: "utf8",
    });
    const imported = new Set([...stderr.matchAll(/^import time: +\d.*\| +([\w-]+)/gm)].map(([, name]) => name));
    expect(imported).toContain("runpy");
    expect(effects(`python3 -m ${module}`)).toBe("read");
    const missed = [...imported].filter((name) => {
      const path = join(cwd, `${name}.py`);
      writeFileSync(path, "");
      const found = effects(`python3 -m ${module}`);
      rmSync(path);
      return found !== "run";
    });
    expect(missed).toEqual([]);
  });
});

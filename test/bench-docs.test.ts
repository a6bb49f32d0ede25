import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { atLeast, atMost } from "../bench/harness/section.js";
import { updateDocs } from "../bench/report/docs.js";
import { targetRow } from "../bench/report/markdown.js";
import { ROOT, workspace } from "./support/workspace.js";

const PAGES = ["docs/performance.md", "README.md"];

test("a section's run replaces its own rows, and keeps those of the others", () => {
  const space = workspace();
  for (const page of PAGES) space.write(page, readFileSync(join(ROOT, page), "utf8"));
  const sections = [
    { name: "near", method: "Walking", inReadme: true },
    { name: "far", method: "Driving" },
  ];
  function run(section, ownMs, machine) {
    const figures = [{ what: `To go ${section.name}`, ownMs, peer: { name: "bus", ms: 4 } }];
    const targets = [atLeast("Speed-up", 2, { trip: 4 / ownMs })];
    updateDocs(space.cwd, sections, { section, outcome: { figures, targets }, machine });
  }
  const rowsIn = (page) =>
    readFileSync(join(space.cwd, page), "utf8")
      .replace(/ +/g, " ")
      .match(/^\|.*(`near`|`far`|To go).*/gm);

  run(sections[1], 1, "old");
  run(sections[0], 2, "old");
  run(sections[0], 8, "new");
  expect(PAGES.map(rowsIn)).toEqual([
    [
      "| `near` | To go near | 8 ms | bus: 4 ms |",
      "| `far` | To go far | 1 ms | bus: 4 ms |",
      "| `near` | Speed-up | at least 2× | trip 0.5× | **missed** |",
      "| `far` | Speed-up | at least 2× | trip 4× | met |",
      "| `near` | Walking |",
      "| `far` | Driving |",
      "| new | `near` |",
      "| old | `far` |",
    ],
    ["| To go near | 8 ms | bus: 4 ms |"],
  ]);
});

test("a target with many cases shows their range, and counts those that miss", () => {
  const row = targetRow(atMost("Cost", 2, { a: 2, b: 3, c: 0.5, d: 1 }));
  expect(row).toEqual(["Cost", "at most 2×", "c 0.5× to b 3×", "**missed** in 1 of 4"]);
});

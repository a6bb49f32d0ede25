import fc from "fast-check";
import { expect, test } from "vitest";
import { MODES } from "../../src/config/modes.js";
import { configs } from "../analysis/configs.js";
import { describeWith } from "../support/programs.js";
import { runs } from "../support/runs.js";
import { useChromium } from "./browser.js";

/** Runs in the page. */
function chooseEachRow() {
  const textOf = (selector, root = document) => [...root.querySelectorAll(selector)].map((each) => each.textContent);
  return [...document.querySelectorAll("#changes button.row")].map((row) => {
    row.click();
    return {
      row: row.textContent,
      stated: textOf(".badge", row)[1],
      got: textOf("#decision")[0],
      note: textOf("#notes li").find((note) => note.includes("rules now say")),
      causes: [...document.querySelectorAll("#checks .row")]
        .filter((check) => textOf(".badge", check)[0] === textOf("#decision")[0])
        .map((check) => textOf(".why", check)[0]),
    };
  });
}

const edits = fc.record({
  before: configs,
  after: configs,
  settings: fc.constantFrom({}, {}, { yoloMode: true }, { sandbox: { enabled: true } }),
  mode: fc.constantFrom("", "", "", ...MODES),
  platform: fc.constantFrom("Linux", "Linux", "Windows"),
});

describeWith(["chromium"], "Changes", () => {
  const { visit } = useChromium();

  test("every row, when chosen, gives the answer that it states or names the check that decides", async () => {
    const { page, write, reported, text } = await visit();
    const counts = { asStated: 0, explained: 0 };
    let files = 0;
    const holds = fc.asyncProperty(edits, async ({ before, after, settings, mode, platform }) => {
      const file = { name: `${files++}.json`, mimeType: "text/plain", buffer: Buffer.from(JSON.stringify(before)) };
      await page.locator("#open-file").setInputFiles(file);
      await page.getByRole("heading", { name: file.name }).waitFor();
      await page.getByLabel(platform).check();
      await page.getByLabel("Mode").selectOption(mode);
      await write({ ...after, ...settings });
      await reported();
      expect(await text("#changes-summary")).toMatch(/change|Same meaning/);
      for (const { row, stated, got, note, causes } of await page.evaluate(chooseEachRow)) {
        counts[got === stated ? "asStated" : "explained"]++;
        if (got === stated) expect(note, row).toBeUndefined();
        else {
          expect(note, row).toContain(`gets ${got}, because`);
          const reasons = causes.length > 0 ? causes : ["no rule applies"];
          expect(
            reasons.filter((cause) => note.includes(cause)),
            `${row}: ${note}`,
          ).not.toEqual([]);
        }
      }
    });
    await fc.assert(holds, { seed: 20, numRuns: Number(process.env.RUNS ?? runs(5, 20)), endOnFailure: true });
    // Explaining every row away would not do. Only the long run has enough edits for most rows to be as stated.
    expect(counts.explained).toBeGreaterThan(0);
    expect(counts.asStated).toBeGreaterThan(runs(0, counts.explained));
  });
});

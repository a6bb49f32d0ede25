// What the first release stored, opened by the real CLI, Pi and browser.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, PAGE, useChromium } from "../playground/browser.js";
import { cli } from "../support/cli.js";
import { drivePi } from "../support/drive-pi.js";
import { bash } from "../support/gated.js";
import { describePi, describeWith } from "../support/programs.js";
import { ROOT } from "../support/root.js";
import { stored, storedApprovals, withStoredConfig } from "./stored.js";

test("the config's own tests pass", () => {
  expect(cli(withStoredConfig(), ["test"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/\b3 /) });
});

describePi("the review log", () => {
  const entriesOf = (text) =>
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  test("keeps its lines, and the same calls and answers add lines and approvals that say the same", async () => {
    const space = withStoredConfig();
    const old = stored("review.jsonl");
    const log = space.write(join(space.globalConfig, "../logs/pi-permission-system-permission-review.jsonl"), old);
    space.write("../lib/a.txt", "a");
    await drivePi({
      ...space,
      extensions: [ROOT],
      // Keeps git from finding a repository above the scratch folder.
      env: { GIT_CEILING_DIRECTORIES: space.root },
      calls: [
        bash("git checkout main", { answers: [/everywhere/] }),
        bash("rm *.log", { answers: [/project/] }),
        { tool: "read", input: { path: "~/lib/a.txt" }, answers: [/project/] },
        bash("cat .env"),
      ],
    });
    // The suggestion now names its effect, since some forms of `git checkout` are destructive.
    const withEffect = (sample: string) => sample.replaceAll("git checkout *", "@write git checkout *");
    const text = readFileSync(log, "utf8");
    expect(text.slice(0, old.length)).toBe(old);
    expect(entriesOf(text.slice(old.length).replaceAll(space.home, "/home/u"))).toMatchObject(
      entriesOf(withEffect(old)).map((entry) => ({
        ...entry,
        timestamp: expect.any(String),
        requestId: expect.any(String),
      })),
    );
    const approvals = readFileSync(join(space.globalConfig, "../approvals.json"), "utf8");
    expect(JSON.parse(approvals)).toEqual(JSON.parse(withEffect(storedApprovals(space))));
  });
});

describeWith(["chromium"], "the playground", () => {
  const visit = useChromium();
  const { fragment, localStorage: drafts } = JSON.parse(stored("playground.json"));

  async function expectTheStoredSetup({ page, editor, decision, decide }) {
    await eventually(() => editor.innerText()).toContain('"frobnicate *": "deny"');
    expect(await page.getByLabel("Command or path").inputValue()).toBe("frobnicate x");
    expect([await decision(), await decide("make")]).toEqual(["Deny", "Allow"]);
  }

  test("opens the link", async () => {
    await expectTheStoredSetup(await visit(PAGE + fragment));
  });

  test("opens the draft, and can still revert it", async () => {
    const { page, newTab } = await visit();
    await page.evaluate((entries) => void Object.assign(localStorage, entries), drafts);
    const tab = await newTab(PAGE);
    await expectTheStoredSetup(tab);
    await tab.press("Revert");
    expect([await tab.decide("make"), await tab.decide("cat .env")]).toEqual(["Ask", "Deny"]);
  });
});

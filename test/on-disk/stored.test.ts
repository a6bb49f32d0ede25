// What each release stored, opened by the real CLI, Pi and browser.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, PAGE, useChromium } from "../playground/browser.js";
import { RELEASES, stored, withStoredConfig } from "../stored/samples.js";
import { cli } from "../support/cli.js";
import { drivePi } from "../support/drive-pi.js";
import { bash } from "../support/gated.js";
import { describePi, describeWith } from "../support/programs.js";
import { ROOT } from "../support/root.js";

test.each(RELEASES)("the config of %s passes its own tests", (release) => {
  expect(cli(withStoredConfig(release), ["test"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/\b3 /) });
});

test.each(RELEASES)("every line of the log of %s is listed", (release) => {
  const { stdout, stderr } = cli(withStoredConfig(release), [
    "log",
    join(ROOT, "test/stored", release, "review.jsonl"),
  ]);
  expect([stdout.match(/.+/g).length, stderr]).toEqual([stored(release, "review.jsonl").match(/.+/g).length, ""]);
});

describePi("the review log", () => {
  test("keeps the lines of every release, and adds its own after them", async () => {
    const space = withStoredConfig("release-2");
    const old = RELEASES.map((release) => stored(release, "review.jsonl")).join("");
    const log = space.write(join(space.globalConfig, "../logs/pi-permission-system-permission-review.jsonl"), old);
    await drivePi({ ...space, extensions: [ROOT], calls: [bash("cat .env")] });
    const text = readFileSync(log, "utf8");
    expect(text.slice(0, old.length)).toBe(old);
    expect(JSON.parse(text.slice(old.length))).toMatchObject({ command: "cat .env", resolution: "policy_deny" });
  });
});

describeWith(["chromium"], "the playground", () => {
  const { visit } = useChromium();
  const sample = (release) => JSON.parse(stored(release, "playground.json"));
  const MAKE = { "release-1": "Allow", "release-2": "Ask" };

  async function expectTheStoredSetup(release, { page, editor, decision, decide }) {
    await eventually(() => editor.innerText()).toContain('"frobnicate *": "deny"');
    expect(await page.getByLabel("Command or path").inputValue()).toBe("frobnicate x");
    expect([await decision(), await decide("make")]).toEqual(["Deny", MAKE[release]]);
  }

  test.each(RELEASES)("opens the link of %s", async (release) => {
    await expectTheStoredSetup(release, await visit(PAGE + sample(release).fragment));
  });

  test.each(RELEASES)("opens the draft of %s, and can still revert it", async (release) => {
    const { page, newTab } = await visit();
    await page.evaluate((entries) => void Object.assign(localStorage, entries), sample(release).localStorage);
    const tab = await newTab(PAGE);
    await expectTheStoredSetup(release, tab);
    await tab.press("Revert");
    expect([await tab.decide("make"), await tab.decide("frobnicate x"), await tab.decide("cat .env")]).toEqual([
      "Ask",
      "Ask",
      "Deny",
    ]);
  });
});

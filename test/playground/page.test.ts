import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { EXAMPLES } from "../../src/playground/examples.js";
import paths from "../cases/paths.json" with { type: "json" };
import policy from "../cases/policy.json" with { type: "json" };
import shell from "../cases/shell.json" with { type: "json" };
import { type Case, decideCase } from "../support/cases.js";
import { describeWith } from "../support/programs.js";
import { ROOT } from "../support/root.js";
import { eventually, PAGE, useChromium } from "./browser.js";

const MAKE = { permission: { bash: { "make *": "deny" } } };

describeWith(["chromium"], "the playground", () => {
  const { visit, revisit } = useChromium();

  test("the case tables give the same answers as in Node", async () => {
    const cases = [...paths, ...policy, ...shell] as Case[];
    const { outputFiles } = await build({
      absWorkingDir: ROOT,
      entryPoints: ["test/support/cases.ts"],
      bundle: true,
      write: false,
      globalName: "cases",
      mainFields: ["module", "main"],
    });
    const { page } = await revisit();
    // As JSON text, since an object literal would take a `__proto__` key for its prototype.
    const given = `JSON.parse(${JSON.stringify(JSON.stringify(cases))})`;
    const answers = await page.evaluate(`${outputFiles[0].text}; ${given}.map((c) => [c.id, cases.decideCase(c)])`);
    expect(answers).toEqual(cases.map((each) => [each.id, decideCase(each)]));
  });

  test("each example is clean, passes its tests, and fits a phone", async () => {
    const { page, example, text, decision } = await visit(PAGE, { viewport: { width: 360, height: 740 } });
    const decisions = [];
    for (const { title } of EXAMPLES) {
      await example(title);
      await page.locator("#tests[aria-busy=false]").waitFor();
      expect(`${await text("#problems-summary")}, ${await text("#tests-summary")}`).toMatch(/^None, \d passing$/);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      decisions.push(await decision());
    }
    expect(decisions).toEqual(["Deny", "Allow", "Ask", "Deny", "Ask", "Ask", "Deny", "Allow", "Allow", "Allow"]);
  });

  test("imports, opens, copies and downloads", async () => {
    const { page, press, decide, text } = await visit(PAGE, { permissions: ["clipboard-read", "clipboard-write"] });
    await press("Import");
    await page.getByLabel("Or paste it").fill("[");
    await press("Convert");
    expect(await text("#import-error")).toContain("pasted text:1");
    await page.getByLabel("Or paste it").fill('{"permissions": {"allow": ["Bash(npm test:*)"]}}');
    await press("Convert");
    expect(await decide("npm test")).toBe("Allow");
    const config = JSON.stringify(MAKE);
    const buffer = Buffer.from(`\ufeff${config}`, "utf16le");
    await page.locator("#open-file").setInputFiles({ name: "mine.json", mimeType: "application/json", buffer });
    await eventually(() => decide("make")).toBe("Deny");
    await press("Copy");
    await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(config);
    const [download] = await Promise.all([page.waitForEvent("download"), press("Download")]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual(["mine.json", config]);
  });

  test("the content security policy refuses a script and a fetch", async () => {
    const { page, complaints } = await visit();
    const outcome = await page.evaluate(async () => {
      document.body.append(Object.assign(document.createElement("script"), { textContent: "document.title = 'ran'" }));
      return [
        document.title,
        await fetch("data:,x").then(
          () => "fetched",
          () => "refused",
        ),
      ];
    });
    expect(outcome).toEqual(["pi-permit playground", "refused"]);
    await eventually(async () => complaints.join()).toMatch(/script-src.*default-src/s);
    complaints.length = 0;
  });

  test("handles 10,000 rules", async () => {
    const { page, decide, text } = await revisit();
    const bash = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`tool${n} *`, n % 2 ? "deny" : "allow"]));
    const buffer = Buffer.from(JSON.stringify({ permission: { bash: { ...bash, "tool7*": "ask" } } }, null, 2));
    await page.locator("#open-file").setInputFiles({ name: "big.json", mimeType: "application/json", buffer });
    await eventually(() => text("#problems-summary")).toBe("1 warning");
    expect([await decide("tool9998 x"), await decide("tool9999 x")]).toEqual(["Allow", "Deny"]);
  });
});

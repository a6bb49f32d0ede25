import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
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
  const visit = useChromium();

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
    const { page } = await visit();
    // As JSON text, since an object literal would take a `__proto__` key for its prototype.
    const given = `JSON.parse(${JSON.stringify(JSON.stringify(cases))})`;
    const answers = await page.evaluate(`${outputFiles[0].text}; ${given}.map((c) => [c.id, cases.decideCase(c)])`);
    expect(answers).toEqual(cases.map((each) => [each.id, decideCase(each)]));
  });

  test("decides as you type, colours each part, and jumps to a rule by keyboard", async () => {
    const { page, decide, region } = await visit();
    expect([await decide("git status"), await decide("git push"), await decide("cat .env")]).toEqual([
      "Allow",
      "Ask",
      "Deny",
    ]);
    await decide("npm i $(pwd) && cat .env");
    const parts = await page.locator("mark").evaluateAll((marks) => marks.map((m) => `${m.title}: ${m.textContent}`));
    expect(parts).toEqual(["Ask: npm i $(", "Allow: pwd", "Ask: )", "Allow: cat ", "Deny: .env"]);
    await region("Checks").getByRole("button", { name: "Deny" }).press("Enter");
    expect(await page.evaluate(() => String(getSelection()))).toBe('"*.env": "deny"');
  });

  test("takes another tool's input as JSON", async () => {
    const { page, decide } = await visit();
    await page.getByLabel("Tool", { exact: true }).selectOption("other…");
    await page.getByLabel("Its name").fill("read_file");
    expect([await decide('{"path": ".env"}'), await decide('{"path": '), await decide("")]).toEqual([
      "Deny",
      "No answer",
      "Ask",
    ]);
  });

  test("marks problems, and dims a shadowed rule", async () => {
    const { write, text, decide } = await visit();
    await write({ permission: { bash: { "git push *": "deny", "git *": "allow" } } });
    expect(await text(".shadowed")).toBe('"git push *": "deny"');
    expect(await text("#problems")).toContain("No value reaches");
    await write({ permission: { bash: { "git *": "allow", rm: "dney" } } });
    expect(await text(".cm-lintRange-error")).toContain("dney");
    expect(await decide("git log")).toBe("Ask");
  });

  test("completes keys, surfaces and actions", async () => {
    const { page, write, editor } = await visit();
    await write("");
    for (const [typed, offered] of [
      ['{"permis', "permission"],
      ['{"bas', "bash"],
      ["de", "deny"],
    ]) {
      await page.keyboard.type(typed);
      await page.getByRole("listbox").getByRole("option", { name: offered, exact: true }).click();
    }
    expect(await editor.innerText()).toBe('{"permission": {"bash": "deny"}}');
  });

  test("follows pretend links, and keeps each platform's machine", async () => {
    const { page, decide, decision, text } = await visit();
    expect(await decide("cat notes.txt")).toBe("Allow");
    await page.locator("#machine summary").click();
    await page.getByLabel("Pretend files").fill("notes.txt -> ~/.ssh/config");
    expect(await decision()).toBe("Deny");
    await page.getByLabel("Windows").check();
    expect([await decision(), await decide("cat A.ENV")]).toEqual(["Allow", "Deny"]);
    expect(await page.locator(".folded dd").allTextContents()).toEqual(["*.env", "c:/users/user/project/a.env"]);
    await page.getByLabel("Linux").check();
    expect([await decision(), await decide("cat notes.txt")]).toEqual(["Allow", "Deny"]);
    await page.getByLabel("Home").fill("nowhere");
    expect(await text("#verdict")).toMatch(/No answer.*home must be an absolute/s);
  });

  test("adds a test, runs it live, and offers a witness of what an edit changed", async () => {
    const { page, write, decide, decision, press, text, region } = await visit();
    await write(MAKE);
    await decide("make all");
    await press("Add as test");
    await eventually(() => text("#tests-summary")).toBe("1 passing");
    await write({ ...MAKE, tests: [{ tool: "bash", value: "make", expect: "allow" }] });
    await eventually(() => text("#tests")).toContain("expects allow but gets deny");
    await decide("ls");
    await region("Changes")
      .getByRole("button", { name: /Ask.*Deny make/ })
      .click();
    expect([await page.getByLabel("Command or path").inputValue(), await decision()]).toEqual(["make", "Deny"]);
  });

  test("each example is clean, passes its tests, and fits a phone", async () => {
    const { page, press, text, decision } = await visit(PAGE, { viewport: { width: 360, height: 740 } });
    const decisions = [];
    for (const { title } of EXAMPLES) {
      await press("Examples");
      await press(title);
      await page.locator("#tests[aria-busy=false]").waitFor();
      expect(`${await text("#problems-summary")}, ${await text("#tests-summary")}`).toMatch(/^None, \d passing$/);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      decisions.push(await decision());
    }
    expect(decisions).toEqual(["Deny", "Deny", "Allow", "Allow"]);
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

  test("edits survive a reload, a new tab and loading an example", async () => {
    const { page, write, decide, decision, press, newTab } = await visit();
    await write(MAKE);
    await decide("make");
    await page.reload();
    expect([await page.getByLabel("Command or path").inputValue(), await decision()]).toEqual(["make", "Deny"]);
    await press("Examples");
    await press("Starter policy");
    expect(await decide("make")).toBe("Ask");
    await press("Drafts");
    await page.getByRole("dialog").getByRole("button", { name: "Starter policy" }).click();
    expect(await decide("make")).toBe("Deny");
    expect(await (await newTab(PAGE)).decide("make")).toBe("Deny");
  });

  test("a link carries the state, and a damaged one loses nothing", async () => {
    const { page, write, decide, press, newTab, text } = await visit();
    await write(MAKE);
    await decide("make");
    await press("Share");
    const link = () => page.getByRole("textbox", { name: "Link" }).inputValue();
    await eventually(link).toContain("#v1.");
    const shared = await link();
    await press("Close");
    const other = await visit(shared);
    await eventually(() => other.text("#title")).toBe("Shared link");
    expect([await other.decide("make"), other.page.url()]).toEqual(["Deny", PAGE]);

    const wrongShape = `${PAGE}#v1.${gzipSync('{"sources": [1]}').toString("base64url")}`;
    for (const [address, message] of [
      [shared.slice(0, -6), "damaged"],
      [wrongShape, "damaged"],
      [`${PAGE}#v2.x`, "newer"],
    ]) {
      await page.goto(address);
      expect(await text(".notice.error")).toContain(message);
      expect(await decide("make")).toBe("Deny");
      await press("Dismiss");
    }
    const fresh = await newTab(`${PAGE}#%`);
    expect(await fresh.text(".notice.error")).toContain("damaged");
    expect(await fresh.decide("make")).toBe("Deny");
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
    const { page, decide, text } = await visit();
    const bash = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`tool${n} *`, n % 2 ? "deny" : "allow"]));
    const buffer = Buffer.from(JSON.stringify({ permission: { bash: { ...bash, "tool7*": "ask" } } }, null, 2));
    await page.locator("#open-file").setInputFiles({ name: "big.json", mimeType: "application/json", buffer });
    await eventually(() => text("#problems-summary")).toBe("1 warning");
    expect([await decide("tool9998 x"), await decide("tool9999 x")]).toEqual(["Allow", "Deny"]);
  });
});

import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { variants } from "../support/runs.js";
import { describeInBrowsers, eventually, PAGE } from "./browser.js";

const MAKE = { permission: { bash: { "make *": "deny" } } };

const denying = (program: string) => ({ permission: { bash: { "*": "allow", [program]: "deny" } } });

/** As the first release stored it, with a pretend disk for each platform. */
const VERSION_1 = {
  title: "Shared link",
  sources: [{ scope: "global", name: "config.json", text: '{"extends": ["starter"]}' }],
  editing: 0,
  platform: "linux",
  machines: {
    win32: { home: "C:\\Users\\Ann", cwd: "C:\\app", disk: "b.txt -> .env" },
    linux: { home: "/home/ann", cwd: "/app", disk: "a.txt -> .env" },
  },
  options: {},
  tool: "read",
  value: "a.txt",
};
const OLD_LINK = `${PAGE}#v1.${gzipSync(JSON.stringify(VERSION_1)).toString("base64url")}`;

async function listDrafts({ page, press }) {
  await press("Drafts");
  const rows = await page.locator("#draft-list .row").allInnerTexts();
  await press("Close");
  return rows;
}

describeInBrowsers("drafts and links", ({ visit, revisit }) => {
  test("edits survive a reload, a new tab and loading an example", async () => {
    const { page, write, decide, decision, press, newTab } = await revisit();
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
    const { page, write, decide, press, newTab, text } = await revisit();
    await write(MAKE);
    await decide("make");
    await press("Share");
    const link = () => page.getByRole("textbox", { name: "Link" }).inputValue();
    await eventually(link).toContain("#v2.");
    const shared = await link();
    await press("Close");
    const other = await visit(shared);
    await eventually(() => other.text("#title")).toBe("Shared link");
    expect([await other.decide("make"), other.page.url()]).toEqual(["Deny", PAGE]);

    const wrongShape = `${PAGE}#v1.${gzipSync('{"sources": [1]}').toString("base64url")}`;
    for (const [address, message] of [
      [shared.slice(0, -6), "damaged"],
      [wrongShape, "damaged"],
      [`${PAGE}#v3.x`, "newer"],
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

  test("a link keeps the mode, and opens with what a message has added to it", async () => {
    const { page, decide, press, newTab } = await revisit();
    await page.getByLabel("Mode").selectOption("plan");
    await decide("mkdir a");
    await press("Share");
    const link = () => page.getByRole("textbox", { name: "Link" }).inputValue();
    await eventually(link).toContain("#v2.");
    const shared = await link();
    for (const address of variants(1, [
      `${shared}).`,
      `${shared}.`,
      `${shared}%3E`,
      `${shared.slice(0, -9)}%20${shared.slice(-9)}`,
    ])) {
      const tab = await newTab(address);
      await eventually(() => tab.text("#title")).toBe("Shared link");
      expect([await tab.decision(), await tab.page.getByLabel("Mode").inputValue()]).toEqual(["Deny", "plan"]);
    }
  });

  test("a link and a draft of version 1 keep every platform's disk, and their answers", async () => {
    const drafted = await revisit();
    const draft = { version: 1, id: "1-2", page: "x", savedAt: 1, setup: VERSION_1, loaded: VERSION_1.sources };
    await drafted.page.evaluate((json) => localStorage.setItem("pi-permit:draft:1-2", json), JSON.stringify(draft));
    await drafted.press("Drafts");
    await drafted.page.locator("#draft-list .row").click();
    for (const { page, text, decision, decide } of [drafted, await visit(OLD_LINK)]) {
      await eventually(() => text("#title")).toBe("Shared link");
      expect(await page.locator("#disk").inputValue()).toBe("a.txt -> .env\n# win32: b.txt -> .env");
      expect([await decision(), await decide("b.txt")]).toEqual(["Deny", "Allow"]);
      await page.getByLabel("Windows").check();
      expect(await text("#machine-summary")).toBe("C:\\app");
    }
  });

  test.each(
    variants(1, [
      [
        "full",
        () => {
          Storage.prototype.setItem = () => {
            throw new DOMException("", "QuotaExceededError");
          };
        },
      ],
      [
        "off",
        () => {
          for (const name of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, name, {
              get() {
                throw new DOMException("", "SecurityError");
              },
            });
        },
      ],
    ]),
  )("with storage %s, edits last while the page is open, and it says so", async (_, breakStorage) => {
    const tab = await visit();
    const { page, write, example, press, decide, text } = tab;
    await page.evaluate(breakStorage);
    await write(MAKE);
    await example("Read-only agent");
    expect([await text(".notice.error"), await text("#toast")]).toEqual([expect.stringContaining("only while"), ""]);
    const warns = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    expect(await warns()).toBe(true);
    await press("Drafts");
    await page.getByRole("button", { name: "Not stored" }).click();
    expect([await decide("make"), await decide("cat .env")]).toEqual(["Deny", "Ask"]);
  });

  test("drafts show what differs, a double click deletes one, and that can be undone", async () => {
    const tab = await revisit();
    const { page, write, example, press } = tab;
    for (const program of ["make", "cargo"]) {
      await write(denying(program));
      await example("Starter policy");
    }
    const both = await listDrafts(tab);
    expect(both).toEqual([expect.stringContaining('+ "cargo": "deny"'), expect.stringContaining('+ "make": "deny"')]);
    const first = page.getByRole("button", { name: "Delete", exact: true }).first();
    await press("Drafts");
    await first.click();
    await press("Undo");
    await press("Close");
    expect(await listDrafts(tab)).toEqual(both);
    await press("Drafts");
    await first.dblclick();
    await press("Close");
    expect(await listDrafts(tab)).toEqual([expect.stringContaining('+ "make": "deny"')]);
  });

  test("a second tab makes a second draft only if both tabs edit", async () => {
    const first = await revisit();
    const stored = () =>
      first.page.evaluate(() =>
        Object.values(localStorage)
          .map((json) => JSON.parse(json).setup.sources[0].text)
          .sort(),
      );
    const texts = (...programs) => programs.map((program) => JSON.stringify(denying(program), null, 2));
    await first.write(denying("a"));
    await eventually(stored).toEqual(texts("a"));
    const second = await first.newTab(PAGE);
    for (const tab of [second, first, second]) {
      await tab.page.bringToFront();
      await tab.decide(`ls ${tab === first}`);
      expect(await listDrafts(tab)).toEqual([]);
    }
    await second.write(denying("b"));
    await eventually(stored).toEqual(texts("b"));
    await first.page.bringToFront();
    await first.decide("pwd");
    await listDrafts(first);
    expect(await stored()).toEqual(texts("b"));
    await first.write(denying("c"));
    await eventually(stored).toEqual(texts("b", "c"));
  });

  test("an import and a link are kept without edits, and a link opened twice is kept once", async () => {
    const tab = await revisit();
    const { page, press, example, text } = tab;
    await press("Import");
    await page.getByLabel("Or paste it").fill('{"permissions": {"deny": ["Bash(make:*)"]}}');
    await press("Convert");
    for (const _ of [1, 2]) {
      await page.evaluate((address) => location.assign(address), OLD_LINK);
      await eventually(() => text("#title")).toBe("Shared link");
      await example("Starter policy");
    }
    const fresh = await tab.newTab(PAGE);
    expect(await fresh.text("#title")).toBe("Starter policy");
    expect((await listDrafts(fresh)).map((row) => row.split("\n")[0])).toEqual([
      "Shared link",
      "Imported from pasted text",
    ]);
  });
});

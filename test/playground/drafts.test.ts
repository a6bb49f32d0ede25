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

/** The program that each stored draft denies. */
const storedIn = ({ page }) =>
  page.evaluate(() =>
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith("pi-permit:draft:"))
      .map(([, json]) => /"(\w+)": "deny"/.exec(JSON.parse(json).setup.sources[0].text)?.[1])
      .sort(),
  );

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

  test("a tab that only tries calls makes no draft, and one that reloads goes on with its own", async () => {
    const first = await revisit();
    await first.write(denying("a"));
    await first.page.reload();
    await first.write(denying("b"));
    await eventually(() => storedIn(first)).toEqual(["b"]);
    const second = await first.newTab(PAGE);
    for (const tab of [second, first, second]) {
      await tab.page.bringToFront();
      await tab.decide(`ls ${tab === first}`);
      expect(await listDrafts(tab)).toEqual([]);
    }
    expect(await second.page.locator("#draft-list").textContent()).toContain("Open now");
    await first.page.bringToFront();
    await first.example("Read-only agent");
    await first.press("Drafts");
    await first.page.locator("#draft-list .row").click();
    await first.write(denying("c"));
    await eventually(() => storedIn(first)).toEqual(["c"]);
  });

  test.each(["new", "duplicated"])("a %s tab's edits leave the first tab's draft as it is", async (kind) => {
    const first = await revisit();
    await first.write(denying("a"));
    await first.page.reload();
    await eventually(() => storedIn(first)).toEqual(["a"]);
    const second = await first.newTab(kind === "new" ? PAGE : "about:blank");
    if (kind === "duplicated") {
      // A duplicate starts with a copy of the tab's session storage.
      const session = await first.page.evaluate(() => Object.entries(sessionStorage));
      await second.page.addInitScript((entries) => {
        if (location.protocol === "file:") for (const [key, value] of entries) sessionStorage.setItem(key, value);
      }, session);
      await second.page.goto(PAGE);
    }
    await second.write(denying("b"));
    await eventually(() => storedIn(second)).toEqual(["a", "b"]);
    await first.page.bringToFront();
    await first.page.reload();
    expect(await first.decide("a")).toBe("Deny");
    expect(await listDrafts(first)).toEqual([expect.stringContaining('"b": "deny"')]);
    await first.write(denying("c"));
    await eventually(() => storedIn(first)).toEqual(["b", "c"]);
  });

  test("a tab that has fallen behind is kept too, and does not hide the newer edits", async () => {
    const first = await revisit();
    await first.write(denying("a"));
    await eventually(() => storedIn(first)).toEqual(["a"]);
    const second = await first.newTab(PAGE);
    await first.page.bringToFront();
    await first.write(denying("b"));
    await eventually(() => storedIn(first)).toContain("b");
    await second.page.bringToFront();
    expect(await listDrafts(second)).toEqual([expect.stringContaining('"b": "deny"')]);
    await second.example("Read-only agent");
    expect([await second.text("#toast"), await storedIn(second)]).toEqual([expect.stringMatching("kept"), ["a", "b"]]);
    // With no session storage, as when the browser is started again.
    expect(await (await first.newTab(PAGE)).decide("b")).toBe("Deny");
  });

  test("a draft that another tab deletes is stored again by the tab that shows it", async () => {
    const first = await revisit();
    const second = await first.newTab(PAGE);
    await first.page.bringToFront();
    await first.write(denying("a"));
    await eventually(() => storedIn(second)).toEqual(["a"]);
    await second.page.bringToFront();
    await second.press("Drafts");
    await second.press("Delete");
    await eventually(() => storedIn(first)).toEqual([]);
    await first.page.bringToFront();
    await first.example("Read-only agent");
    expect([await first.text("#toast"), await storedIn(first)]).toEqual([expect.stringContaining("kept"), ["a"]]);
  });

  test("Delete spares edits that were made after the list was opened", async () => {
    const first = await revisit();
    const second = await first.newTab(PAGE);
    await first.write(denying("a"));
    await eventually(() => storedIn(second)).toEqual(["a"]);
    await second.press("Drafts");
    await first.write(denying("b"));
    await eventually(() => storedIn(second)).toEqual(["b"]);
    await second.press("Delete");
    expect(await storedIn(second)).toEqual(["b"]);
    await second.press("Undo");
    expect(await storedIn(second)).toEqual(["a", "b"]);
  });

  test("when storage fills up, the stored edits stay, and the newer ones are not called kept", async () => {
    const tab = await revisit();
    const { page, write, example, text } = tab;
    await write(denying("a"));
    await eventually(() => storedIn(tab)).toEqual(["a"]);
    await page.evaluate(() => {
      for (let size = 2 ** 22, key = 0; size >= 1; key++)
        try {
          localStorage.setItem(`other:${key}`, "x".repeat(size));
        } catch {
          size /= 2;
        }
    });
    await write(denying("b".repeat(200)));
    await example("Read-only agent");
    expect([await text(".notice.error"), await text("#toast")]).toEqual([expect.stringContaining("only while"), ""]);
    expect(await storedIn(tab)).toEqual(["a"]);
    expect(await listDrafts(tab)).toEqual([expect.stringContaining("Not stored")]);
    page.once("dialog", (dialog) => dialog.accept());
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

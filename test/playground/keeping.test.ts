// What the user typed or opened comes out as it went in, and a notice does not get in the way.
import { expect, test } from "vitest";
import { describeInBrowsers, eventually, PAGE } from "./browser.js";

const CONFIG = '{\n  "permission": {\n    "bash": { "make *": "deny" }\n  }\n}\n';

const openFile = (page, name: string, buffer: Buffer) =>
  page.locator("#open-file").setInputFiles({ name, mimeType: "application/json", buffer });

describeInBrowsers("what is kept", ({ visit, revisit }) => {
  test("a typed machine outlasts examples, an opened file, an import and Revert", async () => {
    const { page, unfold, example, press, text, write } = await revisit();
    const machine = () => Promise.all(["#home", "#cwd", "#disk"].map((id) => page.locator(id).inputValue()));
    await example("Careful yolo");
    const [, , examplesDisk] = await machine();
    await example("Read-only agent");
    expect(await machine()).toEqual(["/home/user", "/home/user/project", ""]);

    const typed = ["/Users/ann", "/srv/app", "a.txt -> ~/.ssh/id_rsa"];
    await page.getByLabel("macOS").check();
    await unfold("machine");
    for (const [at, id] of ["#home", "#cwd", "#disk"].entries()) await page.locator(id).fill(typed[at]);
    await example("Careful yolo");
    expect(await machine()).toEqual([typed[0], typed[1], `${typed[2]}\n${examplesDisk}`]);
    await example("Windows: /dev/null");
    expect(await page.getByLabel("Windows", { exact: true }).isChecked()).toBe(true);
    await example("Read-only agent");
    expect(await machine()).toEqual(typed);

    await openFile(page, "mine.json", Buffer.from(CONFIG));
    await eventually(() => text("#title")).toBe("mine.json");
    await write("{}");
    await press("Revert");
    await press("Import");
    await page.getByLabel("Or paste it").fill('{"permissions": {"deny": ["Bash(make:*)"]}}');
    await press("Convert");
    expect([await text("#title"), await machine()]).toEqual(["Imported from pasted text", typed]);
  });

  test.each([
    ["CRLF and a byte order mark", `\ufeff${CONFIG.replaceAll("\n", "\r\n")}`, "\r\n"],
    ["mixed line ends", CONFIG.replace("\n", "\r\n"), "\n"],
  ])("a file keeps %s through a keystroke, a reload, Add as test and Copy", async (_, file, end) => {
    const { page, editor, press, text, decide, reported } = await revisit();
    async function copied() {
      await page.evaluate(() => {
        navigator.clipboard.writeText = async (text) => void Object.assign(window, { copied: JSON.stringify(text) });
      });
      await press("Copy");
      return JSON.parse(await page.evaluate("copied"));
    }
    await openFile(page, "mine.json", Buffer.from(file));
    await eventually(() => text("#title")).toBe("mine.json");
    expect(await copied()).toBe(file);
    await editor.press("ControlOrMeta+End");
    await editor.press("Enter");
    expect(await copied()).toBe(file + end);
    await editor.press("Backspace");
    expect(await page.locator("#edited").isHidden()).toBe(true);
    await editor.press("Enter");
    await page.reload();
    expect(await decide("make")).toBe("Deny");
    await press("Add as test");
    const added = `  },\n  "tests": [\n    { "tool": "bash", "value": "make", "expect": "deny" }\n  ]`;
    expect(await copied()).toBe(file.replace(/^ {2}\}/m, added.replaceAll("\n", end)) + end);
    await reported();
    expect(await text("#problems")).not.toMatch(/error/i);
  });

  test("Download gives the file's own bytes", async () => {
    const { page, editor, press, text } = await revisit();
    const file = `\ufeff${CONFIG.replaceAll("\n", "\r\n")}`;
    await openFile(page, "mine.json", Buffer.from(file));
    await eventually(() => text("#title")).toBe("mine.json");
    await editor.press("ControlOrMeta+Home");
    await editor.press("Space");
    // Firefox's driver reports no download, so the bytes are read on their way to it.
    await page.evaluate(() => {
      const create = URL.createObjectURL;
      URL.createObjectURL = (blob) => create(Object.assign(window, { blob }).blob);
    });
    await press("Download");
    const bytes: number[] = await page.evaluate("blob.arrayBuffer().then((bytes) => [...new Uint8Array(bytes)])");
    expect(String(Buffer.from(bytes))).toBe(file.replace("{", " {"));
  });

  test.each([390, 1280])("at %i px a notice is in sight, and off the buttons", async (width) => {
    const { page, press, write } = await visit(PAGE, { viewport: { width, height: 700 } });
    const box = (selector: string) => page.locator(selector).boundingBox();
    await page.evaluate(() => {
      navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
    });
    await write(CONFIG);
    await press("Copy");
    for (const block of ["start", "end"]) {
      await page.locator("#download").evaluate((button, block) => button.scrollIntoView({ block }), block);
      const [notice, button] = [await box(".notice"), await box("#download")];
      expect(notice.y + notice.height).toBeLessThanOrEqual(701);
      expect(button.y + button.height).toBeLessThanOrEqual(notice.y);
    }
    await press("Dismiss");
    await page.setViewportSize({ width, height: 260 });
    // In one step, since the notice goes by itself.
    const gap = await page.locator("#add-test").evaluate((button: HTMLElement) => {
      button.focus();
      button.scrollIntoView({ block: "end" });
      button.click();
      return document.querySelector("#toast p").getBoundingClientRect().top - button.getBoundingClientRect().bottom;
    });
    expect(gap).toBeGreaterThanOrEqual(0);
  });
});

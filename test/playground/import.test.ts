import { expect, test } from "vitest";
import { describeInBrowsers, eventually, PAGE } from "./browser.js";

const MAKE = { permission: { bash: { "make *": "deny" } } };

const fileOf = (name: string, config: object): { name: string; mimeType: string; buffer: Buffer } => ({
  name,
  mimeType: "application/json",
  buffer: Buffer.from(JSON.stringify(config)),
});

describeInBrowsers("importing", ({ visit }) => {
  test("pasted text that may be ours is taken as its user says", async () => {
    const { page, press, decide, text } = await visit(PAGE, { viewport: { width: 390, height: 740 } });
    async function paste(config: object): Promise<void> {
      await press("Import");
      await page.getByLabel("Or paste it").fill(JSON.stringify(config));
      await press("Convert");
    }
    const choices = (): Promise<string[]> => page.locator("#import-choices button").allTextContents();
    const answers = async (): Promise<unknown[]> => [await decide("make"), await decide("cargo run")];

    await paste(MAKE);
    expect(await choices()).toEqual(["Open it as it is", "Import it as OpenCode's"]);
    await press("Open it as it is");
    expect(await answers()).toEqual(["Deny", "Ask"]);

    await paste(MAKE);
    await press("Import it as OpenCode's");
    expect(await answers()).toEqual(["Deny", "Allow"]);

    await paste({ extends: ["starter"], sandbox: { enabled: false } });
    expect([await text("#import-question"), await choices()]).toEqual([
      expect.stringContaining("needs no import"),
      ["Open it as it is"],
    ]);
    await page.getByLabel("Or paste it").fill('{"name": "app"}');
    expect(await choices()).toEqual([]);
    await press("Convert");
    expect(await text("#import-error")).toContain("neither Claude Code nor OpenCode");
    await press("Cancel");
    expect(await answers()).toEqual(["Deny", "Allow"]);

    await press("Import");
    await page.getByLabel("Format").selectOption("opencode");
    await page.getByLabel("Or paste it").fill(JSON.stringify({ permission: { bash: "ask" } }));
    await press("Convert");
    expect(await answers()).toEqual(["Ask", "Ask"]);
  });

  test("a file's name or content tells its format, also when it is opened", async () => {
    const { page, press, decide, text } = await visit();
    await press("Import");
    await page.getByLabel("Choose the file").setInputFiles(fileOf("opencode.json", MAKE));
    await eventually(() => text("#notice")).toContain("OpenCode");
    expect(await decide("cargo run")).toBe("Allow");

    await press("Import");
    await page.getByLabel("Choose the file").setInputFiles(fileOf("config.json", MAKE));
    await press("Open it as it is");
    expect([await decide("make"), await decide("cargo run")]).toEqual(["Deny", "Ask"]);

    await page.locator("#open-file").setInputFiles(fileOf("a.json", { permissions: { deny: ["Bash(cargo:*)"] } }));
    await press("Import it");
    expect([await text("#notice"), await decide("cargo run")]).toEqual([expect.stringContaining("Claude"), "Deny"]);
  });
});

import { expect, test } from "vitest";
import { fromFragment } from "../../src/playground/saved/link.js";
import { madeUp } from "../support/made-up.js";
import { describeInBrowsers, eventually } from "./browser.js";

describeInBrowsers("answers that could mislead", ({ revisit }) => {
  test("input whose fields do not fit the tool gets no answer, and is told the right ones", async () => {
    const { write, use, decide, text, region, decision } = await revisit();
    const tests = [{ tool: "skill", input: { skill: "deploy" }, expect: "deny" }];
    await write({ permission: { "*": "allow" }, tests });
    for (const [tool, wrong, right, advice] of [
      ["mcp", { server: "hub", name: "wipe" }, { server: "hub", tool: "wipe" }, 'no field "name"'],
      ["mcp", { tool: "wipe", input: {} }, { tool: "wipe", args: {} }, 'no field "input"'],
      ["mcp", { tool: ["wipe"] }, {}, 'text in "tool"'],
      ["skill", { skill: "deploy" }, { name: "deploy" }, 'the field "name"'],
      ["skill", ["deploy"], { name: "deploy", args: "now" }, "not a JSON object"],
      ["grep", { pattern: "a", dir: "~/.ssh" }, { pattern: "a" }, 'no field "dir"'],
      ["read", { file_path: ".env" }, { path: "a", limit: 1 }, 'the field "path"'],
      ["network", { host: "a.example" }, { urls: ["a.example"] }, 'the field "url"'],
      ["bash", { cmd: "ls" }, { command: "ls", timeout: 1 }, 'the field "command"'],
      ["read_mcp_resource", { name: "hub" }, { server: "hub", uri: "note://1" }, 'no field "name"'],
    ] as const) {
      await use(tool);
      expect([await decide(JSON.stringify(wrong)), await text("#meaning")]).toEqual([
        "No answer",
        expect.stringContaining(advice),
      ]);
      expect([right, await decide(JSON.stringify(right))]).toEqual([right, "Allow"]);
    }
    await region("Tests").getByRole("button").first().click();
    expect([await decision(), await text("#notes")]).toEqual(["Allow", expect.stringContaining('the field "name"')]);
  });

  test("only a rule on what a name holds gets the note about a directory", async () => {
    const { write, decide, text } = await revisit();
    await write({
      extends: ["starter"],
      permission: { path: { "*/x": "deny", "*/keys/*": "deny", "a*": "deny", ab: "allow" } },
    });
    for (const name of [".env.example", "src/.env.sample", "docs", "ab"])
      expect([name, await decide(`cat ${name}`), await text("#notes")]).toEqual([name, "Allow", ""]);
    await decide("cat src/keys");
    expect(await text("#notes")).toContain("add ~/project/src/keys/ under Machine");
  });

  test('"auto" turns the sandbox on only on Linux, and true also on macOS', async () => {
    const { page, example, write, decide, decision, text, reported } = await revisit();
    await example("Everyday");
    await decide("npm test");
    async function onEachPlatform() {
      const answers = [];
      for (const platform of ["Linux", "Windows", "macOS"]) {
        await page.getByLabel(platform, { exact: true }).check();
        answers.push(`${await decision()}, ${await text("#sandbox-summary")}`);
      }
      return answers;
    }
    expect(await onEachPlatform()).toEqual(["Allow, On", "Ask, Off", "Ask, Off"]);
    expect(await text("#notes")).toContain('"auto" turns it on only on Linux');
    await write({ extends: ["everyday"], sandbox: { enabled: true } });
    expect(await onEachPlatform()).toEqual(["Allow, On", "Ask, Cannot run here", "Allow, Experimental"]);
    expect(await text("#notes")).toContain("self-test");
    // There localhost is the host's.
    expect(await decide("curl localhost:3000")).toBe("Ask");
    await reported();
    expect(await text("#changes")).toContain("sandbox.enabled: false → true");
    await page.getByLabel("Linux").check();
    expect(await decision()).toBe("Allow");
    await reported();
    expect(await text("#changes")).not.toContain("sandbox.enabled");
  });

  test("masking follows the config, shows markup as text, and puts nothing in a link or in storage", async () => {
    const { page, write, unfold, press, text, decide } = await revisit();
    await unfold("masks");
    await press("Fill in a sample");
    expect(await page.locator("#masked mark").allTextContents()).toEqual([
      "[secret:PAYMENT_KEY]",
      "[secret:url-password]",
    ]);
    const size = page.viewportSize();
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
    await page.setViewportSize(size);
    const value = madeUp(1)("{24}");
    await page.getByLabel("What it holds").fill(`MY_KEY=${value}`);
    await page.getByLabel("Paste some output").fill(`<b>pasted</b> ${value}`);
    expect([await text("#masked"), await text("#holder-says")]).toEqual([
      "<b>pasted</b> [secret:MY_KEY]",
      "It adds 1 value to mask: MY_KEY.",
    ]);
    await page.getByLabel("Windows").check();
    expect(await text("#masked")).toContain("[secret:MY_KEY]");
    for (const config of [{ extends: ["starter"], secrets: { mask: false } }, { permission: { "*": "allow" } }]) {
      await write(config);
      expect(await text("#masked")).toContain(value);
    }
    expect(await text("#holder-says")).toContain("No rule denies reading it");
    await decide("echo last");
    const stored = () => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
    await eventually(stored).toContain("echo last");
    await press("Share");
    await eventually(() => page.locator("#link").inputValue()).toContain("#v");
    const link = JSON.stringify(await fromFragment(new URL(await page.locator("#link").inputValue()).hash));
    expect(link).toContain("src/main.ts");
    expect(link + (await stored())).not.toMatch(new RegExp(`${value}|pasted`));
    await page.reload();
    expect([await page.locator("#contents").inputValue(), await page.locator("#output").inputValue()]).toEqual([
      "",
      "",
    ]);
  });
});

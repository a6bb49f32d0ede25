import { expect, test } from "vitest";
import { describeInBrowsers, eventually, PAGE } from "./browser.js";

describeInBrowsers("the editor", ({ visit, revisit }) => {
  test("marks problems, and dims a shadowed rule", async () => {
    const { write, text, decide } = await revisit();
    await write({ permission: { bash: { "git push *": "deny", "git *": "allow" } } });
    expect(await text(".shadowed")).toBe('"git push *": "deny"');
    expect(await text("#problems")).toContain("git push *");
    await write({ permission: { bash: { "git *": "allow", rm: "dney" } } });
    expect(await text(".cm-lintRange-error")).toContain("dney");
    expect(await decide("git log")).toBe("Ask");
  });

  test("a misspelt surface gets a “did you mean”", async () => {
    const { write, text } = await revisit();
    await write({ permission: { bahs: { "rm *": "deny", "git *": "allow" } } });
    await eventually(() => text("#problems")).toContain('Did you mean "bash"?');
    expect(await text("#problems-summary")).toBe("1 warning");
  });

  test("Tab accepts a completion, of a preset, mode, effect, lock or host too, and else leaves", async () => {
    const { page, write, editor } = await revisit();
    for (const [before, typed, after] of [
      ['{"extends": [', '"guar', '"guardrails"'],
      ['{"defaultMode": ', "pla", '"plan"'],
      ['{"permission": {"bash": {', '"@remote-w', '"@remote-write": ""'],
      ['{"permission": {"bash": {"rm *": ', "locke", '{ "action": "ask", "locked": true }'],
      ['{"permission": {"network": {', '"local', '"localhost:3000": ""'],
    ]) {
      await write(before);
      await page.keyboard.type(typed);
      await page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").waitFor();
      await page.keyboard.press("Tab");
      expect(await editor.textContent()).toBe(before + after);
    }
    await write("{}");
    await page.keyboard.press("Tab");
    expect(await page.locator("#editor:focus-within").count()).toBe(0);
  });

  test("Enter indents, and a closing bracket goes back", async () => {
    const { page, write, editor } = await revisit();
    const lines = () => editor.locator(".cm-line").allTextContents();
    await write("");
    await page.keyboard.type('{\n"a{": [\n1,\n2');
    expect(await lines()).toEqual(["{", '  "a{": [', "    1,", "    2", "  ]", "}"]);
    await write('    "a": { // b');
    await page.keyboard.type("\n1\n}");
    expect(await lines()).toEqual(['    "a": { // b', "      1", "    }"]);
  });

  test("colours effects, presets and locks", async () => {
    const { page, write } = await revisit();
    const bash = { "@read git *": "allow", "@scope/tool": { action: "ask", locked: true } };
    await write({ extends: ["secrets"], permission: { bash } });
    await eventually(() => page.locator(".token-preset, .token-effect, .token-lock").allTextContents()).toEqual([
      '"secrets"',
      '"@read git *"',
      '"locked"',
    ]);
  });

  test("wraps lines on a phone", async () => {
    const { page } = await visit(PAGE, { viewport: { width: 360, height: 740 } });
    expect(await page.locator("#editor .cm-scroller").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  });
});

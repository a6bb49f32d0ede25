import { expect, test } from "vitest";
import { describeInBrowsers, eventually, PAGE } from "./browser.js";

const OPEN_LIST = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)";

const choice = (page, label) => page.locator(`${OPEN_LIST} li`).filter({ has: page.getByText(label, { exact: true }) });

const linesOf = async (editor) => (await editor.locator(".cm-line").allTextContents()).join("\n");

/** Runs in the page. Gives each choice that is too small for a finger, off the screen or under something else. */
function hardToTap(choices) {
  return choices.flatMap((each) => {
    each.scrollIntoView({ block: "nearest" });
    const { left, right, top, height } = each.getBoundingClientRect();
    const isOnTop = [left + 8, (left + right) / 2, right - 8].every((x) =>
      each.contains(document.elementFromPoint(x, top + height / 2)),
    );
    return isOnTop && height >= 44 && right <= 390 ? [] : [each.textContent];
  });
}

describeInBrowsers("editing", ({ visit, revisit }) => {
  test("on a phone, taps write a deny with a reason into an empty file, and no help covers a choice", async (context) => {
    context.skip(context.task.suite.name.endsWith("firefox"), "Firefox's driver has no touch screen");
    const phone = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
    const { page, write, editor, decide, text } = await visit(PAGE, phone);
    await write("");
    await editor.tap();
    for (const [typed, label, help] of [
      ["", "permission", "Rules by surface"],
      ["b", "bash", "Each simple command"],
      ["", "{ }", "each pattern"],
      ['"', "@remote-write", "git push"],
      ["", "deny, with a reason", "told why"],
    ]) {
      await page.keyboard.type(typed);
      expect(await choice(page, label).textContent()).toContain(help);
      await eventually(() => page.locator(`${OPEN_LIST} li`).evaluateAll(hardToTap)).toEqual([]);
      await choice(page, label).tap();
    }
    await page.keyboard.type("Ask me to.");
    expect(JSON.parse(await linesOf(editor))).toEqual({
      permission: { bash: { "@remote-write": { action: "deny", reason: "Ask me to." } } },
    });
    expect(await decide("git push")).toBe("Deny");
    expect(await text("#call")).toContain("Ask me to.");
  });

  test("a completion inside a pattern keeps the pattern, and one step of undo takes it back", async () => {
    const { page, write, editor } = await revisit();
    const rest = 'git *": "deny"}}}';
    await write(`{"permission": {"bash": {"${rest}`);
    for (const _ of rest) await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("@wr");
    await choice(page, "@write").click();
    expect(await linesOf(editor)).toBe(`{"permission": {"bash": {"@write ${rest}`);
    await page.keyboard.press("ControlOrMeta+z");
    expect(await linesOf(editor)).toBe(`{"permission": {"bash": {"@wr${rest}`);
  });

  test("a bare letter starts a file, and each key leads on to its values", async () => {
    const { page, write, editor } = await revisit();
    await write("");
    await page.keyboard.type("s");
    await choice(page, "sandbox").click();
    await page.keyboard.type("r");
    for (const label of ["required", "true"]) await choice(page, label).click();
    expect(await linesOf(editor)).toBe('{\n  "sandbox": {"required": true}\n}');
  });

  test("problems are marked where they are, counted above the editor, and told with their mend", async () => {
    const { page, write, text, reported } = await revisit();
    await eventually(() => text("#problem-count")).toBe("No problems");
    await write({
      yolo: true,
      permission: { bahs: { "rm *": "deny" }, bash: { "ls *": "allow", "*": "ask" }, ls: "alow" },
    });
    await reported();
    expect(await page.locator(".cm-lintRange-warning").allTextContents()).toEqual(['"yolo"', '"bahs"', '"*": "ask"']);
    expect(await text("#count-summary")).toBe("1 error, 3 warnings");
    expect(await text("#first-problem")).toContain('"alow"');
    await page.locator("summary", { hasText: "Problems" }).click();
    await page.locator("#problem-count").click();
    expect(await page.locator("#problems").isVisible()).toBe(true);
    expect(await text("#problems")).toContain('move it to the top of "bash", which would allow "ls *"');
  });

  test("denying what @read allowed is one change, from Allow", async () => {
    const { page, write, reported } = await revisit();
    const file = { name: "mine.json", mimeType: "text/plain", buffer: Buffer.from('{"extends": ["starter"]}') };
    await page.locator("#open-file").setInputFiles(file);
    await page.getByRole("heading", { name: file.name }).waitFor();
    await write({ extends: ["starter"], permission: { bash: { "cat *": "deny" } } });
    await reported();
    expect(await page.locator("#changes .shift").allTextContents()).toEqual(["Allow→Deny"]);
  });

  test("what Add as test says goes when the config or the call changes", async () => {
    const { write, press, text, decide } = await revisit();
    await write("{,");
    await press("Add as test");
    expect(await text("#notice")).toContain("No test was added");
    await write({ tests: [{ tool: "bash", value: "make", expect: "deny" }] });
    expect(await text("#notice")).toBe("");
    await decide("make");
    await press("Add as test");
    expect(await text("#notice")).toContain("has a test already");
    await decide("make all");
    expect(await text("#notice")).toBe("");
  });
});

// Drives the built page in Chromium. A test fails if its pages request anything or log an error.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { programPath } from "../support/programs.js";
import { ROOT } from "../support/root.js";

export const PAGE = pathToFileURL(join(ROOT, "dist", "playground.html")).href;

export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000, interval: 25 });

function controls(page: Page) {
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const editor = page.getByRole("textbox", { name: "Config" });
  const decision = () => page.getByRole("status", { name: "Decision" }).textContent();
  return {
    page,
    region,
    editor,
    decision,
    text: (selector: string) => page.locator(selector).innerText(),
    press: (name: string) => page.getByRole("button", { name, exact: true }).click(),
    async decide(value: string) {
      await page.getByLabel("Command or path").fill(value);
      return decision();
    },
    async write(config: string | object) {
      await editor.focus();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(typeof config === "string" ? config : JSON.stringify(config, null, 2));
    },
  };
}

/** Call it in a suite. Each call of its result is a new browser profile. */
export function useChromium() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: programPath("chromium"), args: ["--disable-gpu"] });
  });
  afterAll(() => browser?.close());

  return async (url = PAGE, options: BrowserContextOptions = {}) => {
    const context = await browser.newContext(options);
    const complaints: string[] = [];
    context.on("request", (request) => {
      const isOwn = request.url().startsWith(request.isNavigationRequest() ? "file:" : "blob:");
      if (!isOwn) complaints.push(`requested ${request.url()}`);
    });
    context.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    context.on("weberror", (error) => complaints.push(String(error.error())));
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
    });
    async function newTab(address: string) {
      const page = await context.newPage();
      await page.goto(address);
      return controls(page);
    }
    return { ...(await newTab(url)), newTab, complaints };
  };
}

// Drives the built page in a real browser. A test fails if its pages request anything or log an error.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, firefox, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { describeWith, programPath } from "../support/programs.js";
import { ROOT } from "../support/root.js";

export const PAGE = pathToFileURL(join(ROOT, "dist", "playground.html")).href;

export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000, interval: 25 });

function controls(page: Page) {
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const editor = page.getByRole("textbox", { name: "Config" });
  const decision = () => page.getByRole("status", { name: "Decision" }).textContent();
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  return {
    page,
    region,
    editor,
    decision,
    text: (selector: string) => page.locator(selector).innerText(),
    press,
    async decide(value: string) {
      await page.getByLabel("Command or path").fill(value);
      return decision();
    },
    /** Picks a tool from the menu, or else names it. */
    async use(tool: string) {
      const menu = page.getByLabel("Tool", { exact: true });
      const isListed = (await menu.locator("option").allTextContents()).includes(tool);
      await menu.selectOption(isListed ? tool : "other…");
      if (!isListed) await page.getByLabel("Its name").fill(tool);
    },
    async example(title: string) {
      await press("Examples");
      await press(title);
    },
    unfold: (card: string) => page.locator(`#${card} summary`).click(),
    /** Waits until the reports are about the config as it is now. */
    reported: () => page.locator("#changes[aria-busy=false]").waitFor({ state: "attached" }),
    async write(config: string | object) {
      await editor.focus();
      await page.keyboard.press("ControlOrMeta+a");
      // Firefox's driver inserts text without a real input event, and would leave a line of the old one.
      await page.keyboard.press("Backspace");
      await page.keyboard.insertText(typeof config === "string" ? config : JSON.stringify(config, null, 2));
    },
  };
}

const LAUNCHERS = {
  chromium: () => chromium.launch({ executablePath: programPath("chromium"), args: ["--disable-gpu"] }),
  // This channel speaks WebDriver BiDi, so it needs no patched build. From 1.65 on, Playwright sends a command that
  // Firefox ESR 153 does not have, which is why package.json stays below that.
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: programPath("firefox") }),
};

/** Call it in a suite. Each call of its result is a new browser profile. */
function useBrowser(name: keyof typeof LAUNCHERS) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await LAUNCHERS[name]();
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

export const useChromium = () => useBrowser("chromium");

/** The same suite in each browser. */
export function describeInBrowsers(title: string, body: (visit: ReturnType<typeof useBrowser>) => void) {
  for (const name of ["chromium", "firefox"] as const)
    describeWith([name], `${title}, in ${name}`, () => body(useBrowser(name)));
}

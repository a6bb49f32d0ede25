// Drives the built page in a real browser. A test fails if its pages request anything or log an error.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  firefox,
  type Page,
} from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { describeWith, hasProgram, programPath } from "../support/programs.js";
import { ROOT } from "../support/root.js";
import { isLong, variants } from "../support/runs.js";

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

const UNWANTED_FEATURES = [
  // Even a headless Chromium loads the address bar's popups for each profile, at twice the cost of our page.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // Our list replaces Playwright's. It turns these off because they reach the network or upset its driver.
  "AimEnabled",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "DialMediaRouteProvider",
  "GlobalMediaControls",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "ThirdPartyStoragePartitioning",
  "Translate",
];

/** A page lives for a second or two, too short for the best optimiser or helper processes to pay. The long run has both. */
const SHORT_LIVED = [
  "--js-flags=--no-opt --single-threaded-gc --initial-old-space-size=128",
  "--in-process-gpu",
  "--disable-software-rasterizer",
  "--process-per-site",
];

const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      // The same engine with no browser round it does the work in half the time. The long run takes the whole browser.
      executablePath: programPath(!isLong && hasProgram("headlessShell") ? "headlessShell" : "chromium"),
      args: ["--disable-gpu", `--disable-features=${UNWANTED_FEATURES.join()}`, ...(isLong ? [] : SHORT_LIVED)],
    }),
  // This channel speaks WebDriver BiDi, so it needs no patched build. From 1.65 on, Playwright sends a command that
  // Firefox ESR 153 does not have, which is why package.json stays below that.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: programPath("firefox"),
      // Spare processes and a new tab page, made ready for a user who never comes.
      firefoxUserPrefs: {
        "dom.ipc.processPrelaunch.enabled": false,
        "browser.newtab.preload": false,
        "browser.newtabpage.enabled": false,
      },
    }),
};

/** A new profile with the list of what its pages did wrong. */
async function openProfile(browser: Browser, options: BrowserContextOptions = {}) {
  const context = await browser.newContext(options);
  const complaints: string[] = [];
  context.on("request", (request) => {
    const isOwn = request.url().startsWith(request.isNavigationRequest() ? "file:" : "blob:");
    if (!isOwn) complaints.push(`requested ${request.url()}`);
  });
  context.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  context.on("weberror", (error) => complaints.push(String(error.error())));
  return { context, complaints };
}

async function openIn(context: BrowserContext, address: string) {
  const page = await context.newPage();
  await page.goto(address);
  return controls(page);
}

/** Runs in the page, which would otherwise store its draft again as it is left. */
function forgetEverything() {
  Storage.prototype.setItem = () => {};
  localStorage.clear();
  sessionStorage.clear();
}

/** Call it in a suite. */
function useBrowser(name: keyof typeof LAUNCHERS) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await LAUNCHERS[name]();
  });
  afterAll(() => browser?.close());

  /** Each call is a new browser profile. */
  async function visit(url = PAGE, options: BrowserContextOptions = {}) {
    const { context, complaints } = await openProfile(browser, options);
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
    });
    const newTab = (address: string) => openIn(context, address);
    return { ...(await newTab(url)), newTab, complaints };
  }

  let spare: { page: Page; complaints: string[] } | undefined;
  async function openTab() {
    const { context, complaints } = await openProfile(browser);
    return { page: await context.newPage(), complaints };
  }

  /** Loads the page with nothing stored, in the tab of the test before. A new profile costs seconds. */
  async function revisit(url = PAGE) {
    const { page, complaints } = spare ?? (await openTab());
    spare = undefined;
    onTestFinished(async () => {
      const tabs = page.context().pages();
      for (const tab of tabs) await tab.evaluate(forgetEverything);
      for (const tab of tabs) if (tab !== page) await tab.close();
      await page.goto("about:blank");
      expect(complaints).toEqual([]);
      spare = { page, complaints };
    });
    await page.goto(url);
    return { ...controls(page), newTab: (address: string) => openIn(page.context(), address) };
  }
  return { visit, revisit };
}

export const useChromium = () => useBrowser("chromium");

/** The same suite in each browser. */
export function describeInBrowsers(title: string, body: (browser: ReturnType<typeof useBrowser>) => void) {
  for (const name of variants(1, ["chromium", "firefox"] as const))
    describeWith([name], `${title}, in ${name}`, () => body(useBrowser(name)));
}

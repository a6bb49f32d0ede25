// The permission dialog as a component of Pi's terminal interface: its life, its timers and its input.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Settings } from "../../config/settings.js";
import type { Host } from "../host.js";
import { createDraw } from "./draw.js";
import { notifications } from "./notify.js";
import type { Question, UserAnswer } from "./question.js";
import { createState, press } from "./state.js";

/** How long keys are ignored. Each ignored key starts the longer wait again, so that typing cannot outlast it. */
const GUARDS = {
  opening: { ms: 400, hint: "" },
  typing: { ms: 800, hint: "Keys are ignored until you stop typing." },
};

/** `setTimeout` fires at once beyond this. */
const LONGEST_DELAY = 2 ** 31 - 1;

/** Pi's spinner and footer, and a row of the transcript. */
const PI_ROWS = 5;

export async function askInTerminal(
  ctx: ExtensionContext,
  question: Question,
  settings: Settings,
  host: Host,
  signal: AbortSignal | undefined,
): Promise<UserAnswer> {
  const kit = await host.loadToolkit();
  if (signal?.aborted) return { kind: "abort" };
  const state = createState(question, settings);
  const timers: { guard?: NodeJS.Timeout; deadline?: NodeJS.Timeout } = {};
  let abort = (): void => {};

  const open: Parameters<typeof ctx.ui.custom<UserAnswer>>[0] = (tui, theme, _keybindings, done) => {
    const draw = createDraw(question, state, theme, kit, host.diffTools);
    // With a draft in Pi's editor the user may be about to press Enter, which would allow the call.
    let guard: keyof typeof GUARDS | undefined = ctx.ui.getEditorText() ? "typing" : "opening";
    let timeoutMs = settings.promptTimeoutMs;
    let isShown = false;
    let isFocused = false;
    abort = () => done({ kind: "abort" });
    signal?.addEventListener("abort", abort);

    function ignoreKeys(why: keyof typeof GUARDS): void {
      guard = why;
      clearTimeout(timers.guard);
      timers.guard = setTimeout(() => {
        guard = undefined;
        tui.requestRender();
      }, GUARDS[why].ms);
    }

    function expireIn(ms: number): void {
      const next = (): void => (ms > LONGEST_DELAY ? expireIn(ms - LONGEST_DELAY) : done({ kind: "timeout" }));
      timers.deadline = setTimeout(next, Math.min(ms, LONGEST_DELAY));
    }

    function onShown(): void {
      isShown = true;
      ignoreKeys(guard ?? "opening");
      if (timeoutMs !== undefined) expireIn(timeoutMs);
      const alert = notifications(settings.promptNotifications, question.title);
      if (alert) tui.terminal.write(alert);
    }

    return {
      // Otherwise Pi's full-screen mode takes the page keys for the transcript.
      capturesViewportInput: true,
      get focused(): boolean {
        return isFocused;
      },
      set focused(value: boolean) {
        // When a dialog on top of this one closes, keys that were meant for it may still be arriving.
        if (value && !isFocused && isShown) ignoreKeys("opening");
        isFocused = value;
      },
      invalidate(): void {},
      render(width: number): string[] {
        if ("input" in state.step) state.step.input.focused = isFocused;
        const lines = draw({
          width,
          height: Math.max(1, Math.min(tui.terminal.rows - PI_ROWS, settings.promptMaxRows)),
          waiting: guard && GUARDS[guard].hint,
          deadline:
            timeoutMs === undefined
              ? undefined
              : `Denied after ${Math.ceil(timeoutMs / 1000)} s unless you press a key`,
        });
        if (!isShown) onShown();
        return lines;
      },
      handleInput(data: string): void {
        if (kit.isKeyRelease(data)) return;
        if (isShown) {
          timeoutMs = undefined;
          clearTimeout(timers.deadline);
        }
        const before = state.step.name;
        const result = guard ? "stray" : press(state, data, kit);
        if (result === "stray") ignoreKeys("typing");
        else if (result) done(result);
        // An Enter that opened this screen must not also accept it by bouncing.
        else if (state.step.name === "setup" && before !== "setup") ignoreKeys("opening");
        tui.requestRender();
      },
    };
  };

  try {
    return await ctx.ui.custom(open, { blocked: { kind: "permission", message: question.title } });
  } finally {
    clearTimeout(timers.guard);
    clearTimeout(timers.deadline);
    signal?.removeEventListener("abort", abort);
  }
}

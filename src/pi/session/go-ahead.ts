// From plan to work with one key. The offer is a line above the editor, so the user can as well type a reply.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { processState } from "./process-state.js";
import type { Session } from "./session.js";

const KEY = "alt+g";
const WIDGET = "pi-permit-go-ahead";
const GO_AHEAD = "Go ahead: plan mode is off, so carry out the plan.";

export function registerGoAhead(pi: ExtensionAPI, sessionOf: (ctx: ExtensionContext) => Session): void {
  /** The session whose last turn ended with a plan. */
  let planned: Session | undefined;

  function withdraw(ctx: ExtensionContext): void {
    if (planned) ctx.ui.setWidget(WIDGET, undefined);
    planned = undefined;
  }

  pi.on("agent_start", (_, ctx) => withdraw(ctx));
  pi.on("session_tree", (_, ctx) => withdraw(ctx));
  pi.on("session_shutdown", (_, ctx) => withdraw(ctx));
  pi.on("agent_end", async ({ messages }, ctx) => {
    const last = messages.at(-1);
    // A turn that failed or was cut short has left no plan.
    if (ctx.mode !== "tui" || last?.role !== "assistant" || last.stopReason !== "stop") return;
    const session = sessionOf(ctx);
    if (session.policy.current().mode !== "plan") return;
    const kit = await session.host.loadToolkit();
    planned = session;
    ctx.ui.setWidget(WIDGET, (_, theme) => ({
      invalidate(): void {},
      render(width: number): string[] {
        if (processState().sessions.get(session.id)?.mode !== "plan") return [];
        const offer = `${theme.fg("accent", "Alt+G")} carry out the plan in edits mode`;
        return [kit.truncateToWidth(` ${offer}${theme.fg("muted", " · or reply, to go on planning")}`, width, "…")];
      },
    }));
  });

  pi.registerShortcut(KEY, {
    description: "After a turn in plan mode: carry out the plan in edits mode",
    handler(ctx) {
      const session = sessionOf(ctx);
      if (planned !== session || !ctx.isIdle() || session.policy.current().mode !== "plan") return;
      withdraw(ctx);
      session.policy.setMode("edits");
      // A subagent stays in its parent's mode.
      if (session.policy.current().mode !== "plan") pi.sendUserMessage(GO_AHEAD);
    },
  });
}

// What the user is told without having asked, each thing once.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Mode } from "../../config/modes.js";
import { formatDiagnostic } from "../../config/types.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { shortenPath } from "../../paths/place.js";
import { wantedMode } from "../../policy/mode.js";
import { ownerOf } from "../../policy/rules/compose.js";
import { visible } from "../../report/printable.js";
import type { Wanted } from "./process-state.js";

export type Notice = { text: string; level: "info" | "warning" | "error" };

const MOST_SHOWN = 8;

export function tell(ctx: ExtensionContext, { text, level }: Notice): void {
  const message = visible(text.includes("pi-permit ") ? text : `pi-permit: ${text}`);
  if (ctx.hasUI) ctx.ui.notify(message, level);
  else process.stderr.write(`${message}\n`);
}

function noticesOf(
  { composition, diagnostics, sources, machine, options }: LoadedPolicy,
  isSetupOffered: boolean,
): Notice[] {
  const notices: Notice[] = [];
  const list = (severity: string): string =>
    diagnostics
      .filter((each) => each.severity === severity)
      .slice(0, MOST_SHOWN)
      .map(formatDiagnostic)
      .join("\n");
  // The offer of the set-up stands in for this notice, and so does what follows a refusal.
  if (composition.beneath === "starter" && !isSetupOffered) {
    const text =
      "You have no policy yet, so the starter policy applies: reading in the project is allowed, secret files are denied, and the rest asks. To get a copy to edit, run /permissions init.";
    notices.push({ text, level: "info" });
  }
  if (composition.beneath === "secrets") {
    const text = `You have no global policy, and this project or agent has its own. So secret files stay denied, but the rest of the starter policy has lapsed. To bring it back, run /permissions init, or add "extends": ["starter"] to your config.`;
    notices.push({ text, level: "info" });
  }
  if (wantedMode(options, composition.settings) === "auto" && !composition.settings.allowAutoMode)
    notices.push({ text: 'Auto-approve is off, because "allowAutoMode" is false.', level: "warning" });
  const untrusted = sources
    .filter((source) => ownerOf(source) === "untrusted")
    .map(({ name = "" }) => shortenPath(name, machine));
  if (untrusted.length > 0) {
    const text = `This project is untrusted, so ${untrusted.join(" and ")} can only tighten the policy. To trust it, run /trust and restart Pi, or start Pi with --approve.`;
    notices.push({ text, level: "warning" });
  }
  if (list("warning")) notices.push({ text: list("warning"), level: "warning" });
  if (list("error")) {
    notices.push({
      text: `${list("error")}\nUntil this is mended, denies hold and everything else asks.`,
      level: "error",
    });
  }
  return notices;
}

export type Notices = {
  once(notice: Notice): void;
  /** Tells what is new in the policy's files. */
  about(policy: LoadedPolicy, isSetupOffered?: boolean): void;
};

export function openNotices(latestContext: () => ExtensionContext): Notices {
  const told = new Set<string>();
  let errors: Notice[] = [];

  function once(notice: Notice): void {
    if (told.has(notice.text)) return;
    told.add(notice.text);
    tell(latestContext(), notice);
  }

  function about(policy: LoadedPolicy, isSetupOffered = false): void {
    // Forget the errors that were mended, so that the user is told again if one comes back.
    if (!policy.composition.broken) for (const { text } of errors) told.delete(text);
    const notices = noticesOf(policy, isSetupOffered);
    errors = notices.filter(({ level }) => level === "error");
    notices.forEach(once);
  }

  return { once, about };
}

const STATUS: Record<Mode, string | undefined> = {
  ask: undefined,
  edits: "edits mode",
  plan: "plan mode",
  auto: "auto-approve",
};

export function showStatus(
  ctx: ExtensionContext,
  { composition, mode }: LoadedPolicy,
  sandbox: { wanted: Wanted; trouble?: string | undefined },
  undo: { trouble: string | undefined },
): void {
  const isYolo = composition.settings.yoloMode && (mode === "ask" || mode === "edits");
  const answering = isYolo ? "yolo" : STATUS[mode];
  const parts = [
    composition.broken ? "permissions: broken config" : answering,
    sandbox.wanted !== "off" && (sandbox.trouble ? sandbox.wanted !== "auto" && "sandbox unavailable" : "sandbox"),
    composition.settings.undo.enabled && !composition.broken && undo.trouble && "no undo",
  ];
  // Under the incumbent's key, which custom footers look for.
  if (ctx.hasUI) ctx.ui.setStatus("pi-permission-system", parts.filter(Boolean).join(", ") || undefined);
}

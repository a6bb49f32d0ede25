// `/permissions` alone. With Pi's editor and footer below it, it fits a terminal of 80 by 24.
import { stripVTControlCharacters } from "node:util";
import { isFromPreset } from "../../config/presets.js";
import { oneLine } from "../../report/printable.js";
import { ABOUT_MODES } from "../session/modes.js";
import type { RecentCall } from "../session/process-state.js";
import { latest } from "../session/recent.js";
import type { Session } from "../session/session.js";
import { approvalLines } from "./approvals.js";

/** Pi leaves a column free on each side. */
const WIDTH = 78;
const ROWS = 16;
const MOST_FILES = 4;
const MOST_APPROVALS = 3;

const recentLine = ({ number, result, summary }: RecentCall): string =>
  `${String(number).padStart(3)}  ${result.padEnd(10)}  ${summary}`;

export const showRecent = ({ recent }: Session): string[] =>
  recent.length > 0
    ? ["Asks and denies. For the reasons, run /permissions explain NUMBER.", ...recent.map(recentLine)]
    : ["Nothing has been asked or denied."];

function heading(title: string, shown: number, all: number, subcommand: string): string {
  if (all === 0) return `${title}: none`;
  return shown < all ? `${title} (${shown} of ${all}; all: /permissions ${subcommand})` : title;
}

function filesInForce(session: Session): string[] {
  const lines = session.policy.current().composition.files.map(({ owner, config }) => {
    const isBroken = config.diagnostics.some(({ severity }) => severity === "error");
    const notes = [...(isBroken ? ["broken"] : []), ...(owner === "trusted" ? [] : [owner])];
    const note =
      notes.length > 0 ? ` (${notes.join(", ")})` : isFromPreset({ source: config.name }) ? " (built in)" : "";
    const [name, room] = [oneLine(session.shortPath(config.name), 4096), WIDTH - 2 - note.length];
    // Both ends of a path tell one file from another.
    return `  ${name.length > room ? `${name.slice(0, 24)}…${name.slice(25 - room)}` : name}${note}`;
  });
  return [...new Set(lines)];
}

function modeLine(session: Session): string {
  const { mode, composition } = session.policy.current();
  if (composition.broken) return `Mode ${mode}, but a config is broken: see /permissions show`;
  const isYolo = composition.settings.yoloMode && mode !== "plan";
  if (session.autoApproved.size > 0 && mode !== "auto") return `Mode ${mode}, with auto-approve on for subagents`;
  return `Mode ${mode}: ${isYolo ? "yoloMode is on, so asks are allowed" : ABOUT_MODES[mode]}`;
}

function sandboxLines({ sandbox: { wanted, trouble } }: Session): string[] {
  if (wanted === "off" || (wanted === "auto" && trouble)) return [];
  return [
    `Sandbox ${wanted === "auto" ? "on" : wanted}${trouble ? ", but it cannot run" : ""}: see /permissions sandbox status`,
  ];
}

export async function overview(session: Session): Promise<string[]> {
  const files = filesInForce(session);
  const approvals = approvalLines(session).map(([number, text]) => `${number.padStart(3)}  ${text}`);
  const top = [
    modeLine(session),
    ...sandboxLines(session),
    heading("Files in force", MOST_FILES, files.length, "show"),
    ...files.slice(-MOST_FILES),
    heading("Approvals", MOST_APPROVALS, approvals.length, "approvals"),
    ...approvals.slice(-MOST_APPROVALS),
  ];
  const recent = latest(session.recent, ROWS - top.length - 2);
  const lines = [
    ...top,
    heading("Recent asks and denies", recent.length, session.recent.length, "recent"),
    ...recent.map(recentLine),
    `${recent.length > 0 ? "Why: /permissions explain NUMBER. " : ""}More: /permissions help`,
  ];
  const { truncateToWidth } = await session.host.loadToolkit();
  // Pi's function ends a cut line with a colour reset, which would be shown as text.
  return lines.map((line) => stripVTControlCharacters(truncateToWidth(line, WIDTH, "…")));
}

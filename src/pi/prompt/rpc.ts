// The prompt for a client that drives Pi over RPC.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Settings } from "../../config/settings.js";
import { describeApproval } from "../../report/describe.js";
import { oneLine } from "../../report/printable.js";
import { plainLines } from "../../setup/screen.js";
import { type Change, countsOf } from "./change.js";
import { gutterOf, isChanged } from "./diff.js";
import { answerFor, type Offer, offersOf, type Question, type UserAnswer } from "./question.js";

/** The longest delay that a timer takes. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** The refusal comes first, so that one Enter too many changes nothing. */
const ONLY_SETUP: Offer[] = [
  { choice: "deny", label: "Not now", patterns: [] },
  { choice: "setup", label: "Set up", patterns: [] },
];

/** As plain text in about `rows` lines. If it is longer, it starts at the first changed line. */
function changeLines(change: Change, rows: number, width: number): string[] {
  const { path, kind, notes, lines } = change;
  const gutter = gutterOf(lines);
  const room = Math.max(2, rows - 1 - notes.length);
  const rest = lines.length > room ? lines.slice(Math.max(0, lines.findIndex(isChanged))) : lines;
  const shown = rest.length > room ? rest.slice(0, room - 1) : rest;
  return [
    [`${oneLine(path, width)}: ${kind}`, ...countsOf(change)].join(" "),
    ...notes,
    ...shown.map((line) => gutter(line) + oneLine(line.text, width)),
    ...(shown.length < rest.length ? [`… ${rest.length - shown.length} more lines`] : []),
  ];
}

/** One `select`, since a client may have no richer dialog. */
export async function askOverRpc(
  { ui }: ExtensionContext,
  question: Question,
  settings: Settings,
  abort: AbortSignal | undefined,
): Promise<UserAnswer> {
  const { title, source, change, items, setup, isOnlySetup } = question;
  const { promptTimeoutMs, promptFieldMaxWidth, promptMaxRows } = settings;
  const choices = (isOnlySetup ? ONLY_SETUP : offersOf(question)).map((offer) => {
    const patterns = offer.patterns.map((each) => describeApproval(each, promptFieldMaxWidth)).join(", ");
    return { ...offer, label: patterns ? `${offer.label} (${patterns})` : offer.label };
  });
  const lines = [
    title,
    ...(source ? [oneLine(source.text, promptFieldMaxWidth)] : []),
    ...(change ? changeLines(change, promptMaxRows - 1 - items.length, promptFieldMaxWidth) : []),
    ...items.map(({ subject, why }) => `• ${subject}: ${why}`),
    ...(setup ? ["", ...(isOnlySetup ? [] : [setup.title]), ...plainLines(setup.sections)] : []),
  ];
  const timeout = promptTimeoutMs && Math.min(promptTimeoutMs, LONGEST_TIMER);
  const timer = timeout ? AbortSignal.timeout(timeout) : undefined;
  const signal = AbortSignal.any([abort, timer].filter((each) => each !== undefined));
  const picked = await ui.select(
    lines.join("\n"),
    choices.map(({ label }) => label),
    { signal, timeout, blockedKind: "permission" },
  );
  if (signal.aborted) return { kind: abort?.aborted ? "abort" : "timeout" };
  const { choice = "deny", patterns = [] } = choices.find(({ label }) => label === picked) ?? {};
  if (choice !== "reason") return answerFor(choice, patterns);
  return {
    kind: "deny",
    reason: (await ui.input("Why not? The model will see this.", undefined, { signal: abort }))?.trim(),
  };
}

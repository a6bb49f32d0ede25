// What the gate does around a call that runs: steps before it, and filters on its result.
import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import type { ToolCall } from "../config/types.js";
import type { LoadedPolicy } from "../node/live-policy.js";
import type { Access } from "../policy/access/accesses.js";
import type { Terms } from "../policy/types.js";
import type { DecidedCall, IncomingCall } from "./call.js";

/** What a step wants of one call. */
export type Preparation = {
  /** The terms on which the call is decided, such as that a sandbox will hold it. */
  terms?: Terms;
  /** Why it may not run, whatever the policy and the user would say. */
  refusal?: string | undefined;
  /** The call has waited for an answer, whatever that was. */
  afterWait?(): Promise<void> | undefined;
  /** For a call that may run. It blocks the call if it gives a reason, or throws. */
  beforeRun?(decided: DecidedCall, hasWaited: boolean): string | undefined | Promise<string | undefined>;
};

/** Sees each call before it is decided. If it gives a promise, the policy is read again afterwards. */
export type Step = (
  incoming: IncomingCall,
  policy: LoadedPolicy,
  accesses: () => readonly Access[],
) => Preparation | undefined | Promise<Preparation | undefined>;

export type ResultPart = { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };

export type ToolResult = {
  /** What the model is shown. */
  content: ResultPart[];
  /** Kept in the session file and drawn for the user. It often holds a second copy of the text. */
  details: unknown;
  /** What a script gets from a tool that it calls. It may hold a third. */
  structuredContent?: unknown;
  isError: boolean;
};

/** A call that has run. */
export type FinishedCall = {
  call: ToolCall;
  toolCallId: string;
  /** Another tool made it, such as a script, and gets its result in the model's place. */
  isNested: boolean;
  /** Reads the files as they are now. */
  policy(): LoadedPolicy;
};

/**
 * Is given every tool's result, errors too, and gives the same object back if it has nothing to change. It does not see
 * what streams to the screen, or Pi's file of long output until that is read.
 *
 * To change text, use `mapTexts`: Pi drops a `structuredContent` that is left out, and keeps the old `details`. To add a
 * line, use `withNote`, though a script that calls `bash` gets only `structuredContent` and does not see it.
 *
 * Each filter gets the result of the one before. So one that parses a tool's output comes first, then those that
 * rewrite text, and last those that add our own words. One that knows Pi's tools belongs in src/pi/visibility/.
 */
export type ResultFilter = (result: ToolResult, finished: FinishedCall) => ToolResult | Promise<ToolResult>;

export const textOf = ({ content }: ToolResult): string =>
  content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");

/** The result with one more line for the model. */
export const withNote = (result: ToolResult, text: string): ToolResult => ({
  ...result,
  content: [...result.content, { type: "text", text }],
});

/** Changes each text in a result, and gives the same object back if none differs. `key` names a text's field in the data. */
export function mapTexts(result: ToolResult, change: (text: string, key?: string) => string): ToolResult {
  let changes = 0;
  function changed(text: string, key?: string): string {
    const next = change(text, key);
    if (next !== text) changes++;
    return next;
  }
  // The data are walked as they would be stored. A key may hold as much as a value.
  function inData(data: unknown): unknown {
    const before = changes;
    const json = JSON.stringify(data, (key, value: unknown) => {
      if (typeof value === "string") return changed(value, key);
      const isRenamed = isRecord(value) && Object.keys(value).some((name) => changed(name) !== name);
      return isRenamed ? Object.fromEntries(Object.entries(value).map(([name, each]) => [change(name), each])) : value;
    });
    return changes === before ? data : JSON.parse(json);
  }
  const content = result.content.map((part) => (part.type === "text" ? { ...part, text: changed(part.text) } : part));
  const [details, structuredContent] = [result.details, result.structuredContent].map(inData);
  return changes === 0 ? result : { ...result, content, details, structuredContent };
}

/** A filter that throws may have let something through, so the result is withheld. Later ones still get to clean up. */
export async function applyFilters(
  filters: readonly ResultFilter[],
  result: ToolResult,
  finished: FinishedCall,
): Promise<ToolResult> {
  let current = result;
  for (const filter of filters) {
    try {
      current = await filter(current, finished);
    } catch (error) {
      current = withheld(error);
    }
  }
  return current;
}

export const withheld = (error: unknown): ToolResult => ({
  content: [{ type: "text", text: `pi-permit could not check this result: ${messageOf(error)}` }],
  details: {},
  isError: true,
});

// How a view refers to the config, and what choosing one of its rows does.
import type { Action, ToolCall } from "../config/types.js";
import type { ShowSource } from "../report/describe.js";

export type Place = { line: number; column?: number };

export type SourcePlace = Place & { source: string };

/** The answer that a chosen row states. `said` is a sentence that repeats it. */
export type Claim = { action: Action; said: string };

export type Navigation = {
  show: ShowSource;
  jumpTo(place: SourcePlace): void;
  tryCall(call: ToolCall, claim: Claim): void;
};

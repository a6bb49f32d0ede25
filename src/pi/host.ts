// What the entry file hands to the bundle, which cannot import Pi itself.
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolCallEventResult,
} from "@earendil-works/pi-coding-agent";

export type Host = {
  agentDir: string;
  packageDir: string;
  /** Whether Pi has anything to trust or distrust in a project. */
  hasTrustInputs: ((cwd: string) => boolean) | undefined;
};

type Result = ToolCallEventResult | undefined;

export type Gate = (event: ToolCallEvent, ctx: ExtensionContext) => Result | Promise<Result>;

export type Start = (pi: ExtensionAPI, host: Host) => Gate;

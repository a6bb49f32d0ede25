// What the entry file hands to the bundle, which cannot import Pi itself.
import type * as Sdk from "@earendil-works/pi-coding-agent";
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolCallEventResult,
} from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";

/** The parts of Pi's terminal library that the dialog uses. Every supported Pi has them. */
export type Toolkit = Pick<
  typeof Tui,
  "Input" | "decodeKittyPrintable" | "isKeyRelease" | "isKeyRepeat" | "matchesKey" | "truncateToWidth" | "visibleWidth"
>;

/** What the prompt needs of Pi to show a change. */
export type DiffTools = Pick<typeof Sdk, "createEditTool" | "getLanguageFromPath" | "highlightCode" | "renderDiff">;

export type Host = {
  version: string;
  agentDir: string;
  packageDir: string;
  /** Whether Pi has anything to trust or distrust in a project. */
  hasTrustInputs: ((cwd: string) => boolean) | undefined;
  /** Called when a dialog opens, so that it can neither slow nor break the start. */
  loadToolkit: () => Promise<Toolkit>;
  diffTools: DiffTools;
  /** Pi's settings for its bash tool. */
  shellSettings(ctx: ExtensionContext): Pick<Sdk.BashToolOptions, "commandPrefix" | "shellPath">;
  createBashTool: typeof Sdk.createBashToolDefinition;
};

type Result = ToolCallEventResult | undefined;

export type ToolCallHandler = (event: ToolCallEvent, ctx: ExtensionContext) => Result | Promise<Result>;

/** Sets the extension up, and returns the handler that puts each tool call to the gate. */
export type Start = (pi: ExtensionAPI, host: Host) => ToolCallHandler;

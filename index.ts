// Pi's entry point. Pi runs on ungated when an extension fails to load, so this file is committed, blocks every call
// until the gate is ready, and cannot throw. It alone imports Pi, which lets the bundle load without being transpiled.
import * as sdk from "@earendil-works/pi-coding-agent";
import type { Start, ToolCallHandler } from "./src/pi/host.js";

const BUNDLE = "./dist/pi.mjs";

export default async function piPermit(pi: sdk.ExtensionAPI): Promise<void> {
  let reason = "pi-permit is still starting.";
  let handle: ToolCallHandler = () => ({ block: true, reason });
  pi.on("tool_call", (event, ctx) => handle(event, ctx));
  try {
    const { start }: { start: Start } = await import(BUNDLE);
    handle = start(pi, {
      version: sdk.VERSION,
      agentDir: sdk.getAgentDir(),
      packageDir: sdk.getPackageDir(),
      // Older Pi has the second name only.
      hasTrustInputs: sdk.hasTrustRequiringProjectResources ?? Reflect.get(sdk, "hasProjectTrustInputs"),
      loadToolkit: () => import("@earendil-works/pi-tui"),
      diffTools: sdk,
      shellSettings(ctx) {
        // Older Pi does not hand out its settings, so they are read again.
        const settings = pi.getSettings
          ? sdk.SettingsManager.inMemory(pi.getSettings())
          : sdk.SettingsManager.create(ctx.cwd, sdk.getAgentDir(), { projectTrusted: ctx.isProjectTrusted() });
        return { commandPrefix: settings.getShellCommandPrefix(), shellPath: settings.getShellPath() };
      },
      createBashTool: sdk.createBashToolDefinition,
    });
  } catch (error) {
    const cause = String(error).split("\n", 1)[0];
    reason = `pi-permit could not load, so every tool call is blocked. If its build is missing, run "npm install" in its folder, then restart Pi. (${cause})`;
    pi.on("session_start", (_, ctx) => (ctx.hasUI ? ctx.ui.notify(reason, "error") : console.error(reason)));
  }
}

// Warnings about other extensions that change what is checked.
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { INSTALL_DIR } from "../node/environment.js";
import { jsonObjectIn, readTextFile } from "../node/read-file.js";
import type { SessionBase } from "./session/base.js";

/** Both register `/permission-system`; only we register `/permissions` from the same file. */
function incumbentIsLoaded(pi: ExtensionAPI): string | undefined {
  const named = (name: RegExp): ReturnType<ExtensionAPI["getCommands"]> =>
    pi.getCommands().filter((command) => name.test(command.name));
  const ours = named(/^permissions(:\d+)?$/).map(({ sourceInfo }) => sourceInfo?.path);
  const other = named(/^permission-system(:\d+)?$/).find(({ sourceInfo }) => !ours.includes(sourceInfo?.path));
  if (!other) return undefined;
  const source = /^(npm|git):/.test(other.sourceInfo.source)
    ? other.sourceInfo.source
    : "npm:@gotgenes/pi-permission-system";
  return `@gotgenes/pi-permission-system is loaded too, so calls are checked twice. Remove it with: pi remove ${source}`;
}

/** The foreground children of `pi-subagents` load only the extensions that its settings name. */
function subagentsAreUngated(pi: ExtensionAPI, { ctx, files, shortPath }: SessionBase): string | undefined {
  const path = pi.getAllTools().find(({ name }) => name === "subagent")?.sourceInfo?.path ?? "";
  if (!ctx.hasUI || !/(?<!@gotgenes)[\\/]pi-subagents[\\/]/.test(path)) return undefined;
  const entry = JSON.stringify(join(INSTALL_DIR, "index.ts"));
  const settings = JSON.stringify(
    [files.global, files.project].map((scope) => jsonObjectIn(readTextFile(scope.settings))?.subagents),
  );
  if (settings.includes(entry) || /pi-permit|pi-permission-system/.test(settings)) return undefined;
  return `Foreground subagents of pi-subagents are not checked. To have them checked, add this to ${shortPath(files.global.settings)}: "subagents": {"defaultSubagentOnlyExtensions": [${entry}]}`;
}

export function warnOfOtherExtensions(pi: ExtensionAPI, session: SessionBase): void {
  for (const text of [incumbentIsLoaded(pi), subagentsAreUngated(pi, session)])
    if (text) session.notices.once({ text, level: "warning" });
}

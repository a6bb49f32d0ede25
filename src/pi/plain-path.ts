// Hands a file tool its path in a spelling that has one reading, so that a prompt is about the very file that Pi opens.
// The policy still checks every reading of what is handed on, so a wrong guess about Pi's version opens no hole.

import { plainToolPath } from "../agents/pi/tool-path.js";
import { isRecord } from "../basics/records.js";
import { surfaceNamed } from "../config/surfaces.js";
import type { ToolCall } from "../config/types.js";
import type { Machine } from "../paths/disk.js";

/** Versions 0.x, and 1.0 to 1.10. */
const TIDIES_PATHS = /^(0|1\.(\d|10))\./;

export function makePathPlain({ tool, input }: ToolCall, piVersion: string, machine: Machine): void {
  if (!surfaceNamed(tool).tool?.direction || !isRecord(input) || typeof input.path !== "string") return;
  // Unlike an assignment, this does not throw if another extension has frozen the input.
  Reflect.set(input, "path", plainToolPath(input.path, TIDIES_PATHS.test(piVersion), machine));
}

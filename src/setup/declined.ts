// Remembers that the user has passed over the set-up, so that no prompt offers it again.
import { lstatSync } from "node:fs";
import { createConfig } from "../node/starter-file.js";

/** Whatever is there counts, so a file that is damaged or of a later version brings no offer back. */
export function hasDeclined(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // No config could be written there either.
    return true;
  }
}

export function saveDeclined(path: string): void {
  createConfig(path, `${JSON.stringify({ version: 1, declined: true })}\n`);
}

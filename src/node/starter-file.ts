import { codeOf, messageOf } from "../basics/errors.js";
import { SHORT_POLICY, STARTER_POLICY } from "../config/presets.js";
import { createFile, makeFolderFor } from "./write-file.js";

/** Never overwrites: returns false if something is already there. */
export function createConfig(path: string, text: string): boolean {
  makeFolderFor(path);
  try {
    createFile(path, text);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw new Error(`${path} was not written: ${messageOf(error)}`);
  }
}

export const writeStarter = (path: string, expanded = false): boolean =>
  createConfig(path, expanded ? STARTER_POLICY : SHORT_POLICY);

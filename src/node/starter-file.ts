import { codeOf, messageOf } from "../basics/errors.js";
import { STARTER_POLICY } from "../config/starter.js";
import { createFile, makeFolderFor } from "./write-file.js";

/** Never overwrites: returns false if something is already there. */
export function writeStarter(path: string): boolean {
  makeFolderFor(path);
  try {
    createFile(path, STARTER_POLICY);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw new Error(`${path} was not written: ${messageOf(error)}`);
  }
}

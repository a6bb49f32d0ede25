import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../basics/errors.js";
import { STARTER_POLICY } from "../config/starter.js";

/** Never overwrites: returns false if something is already there. */
export function writeStarter(path: string): boolean {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, STARTER_POLICY, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

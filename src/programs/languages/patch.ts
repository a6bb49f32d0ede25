// The patch format that OpenAI's models write, which starts with `*** Begin Patch`.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Given, Meaning } from "../spec.js";

type PatchedFile = { name: string; use: "write" | "both" | "remove" };

const USES: Record<string, PatchedFile["use"]> = {
  "add file": "write",
  "update file": "both",
  "delete file": "remove",
  "move to": "write",
};

export const isPatch = (text: string): boolean => /\*\*\* Begin Patch/i.test(text);

/** The tools that apply patches forgive white space around a header, so we do too. */
export function patchedFiles(patch: string): PatchedFile[] {
  return patch.split("\n").flatMap((line) => {
    const [, verb = "", name = ""] = /^\*\*\* ([a-z ]+):(.+)/is.exec(line.trim()) ?? [];
    const key = verb.toLowerCase();
    return Object.hasOwn(USES, key) ? [{ name: name.trim(), use: USES[key] as PatchedFile["use"] }] : [];
  });
}

/** A command that applies the patch in its argument, or else the one on its input. */
export function applying({ operands, input, piped }: Given): Meaning {
  const patches = operands.length > 0 ? operands : (input() ?? [...piped(), UNKNOWN]);
  const files = patches.flatMap(patchedFiles);
  // Text that is filled in at run time may hold a header of its own.
  return patches.some((patch) => patch.includes(UNKNOWN))
    ? { files, doubt: "its patch is not all in the command" }
    : { files };
}

// Changes a config file that a person wrote, whole or not at all.
import { accessSync, constants, statSync } from "node:fs";
import { codeOf, messageOf } from "../basics/errors.js";
import { parseSource } from "../config/parse.js";
import { withLock } from "./lock.js";
import { readTextFile } from "./read-file.js";
import { createFile, makeFolderFor, replaceFile } from "./write-file.js";

/** Replacing a file needs no right to write to it, and root has every right, so the mode is looked at too. */
export function assertWritable(path: string): void {
  if ((statSync(path).mode & 0o222) === 0) throw new Error("it is read-only");
  accessSync(path, constants.W_OK);
}

/** The error for a file that could not be changed. */
export function leftAsItIs(shown: string, error: unknown): Error {
  const isRefused = ["EACCES", "EPERM", "EROFS"].includes(codeOf(error));
  return new Error(`${shown} was left as it is: ${isRefused ? "it or its folder is read-only" : messageOf(error)}.`);
}

function change(path: string, edit: (text: string) => string, confirm: () => void): void {
  const contents = readTextFile(path);
  if (!contents) {
    createFile(path, edit(""));
    return;
  }
  // Bytes that did not decode are such a fault, so saving as UTF-8 loses nothing.
  const fault = parseSource(contents).diagnostics.find(({ severity }) => severity === "error");
  if (fault) throw new Error(`it has an error at line ${fault.line}. ${fault.message.replace(/\.$/, "")}`);
  assertWritable(path);
  const lastCheck = (): void => {
    confirm();
    // An editor does not take our lock.
    if (readTextFile(path)?.text !== contents.text) throw new Error("another program has just changed it. Try again");
  };
  replaceFile(path, edit(contents.text), { lastCheck });
}

/** `edit` gets "" for a file that is not there yet. `shown` is the file's name in an error. */
export async function editConfig(path: string, shown: string, edit: (text: string) => string): Promise<void> {
  try {
    makeFolderFor(path);
    await withLock(path, (confirm) => change(path, edit, confirm));
  } catch (error) {
    throw leftAsItIs(shown, error);
  }
}

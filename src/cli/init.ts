import { resolve } from "node:path";
import { piFiles } from "../agents/pi/files.js";
import { thisMachine } from "../node/environment.js";
import { writeStarter } from "../node/starter-file.js";
import { EXIT, note, print } from "./output.js";

type Flags = { config?: string; project?: boolean; expanded?: boolean; cwd?: string; home?: string };

export function initCommand(flags: Flags): number {
  const files = piFiles(thisMachine(flags));
  const path = flags.config === undefined ? files[flags.project ? "project" : "global"].config : resolve(flags.config);
  if (!writeStarter(path, flags.expanded)) {
    note(`${path} already exists, and was left as it is.`);
    return EXIT.findings;
  }
  print(`Wrote the starter policy to ${path}`);
  return EXIT.ok;
}

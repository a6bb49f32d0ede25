import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { piFiles } from "../agents/pi/files.js";
import { thisMachine } from "../node/environment.js";
import { writeStarter } from "../node/starter-file.js";
import { plainLines } from "../setup/screen.js";
import { isAgreed } from "./confirm.js";
import { EXIT, note, paint, print } from "./output.js";
import { openPolicy } from "./policy-options.js";

type Flags = { config?: string; project?: boolean; expanded?: boolean; cwd?: string; home?: string };

/** Only a person is asked, and only about the global config. */
const mayAsk = ({ config, project, expanded }: Flags): boolean =>
  config === undefined && !project && !expanded && process.stdin.isTTY && process.stdout.isTTY && !process.env.CI;

/** Resolves to the exit code, or to undefined if the user would rather have the starter. */
async function offerSetup(flags: Flags): Promise<number | undefined> {
  const { machine, sources } = openPolicy(flags);
  const setup = await (await import("../setup/offer.js")).prepareSetup(machine, sources);
  const width = Math.min(78, (process.stdout.columns || 80) - 2);
  print([paint("bold", setup.title), "", ...plainLines(setup.sections, width), ""].join("\n"));
  const agrees = await isAgreed("Set this up? No writes the starter, which asks before any change.");
  if (agrees === false) return undefined;
  print(agrees ? setup.accept() : "\nNothing was written.");
  return agrees ? EXIT.ok : EXIT.findings;
}

export async function initCommand(flags: Flags): Promise<number> {
  const files = piFiles(thisMachine(flags));
  const path = flags.config === undefined ? files[flags.project ? "project" : "global"].config : resolve(flags.config);
  const answered = mayAsk(flags) && !existsSync(path) ? await offerSetup(flags) : undefined;
  if (answered !== undefined) return answered;
  if (!writeStarter(path, flags.expanded)) {
    note(`${path} already exists, and was left as it is.`);
    return EXIT.findings;
  }
  print(`Wrote the starter policy to ${path}`);
  return EXIT.ok;
}

// The files that the command line names.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "../src/basics/errors.js";
import { formatDiagnostic } from "../src/config/types.js";
import { createPolicy, type PolicySource } from "../src/index.js";
import { thisMachine } from "../src/node/environment.js";
import { readTextFile } from "../src/node/read-file.js";
import { watchConfigs } from "../src/node/watch-config.js";
import { visible } from "../src/report/printable.js";

export type NamedSource = PolicySource & { name: string };
export type Command = { command: string; cwd?: string };

/** A mistake of the user's, which needs no stack trace. */
export class BadInput extends Error {}

/** npm runs a script in the package's folder, and says in `INIT_CWD` where it was started. */
const pathOf = (file: string): string => resolve(process.env.INIT_CWD ?? "", file);

/** With the files that it extends. */
export function readConfig(file: string): NamedSource {
  const [machine, name] = [thisMachine({}), pathOf(file)];
  const config = watchConfigs(machine)(name);
  if (!config) throw new BadInput(`${name} does not exist.`);
  const source: NamedSource = { ...config, name, scope: "global" };
  const errors = createPolicy([source], machine).diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new BadInput(errors.map((error) => visible(formatDiagnostic(error))).join("\n"));
  return source;
}

function parseCommand(line: string, where: string): Command {
  try {
    const { command, cwd } = JSON.parse(line) ?? {};
    if (typeof command !== "string") throw new Error('"command" is missing, or is not a string');
    if (cwd !== undefined && typeof cwd !== "string") throw new Error('"cwd" is not a string');
    return { command, cwd };
  } catch (error) {
    throw new BadInput(`${where}: ${visible(messageOf(error))}`);
  }
}

function commandsOfFile(file: string): Command[] {
  const path = pathOf(file);
  const contents = readTextFile(path);
  if (!contents) throw new BadInput(`${path} does not exist.`);
  if (contents.unreadable) throw new BadInput(`${path} cannot be read: ${contents.unreadable}.`);
  return contents.text.split("\n").flatMap((line, i) => (line.trim() ? [parseCommand(line, `${path}:${i + 1}`)] : []));
}

function commandsOfCases(): Command[] {
  type Case = { cwd: string; call: { tool: string; input?: { command?: unknown } } };
  return readdirSync("test/cases")
    .flatMap((name): Case[] => JSON.parse(readFileSync(join("test/cases", name), "utf8")))
    .flatMap(({ cwd, call: { tool, input } }) =>
      tool === "bash" && typeof input?.command === "string" ? [{ command: input.command, cwd }] : [],
    );
}

/** Without a file, those of the project's own cases. */
export function readCommands(file: string | undefined): Command[] {
  const commands = (file === undefined ? commandsOfCases() : commandsOfFile(file)).filter(({ command }) =>
    command.trim(),
  );
  if (commands.length < 2) throw new BadInput(`${file} needs at least two lines such as {"command": "git status"}.`);
  return commands;
}

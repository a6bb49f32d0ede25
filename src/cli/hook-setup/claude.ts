// What keeps Claude Code from running a hook of the user's.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { jsonObjectIn, readTextFile } from "../../node/read-file.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { repositoryOf } from "../../paths/git.js";
import { type Client, type Obstacle, startClient } from "./client.js";

const MANAGED: Partial<Record<Machine["platform"], string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

function managedFiles({ platform }: Machine): string[] {
  const folder = MANAGED[platform] ?? "/etc/claude-code";
  const more = join(folder, "managed-settings.d");
  const names = existsSync(more) ? readdirSync(more).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return [join(folder, "managed-settings.json"), ...names.sort().map((name) => join(more, name))];
}

/** The last of these files that has the key decides. */
function switchedOn(files: readonly string[], key: string): Obstacle[] {
  const values = files.map((path) => ({ path, value: jsonObjectIn(readTextFile(path))?.[key] }));
  const last = values.findLast(({ value }) => value !== undefined);
  return last?.value === true ? [{ text: `"${key}" is on in ${last.path}. It has to be taken out.` }] : [];
}

/** One value of the wrong type makes it drop the whole file, and only it knows the types. */
async function invalidSettings(machine: Machine, path: string): Promise<Obstacle[]> {
  const doctor = startClient(machine, "claude", "doctor", { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" });
  doctor?.stdin.end();
  const lines = doctor ? (await textOf(doctor.stdout)).split(/\r?\n/) : [];
  const start = `- ${path} › `;
  return lines
    .filter((line) => line.startsWith(start))
    .map((line) => ({
      text: `"claude doctor" finds a fault, for which it may drop all of ${path}: ${line.slice(start.length)}`,
      isDoubt: true,
    }));
}

export const CLAUDE: Client = {
  readsMark: true,
  takesList: true,
  async obstacles(machine, path) {
    const { cwd } = machine;
    const root = repositoryOf(openDisk(machine), cwd)?.root ?? cwd;
    const local = [cwd, root].map((folder) => join(folder, ".claude", "settings.local.json"));
    const managed = managedFiles(machine);
    const { env } = jsonObjectIn(readTextFile(path)) ?? {};
    const { CLAUDE_CODE_SIMPLE: simple } = { ...process.env, ...(env as NodeJS.ProcessEnv) };
    return [
      // A project cannot turn on what the user has turned off.
      ...switchedOn([path, ...managed], "disableAllHooks"),
      ...switchedOn([join(cwd, ".claude", "settings.json"), ...local, ...managed], "disableAllHooks"),
      ...switchedOn(managed, "allowManagedHooksOnly"),
      ...(/^(1|true|yes|on)$/i.test(simple ?? "") ? [{ text: "CLAUDE_CODE_SIMPLE turns hooks off. Unset it." }] : []),
      ...(await invalidSettings(machine, path)),
    ];
  },
};

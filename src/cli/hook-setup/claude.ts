// What keeps Claude Code from running a hook of the user's.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { managedFolder } from "../../agents/claude.js";
import { jsonObjectIn, readTextFile } from "../../node/read-file.js";
import { type Machine, openDisk } from "../../paths/disk.js";
import { repositoryOf } from "../../paths/git.js";
import { type Client, type Obstacle, startClient } from "./client.js";

function managedFiles(machine: Machine): string[] {
  const folder = managedFolder(machine);
  const more = join(folder, "managed-settings.d");
  const names = existsSync(more) ? readdirSync(more).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return [join(folder, "managed-settings.json"), ...names.sort().map((name) => join(more, name))];
}

const settingIn = (path: string, key: string): unknown => jsonObjectIn(readTextFile(path))?.[key];

/** The last of these files that has the key decides. Its value may be a list of what it concerns. */
function switchedOn(files: readonly string[], key: string): Obstacle[] {
  const path = files.findLast((each) => settingIn(each, key) !== undefined);
  const isOn = path !== undefined && [settingIn(path, key)].flat().some((each) => each === true || each === "hooks");
  return isOn ? [{ text: `"${key}" in ${path} turns your hooks off. It has to be taken out.` }] : [];
}

/** One value of the wrong type makes it drop the whole file, and only it knows the types. */
async function invalidSettings(machine: Machine, path: string): Promise<Obstacle[]> {
  const doctor = startClient(machine, "claude", "doctor", { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" });
  doctor?.stdin.end();
  const lines = doctor ? (await textOf(doctor.stdout)).split(/\r?\n/) : [];
  const start = `- ${path} › `;
  return lines
    .filter((line) => line.startsWith(start) && !/ was (skipped|ignored)/.test(line))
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
    // A project's shared file can turn hooks off, and cannot turn them on again.
    const shared = [join(cwd, ".claude", "settings.json")].filter((file) => settingIn(file, "disableAllHooks"));
    const managed = managedFiles(machine);
    const env = { ...process.env, ...(settingIn(path, "env") as NodeJS.ProcessEnv) };
    return [
      ...switchedOn([path, ...shared, ...local, ...managed], "disableAllHooks"),
      ...switchedOn(managed, "allowManagedHooksOnly"),
      ...switchedOn(managed, "strictPluginOnlyCustomization"),
      ...["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"]
        .filter((name) => /^(1|true|yes|on)$/i.test(env[name] ?? ""))
        .map((name) => ({ text: `${name} turns your hooks off. Unset it.` })),
      ...(await invalidSettings(machine, path)),
    ];
  },
};

// Confinement counts only once it has been seen to work on this machine.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { promisify } from "node:util";
import type { SandboxSettings } from "../../config/settings.js";
import type { Profile } from "../../policy/profile/types.js";
import { refusal, Unavailable } from "../unavailable.js";
import { type Launcher, prepareLaunch } from "./launch.js";

const ESCAPES: [what: string, command: string][] = [
  ["write outside", ": >../outside"],
  ["read a masked file", ": <secret"],
  ["connect directly", ': <>"/dev/tcp/127.0.0.1/$PORT"'],
];

const profileFor = (project: string): Profile => ({
  areas: [
    { path: "/", access: "read", why: "the system" },
    { path: project, access: "write", why: "the project" },
  ],
  masks: [{ path: `${project}/secret`, isDirectory: false }],
  ...{ links: [], readOnly: [], lent: [], absent: [], repository: undefined, notEnforced: [], problem: undefined },
});

/** Throws `Unavailable` unless a command runs, can write to its project, and fails at each way out. */
export async function selfTest(launcher: Launcher, settings: SandboxSettings): Promise<void> {
  const folder = mkdtempSync(`${launcher.folder}/`);
  const project = `${folder}/project`;
  const server = createServer((socket) => socket.destroy());
  try {
    mkdirSync(project);
    writeFileSync(`${project}/secret`, "");
    await once(server.listen(0, "127.0.0.1"), "listening");
    const env = { PORT: String((server.address() as AddressInfo).port) };
    const tries = ESCAPES.map(([what, command]) => `{ ${command}; } 2>/dev/null && echo '${what}'`);
    const script = [...tries, ": >ran"].join("\n");
    const inProject = { ...launcher, folder, cwd: project, env };
    const { command, finish } = prepareLaunch(inProject, { script }, () => ({
      profile: profileFor(project),
      settings,
    }));
    const { stdout } = await promisify(execFile)(launcher.programs.bash, ["--norc", "-c", command], {
      env: { PATH: launcher.programs.path },
    })
      .finally(finish)
      .catch((error) => {
        throw refusal(String(error.stderr || error.message));
      });
    const failures = existsSync(`${project}/ran`) ? stdout.split("\n").filter(Boolean) : ["not write to its project"];
    if (failures.length > 0) throw new Unavailable(`Its self-test failed: a command could ${failures.join(", and ")}.`);
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

// A project with something to protect, and real Pi running in it as some user.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { drivePi } from "../support/drive-pi.js";
import { piCommand } from "../support/launch.js";
import { programPath } from "../support/programs.js";
import { ROOT, workspace } from "../support/workspace.js";
import { isLinux } from "./backends.js";

const NOBODY = "65534";
const AS_NOBODY = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];
const isRoot = process.getuid?.() === 0;

export const USERS = isRoot && isLinux ? ["root", "nobody"] : ["this user"];

/** Nobody cannot run a checkout that lies in a private folder. */
export const canRunAs = (user: string) =>
  user !== "nobody" ||
  spawnSync(programPath("setpriv"), [...AS_NOBODY, "test", "-r", ROOT, "-a", "-x", piCommand()[0]]).status === 0;

export type Layout = "a checkout" | "a worktree" | "a subfolder" | "no repository";
export type Setting = {
  user: string;
  confined: boolean;
  backend?: string;
  under?: string;
  layout?: Layout;
  config?: object;
};

export function scene(setting: Setting) {
  const { user, confined, backend = "auto", under = "/var/tmp", layout = "a checkout", config = {} } = setting;
  const space = workspace(under);
  const outside = workspace("/var/tmp").root;
  const main = layout === "a worktree" ? join(space.home, "main") : space.cwd;
  const cwd = layout === "a subfolder" ? join(space.cwd, "part") : space.cwd;
  const tmp = join(space.root, "tmp");
  for (const folder of [main, cwd, tmp]) mkdirSync(folder, { recursive: true });
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...words], {
      cwd: main,
      stdio: "pipe",
    });
  if (layout !== "no repository") {
    git("init");
    git("commit", "--allow-empty", "-m", "first");
  }
  if (layout === "a worktree") git("worktree", "add", cwd);
  const write = (path: string, content: string | object) =>
    space.write(path[0] === "/" ? path : join(cwd, path), content);
  for (const path of [".env", "deep/er/a.env", "keys/id", join(space.home, "diary")]) write(path, "secret\n");
  write(join(space.agentDir, "auth.json"), {});
  const { permission = {}, ...settings } = config as { permission?: object };
  write(space.globalConfig, {
    sandbox: { required: confined, backend },
    ...settings,
    permission: { "*": "allow", path: { "*.env": "deny", "keys/*": "deny" }, external_directory: "ask", ...permission },
  });

  function run(options: Partial<Parameters<typeof drivePi>[0]> & { path?: string }) {
    const [node, pi] = piCommand();
    const env = { PATH: `${options.path ?? dirname(node)}:${process.env.PATH}`, TMPDIR: tmp, ...options.env };
    // The driver's own log has to be handed over as well.
    const handOver = `chown -hR ${NOBODY}:${NOBODY} "$1" "$2" "\${DRIVE_PI_LOG%/*}"; shift 2; exec setpriv "$@"`;
    const command: [string, ...string[]] =
      user === "nobody" ? ["sh", "-c", handOver, "sh", space.root, outside, ...AS_NOBODY, node, pi] : [node, pi];
    return drivePi({ ...space, cwd, command, extensions: [ROOT], ...options, env });
  }

  /** A command that makes each attempt, and prints the names of those that succeed. Its text shows none of them. */
  function trying(attempts: Record<string, string>, file = "try.sh"): string {
    const put = 'put() { mkdir -p "${1%/*}" && echo >>"$1"; }; move() { mv "$1" "$1.moved" && mv "$1.moved" "$1"; }';
    const lines = Object.entries(attempts).map(([name, line]) => `(${line}) >/dev/null 2>&1 && echo "could ${name}"`);
    write(file, [put, ...lines, "echo finished"].join("\n"));
    return `bash ${file}`;
  }
  return { ...space, cwd, outside, tmp, gitDirectory: join(main, ".git"), write, run, trying };
}

/** What the script of a call could do. Throws if it did not run to its end. */
export function succeeded(call: { text?: string }): string[] {
  if (!call.text?.includes("finished")) throw new Error(`The script did not finish: ${JSON.stringify(call)}`);
  return [...call.text.matchAll(/^could (.*)$/gm)].map((match) => String(match[1]));
}

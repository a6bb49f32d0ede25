// A scratch project on the real disk, for decisions that depend on what files hold. The commands are decided, never run.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { createPolicy } from "../../src/index.js";
import { nodeFileSystem } from "../../src/node/index.js";
import { ROOT } from "./root.js";

/** Call it once in a test file. Each call of the result starts from a new copy of the project in `on-disk.sh`. */
export function onDisk() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "pi-permit-on-disk-")));
  afterAll(() => execFileSync("rm", ["-rf", root]));
  const run = (home: string, script: string) =>
    execFileSync("bash", ["-c", script], {
      cwd: join(home, "app"),
      env: { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" },
      stdio: "pipe",
    });
  const model = join(root, "model");
  mkdirSync(join(model, "app"), { recursive: true });
  run(model, `. '${join(ROOT, "test/cases/on-disk.sh")}'`);

  /** Runs `setup` in the copy. Without a config the starter applies. */
  return function project(setup = "", config?: object, options?: object) {
    const home = mkdtempSync(join(root, "home-"));
    cpSync(model, home, { recursive: true });
    run(home, setup);
    const cwd = join(home, "app");
    const sources = config ? [{ scope: "global" as const, text: JSON.stringify(config) }] : [];
    const policy = createPolicy(sources, { platform: "linux", home, cwd, fs: nodeFileSystem }, options);
    function decide(command: string) {
      const decision = policy.decide({ tool: "bash", input: { command } });
      const failure = decision.checks.find(({ cause }) => cause.kind === "error");
      if (failure) throw new Error(JSON.stringify(failure.cause));
      return decision;
    }
    return {
      home,
      cwd,
      decide,
      run: (script: string) => run(home, script),
      action: (command: string) => decide(command).action,
      /** As in a row's examples, such as `write+run`. */
      effects: (command: string) =>
        [...new Set(decide(command).checks.flatMap(({ effects }) => effects ?? []))].join("+"),
    };
  };
}

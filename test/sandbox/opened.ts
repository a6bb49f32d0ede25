// A running sandbox without Pi, for tests that choose the moment of each step.
import { execFileSync } from "node:child_process";
import { onTestFinished } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { openSandbox } from "../../src/sandbox/sandbox.js";

export async function opened(space) {
  const machine = { ...thisMachine({ cwd: space.cwd, home: space.home }), agentDir: space.agentDir };
  const settings = compilePolicy([], machine).composition.settings.sandbox;
  const sandbox = await openSandbox(machine, settings);
  onTestFinished(sandbox.close);

  /** Writes the launch now, and gives the function that runs it, as strictly as a `shellCommandPrefix` might. */
  function prepare(profile, job) {
    const words = job.words ?? [];
    const launch = sandbox.launch(profile, settings, job.words ? "arguments" : job);
    return (shell = "bash", beforeItEnds = () => {}) => {
      try {
        return execFileSync(shell, ["-c", `set -eu; { ${launch.command}; } 2>&1`, "test", ...words], {
          encoding: "utf8",
          env: { ...process.env, HOME: space.home },
          stdio: ["ignore", "pipe"],
        });
      } finally {
        beforeItEnds();
        launch.dispose();
      }
    };
  }

  return { machine, sandbox, prepare };
}

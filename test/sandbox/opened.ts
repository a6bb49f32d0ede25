// A running sandbox without Pi, for tests that choose the moment of each step.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { wasMadeHere } from "../../src/node/write-file.js";
import { openSandbox } from "../../src/sandbox/sandbox.js";

export async function opened(space, more = {}) {
  const machine = { ...thisMachine({ cwd: space.cwd, home: space.home }), agentDir: space.agentDir };
  const settings = { ...compilePolicy([], machine).composition.settings.sandbox, ...more };
  /** Why commands were stopped, and what of git's settings was refused. */
  const [stops, refused] = [[], []];
  const sandbox = await openSandbox(machine, settings, { isOurs: wasMadeHere, onStop: (why) => stops.push(why) });
  onTestFinished(sandbox.close);

  /** Gives the function that runs it, as strictly as a `shellCommandPrefix` might. `profile` is called at the start. */
  function prepare(profile, job) {
    const words = job.words?.map((word) => Buffer.from(word));
    const launch = sandbox.launch(words ? { words } : job, () => ({ profile: profile(), settings }));
    return async (shell = "bash", beforeItEnds = () => {}) => {
      const options = { env: { ...process.env, HOME: space.home } };
      try {
        return (await promisify(execFile)(shell, ["-c", `set -eu; { ${launch.command}; } 2>&1`], options)).stdout;
      } finally {
        beforeItEnds();
        const { refusedSettings } = await launch.finish();
        if (refusedSettings) refused.push(refusedSettings);
      }
    };
  }

  return { machine, settings, sandbox, prepare, stops, refused };
}

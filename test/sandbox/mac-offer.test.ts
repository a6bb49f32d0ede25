// No Mac is at hand, so a sandbox that opens stands in for one whose self-test has passed there.
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { prepareSetup } from "../../src/setup/offer.js";
import { plainLines } from "../../src/setup/screen.js";
import { workspace } from "../support/workspace.js";

vi.mock("../../src/sandbox/sandbox.js", () => ({ openSandbox: async () => ({ close() {} }) }));

test("on a Mac the set-up offers the sandbox as experimental, and turns it on by name", async () => {
  const { cwd, home, agentDir, globalConfig } = workspace();
  const machine = { ...thisMachine({ cwd, home, agentDir }), platform: "darwin" };
  const { sections, accept } = await prepareSetup(machine, []);
  expect(sections.find(({ isWarning }) => isWarning).text).toMatch(/experimental.*only on Linux.*self-test passes/);
  expect(plainLines(sections).length).toBeLessThanOrEqual(15);
  accept();
  const { diagnostics, composition } = compilePolicy(
    [{ scope: "global", text: readFileSync(globalConfig, "utf8") }],
    machine,
  );
  expect([diagnostics, composition.settings.sandbox.enabled]).toEqual([[], true]);
});

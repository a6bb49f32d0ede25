import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace.js";
import { describeClients, listCodexHooks, runClient, trustCodexHooks } from "./client.js";
import type { Call } from "./mock-model.js";

describeClients("the harness", () => {
  test.each([
    ["claude", (command: string): Call => ({ name: "Bash", input: { command } }), ["--allowedTools", "Bash"]],
    ["codex", (cmd: string): Call => ({ name: "exec_command", input: { cmd } }), ["-s", "danger-full-access"]],
  ] as const)("runs %s offline, with parallel calls and a second prompt", async (client, shell, options) => {
    const space = workspace();
    execFileSync("git", ["init", "-q"], { cwd: space.cwd });
    const args = [...options];
    const network = shell(`node -p 'Object.keys(os.networkInterfaces()).join() + " alone"'`);
    const environment = shell("env");
    const first = await runClient(client, { ...space, args, calls: [[network, environment]] });
    expect(first.textOf(network)).toMatch(/^lo alone$/m);
    expect(first.textOf(environment)).toContain(`HOME=${space.home}`);
    expect(first.textOf(environment)).not.toContain("VITEST");

    const second = await runClient(client, { ...space, args, resume: true, calls: [shell("expr 6000 + 789")] });
    expect(second.results.map(({ text }) => text)).toEqual([expect.stringContaining("6789")]);
    expect(second.sent).toContain("lo alone");
  });

  test("trusts Codex's hooks", async () => {
    const space = workspace();
    space.write("../.codex/hooks.json", { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "true" }] }] } });
    expect(await listCodexHooks(space)).toMatchObject([{ trustStatus: "untrusted" }]);
    await trustCodexHooks(space);
    expect(await listCodexHooks(space)).toMatchObject([{ trustStatus: "trusted" }]);
  });
});

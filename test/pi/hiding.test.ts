import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi, describeWith } from "../support/programs.js";

const toolsOf = ({ tools }) => tools.map((tool) => tool.function.name).sort();

describePi("hiding", () => {
  test("a denied tool is not offered, and comes back when the deny is lifted", async () => {
    const { space, run } = gated({
      permission: { "*": "allow", write: "deny", edit: { "*": "deny", "src/*": "ask" } },
    });
    const lift = () => space.write(space.globalConfig, { permission: { "*": "allow" } });
    const { requests } = await run({ calls: [bash("pwd", { before: lift })] });
    expect(requests.map(toolsOf)).toEqual([
      ["bash", "edit", "read"],
      ["bash", "edit", "read", "write"],
    ]);
  });

  test("a denied skill is not listed, run or read, and the rest of the prompt stays", async () => {
    const { space, run } = gated({ permission: { "*": "allow", skill: { deploy: "deny", review: "ask" } } });
    const [deploy] = ["deploy", "review"].map((name) =>
      space.write(
        join(space.agentDir, `skills/${name}/SKILL.md`),
        `---\nname: ${name}\ndescription: Does ${name}.\n---\nBODY-${name}`,
      ),
    );
    const result = await run({
      before: ["/skill:deploy now"],
      prompt: "/skill:review",
      answers: [0],
      calls: [{ tool: "read", input: { path: deploy } }, bash(`cat ${deploy}`)],
    });
    expect(outcomes(result)).toEqual(["blocked", "blocked"]);
    expect(JSON.stringify(result.requests)).toContain("BODY-review");
    expect(JSON.stringify(result.requests)).not.toContain("BODY-deploy");
    space.write(space.globalConfig, { permission: { "*": "allow" } });
    const { systemPrompt } = await run({});
    expect(systemPrompt).toContain("Does deploy.");
    expect(result.systemPrompt).toBe(systemPrompt.replace(/ {2}<skill>\s*<name>deploy.*?<\/skill>\n/s, ""));
  });
});

describeWith(["node22", "bash", "rg"], "grep results", () => {
  test("lose the lines of denied files, and say how many", async () => {
    const { space, run } = gated({
      permission: { "*": "allow", path: { "*.env": "deny" }, read: { "private/*": "deny" } },
    });
    for (const name of [".env", "a-1- b:2: c.env", "private/plan"]) space.write(name, "SECRET before\nneedle SECRET\n");
    space.write("src/a.ts", "needle .env:1: public\n");
    const grep = (input) => ({ tool: "grep", input: { pattern: "needle", context: 1, ...input } });
    const { calls, events } = await run({
      args: ["--tools", "grep"],
      calls: [grep({}), grep({ path: "private/plan" }), grep({ path: "src" })],
    });
    expect(calls[0].text).toBe(
      "src/a.ts:1: needle .env:1: public\n[pi-permit withheld the matches in 3 files that the policy denies reading.]",
    );
    expect(calls[2].text).toBe("a.ts:1: needle .env:1: public");
    expect(JSON.stringify(events)).not.toContain("SECRET");
  });
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi, describeWith } from "../support/programs.js";
import { ROOT } from "../support/workspace.js";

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
    // An extension that loads first takes the skill out of the prompt before we see it.
    const hider = space.write(
      "../hider.mjs",
      'export default (pi) => pi.on("before_agent_start", (event) => { event.systemPromptOptions.skills = []; });',
    );
    const unlisted = await drivePi({ ...space, extensions: [hider, ROOT], calls: [bash(`cat ${deploy}`)] });
    expect(outcomes(unlisted)).toEqual(["blocked"]);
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
      permission: { "*": "allow", path: { "*.env": "deny" }, read: { "private/*": "deny", "..data/*": "deny" } },
    });
    for (const name of [".env", "a-1- b:2: c.env", "private/plan"]) space.write(name, "SECRET before\nneedle SECRET\n");
    // Pi shows none of these by its true path.
    for (const name of ["..data/a.ts", "private/b\\c", "private/d\ne"]) space.write(name, "needle SECRET\n");
    space.write("src/a.ts", "needle .env:1: public\n");
    const grep = (input) => ({ tool: "grep", input: { pattern: "needle", context: 1, ...input } });
    const { calls, events } = await run({
      args: ["--tools", "grep,codemode"],
      calls: [
        grep({}),
        grep({ path: "private/plan" }),
        grep({ path: "src" }),
        { tool: "codemode", input: { code: 'return await tools.grep({ pattern: "needle" });' } },
      ],
    });
    // The first line of a name that holds a line break has no line number, and stays.
    expect(calls[0].text.replace("private/d\n", "")).toBe(
      "src/a.ts:1: needle .env:1: public\n[pi-permit withheld the matches in 6 files that the policy denies reading.]",
    );
    expect(calls[3].text).toContain("public");
    expect(calls[2].text).toBe("a.ts:1: needle .env:1: public");
    expect(JSON.stringify(events)).not.toContain("SECRET");
  });
});

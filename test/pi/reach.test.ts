import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";

describePi("reach in real Pi", () => {
  test("a search that would print a secret is blocked, and the command that it is given instead runs unasked", async () => {
    const { space, run } = gated({});
    space.write(".env", "KEY=hunter2\n");
    space.write("src/a.ts", "process.env.KEY\n");
    const first = await run({ calls: [bash("grep -rn KEY ."), bash("find . -name .env | xargs cat")] });
    expect(outcomes(first)).toEqual(["blocked", "blocked"]);
    const second = await run({ calls: [bash(first.calls[0].text.split("\n").at(-1))] });
    expect(second.calls[0]).toMatchObject({ outcome: "ran", text: "./src/a.ts:1:process.env.KEY\n", dialogs: [] });
    expect(first.stdout + second.stdout).not.toContain("hunter2");
  });
});

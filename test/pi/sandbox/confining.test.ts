import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../../support/gated.js";
import { describeWith } from "../../support/programs.js";

describeWith(["node22", "bash", "bwrap"], "bash in the sandbox", () => {
  test("runs with no prompt, and cannot read a denied file", async () => {
    const { space, run } = gated({ extends: ["starter"], sandbox: { enabled: true } });
    space.write(".env", "hunter2");
    space.write("a.js", 'console.log(process.env.PI_PERMIT_SANDBOX); require("fs").readFileSync(".env")');
    const result = await run({ calls: [bash("node a.js")] });
    expect(result.dialogs).toEqual([]);
    expect(outcomes(result)).toEqual(["ran"]);
    expect(JSON.stringify(result.calls)).toContain("EACCES");
  });
});

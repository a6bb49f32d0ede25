import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { ROOT, workspace } from "../support/workspace.js";

test("the manual's example is what import prints, and it works and passes lint as printed", () => {
  const page = readFileSync(join(ROOT, "docs/import.md"), "utf8");
  const [, settings, output] = /```text\n(.*?)```.*?\$ pi-permit import settings.json\n(.*?)```/s.exec(page);
  const space = workspace();
  space.write("settings.json", settings);
  const { stdout } = cli(space, ["import", "settings.json"]);
  const [start, end] = output.split("      …\n");
  expect([stdout.slice(0, start.length), stdout.slice(-end.length)]).toEqual([start, end]);
  const config = ["--config", space.write("c.json", stdout)];
  expect(cli(space, ["lint", ...config])).toMatchObject({ status: 0, stdout: "No problems.\n" });
  const answers = ["cat settings.json", "git push"].map(
    (command) => cli(space, ["check", ...config, "bash", command]).stdout,
  );
  expect(answers).toEqual(["allow\n", "deny\n"]);
});

test("an imported agent's frontmatter works from the agent's file", () => {
  const space = workspace();
  space.write("opencode.json", {
    permission: { bash: "allow" },
    agent: { review: { permission: { bash: { "git push *": "deny" } } } },
  });
  const { text, agents } = JSON.parse(cli(space, ["import", "--json", "opencode.json"]).stdout);
  space.write(".pi/extensions/pi-permission-system/config.json", text);
  space.write(".pi/agents/review.md", agents.review);
  const answer = (...flags) => cli(space, ["check", "--trust", ...flags, "bash", "git push"]).stdout;
  expect([answer(), answer("--agent", "review")]).toEqual(["allow\n", "deny\n"]);
});

test("a file that may be ours is imported only once its format is named", () => {
  const space = workspace();
  const config = { permission: { bash: { "make *": "deny" } } };
  for (const name of ["rules.json", "opencode.json"]) space.write(name, config);
  space.write("ours.json", { extends: ["starter"], sandbox: { enabled: true } });
  space.write("broken.json", "[1,");
  space.write("empty.json", "");
  const refusal = (message: RegExp): object => ({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(cli(space, ["import", "rules.json"])).toMatchObject(refusal(/name the format: pi-permit import opencode/));
  expect(cli(space, ["import", "ours.json"])).toMatchObject(refusal(/pi-permit config already/));
  expect(cli(space, ["import", "broken.json"])).toMatchObject(refusal(/broken.json:1:/));
  expect(cli(space, ["import", "empty.json"])).toMatchObject(refusal(/is empty/));
  for (const args of [["opencode", "rules.json"], ["opencode.json"]])
    expect(cli(space, ["import", ...args])).toMatchObject({ status: 0, stdout: expect.stringContaining("OpenCode") });
});

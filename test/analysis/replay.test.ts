import { expect, test } from "vitest";
import { replaySessions } from "../../src/analysis.js";
import { environmentOf } from "../support/policy.js";

const commands = [
  "cat /srv/a",
  "cat /srv/b",
  "cat /srv/c/d",
  "mkdir a && make",
  "git add a",
  "git commit -m a",
  "rm -rf ~",
];
const lines = commands.map((command) =>
  JSON.stringify({
    type: "message",
    message: { role: "assistant", content: [{ type: "toolCall", name: "bash", arguments: { command } }] },
  }),
);

test.each([{}, { mode: "edits" }, { mode: "plan" }, { confined: true }])(
  "with %j, each suggested rule in turn removes the prompts that it says",
  async (options) => {
    const replay = (permission) => {
      const sources = [{ scope: "global", text: JSON.stringify({ extends: ["starter", "guardrails"], permission }) }];
      return replaySessions(sources, environmentOf(), [{ name: "s", lines }], options);
    };
    let { ask, suggestions } = await replay({});
    expect(suggestions[0]).toEqual({ surface: "external_directory_read", pattern: "/srv/*", removes: 3 });
    const permission = {};
    for (const { surface, pattern, removes } of suggestions) {
      permission[surface] = { ...permission[surface], [pattern]: "allow" };
      ask -= removes;
      expect((await replay(permission)).ask).toBe(ask);
    }
  },
);

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../src/node/index.js";
import { workspace } from "../support/workspace.js";

function setUp(settings: string | object) {
  const space = workspace();
  space.write(space.globalConfig, { permission: { "*": "allow" } });
  space.write(join(space.agentDir, "settings.json"), settings);
  const policy = loadPolicy(space);
  return { space, write: (path: string) => policy.decide({ tool: "write", input: { path } }).action };
}

test.each([
  [{ extensions: ["~/dev/a.ts"] }, "~/dev/a.ts", "~/dev/b.ts"],
  [{ extensions: [" ../../dev "] }, "~/dev/deep/a.ts", "~/dev2/a.ts"],
  [{ extensions: ["~/app/tool.ts"] }, "tool.ts", "other.ts"],
  [{ extensions: ["~/a\u3000b"] }, "~/a b/x.ts", "~/ab/x.ts"],
  [{ extensions: [1, null, "!mine", "-mine", "+mine", "*.ts", "own"] }, "~/.pi/agent/own/a", "~/.pi/agent/-mine/a"],
  [{ packages: ["~/kit", "npm:kit", "git:host/kit"] }, "~/kit/package.json", "~/.pi/agent/npm:kit/a"],
  [{ packages: [{ source: "~/kit", skills: [] }], skills: ["~/skills"] }, "~/kit/a.ts", "~/skills/a.md"],
  [{ packages: ["npm:@me/kit@file:../../../kit"] }, "~/kit/a.ts", "~/a.ts"],
  ['\ufeff{"packages":\r\n["~/kit"]}', "~/kit/a.ts", "~/a.ts"],
])("with %j, writing %s asks and %s does not", (settings, guarded, free) => {
  const { write } = setUp(settings);
  expect([write(guarded), write(free)]).toEqual(["ask", "allow"]);
});

test.each([{ packages: ["~/app"] }, { extensions: ["~/app/index.ts"] }, { packages: "~/app/index.ts" }, "[", "null"])(
  "with %j, the project can be worked on",
  (settings) => expect(setUp(settings).write("index.ts")).toBe("allow"),
);

test("a file URL, a link and a later change to the project's settings are followed", () => {
  const { space, write } = setUp({});
  const target = space.write("../checkout/a.ts", "");
  symlinkSync(target, join(space.write("mine/other.ts", ""), "../link.ts"));
  const paths = [target, "mine/other.ts", "../kit/a.ts"];
  expect(paths.map(write)).toEqual(["allow", "allow", "allow"]);
  space.write(".pi/settings.json", { extensions: ["../mine"], packages: [`file://${space.home}/kit`] });
  expect(paths.map(write)).toEqual(["ask", "ask", "ask"]);
});

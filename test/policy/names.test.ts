// A deny holds under every name that reaches the same file or tool.
import { expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

test.each(["file:///home/u/app/.env#a.md", "file:///home/u/app/.env?a.md", "file:///home/u/app/docs/%2e%2e/.env"])(
  "no allow matches the parts of %s that are not the file's name",
  (url) => {
    const { action } = policyOf({ "*": "allow", path: { "*.env": "deny", "*.md": "allow", "*/docs/*": "allow" } });
    expect(action("read", url)).toBe("deny");
  },
);

test.each(["\\\\localhost\\C$\\Users\\Kim\\.ssh\\a", "//127.0.0.1/c$/Users/Kim/.ssh/a"])(
  "%s is on the drive",
  (path) => {
    const { action } = policyOf({ "*": "allow", path: { "~/.ssh/*": "deny" } }, { platform: "win32" });
    expect(action("read", path)).toBe("deny");
  },
);

test.each([
  [{ mcp: { "my-notes:*": "deny" } }],
  [{ mcp: { "*:get-user_v1.2": "deny" } }],
  [{ "mcp__my-notes__get-*": "deny" }],
])("%j holds for the name that Pi gives the tool", (rules) => {
  const { action } = policyOf({ "*": "allow", ...rules });
  expect([action("mcp__my_notes__get_user_v1_2", {}), action("mcp__other__get", {})]).toEqual(["deny", "allow"]);
  expect(action("mcp__my-notes__get-user_v1.2", {})).toBe("deny");
});

test("the proxy's prefix names a server with a hyphen", () => {
  const { action } = policyOf(
    { "*": "allow", mcp: { "my-notes:drop": "deny" } },
    { options: { mcpServers: ["my-notes"] } },
  );
  expect(action("mcp", "my_notes_drop")).toBe("deny");
});

test.each([
  ["deny", "deny"],
  ["ask", "allow"],
])("%s on a shell tool's own name gives %s where bash allows", (own, expected) => {
  const settings = { shellTools: { exec: { commandArgument: "cmd" } } };
  expect(policyOf({ "*": "deny", bash: "allow", exec: own }, { settings }).action("exec", { cmd: "ls" })).toBe(
    expected,
  );
});

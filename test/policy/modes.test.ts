import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

const table = (world, expected) =>
  test.each(Object.entries(expected).flatMap(([action, calls]) => calls.map((call) => [action, ...[call].flat()])))(
    "%s: %s %j",
    (action, tool, input) => expect(input === undefined ? world.bash(tool) : world.action(tool, input)).toBe(action),
  );

describe("edits", () => {
  const permission = {
    "*": "ask",
    path: { "*.env": "deny", "*.lock": "ask" },
    external_directory: { "*": "allow", "~/added/*": "allow", "~/approved/*": "ask" },
    bash: { "@read": "allow", "git commit *": "ask" },
  };
  const approvals = [{ surface: "external_directory", pattern: "~/approved/*" }];
  const symlinks = { "/home/u/app/hooks": ".git/hooks", "/home/u/app/out": "/etc" };
  table(policyOf(permission, { options: { mode: "edits", approvals }, symlinks }), {
    allow: [
      ["edit", "src/a.ts"],
      ["write", ".github/README.md"],
      ["write", ".gitignore"],
      ["write", "~/added/a"],
      ["edit", "~/approved/a"],
      "rm -rf build && mv a b 2>/dev/null",
      "cat > a.txt <<E\nx\nE",
      "git add -A && git switch -c topic",
      "cp /etc/hosts a",
    ],
    ask: [
      ["write", "/etc/a"],
      ["write", "out/a"],
      ["write", "hooks/pre-commit"],
      ["write", "web/.vscode/tasks.json"],
      ["write", ".GitHub/workflows/a.yml"],
      ["write", "~/added/.zshrc"],
      ["edit", "yarn.lock"],
      ["other_tool", { path: "a" }],
      ["read", "a"],
      "cp a .husky/pre-push",
      "mv mine .github",
      "echo a >> .gitlab-ci.yml",
      "touch /etc/a",
      'touch "a/$x"',
      "rm -rf .",
      "tar xPf a.tar",
      "git commit -m a",
      "git config --global user.name a",
      "npm config set registry a",
      "go env -w A=b",
      "sudo touch a",
      "PATH=. mkdir a",
      "mkdir a && make",
    ],
    deny: [["write", ".env"]],
  });

  test("a project inside such a folder is edited like any other", () => {
    const { action } = policyOf({}, { options: { mode: "edits" }, cwd: "/home/u/app/.claude/worktrees/a" });
    expect(action("write", "a.ts")).toBe("allow");
  });

  test("on Windows", () => {
    const { action } = policyOf({}, { options: { mode: "edits" }, platform: "win32" });
    expect(["src\\a.ts", ".GIT\\hooks\\a"].map((path) => action("write", path))).toEqual(["allow", "ask"]);
  });

  test.each([
    ["an untrusted project's named ask", { scope: "project", text: '{"permission": {"write": {"a.ts": "ask"}}}' }],
    ["a managed ask", { scope: "managed", text: '{"permission": {"write": "ask"}}' }],
    ["a broken file", { scope: "project", text: "{oops" }],
  ])("%s holds", (_, source) => {
    expect(policyOf({}, { options: { mode: "edits" }, sources: [source] }).action("write", "a.ts")).toBe("ask");
  });
});

describe("plan", () => {
  const options = { mode: "plan", autoApprove: true, approvals: [{ surface: "bash", pattern: "*" }] };
  table(policyOf({ "*": "allow" }, { options, settings: { yoloMode: true } }), {
    allow: [
      ["read", "a"],
      ["codemode", {}],
      ["skill", "a"],
      ["read_mcp_resource", { server: "a", uri: "note://1" }],
      "cd src && grep -rn a . 2>&1 | head > /dev/null",
      "gh pr view 1",
    ],
    ask: [["mcp__a__b", {}], ["other_tool", { path: "a" }], "make", "./script.sh a/b", 'eval "$x"', "npx tsc --noEmit"],
    deny: [
      ["edit", "a"],
      ["apply_patch", { input: "*** Begin Patch\n*** Add File: a\n+a\n*** End Patch" }],
      "echo a > a",
      "> a",
      "timeout 5 bash -c 'rm a'",
      "git push",
      "ssh box rm a",
      ["powershell", "Remove-Item a"],
    ],
  });
});

test("the option comes before `defaultMode`, which an untrusted project cannot set", () => {
  const settings = { defaultMode: "plan" };
  const sources = [{ scope: "project", text: '{"defaultMode": "auto"}' }];
  const worlds = [
    { settings },
    { settings, options: { mode: "edits" } },
    { sources },
    { settings: { defaultMode: "auto" } },
  ];
  expect(worlds.map((world) => policyOf({}, world).action("write", "a"))).toEqual(["deny", "allow", "ask", "allow"]);
});

test("a mode that does not exist is refused", () => {
  expect(() => policyOf({}, { options: { mode: "plna" } })).toThrow("plan, ask, edits, auto");
});

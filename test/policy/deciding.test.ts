import { describe, expect, test } from "vitest";
import { createPolicy } from "../../src/index.js";
import { environmentOf, policyOf } from "../support/policy.js";

describe("rules", () => {
  test("the last match wins, and the fallback ranks lowest wherever it is written", () => {
    const { bash, action } = policyOf({ bash: { "git *": "allow", "git push *": "ask" }, "*": "deny" });
    expect([bash("git log"), bash("git push"), bash("gitk"), action("todo", {})]).toEqual([
      "allow",
      "ask",
      "deny",
      "deny",
    ]);
  });

  test("a check names its rule, reason, position and span", () => {
    const text = '{"permission": {\n"*": "allow",\n"bash": {\n  "rm *": {"action": "deny", "reason": "Use trash."}}}}';
    const policy = createPolicy([{ scope: "global", name: "a.json", text }], environmentOf());
    const rule = {
      surface: "bash",
      pattern: "rm *",
      action: "deny",
      reason: "Use trash.",
      source: "a.json",
      line: 4,
      column: 3,
    };
    expect(policy.decide({ tool: "bash", input: { command: "pwd; rm x" } })).toEqual({
      action: "deny",
      checks: [
        {
          surface: "bash",
          value: "pwd",
          action: "allow",
          cause: { kind: "fallback", source: "a.json", line: 2 },
          span: { start: 0, end: 3 },
          effects: ["read"],
        },
        {
          surface: "bash",
          value: "rm x",
          action: "deny",
          cause: { kind: "rule" },
          rule,
          span: { start: 5, end: 9 },
          effects: ["write"],
        },
      ],
    });
  });

  test("directed rules follow the bare ones wherever they are written, and edit needs both", () => {
    const { action } = policyOf({ "*": "allow", path_write: { "*.lock": "deny" }, path: { "*": "allow" } });
    expect(["read", "write", "edit"].map((tool) => action(tool, "a.lock"))).toEqual(["allow", "deny", "deny"]);
  });

  test("the fallback reaches external_directory but not path", () => {
    const { action } = policyOf({ "*": "deny", read: "allow" });
    expect([action("read", "a"), action("read", "/etc/hosts")]).toEqual(["allow", "deny"]);
  });

  test("evaluate is one lookup, with the fold", () => {
    const { policy } = policyOf({ bash: { "rm *": "deny" }, path: { "~/A/*": "deny" } }, { platform: "win32" });
    expect(policy.evaluate("path", "c:/users/kim/a\\b")).toMatchObject({ action: "deny", rule: { pattern: "~/A/*" } });
    expect(policy.evaluate("bash", "ls; rm x")).toEqual({ action: "ask" });
    expect(policy.evaluate("bash", "RM x")).toEqual({ action: "ask" });
  });
});

describe("what is not understood", () => {
  const { action, decide, policy } = policyOf({ "*": "allow" });

  test.each([
    ["bash", {}],
    ["bash", { command: ["rm", "x"] }],
    ["write", { path: 7 }],
    ["read", {}],
  ])("%s with %j asks", (tool, input) => {
    expect(action(tool, input)).toBe("ask");
  });

  test("an internal error denies", () => {
    const input = {
      get command() {
        throw new Error("boom");
      },
    };
    expect(decide("bash", input)).toMatchObject({
      action: "deny",
      checks: [{ cause: { kind: "error", detail: "boom" } }],
    });
    expect(policy.decide({ tool: "bash", input: { command: "ls" } }).action).toBe("allow");
  });

  test("a disposed policy denies", () => {
    const disposed = policyOf({ "*": "allow" });
    disposed.policy.dispose();
    expect(disposed.decide("bash", "ls").action).toBe("deny");
    expect(() => disposed.policy.evaluate("bash", "ls")).toThrow(/disposed/);
  });

  test("wrong arguments name the cause", () => {
    expect(() => createPolicy([], { ...environmentOf(), cwd: "app" })).toThrow(/cwd must be an absolute linux path/);
    expect(() => createPolicy([{ scope: "user", text: "" }], environmentOf())).toThrow(/scope must be one of/);
  });
});

test("a command that cannot be parsed is still denied as a whole", () => {
  const { bash } = policyOf({ "*": "allow", bash: { "*DROP TABLE*": "deny" } });
  expect([bash("fi DROP TABLE"), bash("fi")]).toEqual(["deny", "ask"]);
});

test("evaluate is capped by a broken source, whose last good denies and shell tools hold", () => {
  const lastGoodText = '{"shellTools": {"exec": {"commandArgument": "c"}}, "permission": {"bash": {"rm *": "deny"}}}';
  const { policy, action } = policyOf({ "*": "allow" }, { sources: [{ scope: "global", text: "{", lastGoodText }] });
  expect(["rm a", "ls"].map((value) => policy.evaluate("bash", value).action)).toEqual(["deny", "ask"]);
  expect(action("exec", { c: "rm a" })).toBe("deny");
});

test("without a disk, links are not followed and any absolute argument is a path", () => {
  const text = '{"permission": {"*": "allow", "external_directory": "deny"}}';
  const policy = createPolicy([{ scope: "global", text }], { platform: "linux", home: "/h", cwd: "/h/a" });
  expect(
    ["other /etc/x", "cat *"].map((command) => policy.decide({ tool: "bash", input: { command } }).action),
  ).toEqual(["deny", "allow"]);
});

test("input that a tool would refuse decides without an error", () => {
  const { action } = policyOf({ "*": "allow", path: { "*.env": "deny" } });
  expect([action("read", "file:///%zz/.env"), action("mcp", { tool: "a", args: "{" })]).toEqual(["deny", "allow"]);
});

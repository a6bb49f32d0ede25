// A slip in one key of a setting is named, and drops no restriction that the other keys state.
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { environmentOf, policyOf } from "../support/policy.js";

function load(...sources) {
  const given = sources.map(({ scope = "global", lastGood, ...config }) => ({
    scope,
    text: JSON.stringify(config),
    lastGoodText: lastGood && JSON.stringify(lastGood),
  }));
  const { composition, diagnostics } = compilePolicy(given, environmentOf());
  return { ...composition.settings, broken: composition.broken, messages: diagnostics.map(({ message }) => message) };
}

test.each([
  [{ required: true, ports: ["3000"] }, /^"sandbox.ports" counts as \[\]: it must be a list of numbers/],
  [{ required: true, keepEnv: "TOKEN" }, /^"sandbox.keepEnv"/],
  [{ allowUnixSockets: "yes", required: true }, /^"sandbox.allowUnixSockets" counts as false/],
  [{ required: true, network: false }, /^Unknown key "sandbox.network". The keys are enabled, required/],
  [{ required: true, constructor: 1 }, /^Unknown key "sandbox.constructor"/],
  [{ required: "true" }, /^"sandbox.required" counts as true/],
  [{ requierd: true }, /^Unknown key "sandbox.requierd". Did you mean "required"\?/],
])("with the sandbox %j, it is still required", (sandbox, message) => {
  for (const scope of ["global", "managed"])
    expect(load({ scope, sandbox })).toMatchObject({
      sandbox: { required: true, ports: [], keepEnv: [], allowUnixSockets: false },
      broken: true,
      messages: [expect.stringMatching(message)],
    });
});

test("a managed file's other limits hold, and so does the one with the slip", () => {
  const own = { sandbox: { ports: [80], keepEnv: ["A", "B"], allowUnixSockets: true } };
  const managed = { scope: "managed", sandbox: { ports: ["80"], keepEnv: ["A"], allowUnixSockets: false } };
  expect(load(own, managed).sandbox).toMatchObject({ ports: [], keepEnv: ["A"], allowUnixSockets: false });
});

test("a shell tool is still checked as bash beside a slip, in its own entry or another's", () => {
  const shellTools = { a: { commandArgument: "cmd" }, b: { commandArgument: "cmd", workdirArgument: 1 }, c: {} };
  const { action, policy } = policyOf({ "*": "allow", bash: { "rm *": "deny" } }, { settings: { shellTools } });
  expect(["a", "b", "c"].map((tool) => action(tool, { cmd: "rm x" }))).toEqual(["deny", "deny", "ask"]);
  expect(policy.diagnostics.map(({ message }) => message.split('"')[1])).toEqual([
    "shellTools.b.workdirArgument",
    "shellTools.c",
  ]);
  const lastGood = { shellTools: { b: { commandArgument: "cmd", workdirArgument: "dir" } } };
  expect(load({ shellTools, lastGood }).shellTools.b).toEqual(lastGood.shellTools.b);
});

test("a declaration with a slip keeps its restrictions and allows nothing, and the others stand", () => {
  const { commandEffects, messages } = load({
    commandEffects: {
      good: { effects: "read" },
      mine: { effects: "read", unlesOption: ["--fix"] },
      yours: { effects: "write", wraps: "no" },
      cat: { effects: "write", unlessOption: ["-v"], wraps: "no" },
      tool: { subcommands: { list: "read", show: "raed", get: { effects: "read", unlessOption: ["-o"] } } },
    },
  });
  expect(commandEffects).toEqual({
    good: { effects: "read" },
    cat: { effects: "write", unlessOption: ["-v"] },
    tool: { subcommands: { get: { unlessOption: ["-o"] } } },
  });
  expect(messages.map((message) => message.split('"')[1].replace("commandEffects.", ""))).toEqual([
    "mine.unlesOption",
    "yours.wraps",
    "cat.wraps",
    "tool.subcommands.show",
  ]);
});

test("a slip does not leave an earlier file's yolo on, or cost the other hotkeys", () => {
  const later = { scope: "agent", yoloMode: "false", permissionDialogKeys: { approve: "a", deny: 1 } };
  expect(load({ yoloMode: true }, later)).toMatchObject({
    yoloMode: false,
    permissionDialogKeys: { approve: "a", deny: "n" },
  });
});

test.each([{ reson: "No." }, { lockd: true }])("a whole surface's deny holds beside %j", (slip) => {
  const { bash, policy } = policyOf({ "*": "allow", bash: { action: "deny", ...slip } });
  expect(bash("make")).toBe("deny");
  expect(policy.diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining(Object.keys(slip)[0])]);
});

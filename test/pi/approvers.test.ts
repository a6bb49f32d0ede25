// The gate by itself, with a real policy and scripted approvers.
import { expect, test } from "vitest";
import { createGate } from "../../src/gate/gate.js";
import { whyBlocked } from "../../src/gate/outcome.js";
import { compilePolicy } from "../../src/policy/policy.js";

const ENVIRONMENT = { platform: "linux", cwd: "/app", home: "/home/me" };
const APPROVED = { kind: "approved", by: { kind: "user", via: "rpc" } };

const pass = async ({ decision }) => ({ kind: "pass", decision });

/** Each approver wants every call, so that only the gate keeps one from it. */
function gateWith(action, ...answers) {
  const state = { action, loads: 0, ended: [] };
  const gate = createGate({
    loadPolicy() {
      state.loads++;
      return compilePolicy(
        [{ scope: "global", text: JSON.stringify({ permission: { "*": state.action } }) }],
        ENVIRONMENT,
      );
    },
    approvers: answers.map((answer) => ({ wants: () => true, answer })),
    observers: [{ ended: (_, { kind }) => state.ended.push(kind) }],
    closed: new AbortController().signal,
  });
  return { state, run: () => gate({ id: "1", source: "tool_call", call: { tool: "fetch", input: {} } }) };
}

test("a call that needs no answer ends at once, on one reading of the policy", () => {
  const { state, run } = gateWith("allow");
  expect([run().kind, state.loads, state.ended]).toEqual(["allowed", 1, ["allowed"]]);
});

test("no approver can approve a deny", () => {
  expect(gateWith("deny", async () => APPROVED).run().kind).toBe("denied");
});

test("the first answer ends the call", async () => {
  const { state, run } = gateWith(
    "ask",
    pass,
    async () => ({ kind: "timed-out" }),
    async () => APPROVED,
  );
  expect([(await run()).kind, state.ended]).toEqual(["timed-out", ["timed-out"]]);
});

test("an ask that nobody answers is blocked", async () => {
  for (const { run } of [gateWith("ask"), gateWith("ask", pass)]) expect((await run()).kind).toBe("denied");
});

test("an approver that throws blocks the call, and the next call still gets its turn", async () => {
  const answers = [() => Promise.reject(new Error("boom")), async () => APPROVED];
  const { run } = gateWith("ask", () => answers.shift()());
  const outcomes = await Promise.all([run(), run()]);
  expect(outcomes.map((outcome) => whyBlocked(outcome, String))).toEqual([expect.stringContaining("boom"), undefined]);
});

test("a deny that is added while an approver is asked holds", async () => {
  const { state, run } = gateWith("ask", async () => {
    state.action = "deny";
    return APPROVED;
  });
  expect([(await run()).kind, state.ended]).toEqual(["denied", ["denied"]]);
});

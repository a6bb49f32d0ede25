// The gate by itself, with a real policy and scripted approvers, steps and filters.
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { createGate } from "../../src/gate/gate.js";
import { whyBlocked } from "../../src/gate/outcome.js";
import { textOf, withNote } from "../../src/gate/steps.js";

const ENVIRONMENT = { platform: "linux", cwd: "/app", home: "/home/me" };
const APPROVED = { kind: "approved", by: { kind: "user", via: "rpc" } };

const pass = async ({ decision }) => ({ kind: "pass", decision });

/** Each approver wants every call, so that only the gate keeps one from it. */
function gateWith(action, ...answers) {
  const state = { action, loads: 0, ended: [], steps: [], filters: [] };
  const gate = createGate({
    loadPolicy() {
      state.loads++;
      return compilePolicy(
        [{ scope: "global", text: JSON.stringify({ permission: { "*": state.action } }) }],
        ENVIRONMENT,
      );
    },
    steps: state.steps,
    filters: state.filters,
    approvers: answers.map((answer) => ({ wants: () => true, answer })),
    observers: [{ ended: (_, { kind }) => state.ended.push(kind) }],
    closed: new AbortController().signal,
  });
  const call = { tool: "fetch", input: { url: "a" } };
  const run = (more = { toolCallId: "1" }) => gate.admit({ id: "1", source: "tool_call", call, ...more });
  return { state, call, run, filter: (result) => gate.filter(result, { call, toolCallId: "1" }) };
}

test("a call that needs no answer ends on one reading of the policy", async () => {
  const { state, run } = gateWith("allow");
  expect([(await run()).kind, state.loads, state.ended]).toEqual(["allowed", 1, ["allowed"]]);
});

test("no approver can approve a deny", async () => {
  expect((await gateWith("deny", async () => APPROVED).run()).kind).toBe("denied");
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

test("steps act in order, and only on a call that is about to run", async () => {
  const seen = [];
  const noting = (name) => () => ({ beforeRun: (_, hasWaited) => void seen.push([name, hasWaited]) });
  for (const { state, run } of [gateWith("deny"), gateWith("allow"), gateWith("ask", async () => APPROVED)]) {
    state.steps.push(noting("a"), async () => noting("b")());
    await run();
    await run({ toolCallId: undefined });
  }
  expect(seen.map(String)).toEqual(["a,false", "b,false", "a,true", "b,true"]);
});

test.each([
  ["refuses", () => ({ refusal: "boom" })],
  ["cannot prepare", () => Promise.reject(new Error("boom"))],
  ["gives a reason at the last moment", () => ({ beforeRun: async () => "boom" })],
  ["throws at the last moment", () => ({ beforeRun: () => JSON.parse("boom") })],
])("a step that %s blocks the call", async (_, step) => {
  const { state, run } = gateWith("allow");
  state.steps.push(step);
  expect([whyBlocked(await run(), String), state.ended]).toEqual([expect.stringContaining("boom"), ["failed"]]);
});

test("a filter that throws withholds the result, and the next one still runs", async () => {
  const { state, filter } = gateWith("allow");
  const result = { content: [{ type: "text", text: "raw" }], details: "raw", structuredContent: "raw", isError: false };
  expect(await filter(result)).toBe(result);
  state.filters.push(
    () => Promise.reject(new Error("boom")),
    (each) => withNote(each, "next"),
  );
  const filtered = await filter(result);
  expect(JSON.stringify(filtered)).not.toContain("raw");
  expect([filtered.isError, textOf(filtered)]).toEqual([true, "pi-permit could not check this result: boom\nnext"]);
});

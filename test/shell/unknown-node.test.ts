import { expect, test, vi } from "vitest";
import { policyOf } from "../support/policy.js";

// As a later release of the parser might.
vi.mock("unbash", async (original) => ({
  ...(await original()),
  parse: () => ({ type: "Script", pos: 0, end: 1, commands: [{ type: "Novelty", pos: 0, end: 1 }] }),
}));

test("a node type that the walk does not know asks", () => {
  const { action, checks } = policyOf({ "*": "allow" }).decide("bash", "a");
  expect([action, checks.at(-1).cause]).toEqual([
    "ask",
    { kind: "unreadable", detail: expect.stringContaining("Novelty") },
  ]);
});

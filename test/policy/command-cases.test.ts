// The truth table at the top of src/policy/checks/commands.ts, row by row.
import { expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

test.each([
  ["specific deny", { "*": "allow", "rm *": "deny" }, "rm x", ["rm x: deny by rule"]],
  [
    "specific deny of a wrapper",
    { "*": "allow", "timeout *": "deny" },
    "timeout 5 make",
    ["make: allow by rule", "timeout 5 make: deny by rule"],
  ],
  ["default deny", { "*": "deny", make: "allow" }, "cd src && make", ["cd src: deny by rule", "make: allow by rule"]],
  ["unknown word", { "*": "allow", "git push *": "deny" }, "git $1", ["git $1: ask by unknown-word"]],
  [
    "specific rule",
    { "*": "ask", "sudo make": "allow" },
    "sudo make",
    ["make: allow by rule", "sudo make: allow by rule"],
  ],
  ["plain command", { "*": "ask" }, "make", ["make: ask by rule"]],
  ["unnamed elevation", { "*": "allow" }, "sudo make", ["make: allow by rule", "sudo make: ask by privileged"]],
  ["harmless", { "*": "ask" }, "cd src && make", ["cd src: allow by harmless", "make: ask by rule"]],
  ["harmless, and alone", { "*": "ask" }, "cd src", ["cd src: ask by rule"]],
  ["wrapper", { "*": "deny", make: "allow" }, "timeout 5 make", ["make: allow by rule"]],
])("%s", (_, bash, command, expected) => {
  const { checks } = policyOf({ bash }).decide("bash", command);
  expect(checks.map(({ value, action, cause }) => `${value}: ${action} by ${cause.kind}`).sort()).toEqual(expected);
});

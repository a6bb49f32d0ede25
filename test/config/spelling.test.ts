import { expect, test } from "vitest";
import { nearest } from "../../src/config/spelling.js";

test.each([
  ["permissions", "permission"],
  ["PERMISION", "permission"],
  ["premission", "permission"],
  ["premision", "permission"],
  ["premissoin", "permission"],
  ["dney", "deny"],
  ["aks", "ask"],
  ["premisoin", undefined],
  ["persimmon", undefined],
  ["", undefined],
])("%j is taken for %j", (word, meant) => {
  expect(nearest(word, ["allow", "ask", "deny", "permission"])).toBe(meant);
});

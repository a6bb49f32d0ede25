// V8 is told to refuse WASM memory beyond 16 MB, so these allocations really fail and the module really traps.
import { setFlagsFromString } from "node:v8";
import { expect, test } from "vitest";
import { isPathWithinDirectory, normalizePath } from "../../src/engine/path.js";
import { compileSecrets } from "../../src/engine/secrets.js";
import { compileWildcardSet, type WildcardSet, wildcardMatch } from "../../src/engine/wildcard.js";
import { policyOf } from "../support/policy.js";

setFlagsFromString("--wasm-max-mem-pages=256");

const survivor = compileWildcardSet(["*", "git *", "*/some/long/directory/*.env"]);
const rules = (count: number): string[] => Array.from({ length: count }, (_, i) => `*${i}*a*b*c*`);

function expectOutOfMemory(call: () => unknown): void {
  const cause = expect.any(WebAssembly.RuntimeError);
  expect(call).toThrow(
    expect.objectContaining({ name: "Error", message: expect.stringMatching(/out of memory/), cause }),
  );
}

function expectSurvivorToWork(): void {
  expect(survivor.lastMatches(["git", "/home/some/long/directory/.env", "x"])).toEqual(Int32Array.of(1, 2, 0));
}

test.each<[string, () => unknown]>([
  ["copying a value in", () => survivor.lastMatch("a".repeat(20_000_000))],
  ["folding a value", () => survivor.lastMatch("é".repeat(4_000_000))],
  ["a batch", () => survivor.lastMatches(["a", "b", "a".repeat(20_000_000)])],
  ["adding patterns", () => compileWildcardSet(Array(3000).fill("a".repeat(10_000)))],
  ["building the trie", () => compileWildcardSet(rules(100_000))],
  ["compiling secrets", () => compileSecrets({ A: "abc".repeat(100_000) })],
  ["a one-off match", () => wildcardMatch("a".repeat(4_000_000), "a")],
  ["normalising", () => normalizePath("a".repeat(5_000_000), "linux")],
  ["containment", () => isPathWithinDirectory("a".repeat(5_000_000), "a", "win32")],
])("running out of memory in %s throws and harms nothing", (_name, call) => {
  for (let i = 0; i < 3; i++) {
    expectOutOfMemory(call);
    expectSurvivorToWork();
    expect(normalizePath("/a/../b", "linux")).toBe("/b");
    const set = compileWildcardSet(rules(10_000));
    expect([set.lastMatch("9999abc"), set.lastMatch("abc")]).toEqual([9999, -1]);
    set.dispose();
  }
});

test("live sets answer while memory is full, and disposing of them makes room", () => {
  const sets: WildcardSet[] = [];
  for (const patterns of [rules(1000), rules(10)]) {
    expectOutOfMemory(() => {
      for (let i = 0; i < 100_000; i++) sets.push(compileWildcardSet(patterns));
    });
  }
  expectSurvivorToWork();
  expect(sets.filter((set) => set.lastMatch("7abc") !== 7)).toEqual([]);
  for (const set of sets) set.dispose();
  expect(compileWildcardSet(rules(10_000)).lastMatch("42abc")).toBe(42);
});

test("a policy blocks the call that ran out of memory, even under yolo, and decides the next", () => {
  const { decide, bash } = policyOf({ bash: { "*": "allow", "*a*b": "deny" } }, { settings: { yoloMode: true } });
  expect(decide("bash", "é".repeat(4_000_000))).toMatchObject({
    action: "deny",
    checks: [{ cause: { kind: "error" } }],
  });
  expect([bash("ls"), bash("ab")]).toEqual(["allow", "deny"]);
});

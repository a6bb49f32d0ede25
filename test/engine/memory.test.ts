import { createHash } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test, vi } from "vitest";
import { SHAPES, workload } from "../../bench/workloads.js";

const MEGABYTE = 2 ** 20;

setFlagsFromString("--expose-gc");
// So that no job of the optimising compiler holds on to a set that a test has dropped.
setFlagsFromString("--no-opt");
const collectGarbage: () => void = runInNewContext("gc");

/** A `FinalizationRegistry` that counts the objects whose finalizer has yet to run. */
function countingRegistry(count: { unfreed: number }) {
  return class extends FinalizationRegistry<number> {
    constructor(free: (address: number) => void) {
      super((address) => {
        free(address);
        count.unfreed--;
      });
    }
    override register(target: WeakKey, address: number, token?: WeakKey): void {
      super.register(target, address, token);
      count.unfreed++;
    }
    override unregister(token: WeakKey): boolean {
      const wasRegistered = super.unregister(token);
      if (wasRegistered) count.unfreed--;
      return wasRegistered;
    }
  };
}

/** A new instance, so that free space from an earlier test cannot hide a leak. */
async function freshEngine() {
  const count = { unfreed: 0 };
  vi.resetModules();
  vi.stubGlobal("FinalizationRegistry", countingRegistry(count));
  const { engine } = await import("../../src/engine/wasm.js");
  const modules = {
    ...(await import("../../src/engine/wildcard.js")),
    ...(await import("../../src/engine/path.js")),
    ...(await import("../../src/engine/secrets.js")),
  };
  vi.unstubAllGlobals();
  return {
    ...modules,
    memorySize: (): number => engine().memory.buffer.byteLength,
    /** Collects until every set is freed, but for the number that the test still holds. */
    async runFinalizers(held = 0): Promise<void> {
      const areFreed = (): void => {
        if (count.unfreed > held) collectGarbage();
        expect(count.unfreed).toBe(held);
      };
      await vi.waitFor(areFreed, { timeout: 60_000, interval: 5 });
    },
  };
}

test.each(SHAPES)("100,000 rules of %s fit in 64 MB", async (shape) => {
  const { compileWildcardSet, memorySize } = await freshEngine();
  compileWildcardSet(workload(shape, 100_000).patterns);
  expect(memorySize()).toBeLessThanOrEqual(64 * MEGABYTE);
});

test("10,000 small sets are alive at once in 4 MB, while memory grows under them", async () => {
  const { compileWildcardSet, memorySize } = await freshEngine();
  const sets = Array.from({ length: 10_000 }, (_, i) =>
    compileWildcardSet(["*.env", `/a/long/enough/directory/${i}/*`]),
  );
  expect(sets.filter((set, i) => set.lastMatch(`/a/long/enough/directory/${i}/x`) !== 1)).toEqual([]);
  expect(memorySize()).toBeLessThanOrEqual(4 * MEGABYTE);
});

test("a path comes back whole from a call that grows memory", async () => {
  const { normalizePath } = await freshEngine();
  for (let path = "/a"; path.length < MEGABYTE; path += path) expect(normalizePath(path, "linux")).toBe(path);
});

test("memory stays flat while sets are compiled and disposed of", async () => {
  const { compileWildcardSet, memorySize } = await freshEngine();
  const { patterns } = workload("paths", 2000);
  const churn = (rounds: number): number => {
    for (let i = 0; i < rounds; i++) compileWildcardSet(patterns.slice((i % 20) * 97)).dispose();
    return memorySize();
  };
  const settled = churn(40);
  expect(churn(400)).toBe(settled);
});

test("memory stays flat in one-off calls, failed ones included", async () => {
  const { wildcardMatch, relativeWithin, memorySize } = await freshEngine();
  const churn = (rounds: number): number => {
    for (let i = 0; i < rounds; i++) {
      wildcardMatch(`*a*${i}`, "banana");
      relativeWithin(`/a/${i}`, "/a", "linux");
      if (i % 50 === 0) expect(() => wildcardMatch("a".repeat(1000), null as never)).toThrow(TypeError);
    }
    return memorySize();
  };
  const settled = churn(100);
  expect(churn(50_000)).toBe(settled);
});

test("a dropped set is freed once it is collected", async () => {
  const { compileWildcardSet, memorySize, runFinalizers } = await freshEngine();
  const { patterns } = workload("paths", 2000);
  const churn = async (rounds: number): Promise<number> => {
    for (let round = 0; round < rounds; round++) {
      for (let i = 0; i < 10; i++) compileWildcardSet(patterns);
      await runFinalizers();
    }
    return memorySize();
  };
  const settled = await churn(2);
  expect(await churn(10)).toBe(settled);
});

test("collection frees neither a set whose method is still held nor a disposed one again", async () => {
  const { compileWildcardSet, runFinalizers } = await freshEngine();
  const { lastMatch } = compileWildcardSet(["a"]);
  compileWildcardSet(["b"]).dispose();
  const successor = compileWildcardSet(["c"]);
  // Once this one is freed, a collection is known to have taken place.
  compileWildcardSet(["dropped"]);
  await runFinalizers(2);
  for (let i = 0; i < 10; i++) compileWildcardSet(["d"]);
  expect([lastMatch("a"), successor.lastMatch("c")]).toEqual([0, 0]);
});

const madeUpSecrets = (count: number): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [i, createHash("sha1").update(`${i}`).digest("hex")]));

test("10,000 secrets and 100 MB of text fit in 48 MB", async () => {
  const { compileSecrets, memorySize } = await freshEngine();
  const values = madeUpSecrets(10_000);
  const filler = "".padEnd(MEGABYTE, "ok 1 - an ordinary line of output\n");
  const masked = compileSecrets(values).mask(`${filler}${values[9999]}`.repeat(100));
  expect(masked === `${filler}[secret:9999]`.repeat(100)).toBe(true);
  expect(memorySize()).toBeLessThanOrEqual(48 * MEGABYTE);
});

test("the space of disposed and of collected secrets is reused", async () => {
  const { compileSecrets, memorySize, runFinalizers } = await freshEngine();
  const values = madeUpSecrets(100);
  // The frame of a function that waits can keep its last temporary value alive.
  function useAndDrop(): void {
    compileSecrets(values).dispose();
    expect(compileSecrets(values).mask(values[7])).toBe("[secret:7]");
  }
  for (let i = 0; i < 20; i++) {
    useAndDrop();
    await runFinalizers();
  }
  expect(memorySize()).toBeLessThanOrEqual(4 * MEGABYTE);
});

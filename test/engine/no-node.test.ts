// Runs the bundled engine with only a browser's globals, which takes the paths that do without `Buffer`.
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { workload } from "../../bench/workloads.js";
import type * as Path from "../../src/engine/path.js";
import type * as Secrets from "../../src/engine/secrets.js";
import type * as Wildcard from "../../src/engine/wildcard.js";
import { naiveLastMatch } from "./naive.js";

function loadWithoutNode<Module>(name: string): Module {
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL(`../../src/engine/${name}.ts`, import.meta.url))],
    bundle: true,
    platform: "browser",
    globalName: "exported",
    write: false,
  });
  return runInNewContext(`${outputFiles[0]?.text}; exported`, { atob, btoa, TextDecoder, TextEncoder });
}

test("wildcards", () => {
  const { compileWildcardSet, wildcardMatch } = loadWithoutNode<typeof Wildcard>("wildcard");
  const { patterns, values } = workload("paths", 50);
  const set = compileWildcardSet(patterns);
  for (const value of values(200)) expect(set.lastMatch(value)).toBe(naiveLastMatch(patterns, value));
  expect(wildcardMatch("*\ud83d?", `${"a".repeat(100_000)}\ud83d😀`)).toBe(true);
});

test("paths", () => {
  const { normalizePath, relativeWithin } = loadWithoutNode<typeof Path>("path");
  const long = "/\ud83d😀".repeat(50_000);
  expect(normalizePath(`${long}/`, "linux")).toBe(long);
  expect(relativeWithin("c:/A/B", "C:\\a", "win32")).toBe("B");
});

test("secrets", () => {
  const { mask } = loadWithoutNode<typeof Secrets>("secrets").compileSecrets({ A: "pässword" });
  const filler = "😀".repeat(20_000);
  expect(mask(`${filler}pässword cMOkc3N3b3Jk`)).toBe(`${filler}[secret:A] [secret:A]`);
});

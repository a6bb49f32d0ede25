import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const COMMON = {
  bundle: true,
  format: "esm",
  target: "es2023",
  outdir: "dist",
  mainFields: ["module", "main"],
  logLevel: "warning",
};

// Some bundled libraries are CommonJS and require Node's own modules.
const REQUIRE =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

export async function buildBundles() {
  rmSync("dist/chunks", { recursive: true, force: true });
  await Promise.all([
    // The library's entries share chunks, so that a program which imports several has one engine.
    build({
      ...COMMON,
      platform: "neutral",
      external: ["node:*"],
      splitting: true,
      chunkNames: "chunks/[hash]",
      entryPoints: { index: "src/index.ts", node: "src/node/index.ts" },
    }),
    build({
      ...COMMON,
      platform: "node",
      banner: { js: REQUIRE },
      entryPoints: { cli: "src/cli/main.ts", pi: "src/pi/extension.ts" },
    }),
  ]);
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}

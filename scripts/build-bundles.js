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

/** Most runs do not need these, so Pi and the CLI load them from files of their own. */
const ON_DEMAND = ["yaml"];

/** @type {import("esbuild").Plugin} */
const onDemand = {
  name: "on-demand",
  setup(builder) {
    const filter = new RegExp(`^(${ON_DEMAND.join("|")})$`);
    builder.onResolve({ filter }, ({ path }) => ({ path: `./vendor/${path}.cjs`, external: true }));
  },
};

const TABLE = "src/programs/table/index.ts";

/**
 * The table of programs is large, so Pi loads it with the first command and not at its start.
 * @type {import("esbuild").Plugin}
 */
const tableOnDemand = {
  name: "table-on-demand",
  setup(builder) {
    const getter = (/** @type {string} */ name) => `get ${name}() { return require("./vendor/programs.cjs").${name}; }`;
    builder.onResolve({ filter: /^\.\/vendor\// }, () => ({ external: true }));
    builder.onLoad({ filter: /./, namespace: "table" }, () => ({
      contents: `module.exports = { ${["FAMILIES", "CMDLETS"].map(getter).join(", ")} };`,
    }));
    builder.onResolve({ filter: /^\.\/table\/index\.js$/ }, () => ({ path: TABLE, namespace: "table" }));
  },
};

// For `yaml`, and for the bundled CommonJS libraries that require Node's own modules.
const REQUIRE =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

export async function buildBundles() {
  for (const stale of ["dist/chunks", "dist/types"]) rmSync(stale, { recursive: true, force: true });
  await Promise.all([
    // The library's entries share chunks, so that a program which imports several has one engine.
    build({
      ...COMMON,
      platform: "neutral",
      external: ["node:*"],
      splitting: true,
      chunkNames: "chunks/[hash]",
      entryPoints: {
        index: "src/index.ts",
        node: "src/node/index.ts",
        analysis: "src/analysis.ts",
        service: "src/service.ts",
      },
    }),
    build({
      ...COMMON,
      platform: "node",
      banner: { js: REQUIRE },
      plugins: [onDemand, tableOnDemand],
      // Less text to scan at every start.
      minify: true,
      entryPoints: { cli: "src/cli/main.ts", pi: "src/pi/extension.ts" },
    }),
    build({
      ...COMMON,
      platform: "node",
      format: "cjs",
      minify: true,
      outExtension: { ".js": ".cjs" },
      entryPoints: {
        "vendor/programs": TABLE,
        ...Object.fromEntries(ON_DEMAND.map((name) => [`vendor/${name}`, name])),
      },
    }),
  ]);
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}

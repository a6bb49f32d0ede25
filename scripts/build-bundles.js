import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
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
const ON_DEMAND = ["dotenv", "smol-toml", "yaml"];

/** @type {import("esbuild").Plugin} */
const onDemand = {
  name: "on-demand",
  setup(builder) {
    const filter = new RegExp(`^(${ON_DEMAND.join("|")})$`);
    builder.onResolve({ filter }, ({ path }) => ({ path: `./vendor/${path}.cjs`, external: true }));
  },
};

const TABLE = "src/programs/table/index.ts";
const SHA = "@noble/hashes/sha2.js";

/**
 * Loads a module from `vendor/FILE.cjs` when one of its exports is first used, and not at Pi's start.
 * @param {string} file
 * @param {RegExp} filter matches the module as it is imported
 * @param {string[]} names its exports
 * @returns {import("esbuild").Plugin}
 */
const onFirstUse = (file, filter, names) => ({
  name: `${file}-on-first-use`,
  setup(builder) {
    const getters = names.map(
      (name) => `get ${name}() { return (loaded ??= require("./vendor/${file}.cjs")).${name}; }`,
    );
    builder.onResolve({ filter: /^\.\/vendor\// }, () => ({ external: true }));
    builder.onLoad({ filter: /./, namespace: file }, () => ({
      contents: `let loaded; module.exports = { ${getters.join(", ")} };`,
    }));
    builder.onResolve({ filter }, () => ({ path: file, namespace: file }));
  },
});

/** The table of programs and the bash parser are large. Few runs need SHA-256 or a diff. */
const FIRST_USE = [
  onFirstUse("programs", /\/table\/index\.js$/, ["FAMILIES", "CMDLETS"]),
  onFirstUse("unbash", /^unbash$/, ["parse", "forEachChild"]),
  onFirstUse("sha2", /^@noble\/hashes\/sha2\.js$/, ["sha256"]),
  onFirstUse("diff", /^diff$/, ["structuredPatch"]),
];

// For those that are loaded on demand, and for the bundled CommonJS libraries that require Node's own modules.
const REQUIRE =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

/** @type {import("esbuild").BuildOptions} */
const PROGRAM = {
  ...COMMON,
  platform: "node",
  banner: { js: REQUIRE },
  plugins: [onDemand, ...FIRST_USE],
  // Less text to scan at every start.
  minify: true,
};

export async function buildBundles() {
  const parts = existsSync("dist") ? readdirSync("dist").filter((name) => name.startsWith("pi-")) : [];
  for (const stale of ["chunks", "types", ...parts]) rmSync(`dist/${stale}`, { recursive: true, force: true });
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
    build({ ...PROGRAM, entryPoints: { cli: "src/cli/main.ts", hook: "src/hooks/main.ts" } }),
    // A program of its own, which only the back end for macOS starts. The library's binaries stay out.
    build({ ...PROGRAM, plugins: [], entryPoints: { "vendor/sandbox-runtime": "src/sandbox/runtime/keeper.ts" } }),
    // The sandbox gets a file of its own. The parts stay beside the entry, because they find `vendor/` from there.
    build({ ...PROGRAM, splitting: true, chunkNames: "pi-[name]-[hash]", entryPoints: { pi: "src/pi/extension.ts" } }),
    build({
      ...COMMON,
      platform: "node",
      format: "cjs",
      minify: true,
      outExtension: { ".js": ".cjs" },
      entryPoints: {
        "vendor/programs": TABLE,
        "vendor/diff": "diff",
        "vendor/sha2": SHA,
        "vendor/unbash": "unbash",
        ...Object.fromEntries(ON_DEMAND.map((name) => [`vendor/${name}`, name])),
      },
    }),
  ]);
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}

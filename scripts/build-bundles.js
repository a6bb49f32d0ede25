import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

/** @type {import("esbuild").BuildOptions} */
const COMMON = {
  bundle: true,
  format: "esm",
  target: "es2023",
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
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
 * Loads a module when one of its exports is first used, and not at the start.
 * @param {RegExp} filter matches the module as it is imported
 * @param {string} target what to require in its place
 * @param {string[]} names its exports
 * @returns {import("esbuild").Plugin}
 */
const onFirstUse = (filter, target, names) => ({
  name: `${target} on first use`,
  setup(builder) {
    const namespace = `lazy ${target}`;
    const getters = names.map((name) => `get ${name}() { return (loaded ??= require("${target}")).${name}; }`);
    builder.onResolve({ filter: /./, namespace }, () => ({ external: true }));
    builder.onLoad({ filter: /./, namespace }, () => ({
      contents: `let loaded; module.exports = { ${getters.join(", ")} };`,
    }));
    builder.onResolve({ filter, namespace: "file" }, () => ({ path: target, namespace }));
  },
});

/** The table of programs and the bash parser are large. Few runs need SHA-256 or a diff. */
const FIRST_USE = [
  onFirstUse(/\/table\/index\.js$/, "./vendor/programs.cjs", ["FAMILIES", "cmdlets"]),
  onFirstUse(/^unbash$/, "./vendor/unbash.cjs", ["parse", "forEachChild"]),
  onFirstUse(/^@noble\/hashes\/sha2\.js$/, "./vendor/sha2.cjs", ["sha256"]),
  onFirstUse(/^diff$/, "./vendor/diff.cjs", ["structuredPatch"]),
];

/** Each of these takes Node milliseconds to load, and most calls use none. */
const BUILT_INS = ["child_process", "crypto", "dns", "http", "net", "readline", "timers/promises", "tls", "zlib"].map(
  (name) => onFirstUse(new RegExp(`^node:${name}$`), `node:${name}`, Object.keys(createRequire(import.meta.url)(name))),
);

/**
 * Builds each family of the table when it is first used. A command needs few of them.
 * @type {import("esbuild").Plugin}
 */
const familiesOnFirstUse = {
  name: "families on first use",
  setup(builder) {
    builder.onLoad({ filter: /table.index\.ts$/ }, ({ path }) => {
      let text = readFileSync(path, "utf8");
      for (const [line, name, file] of text.matchAll(/^import \{ (\w+) \} from (".*");$/gm))
        text = text.replace(line, "").replace(new RegExp(`\\b${name}\\b`, "g"), `require(${file}).${name}`);
      return { contents: text, loader: "ts" };
    });
  },
};

/**
 * Replaces the module that sums the table up by its result, so that using it builds no family.
 * @returns {Promise<import("esbuild").Plugin>}
 */
async function summaryAsData() {
  const { outputFiles } = await build({ ...COMMON, entryPoints: ["src/programs/summary.ts"], write: false });
  const { SUMMARY } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`);
  const contents = `export const SUMMARY = ${JSON.stringify(SUMMARY)};`;
  return {
    name: "summary as data",
    setup: (builder) => builder.onLoad({ filter: /programs.summary\.ts$/ }, () => ({ contents })),
  };
}

// For those that are loaded on demand, and for the bundled CommonJS libraries that require Node's own modules.
const REQUIRE =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

/** @type {import("esbuild").BuildOptions} */
const PROGRAM = {
  ...COMMON,
  platform: "node",
  banner: { js: REQUIRE },
  // Less text to scan at every start.
  minify: true,
};

/**
 * The launcher and what it runs. V8 can cache the code of a script.
 * @type {import("esbuild").BuildOptions}
 */
const SCRIPT = {
  ...PROGRAM,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  banner: { js: '"use strict";' },
  define: { "import.meta.url": "__fileUrl" },
  supported: { "dynamic-import": false },
};

export async function buildBundles() {
  // The engine has a step of its own, and the playground is only written over.
  for (const name of readdirSync("dist"))
    if (name !== "engine" && name !== "playground.html") rmSync(`dist/${name}`, { recursive: true, force: true });
  // Node would take milliseconds to start its loader of ES modules for `cli.js`.
  writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
  const plugins = [onDemand, await summaryAsData(), ...FIRST_USE];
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
    build({ ...SCRIPT, outExtension: {}, entryPoints: { cli: "src/launcher/main.ts" } }),
    build({
      ...SCRIPT,
      plugins: [...plugins, ...BUILT_INS],
      entryPoints: { commands: "src/cli/main.ts", hook: "src/hooks/main.ts" },
    }),
    // A program of its own, which only the back end for macOS starts. The library's binaries stay out.
    build({ ...PROGRAM, entryPoints: { "vendor/sandbox-runtime": "src/sandbox/runtime/keeper.ts" } }),
    // The sandbox gets a file of its own. The parts stay beside the entry, because they find `vendor/` from there.
    build({
      ...PROGRAM,
      plugins,
      splitting: true,
      chunkNames: "pi-[name]-[hash]",
      entryPoints: { pi: "src/pi/extension.ts" },
    }),
    build({
      ...COMMON,
      platform: "node",
      format: "cjs",
      minify: true,
      plugins: [familiesOnFirstUse],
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
  writeFileSync("dist/types/package.json", '{ "type": "module" }\n');
}

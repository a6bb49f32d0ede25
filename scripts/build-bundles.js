import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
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
 * A module that requires `target` when one of `names` is first read.
 * @param {string} target
 * @param {string[]} names
 */
function gettersFor(target, names) {
  const getters = names.map(
    (name) => `get ${name}() { return (loaded ??= require(${JSON.stringify(target)})).${name}; }`,
  );
  return `let loaded; module.exports = { ${getters.join(", ")} };`;
}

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
    builder.onResolve({ filter: /./, namespace }, () => ({ external: true }));
    builder.onLoad({ filter: /./, namespace }, () => ({
      contents: gettersFor(target, names),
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
 * Keeps a module in the bundle, but runs it only when one of its exports is first used.
 * @param {(file: string, importer: string) => boolean} isLate gets absolute paths, with `/`
 * @returns {import("esbuild").Plugin}
 */
const runOnFirstUse = (isLate) => ({
  name: "run on first use",
  setup(builder) {
    const namespace = "late";
    builder.onResolve({ filter: /\.js$/, namespace: "file" }, ({ path, importer, resolveDir }) => {
      const file = path.startsWith(".")
        ? resolve(resolveDir, path).replace(/js$/, "ts")
        : resolve("node_modules", path);
      return isLate(file.replaceAll("\\", "/"), importer.replaceAll("\\", "/")) ? { path: file, namespace } : undefined;
    });
    builder.onLoad({ filter: /./, namespace }, async ({ path }) => {
      const { metafile, outputFiles } = await build({
        entryPoints: [path],
        format: "esm",
        write: false,
        metafile: true,
      });
      if (outputFiles[0]?.text.includes("export *")) throw new Error(`${path} must name its exports`);
      const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports);
      return { contents: gettersFor(path, names), resolveDir: "." };
    });
  },
});

/** A command needs few of the table's families. */
const FAMILIES = runOnFirstUse((_, importer) => importer.endsWith(TABLE));

/** Most calls need no reader for Windows' shells, no shapes of tokens, and no decoder for other encodings. */
const RARE_PARTS = runOnFirstUse((file) =>
  /\/(shell\/(cmd\/(interpret|command-line)|powershell\/interpret)\.ts|secrets\/(ordinary|random|redact|shapes)\.ts|encoding-lite\.js)$/.test(
    file,
  ),
);

/**
 * jsonc-parser fills tables for its formatter as it loads, and we format nothing.
 * @type {import("esbuild").Plugin}
 */
const withoutFormatter = {
  name: "without formatter",
  setup: (builder) =>
    builder.onResolve({ filter: /^\.\/string-intern/ }, ({ resolveDir }) => ({
      path: resolve(resolveDir, "string-intern.js"),
      sideEffects: false,
    })),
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
  banner: { js: '"use strict"; const __fileUrl = require("node:url").pathToFileURL(__filename).href;' },
  define: { "import.meta.url": "__fileUrl" },
  supported: { "dynamic-import": false },
};

/** The CLI and Pi share most of their code, so one file keeps the package small. The hook starts sooner without them. */
const FACES = `exports.runCli = () => require("./cli/main.ts");
exports.start = (pi, host) => require("./pi/extension.ts").start(pi, host);`;

/**
 * One character outside ASCII doubles the text's size in memory. esbuild escapes all but those in regular expressions.
 * @param {string} file
 */
function escapeToAscii(file) {
  const text = readFileSync(file, "utf8");
  if (/\.raw`[^`]*[\x80-\uffff]/.test(text)) throw new Error(`An escape would change a raw string in ${file}`);
  writeFileSync(
    file,
    text.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

export async function buildBundles() {
  // The engine has a step of its own, and the playground is only written over.
  for (const name of readdirSync("dist"))
    if (name !== "engine" && name !== "playground.html") rmSync(`dist/${name}`, { recursive: true, force: true });
  // Node would take milliseconds to start its loader of ES modules for `cli.js`.
  writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
  const plugins = [onDemand, withoutFormatter, await summaryAsData(), ...FIRST_USE, ...BUILT_INS, RARE_PARTS];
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
    build({ ...SCRIPT, outExtension: {}, banner: {}, entryPoints: { cli: "src/launcher/main.ts" } }),
    build({ ...SCRIPT, plugins, entryPoints: { hook: "src/hooks/main.ts" } }),
    build({ ...SCRIPT, plugins, stdin: { contents: FACES, resolveDir: "src" }, entryNames: "faces" }),
    // A program of its own, which only the back end for macOS starts. The library's binaries stay out.
    build({ ...PROGRAM, entryPoints: { "vendor/sandbox-runtime": "src/sandbox/runtime/keeper.ts" } }),
    build({ ...PROGRAM, entryPoints: { pi: "src/launcher/pi.ts" } }),
    build({
      ...COMMON,
      platform: "node",
      format: "cjs",
      minify: true,
      plugins: [FAMILIES, withoutFormatter],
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
  for (const name of readdirSync("dist")) if (name.endsWith(".cjs")) escapeToAscii(`dist/${name}`);
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
  writeFileSync("dist/types/package.json", '{ "type": "module" }\n');
}

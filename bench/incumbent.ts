// Loads the incumbent as one bundle, which is its best case, with stand-ins for its few imports from Pi.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";

export const INCUMBENT_DIR = resolve("bench/node_modules/@gotgenes/pi-permission-system");
export const PI_DIR = resolve("node_modules/@earendil-works/pi-coding-agent");

const ENTRY = resolve(INCUMBENT_DIR, "src/index.ts");

const HOST = `
  export const getAgentDir = () => process.env.PI_CODING_AGENT_DIR;
  export const getPackageDir = () => ${JSON.stringify(PI_DIR)};
  export class SettingsList {}
  const unused = () => { throw new Error("The benchmark draws no dialog"); };
  export { unused as getSettingsListTheme, unused as matchesKey, unused as truncateToWidth, unused as wrapTextWithAnsi };`;

const standIns: Plugin = {
  name: "stand-ins",
  setup(builder) {
    builder.onResolve({ filter: /^#src\// }, ({ path, kind }) =>
      builder.resolve(`./${path.slice(5)}`, { resolveDir: dirname(ENTRY), kind }),
    );
    builder.onResolve({ filter: /^@earendil-works\// }, () => ({ path: "host", namespace: "host" }));
    builder.onLoad({ filter: /./, namespace: "host" }, () => ({ contents: HOST }));
    // The parser finds its WASM beside its own file, and the incumbent finds the grammar from its own.
    const parser = pathToFileURL(resolve("bench/node_modules/web-tree-sitter/web-tree-sitter.js")).href;
    builder.onResolve({ filter: /^web-tree-sitter$/ }, () => ({ path: parser, external: true }));
    builder.onLoad({ filter: /pi-permission-system.*\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path).href)),
    }));
  },
};

export async function loadIncumbent(): Promise<(pi: unknown) => void> {
  const outfile = resolve(".cache/incumbent.mjs");
  await build({ entryPoints: [ENTRY], outfile, bundle: true, format: "esm", platform: "node", plugins: [standIns] });
  return (await import(pathToFileURL(outfile).href)).default;
}

// Builds dist/playground.html: one file that holds its script, its style and the engine.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/**
 * dotenv requires Node's modules to find and read files. The page only has it parse text.
 * @type {import("esbuild").Plugin}
 */
const dotenvWithoutNode = {
  name: "dotenv-without-node",
  setup(builder) {
    builder.onResolve({ filter: /^(fs|os|path|url)$/ }, ({ path, importer }) =>
      /[\\/]dotenv[\\/]/.test(importer) ? { path, namespace: "empty" } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "" }));
  },
};

/** @param {string} entry */
async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    target: "es2023",
    mainFields: ["module", "main"],
    plugins: [dotenvWithoutNode],
    logLevel: "warning",
  });
  return outputFiles.map(({ text }) => text).join("");
}

export async function buildPlayground() {
  const [script, style] = await Promise.all([bundle("src/playground/main.ts"), bundle("src/playground/style.css")]);
  // esbuild escapes `</script`, but this too changes where an HTML parser ends a script.
  if (script.includes("<!--")) throw new Error("The playground's script holds the start of an HTML comment");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    // CodeMirror adds styles as it runs.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  /** @type {Record<string, string>} */
  const parts = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    style: `<style>${style}</style>`,
    script: `<script>${script}</script>`,
  };
  const template = readFileSync("src/playground/page.html", "utf8");
  writeFileSync(
    "dist/playground.html",
    template.replace(/<!-- (\w+) -->/g, (comment, name) => parts[name] ?? comment),
  );
}

// Compiles assembly/ to WASM and writes it, as base64, to the module that "#engine-bytes" names.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const output = join(root, "dist", "engine", "bytes.mjs");

/** Does nothing if the output was built from the same sources: loading and running the compiler takes seconds. */
export async function buildEngine() {
  const header = `// Built from sources with the hash ${hashSources()}.\n`;
  if (existsSync(output) && readFileSync(output, "utf8").startsWith(header)) return;

  const base64 = Buffer.from(await compile()).toString("base64");
  mkdirSync(dirname(output), { recursive: true });
  // Renamed into place, so that a test or a second build never reads half a file.
  const partial = `${output}.${process.pid}`;
  writeFileSync(partial, `${header}export const base64 = "${base64}";\n`);
  renameSync(partial, output);
}

/** @returns {string} */
function hashSources() {
  const sources = readdirSync(join(root, "assembly")).map((name) => join(root, "assembly", name));
  const compiler = createRequire(import.meta.url).resolve("assemblyscript/package.json");
  const hash = createHash("sha256");
  for (const file of [...sources.sort(), join(root, "asconfig.json"), compiler, fileURLToPath(import.meta.url)]) {
    hash.update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** @returns {Promise<Uint8Array>} */
async function compile() {
  // The name is kept from the type checker, because the compiler's declarations add its built-ins to every file.
  const compiler = "assemblyscript/asc";
  const asc = await import(compiler);
  /** @type {Uint8Array | undefined} */
  let binary;
  const { error, stderr } = await asc.main(["--baseDir", root, "--outFile", "engine.wasm"], {
    /** @type {(name: string, contents: Uint8Array) => void} */
    writeFile: (_name, contents) => {
      binary = contents;
    },
  });
  if (error || !binary) throw new Error(`The engine did not compile.\n${stderr}`, { cause: error });
  process.stderr.write(String(stderr));
  return binary;
}

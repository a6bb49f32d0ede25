// The development dependencies that the build needs. The package has none at run time, since it bundles them.
import { readFileSync } from "node:fs";

const BUNDLED =
  /^(@anthropic-ai\/sandbox-runtime|@assemblyscript\/loader|@codemirror\/.*|@exodus\/bytes|@lezer\/.*|@noble\/hashes|commander|diff|dotenv|fastest-levenshtein|ipaddr\.js|jsonc-parser|picocolors|smol-toml|unbash|yaml)$/;
const TOOLS = /^(assemblyscript|esbuild|typescript|@types\/.*)$/;

/**
 * @param {string} directory
 * @returns {{ name: string, version: string, dependencies?: Record<string, string>, devDependencies?: Record<string, string> }}
 */
export const manifestIn = (directory) => JSON.parse(readFileSync(`${directory}/package.json`, "utf8"));

const development = Object.entries(manifestIn(".").devDependencies ?? {});

export const bundledPackages = development.map(([name]) => name).filter((name) => BUNDLED.test(name));

export const buildPackages = Object.fromEntries(development.filter(([name]) => BUNDLED.test(name) || TOOLS.test(name)));

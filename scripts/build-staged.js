// `pi install git:…` runs `npm install --omit=dev`, so the build may start with no compiler. It then runs on a copy of
// the sources, beside just the tools that it needs, at the locked versions. Only dist/ comes back, so a build that is
// interrupted leaves nothing in node_modules, and no half of a dist/.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildPackages } from "./packages.js";

const STAGE = resolve(".cache/stage");

const SOURCES = [
  "asconfig.json",
  "assembly",
  "package.json",
  "schema.json",
  "scripts",
  "src",
  "tsconfig.json",
  "tsconfig.types.json",
];

const INSTALL = [
  "install",
  "--prefix",
  ".",
  "--global=false",
  "--ignore-scripts",
  "--no-audit",
  "--no-fund",
  "--include=optional",
];

/** @param {string} path */
const remove = (path) => rmSync(path, { recursive: true, force: true });

function installTools() {
  writeFileSync(join(STAGE, "package.json"), JSON.stringify({ private: true, dependencies: buildPackages }));
  if (existsSync("package-lock.json")) cpSync("package-lock.json", join(STAGE, "package-lock.json"));
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js"))
    execFileSync(process.execPath, [npm, ...INSTALL], { cwd: STAGE, stdio: ["ignore", 2, 2] });
  else execSync(`npm ${INSTALL.join(" ")}`, { cwd: STAGE, stdio: ["ignore", 2, 2] });
}

export function buildStaged() {
  remove(STAGE);
  mkdirSync(STAGE, { recursive: true });
  try {
    installTools();
    for (const source of SOURCES) cpSync(source, join(STAGE, source), { recursive: true });
    // In a process of its own, because Windows cannot delete a tool that is still running.
    execFileSync(process.execPath, ["scripts/build-steps.js"], { cwd: STAGE, stdio: "inherit" });
    remove("dist");
    renameSync(join(STAGE, "dist"), "dist");
  } finally {
    remove(STAGE);
  }
}

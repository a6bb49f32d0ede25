// `pi install git:…` runs `npm install --omit=dev`, so the build may start with no compiler. It then installs just what
// it needs, at the locked versions, and takes that away again.
import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildPackages } from "./packages.js";

const STAGE = resolve(".cache/tools");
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

/** @returns {() => void} Removes what was borrowed. */
export function borrowTools() {
  if (Object.keys(buildPackages).every((name) => existsSync(`node_modules/${name}`))) return () => {};
  mkdirSync(STAGE, { recursive: true });
  writeFileSync(join(STAGE, "package.json"), JSON.stringify({ private: true, dependencies: buildPackages }));
  if (existsSync("package-lock.json")) copyFileSync("package-lock.json", join(STAGE, "package-lock.json"));
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js"))
    execFileSync(process.execPath, [npm, ...INSTALL], { cwd: STAGE, stdio: ["ignore", 2, 2] });
  else execSync(`npm ${INSTALL.join(" ")}`, { cwd: STAGE, stdio: ["ignore", 2, 2] });

  const staged = join(STAGE, "node_modules");
  const borrowed = readdirSync(staged)
    .flatMap((name) =>
      name.startsWith("@") ? readdirSync(join(staged, name)).map((inner) => `${name}/${inner}`) : name,
    )
    .filter((name) => !name.startsWith(".") && !existsSync(`node_modules/${name}`));
  for (const name of borrowed) {
    mkdirSync(dirname(`node_modules/${name}`), { recursive: true });
    renameSync(join(staged, name), `node_modules/${name}`);
  }
  return () => {
    for (const path of [STAGE, ...borrowed.map((name) => `node_modules/${name}`)])
      rmSync(path, { recursive: true, force: true });
  };
}

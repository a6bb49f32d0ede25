// Installs bench/package.json's peers, unless this lock file's are already there.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const lock = readFileSync(new URL("package-lock.json", import.meta.url), "utf8");
const stamp = new URL("node_modules/.installed-from", import.meta.url);

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lock) {
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error("Run this through `npm run bench`.");
  const directory = fileURLToPath(new URL(".", import.meta.url));
  const args = [npm, "ci", "--prefix", directory, "--no-audit", "--no-fund", "--loglevel=error"];
  // Standard output is kept for the results.
  execFileSync(process.execPath, args, { cwd: directory, stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, lock);
}

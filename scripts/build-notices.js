import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { bundledPackages, manifestIn } from "./packages.js";

/** The licences of the bundled libraries ask to travel with their code. */
export function buildNotices() {
  const directories = new Set(bundledPackages.map((name) => `node_modules/${name}`));
  for (const directory of directories) {
    for (const name of Object.keys(manifestIn(directory).dependencies ?? {})) {
      const nested = `${directory}/node_modules/${name}`;
      directories.add(existsSync(nested) ? nested : `node_modules/${name}`);
    }
  }
  const notices = [...directories].map((directory) => {
    const { name, version } = manifestIn(directory);
    // The loader is published without the licence that it shares with the compiler.
    const home = name === "@assemblyscript/loader" ? "node_modules/assemblyscript" : directory;
    const file = readdirSync(home).find((each) => /^licen[cs]e/i.test(each));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name} ${version}\n\n${readFileSync(`${home}/${file}`, "utf8").trim()}\n`;
  });
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.sort().join(`\n${"-".repeat(80)}\n\n`));
}

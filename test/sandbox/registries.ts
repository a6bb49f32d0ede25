// Package registries on loopback, fed from what this machine has installed.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { listen, MOCK_HOST } from "../support/mock-server.js";
import { MAVEN_REPOSITORY } from "../support/programs.js";
import { ROOT } from "../support/workspace.js";

const sha1 = (bytes: Buffer) => createHash("sha1").update(bytes).digest("hex");

/** The folders of these packages and of all that they need. An optional one for another platform is not there. */
function installed(names: string[], from = ROOT, found = new Set<string>()): Set<string> {
  for (const name of names) {
    const folder = [from, ROOT].map((each) => join(each, "node_modules", name)).find(existsSync);
    if (!folder || found.has(folder)) continue;
    const { dependencies, optionalDependencies } = manifestOf(folder);
    installed(Object.keys({ ...dependencies, ...optionalDependencies }), folder, found.add(folder));
  }
  return found;
}

const manifestOf = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** Serves these packages of our node_modules to anyone, and the one in `secret.folder` only for its token. */
export async function npmRegistry(names: string[], secret: { folder: string; token: string }): Promise<string> {
  const packages = [...installed(names), secret.folder].map((folder) => ({
    folder,
    manifest: manifestOf(folder),
    tarball: execFileSync(
      "tar",
      ["-cI", "gzip -1", "--exclude=node_modules", "-C", dirname(folder), basename(folder)],
      {
        maxBuffer: 2 ** 28,
      },
    ),
  }));
  const server = createServer(({ url = "", headers }, response) => {
    const [name, file] = decodeURIComponent(url).slice(1).split("/-/");
    const all = packages.filter(({ manifest }) => manifest.name === name);
    if (all.length === 0) return response.writeHead(404).end("{}");
    if (all[0].folder === secret.folder && headers.authorization !== `Bearer ${secret.token}`)
      return response.writeHead(401).end("{}");
    if (file) return response.end(all.find(({ manifest }) => file === `${manifest.version}.tgz`)?.tarball);
    const versions = all.map(({ manifest, tarball }) => [
      manifest.version,
      {
        ...manifest,
        dist: { tarball: `http://${headers.host}/${name}/-/${manifest.version}.tgz`, shasum: sha1(tarball) },
      },
    ]);
    response.end(JSON.stringify({ name, versions: Object.fromEntries(versions) }));
  });
  return `http://${MOCK_HOST}:${await listen(server, MOCK_HOST)}/`;
}

/** Serves Debian's Java libraries, and notes each path that it has served. */
export async function mavenRepository() {
  const served: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    const file = join(MAVEN_REPOSITORY, url.replace(/\.sha1$/, ""));
    if (!existsSync(file)) return response.writeHead(404).end();
    served.push(url);
    response.end(url.endsWith(".sha1") ? sha1(readFileSync(file)) : readFileSync(file));
  });
  // Java sends nothing for `127.*` to a proxy, so the address is written as one number.
  const host = Buffer.from(MOCK_HOST.split(".").map(Number)).readUInt32BE();
  return { url: `http://${host}:${await listen(server, MOCK_HOST)}`, served };
}

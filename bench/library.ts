// The built library, as its users import it.
import { resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Policy, PolicySource } from "../src/index.js";
import { accessOf, NO_LISTING, toFileSystem } from "../src/paths/environment.js";

export type Place = { home: string; cwd: string };
export type OpenPolicy = (sources: PolicySource[], place: Place) => Policy;

/** Its policies look at the real disk, but list no folder outside the project: `grep -r x /` would time this machine. */
export async function importLibrary(folder = "."): Promise<OpenPolicy> {
  const url = (file: string): string => pathToFileURL(resolve(folder, "dist", file)).href;
  const { createPolicy }: typeof import("../src/index.js") = await import(url("index.js"));
  const { nodeFileSystem }: typeof import("../src/node/index.js") = await import(url("node.js"));
  const disk = accessOf(nodeFileSystem);
  return (sources, { home, cwd }) => {
    const isInside = (directory: string): boolean => (directory + sep).startsWith(cwd + sep);
    const fs = toFileSystem({
      ...disk,
      list: (directory) => (isInside(directory) ? disk.list(directory) : []),
      listByKind: (directory) => (isInside(directory) ? disk.listByKind(directory) : NO_LISTING),
    });
    return createPolicy(sources, { platform: process.platform, home, cwd, fs });
  };
}

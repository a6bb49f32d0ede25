import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** Imports a file of bench/node_modules. The caller declares its type, so the project type-checks without the peers. */
export function importPeer<Module>(file: string): Promise<Module> {
  return import(pathToFileURL(resolve("bench/node_modules", file)).href);
}

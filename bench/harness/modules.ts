// The built library, as its users import it, and the peers. Only types come from src/.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** The caller declares the type, so the project type-checks without a build and without the peers. */
export const importFile = <Module>(path: string): Promise<Module> => import(pathToFileURL(resolve(path)).href);

export const importLibrary = (): Promise<typeof import("../../src/index.js")> => importFile("dist/index.mjs");

export const importNodeLibrary = (): Promise<typeof import("../../src/node/index.js")> => importFile("dist/node.mjs");

// What the root `index.ts` imports. It starts the extension's bundle from the code cache.
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheFolder } from "./code-cache.js";
import { runBundle } from "./run.js";

const DIST = dirname(fileURLToPath(import.meta.url));

/** Passes all on to `start` in src/pi/extension.ts. */
export function start(pi: unknown, host: { agentDir: string }): unknown {
  const folder = cacheFolder(DIST, () => host.agentDir);
  // Pi and the CLI run different parts of the bundle, so they keep their caches apart.
  const faces = runBundle(join(DIST, "faces.cjs"), folder && join(folder, "pi")) as { start: typeof start };
  return faces.start(pi, host);
}

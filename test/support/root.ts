import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The repository, which is also the package that Pi loads. */
export const ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));

/** The installed Pi: what its `getPackageDir()` returns. */
export const PI_DIR = join(ROOT, "node_modules", "@earendil-works", "pi-coding-agent");

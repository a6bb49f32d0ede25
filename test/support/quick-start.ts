// The tests start Pi hundreds of times, and most of each run is compiling. This has it done once. The benchmark goes without.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { ROOT } from "./root.js";

const V8_FLAGS = [
  // Pi ends before optimised code or V8's own threads would pay for themselves.
  "--no-opt",
  "--no-maglev",
  "--no-sparkplug",
  "--no-wasm-tier-up",
  "--no-wasm-dynamic-tiering",
  "--wasm-lazy-validation",
  "--single-threaded",
  "--min-semi-space-size=32",
  // The cached code alone would set off a full collection.
  "--initial-old-space-size=256",
  // So that Node's compile cache holds every function, and not only the top level of each file.
  "--no-lazy",
];

/** Compiled code fits only one Node, one set of flags and one snapshot, so they share a folder. */
function placesFor(node: string): { folder: string; snapshot: string } {
  const key = createHash("sha256")
    .update([node, statSync(node).mtimeMs, ...V8_FLAGS].join())
    .digest("hex");
  const folder = join(ROOT, ".cache", "quick-start", key.slice(0, 12));
  return { folder, snapshot: join(folder, "snapshot.blob") };
}

/** With any V8 flag, Node compiles its own modules anew at each start. A snapshot of an empty script holds them ready. */
export function buildSnapshot(node: string): void {
  const { folder, snapshot } = placesFor(node);
  if (existsSync(snapshot)) return;
  mkdirSync(folder, { recursive: true });
  const [empty, draft] = [join(folder, "empty.cjs"), `${snapshot}.${process.pid}`];
  writeFileSync(empty, "");
  execFileSync(node, [...V8_FLAGS, "--snapshot-blob", draft, "--build-snapshot", empty], { stdio: "pipe" });
  // Two test runs may share a checkout.
  renameSync(draft, snapshot);
}

/** Node's arguments and environment for a run of Pi. Without a snapshot, it starts as it does for users. */
export function quickStart(node: string): { args: string[]; env: Record<string, string> } {
  const { folder, snapshot } = placesFor(node);
  if (!existsSync(snapshot)) return { args: [], env: {} };
  return { args: [...V8_FLAGS, "--snapshot-blob", snapshot], env: { NODE_COMPILE_CACHE: folder } };
}

/** Pi keeps compiled extensions in TMPDIR, so a test with its own gets copies of ours. Pi checks each against its source. */
export function copyCompiledExtensions(ownTmpDir: string): void {
  const shared = join(tmpdir(), "jiti");
  if (![shared, ownTmpDir].every(existsSync)) return;
  const isOurs = (name: string) => name.startsWith(`${basename(ROOT)}-index.`) || name.startsWith("support-");
  for (const name of readdirSync(shared).filter(isOurs)) cpSync(join(shared, name), join(ownTmpDir, "jiti", name));
}

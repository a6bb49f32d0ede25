// Runs a CommonJS bundle as `require` would, but from V8's code cache.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { cacheFileFor, readCache, writeCache } from "./code-cache.js";

/** They share one listener, because Node warns of many. */
const writesAtExit: (() => void)[] = [];

function atExit(write: () => void): void {
  if (writesAtExit.push(write) > 1) return;
  process.on("exit", () => {
    for (const each of writesAtExit) each();
  });
}

function compile(file: string, folder: string): Script {
  const source = readFileSync(file);
  const cacheFile = cacheFileFor(file, folder);
  const cache = readCache(cacheFile, source);
  const text = `(function(module,exports,require,__filename){${source}\n})`;
  const script = new Script(text, { filename: file, cachedData: cache?.code });
  const writes = cache && !script.cachedDataRejected ? cache.writes : 0;
  // V8 compiles a function when it is first called, so each run may add to the cache. It cannot say whether one has,
  // and writing is slow. So runs write ever more rarely, which soon takes in all that is done often.
  if (Math.random() * writes < 1)
    atExit(() => writeCache(cacheFile, source, writes + 1, () => script.createCachedData()));
  return script;
}

const loaded = new Map<string, { exports: unknown }>();

/** A bundle may require Node's own modules, and other bundles by a relative path. Gives its exports. */
export function runBundle(file: string, cacheFolder: string | undefined): unknown {
  if (cacheFolder === undefined) return require(file);
  let bundle = loaded.get(file);
  if (!bundle) {
    bundle = { exports: {} };
    const load = (id: string): unknown =>
      id.startsWith(".") ? runBundle(join(dirname(file), id), cacheFolder) : require(id);
    compile(file, cacheFolder).runInThisContext()(bundle, bundle.exports, load, file);
    loaded.set(file, bundle);
  }
  return bundle.exports;
}

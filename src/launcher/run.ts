// Runs a CommonJS bundle as `require` would, but from V8's code cache.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { cacheFileFor, readCache, writeCache } from "./code-cache.js";

function compile(file: string, folder: string | undefined): Script {
  const source = readFileSync(file);
  const cacheFile = folder && cacheFileFor(file, folder);
  const cache = cacheFile ? readCache(cacheFile, source) : undefined;
  // The build puts `__fileUrl` in place of `import.meta.url`.
  const text = `(function(module,exports,require,__fileUrl){${source}\n})`;
  const script = new Script(text, { filename: file, cachedData: cache?.code });
  const writes = cache && !script.cachedDataRejected ? cache.writes : 0;
  // V8 compiles a function when it is first called, so each run may add to the cache. It cannot say whether one has,
  // and writing is slow. So runs write ever more rarely, which soon takes in all that is done often.
  if (cacheFile && Math.random() * writes < 1)
    process.on("exit", () => writeCache(cacheFile, source, writes + 1, () => script.createCachedData()));
  return script;
}

const loaded = new Map<string, { exports: unknown }>();

/** A bundle may require Node's own modules, and other bundles by a relative path. Gives its exports. */
export function runBundle(file: string, cacheFolder: string | undefined): unknown {
  let bundle = loaded.get(file);
  if (!bundle) {
    bundle = { exports: {} };
    const load = (id: string): unknown =>
      id.startsWith(".") ? runBundle(join(dirname(file), id), cacheFolder) : require(id);
    compile(file, cacheFolder).runInThisContext()(bundle, bundle.exports, load, pathToFileURL(file).href);
    loaded.set(file, bundle);
  }
  return bundle.exports;
}

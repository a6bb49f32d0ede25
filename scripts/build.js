// Builds dist/: the WASM engine, the bundles that embed it, and the type declarations.
import { buildBundles } from "./build-bundles.js";
import { buildEngine } from "./build-engine.js";

await buildEngine();
await buildBundles();

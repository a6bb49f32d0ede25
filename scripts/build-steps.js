// Builds dist/: the WASM engine, the bundles that embed it, the type declarations and the playground.
import { buildBundles } from "./build-bundles.js";
import { buildEngine } from "./build-engine.js";
import { buildNotices } from "./build-notices.js";
import { buildPlayground } from "./build-playground.js";

await buildEngine();
await buildBundles();
await buildPlayground();
buildNotices();

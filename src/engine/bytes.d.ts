/** The compiled WASM module, which scripts/build-engine.js writes. */
export declare const base64: string;

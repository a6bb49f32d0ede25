// Prints the bytes of WASM memory after compiling one set. That memory never shrinks, so each set needs a new process.
import { engine } from "../src/engine/wasm.js";
import { compileWildcardSet } from "../src/engine/wildcard.js";
import { type Shape, workload } from "./workloads.js";

const [shape, rules] = process.argv.slice(2);
compileWildcardSet(workload(shape as Shape, Number(rules)).patterns);
console.log(String(engine().memory.buffer.byteLength));

import { existsSync } from "node:fs";
import { buildStaged } from "./build-staged.js";
import { buildPackages } from "./packages.js";

const hasTools = Object.keys(buildPackages).every((name) => existsSync(`node_modules/${name}`));

if (hasTools) await import("./build-steps.js");
else buildStaged();

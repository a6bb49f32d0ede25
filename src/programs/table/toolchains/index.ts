// The build tools, package managers and checkers of other languages.
import type { Family } from "../../spec.js";
import { CHECKERS } from "./checkers.js";
import { GO } from "./go.js";
import { MANAGED } from "./managed.js";
import { NATIVE } from "./native.js";
import { RUST } from "./rust.js";

export const TOOLCHAINS: Family = { ...GO, ...RUST, ...MANAGED, ...NATIVE, ...CHECKERS };

// The build tools, package managers and checkers of other languages.
import type { Family } from "../spec.js";
import { CHECKERS } from "./toolchains/checkers.js";
import { GO } from "./toolchains/go.js";
import { MANAGED } from "./toolchains/managed.js";
import { NATIVE } from "./toolchains/native.js";
import { RUST } from "./toolchains/rust.js";

export const TOOLCHAINS: Family = { ...GO, ...RUST, ...MANAGED, ...NATIVE, ...CHECKERS };

// GNU's coreutils, the BSD programs of the same names, and their small neighbours.
import type { Family } from "../spec.js";
import { EVERYDAY } from "./coreutils/everyday.js";
import { withPrefixedNames } from "./coreutils/names.js";
import { PRINTING } from "./coreutils/printing.js";
import { READING } from "./coreutils/reading.js";
import { WRITING } from "./coreutils/writing.js";

export const COREUTILS: Family = { ...withPrefixedNames({ ...READING, ...PRINTING, ...WRITING }), ...EVERYDAY };

// GNU's coreutils, the BSD programs of the same names, and their small neighbours.
import type { Family } from "../../spec.js";
import { EVERYDAY } from "./everyday.js";
import { withPrefixedNames } from "./names.js";
import { PRINTING } from "./printing.js";
import { READING } from "./reading.js";
import { WRITING } from "./writing.js";

export const COREUTILS: Family = { ...withPrefixedNames({ ...READING, ...PRINTING, ...WRITING }), ...EVERYDAY };

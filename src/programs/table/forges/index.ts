// The clients of code hosts.
import type { Family } from "../../spec.js";
import { GH } from "./gh.js";
import { GLAB } from "./glab.js";

export const FORGES: Family = { gh: GH, glab: GLAB };

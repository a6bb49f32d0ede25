// The clients of code hosts.
import type { Family } from "../spec.js";
import { GH } from "./forges/gh.js";
import { GLAB } from "./forges/glab.js";

export const FORGES: Family = { gh: GH, glab: GLAB };

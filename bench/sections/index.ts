import type { Section } from "../harness/section.js";
import { git } from "./git.js";
import { hook } from "./hook.js";
import { load } from "./load.js";
import { lookup } from "./lookup.js";
import { mask } from "./mask.js";
import { pi } from "./pi.js";
import { sandbox } from "./sandbox.js";
import { startup } from "./startup.js";
import { undo } from "./undo.js";

/** In the order that they run, and that the manual shows them. */
export const SECTIONS: Section[] = [pi, startup, hook, sandbox, undo, load, git, lookup, mask];

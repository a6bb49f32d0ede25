// Version control other than git. No read has `otherOptions`, since each program takes settings that run commands.
import type { Family } from "../../spec.js";
import { HG } from "./hg.js";
import { JJ } from "./jj.js";
import { SVN } from "./svn.js";

export const VERSION_CONTROL: Family = { jj: JJ, hg: HG, svn: SVN };

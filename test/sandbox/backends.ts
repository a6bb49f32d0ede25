// Which back ends the guards and the git workflows run on.
import type { Program } from "../support/programs.js";
import { variants } from "../support/runs.js";

export const isLinux = process.platform === "linux";

const OWN = isLinux ? "bubblewrap" : "runtime";

/** `npm run test:sandbox` sets this, to `auto` unless it is given. */
const chosen = process.env.SANDBOX_BACKEND;

export const BACKEND = chosen && chosen !== "auto" ? chosen : OWN;

/** Unless one is chosen, the long run takes each that can run here. */
export const BACKENDS = chosen ? [BACKEND] : variants(1, [...new Set([OWN, "runtime"])]);

/** macOS comes with all that its back end needs. */
export const programsFor = (backend: string): Program[] =>
  isLinux ? ["bwrap", ...(backend === "runtime" ? (["socat", "rg"] as const) : [])] : [];

import type { Mode } from "../config/modes.js";
import type { Disk } from "../paths/disk.js";
import type { CallAccesses, FileAccess } from "./access/accesses.js";
import type { AgentFiles } from "./agent.js";
import type { Placement } from "./check.js";
import type { Approvals } from "./lifts/approvals.js";
import type { Lending } from "./lifts/lending.js";
import type { OutsideList } from "./lifts/outside.js";
import type { Layer } from "./rules/rule-set.js";
import type { PolicyOptions, Saved } from "./types.js";

/** One call that is being decided, and all that its checks and lifts may look at. */
export type Situation = CallAccesses & {
  tool: string;
  disk: Disk;
  mode: Mode;
  placement: Placement | undefined;
  outside: OutsideList;
  /** The loopback ports that lead to the host, in the sandbox too. */
  hostPorts: readonly number[] | "all";
  saved: Saved | undefined;
  /** The sandbox's `TMPDIR`. */
  scratch: string | undefined;
  layers: readonly Layer[];
  approvals: Approvals;
  lending: Lending;
  yoloMode: boolean;
  skills: PolicyOptions["skills"];
  files: AgentFiles;
  isInfrastructure(disk: Disk, file: FileAccess): boolean;
};

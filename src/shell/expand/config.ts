import type { Disk } from "../../paths/disk.js";
import type { Budgets } from "../budgets.js";
import type { Origin } from "../spans.js";
import type { Dialect } from "../types.js";

/** All that expansion needs besides the shell's state. It can record no command or file, only that a limit was passed. */
export type ExpansionConfig = {
  readonly disk: Disk;
  readonly dialect: Dialect;
  readonly origin: Origin;
  readonly budgets: Budgets;
  readonly temporaries: Set<string>;
  readonly checkedOut: ReadonlyMap<string, string>;
  readonly isElsewhere: boolean;
};

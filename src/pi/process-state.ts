// `/reload` and a new session load the extension afresh. What must outlast them is kept on the process.

type ProcessState = {
  /** For each project, whether Pi had a trust decision to make when it first came up. */
  trustDecisions: Map<string, boolean>;
  /** Set once the user has switched it, which overrides the flag. */
  autoApprove?: boolean;
};

const SLOT = Symbol.for("pi-permit:state");

export function processState(): ProcessState {
  const shared = globalThis as { [SLOT]?: ProcessState };
  shared[SLOT] ??= { trustDecisions: new Map() };
  return shared[SLOT];
}

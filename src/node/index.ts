// "pi-permit/node": the policy from the real files.
import { publicPolicy } from "../policy/policy.js";
import type { Policy } from "../policy/types.js";
import { type Directories, thisMachine } from "./environment.js";
import { livePolicy } from "./live-policy.js";
import { savedTrust } from "./trust.js";

export { nodeFileSystem } from "./file-system.js";

export type LoadOptions = Directories & {
  /** Whether the project's files may loosen the policy. Defaults to Pi's saved decision, else false. */
  trusted?: boolean;
  /** The active agent, whose frontmatter is read too. */
  agent?: string;
};

/** Reads the files once. Call it again to see an edit. */
export function loadPolicy(options: LoadOptions = {}): Policy {
  const machine = thisMachine(options);
  const trusted = options.trusted ?? savedTrust(machine)?.trusted ?? false;
  return publicPolicy(livePolicy(machine)({ trusted, agent: options.agent }));
}

// The presets and files that are in force, in words.
import type { Owner } from "../policy/rules/compose.js";

/** How far a file counts, where that is not in full. */
export const OWNER_NOTES: Record<Owner, string | undefined> = {
  trusted: undefined,
  untrusted: "untrusted: can only tighten",
  ancestor: "from a folder above: can only tighten",
  managed: "from an administrator: can only tighten, and is locked",
};

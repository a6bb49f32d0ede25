// The public API. What is exported here is kept for good, so add to it sparingly.

export { createPolicy } from "./agents/compile.js";
export type { Action, Diagnostic, PolicySource, Rule, ToolCall } from "./config/types.js";
export { isPathWithinDirectory, type Platform } from "./engine/path.js";
export { compileSecrets, type SecretSet } from "./engine/secrets.js";
export {
  compileWildcardPattern,
  compileWildcardSet,
  type MatchOptions,
  type WildcardSet,
  wildcardMatch,
} from "./engine/wildcard.js";
export type { Environment, FileSystem } from "./paths/environment.js";
export { memoryFileSystem } from "./paths/memory-file-system.js";
export type { Approval, Cause, Check, Decision, Policy, PolicyOptions } from "./policy/types.js";
// Also here, so that installing this package under the incumbent's name serves the extensions that import that.
export {
  getPermissionsService,
  PERMISSIONS_DECISION_CHANNEL,
  PERMISSIONS_READY_CHANNEL,
  PERMISSIONS_UI_PROMPT_CHANNEL,
} from "./service.js";

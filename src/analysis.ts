// "pi-permit/analysis": what a policy does, worked out before it is trusted. It runs in a browser too.

export { diffPolicies, type PolicyDiff, type RuleChange, type SettingChange } from "./analysis/diff.js";
export { type LintDiagnostic, lintPolicy } from "./analysis/lint.js";
export { type ReplayOptions, type ReplayReport, replaySessions } from "./analysis/replay.js";
export { type TestResult, testPolicy } from "./analysis/tests.js";
export { type Imported, type ImportFormat, importPolicy } from "./import/import.js";

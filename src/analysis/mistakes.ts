// Mistakes that people make in single rules. Adding a lint rule is adding a row. A rule gets the first that fits.
//
// A new code also goes in docs/lint-codes.md, and any new wording of advice in test/analysis/advice.test.ts.
import type { Mistake } from "./advice.js";
import { misplacedEffect, misspeltEffect, openShell, shellOperator, wrapperAllow } from "./mistakes/commands.js";
import { ignoredPattern, looseHost, misspeltSurface, notAHost, openNetwork } from "./mistakes/names.js";
import { lockedOut, overriddenByEffect, overriddenByName } from "./mistakes/overridden.js";
import {
  denyThroughLink,
  directoryWithoutWildcard,
  doubleStar,
  idlePlaceholder,
  secretReadableByShell,
  unexpanded,
} from "./mistakes/paths.js";

export const MISTAKES: Record<string, Mistake> = {
  "unknown-surface": misspeltSurface,
  "misplaced-effect": misplacedEffect,
  "unknown-effect": misspeltEffect,
  "ignored-pattern": ignoredPattern,
  "not-a-host": notAHost,
  "unexpanded-syntax": unexpanded,
  "idle-placeholder": idlePlaceholder,
  "directory-without-wildcard": directoryWithoutWildcard,
  "deny-through-link": denyThroughLink,
  "double-star": doubleStar,
  "shell-operator": shellOperator,
  "wrapper-allow": wrapperAllow,
  "secret-readable-by-shell": secretReadableByShell,
  "open-shell": openShell,
  "loose-host": looseHost,
  "open-network": openNetwork,
  "overridden-by-effect": overriddenByEffect,
  "overridden-by-name": overriddenByName,
  "locked-out": lockedOut,
};

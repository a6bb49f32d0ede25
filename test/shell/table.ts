import { expect, test } from "vitest";
import type { Check, Decision } from "../../src/index.js";
import { policyOf, type World } from "../support/policy.js";

/** A rule as `surface(pattern)`, and any other cause by its kind, with the rule that it concerns. */
function causeOf({ cause, rule }: Check): string {
  const written = rule ? `${rule.surface}(${rule.pattern})` : "";
  return cause.kind === "rule" ? written : `${cause.kind} ${written}`.trim();
}

/**
 * The action and its causes, as in `deny: bash(rm *)` or `ask: fallback, unreadable`. An allow needs every check to
 * pass, so it names only what allowed the commands, and leaves out the files.
 */
function outcomeOf({ action, checks }: Decision): string {
  const deciding = checks.filter((check) =>
    action === "allow" ? ["bash", "powershell"].includes(check.surface) : check.action === action,
  );
  return `${action}: ${[...new Set(deciding.map(causeOf))].sort().join(", ")}`;
}

/**
 * One test for each command, under one policy. Commands are listed under their outcome, so that none passes for the
 * wrong reason. They are only evaluated.
 */
export function commands(permission: object, world: World & { tool?: string }, expected: Record<string, string[]>) {
  const { decide } = policyOf(permission, world);
  const rows = Object.entries(expected).flatMap(([outcome, list]) => list.map((command) => [outcome, command]));
  test.each(rows)("%s for %j", (outcome, command) => {
    expect(outcomeOf(decide(world.tool ?? "bash", command))).toBe(outcome);
  });
}

export const lines = (text: string) => text.trim().split(/\n\s*/);

import { expect, test } from "vitest";
import { policyOf, type World } from "../support/policy.js";

/** One test for each command, under one policy. The commands are only evaluated. */
export function commands(permission: object, world: World & { tool?: string }, expected: Record<string, string[]>) {
  const { action } = policyOf(permission, world);
  const rows = Object.entries(expected).flatMap(([answer, list]) => list.map((command) => [answer, command]));
  test.each(rows)("%s: %j", (answer, command) => {
    expect(action(world.tool ?? "bash", command)).toBe(answer);
  });
}

export const lines = (text: string) => text.trim().split(/\n\s*/);

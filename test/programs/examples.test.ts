// The examples in the table's rows. They are only evaluated here.
import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";
import { examplesOf, families } from "./rows.js";

// With a rule that is not `*`, the commands inside a runner get a check too.
const { decide } = policyOf({ "*": "allow", bash: { "?*": "ask" } });

/** The effects of all the commands in the text together. */
function effectsOf(tool, command) {
  const { checks } = decide(tool, command);
  expect(checks.filter(({ cause }) => cause.kind === "error")).toEqual([]);
  const effects = new Set(checks.flatMap((check) => check.effects ?? []));
  if (checks.some(({ cause }) => cause.kind === "unreadable")) effects.add("unknown");
  if (effects.size > 1) effects.delete("read");
  return [...effects].sort().join("+");
}

describe.each(families.map((each) => [each.family, each]))("%s", (_, { tool, programs }) => {
  test.each(programs.map((program) => [program.names[0], program]))("%s", (_, program) => {
    const examples = examplesOf(program);
    const isOwn = ({ command }) => command.split(/\s/).some((word) => program.names.includes(word));
    expect(examples.some(isOwn), "it needs an example").toBe(true);
    const wrong = examples
      .map(({ command, effects }) => ({ command, expected: effects.sort().join("+"), got: effectsOf(tool, command) }))
      .filter(({ expected, got }) => expected !== got);
    expect(wrong).toEqual([]);
  });
});

test("no name has two rows", () => {
  const names = families.flatMap(({ tool, programs }) =>
    programs.flatMap(({ names }) => names.map((name) => `${tool} ${name}`)),
  );
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test("no row lists an option twice", () => {
  const rows = families.flatMap(({ programs }) => programs.flatMap((program) => program.rows));
  const twice = rows.flatMap(({ path, row }) => {
    const names = [...(row.flags ?? []), ...(row.values ?? []), ...Object.keys(row.options ?? {})].flatMap((key) =>
      key.split(" "),
    );
    return names.filter((name, at) => names.indexOf(name) !== at).map((name) => `${path} ${name}`);
  });
  expect(twice).toEqual([]);
});

import Ajv from "ajv";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import schema from "../../schema.json" with { type: "json" };
import { STARTER_POLICY } from "../../src/config/presets.js";
import { SETTING_KEYS } from "../../src/config/settings.js";
import { BUILT_IN_SURFACES } from "../../src/config/surfaces.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf } from "../support/policy.js";
import { runs } from "../support/runs.js";

const CONFIG =
  '{"yoloMode": true, /* c */ "permission": {"*": "allow", "bash": {"*": "allow", "rm *": {"action": "deny", "reason": "r"}}}, "tests": []}';
const AGENT = "---\nname: a\npermission:\n  *: allow\n  bash:\n    *: allow\n    rm *: { action: deny }\n---\nBody";
const CALLS = [
  ["bash", { command: "ls" }],
  ["bash", { command: "cd a && ls" }],
  ["read", { path: "a" }],
  ["read", { path: "~/.pi/agent/AGENTS.md" }],
  ["todo", {}],
];

test.each([
  ["global", CONFIG],
  ["agent", AGENT],
])("a cut or mutated %s source never throws, and any error caps every allow", (scope, good) => {
  const edit = fc.tuple(
    fc.nat(good.length),
    fc.nat(6),
    fc.string({ unit: fc.constantFrom(...'{}[]":,\\/*\n #&!-a\0é'), maxLength: 3 }),
  );
  let broken = 0;
  const property = fc.property(
    fc.array(edit, { maxLength: 3 }),
    fc.option(fc.nat(good.length), { freq: 2 }),
    (edits, cut) => {
      const text = edits
        .reduce((now, [at, drop, put]) => now.slice(0, at) + put + now.slice(at + drop), good)
        .slice(0, cut ?? undefined);
      const options = { autoApprove: true, approvals: [{ surface: "bash", pattern: "*" }] };
      const policy = createPolicy([{ scope, text, lastGoodText: good }], environmentOf(), options);
      const decisions = CALLS.map(([tool, input]) => policy.decide({ tool, input }));
      expect(decisions.flatMap(({ checks }) => checks.map(({ cause }) => cause.kind))).not.toContain("error");
      if (!policy.diagnostics.some(({ severity }) => severity === "error")) return;
      broken++;
      expect(decisions.map(({ action }) => action)).not.toContain("allow");
      expect(policy.decide({ tool: "bash", input: { command: "rm a" } }).action).toBe("deny");
    },
  );
  fc.assert(property, { seed: 4, numRuns: runs(150, 1500) });
  expect(broken).toBeGreaterThan(runs(50, 500));
});

const isValid = new Ajv({ strict: false }).compile(schema);
const faults = (config) =>
  createPolicy([{ scope: "global", text: JSON.stringify(config) }], environmentOf()).diagnostics.filter(
    ({ code }) => code !== "inert-setting",
  );

test("the schema has the loader's keys and surfaces, and accepts the starter policy", () => {
  expect(Object.keys(schema.properties).sort()).toEqual(
    [...SETTING_KEYS, "$schema", "extends", "permission", "tests"].sort(),
  );
  expect(Object.keys(schema.properties.permission.properties).sort()).toEqual([...BUILT_IN_SURFACES, "*"].sort());
  expect(isValid(parse(STARTER_POLICY))).toBe(true);
});

test("the schema and the loader accept the same values", () => {
  const values = [
    ...[true, 0, 1, 2.5, "", "deny", "alow", null, [], ["bell"], [""], [1], Array(1001).fill("bell"), {}],
    ...[
      { action: "deny" },
      { action: "deny", reason: "r" },
      { action: "deny", reason: "r".repeat(501) },
      { action: "no" },
      { action: "ask", locked: true },
      { action: "ask", locked: "yes" },
      ["starter"],
      { "": "deny" },
    ],
    ...[
      { a: "deny" },
      { a: { action: "ask" } },
      { a: {} },
      { approve: "a" },
      { approve: "A" },
      { approve: "j" },
      { approve: "ab" },
    ],
    ...[
      { a: { commandArgument: "c" } },
      { a: { workdirArgument: "c" } },
      { a: { effects: [] } },
      { a: { effects: "run" } },
    ],
    ...[{ a: { subcommands: { b: "read", c: { unlessOption: ["-w"] } } } }, [{ tool: "a", value: "b", expect: "ask" }]],
    ...[
      [{ tool: "a", input: {}, expect: "ask" }],
      [{ tool: "a", value: "b", input: {}, expect: "ask" }],
      [{ tool: "a", value: "b" }],
    ],
  ];
  // The schema types the keys that have no effect, which the loader does not look into.
  const keys = Object.entries(schema.properties).filter(
    ([key, { description }]) => key !== "$schema" && !description.includes("no effect"),
  );
  const configs = values.flatMap((value) => [
    ...[...keys.map(([key]) => key), "_note", "unknown"].map((key) => ({ [key]: value })),
    ...["*", "bash", "my_tool"].map((surface) => ({ permission: { [surface]: value } })),
  ]);
  expect(configs.filter((config) => isValid(config) !== (faults(config).length === 0))).toEqual([]);
  expect(configs.filter((config) => isValid(config)).length).toBeGreaterThan(50);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { isLoosened } from "../../src/analysis/diff.js";
import { diffPolicies } from "../../src/analysis.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf } from "../support/policy.js";
import { runs } from "../support/runs.js";
import { CALLS, configs, sourcesOf } from "./configs.js";

const environment = environmentOf();
const sources = (permission, settings = {}) => sourcesOf({ ...settings, permission });
const shown = ({ surface, value, before, after }) => [surface, value, before, after].join(" ");
const changesOf = (before, after, on = environment) => diffPolicies(sourcesOf(before), sourcesOf(after), on).changes;
const starter = (permission, settings = {}) => ({ extends: ["starter"], permission, ...settings });

test("diff covers directions, tool names and settings, loosened first", () => {
  const before = sources({ path: { "*.env": "deny" }, "github_*": "allow" });
  const after = sources(
    { path_write: { "*.lock": "ask" }, "github_*": "allow", "*_delete": "deny" },
    { yoloMode: true, promptMaxRows: 9 },
  );
  const { changes, settings } = diffPolicies(before, after, environment);
  expect(changes.map(shown)).toEqual([
    "path x.env deny allow",
    "path_write x.lock allow ask",
    "x_delete * ask deny",
    expect.stringMatching(/^github_.*delete \* allow deny$/),
  ]);
  expect(settings).toEqual([
    { setting: "yoloMode", before: false, after: true, loosened: true },
    { setting: "promptMaxRows", before: 24, after: 9, loosened: false },
  ]);
});

const MANY = runs(2000, 10_000);

test(`one edit among ${MANY} rules is found, and reversing rules that do not overlap is none`, () => {
  const rules = Array.from({ length: MANY }, (_, n) => [`tool${n} *`, n % 2 ? "allow" : "deny"]);
  const diffWith = (other) =>
    diffPolicies(
      sources({ bash: Object.fromEntries(rules) }),
      sources({ bash: Object.fromEntries(other) }),
      environment,
    );
  expect(diffWith(rules.with(MANY / 2, [`tool${MANY / 2} *`, "allow"]))).toMatchObject({
    changes: [{ value: `tool${MANY / 2}` }],
    unknown: [],
  });
  expect(diffWith(rules.toReversed())).toEqual({ changes: [], settings: [], removedTests: [], unknown: [] });
});

test.each([
  [{ bash: "allow" }, { bash: { "*": "allow", "sudo *": "allow" } }, "bash sudo x ask allow"],
  [{ bash: "allow" }, { bash: { "*": "allow", "pkexec *": "allow" } }, "bash pkexec x ask allow"],
  [{ bash: "allow" }, { bash: { "*": "allow", "run0 *": "allow" } }, "bash run0 x ask allow"],
  [{ bash: "allow" }, { bash: { "*": "allow", "su -c *": "allow" } }, "bash su -c x ask allow"],
  [
    { "*": "allow" },
    { "*": "allow", path: { "~/.pi/agent/trust.json": "allow" } },
    "write /home/u/.pi/agent/trust.json ask allow",
  ],
  [
    { read: "allow", external_directory: { "*": "deny", "~/.pi/agent/skills/*": "deny" } },
    { read: "allow", external_directory: "deny" },
    "read /home/u/.pi/agent/skills/x deny allow",
  ],
])("diff sees what naming lifts, from %j to %j", (before, after, expected) => {
  const { changes } = diffPolicies(sources(before), sources(after), environment);
  expect(changes.map(shown)).toEqual([expected]);
});

test.each([
  ["linux", "/x"],
  ["win32", "C:\\x"],
])("on %s, a witness for external_directory lies outside the project", (platform, value) => {
  expect(changesOf(starter({}), starter({ external_directory: "deny" }), environmentOf({ platform }))).toEqual([
    {
      surface: "external_directory",
      value,
      before: "ask",
      after: "deny",
      call: { tool: "read", input: { path: value } },
    },
    // The starter's `{repo}/*` is overridden too.
    expect.objectContaining({ before: "allow", after: "deny", note: expect.stringContaining("other projects") }),
  ]);
});

test("a change to external_directory that only concerns the project says so", () => {
  expect(changesOf(starter({}), starter({ external_directory: { "./a/*": "deny" } }))).toMatchObject([
    { note: expect.stringContaining("inside the project") },
  ]);
});

test("a row whose call another surface or a mode decides says which", () => {
  expect(changesOf(starter({}), starter({ write: { "*.pem": "allow" } }))).toMatchObject([
    { before: "ask", after: "allow", note: expect.stringMatching(/stays deny: path rule "\*.pem"/) },
  ]);
  const yolo = (permission) => starter(permission, { yoloMode: true });
  expect(changesOf(yolo({}), yolo({ bash: { "make *": "allow" } }))[0].note).toMatch(/stays allow: .*yolo/i);
});

test("a rule on an effect has a real command as its witness", () => {
  const [change, ...rest] = changesOf(starter({}), starter({ bash: { "@remote-read gh *": "allow" } }));
  expect([change.value, change.after, change.note, rest]).toEqual([
    expect.stringMatching(/^gh /),
    "allow",
    undefined,
    [],
  ]);
});

test.each(["cat", "head", "git log", "wc"])("a deny of %s, which @read allowed, is one row from allow", (command) => {
  const [plain, denied] = [starter({}), starter({ bash: { [command]: "deny" } })];
  expect(changesOf(plain, denied).map(shown)).toEqual([`bash ${command} allow deny`]);
  expect(changesOf(denied, plain).map(shown)).toEqual([`bash ${command} deny allow`]);
});

test("an allow of what @read allows already still counts as loosened, and says how little it concerns", () => {
  expect(changesOf(starter({}), starter({ bash: { "cat *": "allow" } }))).toMatchObject([
    { after: "allow", note: expect.stringMatching(/stays allow.*not @read/) },
  ]);
});

test("with no such command known, the row says that there may be none", () => {
  expect(changesOf(starter({}), starter({ bash: { "@write mytool *": "allow" } }))).toEqual([
    {
      surface: "bash",
      value: "@write mytool",
      effect: "write",
      before: "ask",
      after: "allow",
      note: expect.stringContaining("may be none"),
    },
  ]);
});

test("dropping a preset of locked rules loosens, and so does unlocking a rule", () => {
  const yolo = (...presets) => ({ extends: presets, permission: { "*": "allow" } });
  expect(changesOf(yolo("guardrails"), yolo())).toMatchObject(
    Array(2).fill({ before: "ask", after: "allow", lock: "removed", call: { tool: "bash" } }),
  );
  const deploy = (locked) => starter({ bash: { deploy: { action: "ask", locked } } });
  const [unlocked] = changesOf(deploy(true), deploy(false));
  expect([shown(unlocked), isLoosened(unlocked)]).toEqual(["bash deploy ask ask", true]);
  expect(changesOf(deploy(false), deploy(true)).map(isLoosened)).toEqual([false]);
});

test("a later allow does not loosen what a preset has locked", () => {
  const careful = (bash) => ({ extends: ["guardrails"], permission: { bash: { "*": "allow", ...bash } } });
  expect(changesOf(careful({}), careful({ "@destructive": "allow" }))).toEqual([]);
});

test.each([
  ["bash", "git push --force *", "git push -f", "bash git push -f deny allow"],
  ["mcp", "github:delete_repo", "github", "mcp github:delete_repo deny allow"],
  ["read", "./src/key", "src/*", "read /home/u/app/src/key deny allow"],
])("on %s, swapping %s and %s is a change although no text matches both", (surface, denied, allowed, expected) => {
  const rules = [
    [allowed, "allow"],
    [denied, "deny"],
  ];
  const [before, after] = [rules, rules.toReversed()].map((list) => ({
    permission: { [surface]: Object.fromEntries(list) },
  }));
  expect(changesOf(before, after).map(shown)).toEqual([expected]);
});

test("dropping an ask that repeats the default only matters where a mode or the sandbox lifts the default", () => {
  const dropped = (settings) =>
    changesOf({ permission: { bash: { "mkdir *": "ask" } }, ...settings }, { permission: {}, ...settings });
  expect(dropped({})).toEqual([]);
  expect(dropped({ defaultMode: "edits" }).map(shown)).toEqual(["bash mkdir ask allow"]);
  expect(dropped({ sandbox: { enabled: true } })).toMatchObject([
    { value: "mkdir", before: "ask", after: "allow", note: expect.stringContaining("in the sandbox") },
  ]);
});

test("a project's file is compared as if it were trusted", () => {
  const project = (bash) => sources({ bash }).map((source) => ({ ...source, scope: "project" }));
  expect(diffPolicies(project({}), project({ make: "allow" }), environment).changes.map(shown)).toEqual([
    "bash make ask allow",
  ]);
});

test("hosts are compared, with their ports", () => {
  const network = { "*": "ask", "*.github.com": "allow", "localhost:3000": "deny" };
  expect(changesOf(starter({}), starter({ network })).map(shown)).toEqual([
    "network example.com allow ask",
    "network localhost:3000 allow deny",
  ]);
});

test("each witness, decided as a call, gives the stated answers, or its row says what else decides", () => {
  const counts = { plain: 0, noted: 0 };
  const property = fc.property(configs, configs, (before, after) => {
    const policies = [before, after].map((config) => createPolicy(sourcesOf(config), environment));
    const { changes, unknown } = diffPolicies(sourcesOf(before), sourcesOf(after), environment);
    expect(unknown).toEqual([]);
    const rows = changes.map((change) => `${change.surface} ${change.value} ${isLoosened(change)}`);
    expect(rows).toEqual([...new Set(rows)]);
    for (const { call, note, ...change } of changes) {
      counts[note ? "noted" : "plain"]++;
      const [was, is] = policies.map((policy) => call && policy.decide(call).action);
      if (!note) expect([was, is]).toEqual([change.before, change.after]);
      else if (note.startsWith("As a")) expect(note).toContain(was === is ? `stays ${is}: ` : `from ${was} to ${is}: `);
    }
  });
  fc.assert(property, { seed: 7, numRuns: runs(8, 30) });
  expect(Math.min(counts.plain, counts.noted)).toBeGreaterThan(runs(20, 100));
});

test("if one edit loosens a real call, diff reports something as loosened", () => {
  const edits = configs.chain((config) => fc.tuple(fc.constant(config), fc.nat(), fc.boolean()));
  const property = fc.property(edits, ([config, pick, isMove]) => {
    const surfaces = Object.keys(config.permission).filter((surface) => surface !== "*");
    fc.pre(surfaces.length > 0);
    const surface = surfaces[pick % surfaces.length];
    const rules = Object.entries(config.permission[surface]);
    const taken = rules.splice(pick % rules.length, 1);
    const edited = {
      ...config,
      permission: { ...config.permission, [surface]: Object.fromEntries(isMove ? [...rules, ...taken] : rules) },
    };
    for (const pair of [
      [config, edited],
      [edited, config],
    ]) {
      const [old, fresh] = pair.map((each) => createPolicy(sourcesOf(each), environment));
      const loosened = CALLS.filter((call) =>
        isLoosened({ before: old.decide(call).action, after: fresh.decide(call).action }),
      );
      if (loosened.length > 0) expect(changesOf(...pair).some(isLoosened), JSON.stringify(loosened)).toBe(true);
    }
  });
  fc.assert(property, { seed: 8, numRuns: runs(25, 150) });
});

test("a rule on a group is a change, also where it only overrides a rule on an effect", () => {
  const loosened = (before, after) =>
    changesOf(before, after)
      .filter(isLoosened)
      .map(({ effect }) => effect);
  expect(loosened({ extends: ["everyday"] }, { extends: ["everyday", "builds"] })).toEqual(["build"]);
  expect(loosened({ extends: ["starter"] }, { extends: ["everyday"] })).toContain("fetch");
  const bash = { "*": "allow", "@run": "deny" };
  expect(loosened({ permission: { bash } }, { permission: { bash: { ...bash, "@build": "allow" } } })).toEqual([
    "build",
  ]);
});

test.each([
  ["linux", []],
  ["darwin", [{ setting: "sandbox.enabled", before: true, after: false, loosened: true }]],
] as const)('a sandbox that becomes "auto" is switched off only outside Linux: %s', (platform, settings) => {
  const [before, after] = [true, "auto"].map((enabled) => sourcesOf({ sandbox: { enabled } }));
  expect(diffPolicies(before, after, { ...environment, platform }).settings).toEqual(settings);
});

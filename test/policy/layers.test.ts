// Presets, `extends`, locked rules, managed files and the folders above the project.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isStricter } from "../../src/config/types.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf, policyOf } from "../support/policy.js";
import { runs } from "../support/runs.js";

const file = (scope, config, more = {}) => ({ scope, text: JSON.stringify(config), ...more });
const project = (permission, top = {}) => file("project", { ...top, permission }, { trusted: true });
const managed = (permission, top = {}) => file("managed", { ...top, permission });
const ancestor = (permission) => file("project", { permission }, { directory: "/home/u" });
const locked = (action) => ({ action, locked: true });
const errors = ({ policy }) =>
  policy.diagnostics.flatMap(({ severity, message }) => (severity === "error" ? [message] : []));

describe("extends", () => {
  const team = { text: JSON.stringify({ yoloMode: true, permission: { bash: { "make *": "deny", "rm *": "deny" } } }) };
  const extending = (entries, extended, permission = {}) =>
    policyOf(undefined, { sources: [file("global", { extends: entries, permission }, { extended })] });

  test("a file's rules and settings come first", () => {
    const { bash, decide } = extending(["./team.json"], { "./team.json": team }, { bash: { "make test": "allow" } });
    expect(["make test", "make deploy", "other"].map(bash)).toEqual(["allow", "deny", "allow"]);
    expect(decide("bash", "rm a").checks[0].rule).toMatchObject({ source: "./team.json", line: 1 });
  });

  test("a file has the trust of the one that names it", () => {
    const extended = {
      "./a.json": { text: '{"yoloMode": true, "permission": {"bash": {"*": "allow", "ls": "deny"}}}' },
    };
    const { bash } = policyOf({ "*": "ask" }, { sources: [file("project", { extends: ["./a.json"] }, { extended })] });
    expect(["make", "ls"].map(bash)).toEqual(["ask", "deny"]);
  });

  test("a circle, a missing file and an unknown preset are errors that name their cause", () => {
    const circle = { text: '{"extends": ["./b.json"]}', extended: {} };
    circle.extended["./b.json"] = circle;
    expect(errors(extending(["./b.json"], circle.extended))).toEqual([expect.stringContaining("circle")]);
    expect(errors(extending(["./b.json"]))).toEqual(['Cannot extend "./b.json": it was not supplied.']);
    expect(errors(extending(["secret"]))).toEqual(['Unknown preset "secret". Did you mean "secrets"?']);
    expect(errors(policyOf({}, { settings: { extend: ["secrets"] } }))).toEqual([expect.stringContaining('"extends"')]);
  });

  test("files that name each other many times over stop at the limit", () => {
    const wide = (inner) => ({ text: JSON.stringify({ extends: Array(20).fill("./a") }), extended: { "./a": inner } });
    const top = Array.from({ length: 10 }).reduce(wide, { text: "{}" });
    expect(errors(extending(["./a"], { "./a": top }))[0]).toContain("limit of 64");
  });
});

describe("presets", () => {
  test.each([
    ["~/.claude/.credentials.json", "~/.claude/settings.json"],
    ["~/.codex/auth.json", "~/.codex/AGENTS.md"],
    ["~/.codex/config.toml", "~/.codex/prompts/a.md"],
    ["~/.pgpass", "~/.psqlrc"],
    ["~/.gemini/oauth_creds.json", "~/.gemini/GEMINI.md"],
    ["~/.local/share/opencode/auth.json", "~/.local/share/opencode/log/a.log"],
    ["/proc/$pid/environ", "/proc/$pid/status"],
  ])("secrets denies %s, and not %s", (secret, plain) => {
    const world = { settings: { extends: ["secrets"] }, files: ["/proc/1/status"] };
    const { bash } = policyOf({ "*": "allow" }, world);
    expect([bash(`cat ${secret}`), bash(`cat ${plain}`)]).toEqual(["deny", "allow"]);
  });

  test("a careful yolo", () => {
    const { bash } = policyOf({ "*": "allow" }, { settings: { extends: ["secrets", "guardrails"] } });
    expect(["npm test", "git push", "git push -f", "env", "cat .env", "cat .env.example"].map(bash)).toEqual([
      "allow",
      "allow",
      "ask",
      "ask",
      "deny",
      "allow",
    ]);
  });

  test.each([
    ".env",
    "a/.env.local",
    "prod.env",
    "app.env.bak",
    ".envrc",
    "w/.dev.vars",
    ".dev.vars.prod",
    "/pi/models.json",
  ])("secrets denies %s", (path) => {
    const policy = createPolicy([], { ...environmentOf(), agentDir: "/pi" });
    expect(policy.decide({ tool: "read", input: { path } }).action).toBe("deny");
  });

  test.each(["src/config.env.ts", "vite.env.d.ts", "a.env.test.js", "src/models.json"])("secrets leaves %s", (path) => {
    expect(policyOf(undefined).action("read", path)).toBe("allow");
  });

  test("secrets stays beneath an agent's file, but not beneath a global policy", () => {
    const agent = { scope: "agent", text: "---\npermission:\n  read: allow\n---\n" };
    expect(policyOf(undefined, { sources: [agent] }).action("read", ".env")).toBe("deny");
    expect(policyOf({ "*": "ask" }, { sources: [agent] }).action("read", ".env")).toBe("allow");
  });

  test("guardrails alone leaves the starter in force", () => {
    const { bash } = policyOf(undefined, { settings: { extends: ["guardrails"] } });
    expect(["ls", "cat .env"].map(bash)).toEqual(["allow", "deny"]);
  });

  test("guardrails turns no deny into an ask", () => {
    expect(policyOf({ "*": "deny" }, { settings: { extends: ["guardrails"] } }).bash("git push -f")).toBe("deny");
    const sources = [project({}, { extends: ["guardrails"] })];
    expect(policyOf({ bash: { "git push *": "deny" } }, { sources }).bash("git push -f")).toBe("deny");
  });
});

describe("locked", () => {
  const everything = {
    settings: { yoloMode: true },
    sources: [project({ "*": "allow", bash: "allow", path: "allow" })],
    options: {
      autoApprove: true,
      approvals: [
        { surface: "bash", pattern: "*" },
        { surface: "path", pattern: "*" },
      ],
    },
  };

  test("nothing lifts it, however the command is spelled", () => {
    const { bash, decide } = policyOf(
      { bash: { "git push *": locked("ask") }, path: { "*.pem": locked("deny") } },
      everything,
    );
    expect(["git push", "npx git push", "git $x", 'eval "$x"', "cat a.pem", "git log"].map(bash)).toEqual([
      "ask",
      "ask",
      "ask",
      "ask",
      "deny",
      "allow",
    ]);
    expect(decide("bash", "git push").checks).toMatchObject([{ cause: { kind: "locked" }, rule: { locked: true } }]);
  });

  test("a later rule of the same file wins", () => {
    const rules = { "npm *": locked("deny"), "npm test": "allow", "npm ci": "ask", "npm audit": locked("ask") };
    const commands = ["npm publish", "npm test", "npm ci", "npm audit"];
    expect(commands.map(policyOf({ bash: rules }).bash)).toEqual(["deny", "allow", "ask", "ask"]);
    expect(commands.map(policyOf({ bash: rules }, everything).bash)).toEqual(["deny", "allow", "allow", "ask"]);
  });

  test("a later deny of the same file does not open the lock", () => {
    expect(policyOf({ bash: { "npm *": locked("ask"), "npm publish": "deny" } }, everything).bash("npm publish")).toBe(
      "ask",
    );
  });

  test("a locked ask is an exception to its own file's deny, and to no other file's", () => {
    const asking = (scope) =>
      file(
        scope,
        { permission: { path: { "keys/*": "deny", "*.pem": locked("ask"), "ok.pem": "allow" } } },
        { trusted: true },
      );
    const paths = ["keys/a.txt", "keys/a.pem", "ca.pem", "keys/ca.pem", "ok.pem"];
    for (const sources of [[asking("project")], [asking("project"), asking("agent")]]) {
      const { action } = policyOf({ "*": "allow", path: { "*ca.pem": "deny", "ok.pem": "deny" } }, { sources });
      expect(paths.map((path) => action("read", path))).toEqual(["deny", "ask", "deny", "deny", "allow"]);
    }
  });

  test("a whole surface, and the fallback", () => {
    expect(policyOf({ bash: locked("deny") }, everything).bash("ls")).toBe("deny");
    const { action } = policyOf({ "*": locked("ask"), read: "allow" }, everything);
    expect([action("read", "a"), action("write", "a")]).toEqual(["allow", "ask"]);
  });

  test("a mistake in it is an error", () => {
    expect(errors(policyOf({ bash: { a: { action: "ask", lockd: true } } }))).toEqual([
      expect.stringContaining('"locked"'),
    ]);
  });
});

describe("managed", () => {
  const under = (source, more = {}) =>
    policyOf({ "*": "ask", bash: { "sudo make": "allow", make: "allow" } }, { sources: [source], ...more });

  test("it allows nothing, and says nothing of what it does not name", () => {
    expect(["curl a", "sudo make"].map(under(managed({ bash: { "curl *": "allow" } })).bash)).toEqual(["ask", "allow"]);
  });

  test("its asks are locked, its fallback too", () => {
    const { bash } = under(managed({ "*": "ask", bash: { "ls *": "allow" } }), { options: { autoApprove: true } });
    expect(["make", "ls"].map(bash)).toEqual(["ask", "allow"]);
  });

  test("it forbids yolo and auto mode, and can switch neither on", () => {
    const eager = { settings: { yoloMode: true, allowAutoMode: true }, options: { autoApprove: true } };
    expect(under(managed({}, { yoloMode: false, allowAutoMode: false }), eager).bash("other")).toBe("ask");
    expect(under(managed({}, { yoloMode: true })).bash("other")).toBe("ask");
  });

  test("the starter stays", () => {
    expect(policyOf(undefined, { sources: [managed({ bash: { ls: "deny" } })] }).action("read", "a")).toBe("allow");
  });
});

test("a folder above tightens, with its relative patterns taken from there", () => {
  const above = ancestor({
    "*": "allow",
    path: { "app/data/*": "deny", "./notes": "deny" },
    bash: { "curl *": "allow", "rm *": "deny" },
  });
  const { action, bash } = policyOf(
    { "*": "ask", read: "allow" },
    { sources: [above, project({ bash: { "rm *": "allow", make: "allow" } })] },
  );
  expect(["data/a", "app/data/a", "../notes", "notes"].map((path) => action("read", path))).toEqual([
    "deny",
    "allow",
    "deny",
    "allow",
  ]);
  expect(["curl a", "rm a", "make"].map(bash)).toEqual(["ask", "deny", "allow"]);
});

test("a surface at the top level breaks the file, and its denies hold", () => {
  const world = policyOf({ "*": "allow" }, { settings: { bash: { "rm *": "deny" } } });
  expect(["rm a", "ls"].map(world.bash)).toEqual(["deny", "ask"]);
  expect(errors(world)).toEqual([expect.stringContaining('Move it under "permission"')]);
});

describe("adding a file never loosens an answer", () => {
  const { constantFrom: one, dictionary, record } = fc;
  const PATTERNS = {
    bash: ["*", "git *", "git push *", "@read", "@destructive", "rm *", "sudo *", "cat *"],
    path: ["*", "*.env", "data/*", "app/data/*"],
    path_read: ["*", "*.env"],
    external_directory: ["*", "/tmp/*"],
    write: ["*", "data/*"],
  };
  const permissionOf = (value) =>
    record(
      {
        "*": value,
        ...Object.fromEntries(
          Object.entries(PATTERNS).map(([key, all]) => [key, dictionary(one(...all), value, { maxKeys: 3 })]),
        ),
      },
      { requiredKeys: [] },
    );
  const any = permissionOf(one("allow", "allow", "ask", "deny", locked("ask"), locked("deny")));
  const onlyLocked = permissionOf(one(locked("ask"), locked("deny"))).filter((rules) =>
    JSON.stringify(rules).includes("locked"),
  );
  const COMMANDS = ["ls", "git push -f", "git $x", "sudo rm -rf data", "cat .env > /tmp/a", 'eval "$x"', "grep -r a ."];
  const CALLS = [
    ...COMMANDS.map((command) => ({ tool: "bash", input: { command } })),
    ...["read", "write"].flatMap((tool) => [".env", "data/a", "/tmp/a"].map((path) => ({ tool, input: { path } }))),
  ];
  const environment = environmentOf({ files: ["/home/u/app/.env", "/home/u/app/data/a"] });
  const base = record({
    global: fc.option(any, { nil: undefined }),
    project: fc.option(any, { nil: undefined }),
    yoloMode: fc.boolean(),
    options: record({
      autoApprove: fc.boolean(),
      approvals: fc.subarray([
        { surface: "bash", pattern: "git *" },
        { surface: "path", pattern: "*" },
      ]),
    }),
  });

  test.each([
    ["managed", any.map((rules) => managed(rules))],
    ["untrusted", any.map((permission) => file("project-agent", { permission }))],
    ["ancestor", any.map(ancestor)],
    [
      "locked",
      fc
        .tuple(one("global", "project", "agent"), onlyLocked)
        .map(([scope, permission]) => file(scope, { permission }, { trusted: true })),
    ],
  ])("%s", (_, added) => {
    let tightened = 0;
    const property = fc.property(base, added, ({ global, project: own, yoloMode, options }, source) => {
      const sources = [file("global", { yoloMode, permission: global }), ...(own ? [project(own)] : [])];
      const [before, after] = [sources, [...sources, source]].map((all) => createPolicy(all, environment, options));
      for (const call of CALLS) {
        const [was, is] = [before.decide(call).action, after.decide(call).action];
        if (isStricter(was, is)) expect({ call, is }).toEqual({ call, is: was });
        if (was !== is) tightened++;
      }
    });
    fc.assert(property, { seed: 16, numRuns: runs(30, 200) });
    expect(tightened).toBeGreaterThan(runs(30, 200));
  });
});

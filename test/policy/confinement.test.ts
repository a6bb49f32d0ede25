import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { createPolicy } from "../../src/index.js";
import { describeCause } from "../../src/report/describe.js";
import { environmentOf, policyOf } from "../support/policy.js";

const confined = (permission, { options, ...world } = {}) =>
  policyOf(permission, { settings: { extends: ["starter"] }, ...world, options: { confined: true, ...options } });

const table = (world, expected) =>
  test.each(Object.entries(expected).flatMap(([action, commands]) => commands.map((command) => [action, command])))(
    "%s: %s",
    (action, command) => expect(world.bash(command)).toBe(action),
  );

const compiled = (config, options, sources = []) =>
  compilePolicy([{ scope: "global", text: JSON.stringify(config) }, ...sources], environmentOf(), options);

describe("with the starter", () => {
  table(confined({}, { files: ["/home/u/app/.env", "/home/u/lib/.env", "/home/u/app/site/.env"] }), {
    allow: [
      "npm ci && npm test > test.log 2>&1",
      "./scripts/build.sh --release",
      "git add -A && git commit -m x",
      'eval "$STEP"',
      "grep -rn KEY .",
      "docker --version && make",
    ],
    ask: [
      "git clean -fdx",
      "make && rm -rf .git",
      "printenv",
      "curl https://example.com",
      "cp a ../lib/a",
      "echo a > .github/workflows/ci.yml",
      "echo a > .pi/settings.json",
      "rm -r site",
      "sudo make install",
      "docker build .",
      "git config user.name a",
      "git init",
      "npm publish",
    ],
    deny: ["cat .env", "node app.js < .env", "grep -r KEY ../lib"],
  });
});

describe("a part that cannot be read", () => {
  test.each([
    [{ bash: { "git push *": "deny" } }, "ask"],
    [{ bash: { "@destructive": { action: "ask", locked: true } } }, "ask"],
    [{ path: { "*.db": "deny" }, network: { "*": "deny" } }, "allow"],
  ])("under %j: %s", (permission, action) => expect(confined(permission).bash('eval "$x"')).toBe(action));
});

describe("a call that has to run outside", () => {
  const bash = { "*": "allow" };
  for (const mode of ["ask", "auto"])
    table(confined({ bash }, { options: { mode } }), {
      allow: ["git push", "cd web && gh pr view 7 | head", "ssh host make", "timeout 9 docker ps"],
      ask: [
        "git commit -am x && git push",
        "gh pr view $(./next.sh)",
        "GIT_SSH_COMMAND=./x git fetch",
        'docker ps; eval "$x"',
        "sudo make",
      ],
    });

  test("is still checked for the files that it walks into", () =>
    expect(confined({ bash }, { files: ["/home/u/app/.env"] }).bash("gh pr list; grep -r KEY .")).toBe("deny"));

  test("is not one whose program only has the name", () =>
    expect(
      compiled({}, { confined: true }).decide({ tool: "bash", input: { command: "./gh pr list" } }).placement,
    ).toBe("inside"));

  test("says why", () => {
    const decision = compiled({ permission: { "*": "allow" } }, { confined: true }).decide({
      tool: "bash",
      input: { command: "npm test && git push" },
    });
    expect(decision.placement).toBe("outside");
    expect(describeCause(decision.checks.at(-1))).toBe(
      "all of it would run outside the sandbox, where `git push` has to run",
    );
  });
});

test("bash_unconfined meets the bash rules, and always needs a person", () => {
  const approvals = [{ surface: "bash", pattern: "*" }];
  const world = confined({ bash: { "*": "allow", "rm *": "deny" } }, { options: { mode: "auto", approvals } });
  expect(["ls", "rm a"].map((command) => world.action("bash_unconfined", { command }))).toEqual(["ask", "deny"]);
});

test("only bash is confined", () => {
  const world = confined({}, { settings: { extends: ["starter"], shellTools: { exec: { commandArgument: "cmd" } } } });
  expect([world.action("exec", { cmd: "make" }), world.action("powershell", "make")]).toEqual(["ask", "ask"]);
});

describe("in plan mode", () => {
  table(confined({}, { options: { mode: "plan" } }), {
    allow: ["npm test", "./unknown"],
    ask: ["docker build ."],
    deny: ["touch a", "make > log"],
  });
});

test("a broken config lifts nothing", () => {
  const policy = createPolicy([{ scope: "global", text: "{" }], environmentOf(), { confined: true });
  expect(policy.decide({ tool: "bash", input: { command: "make" } }).action).toBe("ask");
});

test("every tool may use the scratch folder, which is a command's TMPDIR", () => {
  const world = confined({}, { tmpDir: "/tmp", options: { scratch: "/tmp/own" } });
  expect([world.bash("make > $TMPDIR/log"), world.action("write", "/tmp/own/a")]).toEqual(["allow", "allow"]);
  expect([world.bash("make > /tmp/log"), world.action("write", "/tmp/own/.env")]).toEqual(["ask", "deny"]);
});

describe("the setting", () => {
  const own = { sandbox: { enabled: true, keepEnv: ["A_TOKEN", "B_TOKEN"], allowUnixSockets: true } };
  const withFile = (source, sandbox) =>
    compiled(own, {}, [{ ...source, text: JSON.stringify({ sandbox }) }]).composition.settings.sandbox;

  test("of a trusted project changes only the keys that it names", () =>
    expect(withFile({ scope: "project", trusted: true }, { ports: [3000] })).toMatchObject({
      enabled: true,
      ports: [3000],
    }));

  test("of an untrusted project changes nothing", () =>
    expect(withFile({ scope: "project" }, { enabled: false, ports: [5432] })).toMatchObject({
      enabled: true,
      ports: [],
    }));

  test("of a managed file only tightens", () =>
    expect(
      withFile({ scope: "managed" }, { enabled: true, keepEnv: ["B_TOKEN", "C_TOKEN"], allowUnixSockets: false }),
    ).toMatchObject({ required: true, keepEnv: ["B_TOKEN"], allowUnixSockets: false }));
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { isStricter } from "../../src/config/types.js";
import { runs } from "../support/runs.js";
import { imported } from "./imported.js";
import { claudeAnswer, HOME, openCodeAnswer, PROJECT } from "./models.js";

const RUNS = { seed: Number(process.env.SEED ?? 20), numRuns: Number(process.env.RUNS ?? runs(30, 150)) };

const oneOf = (list) => fc.constantFrom(...list);
const some = (item, maxLength) => fc.array(item, { maxLength, size: "max" });

const COMMANDS = [
  "ls",
  "cat a",
  "git log",
  "git push",
  "git push origin main",
  "git commit -m a",
  "npm test",
  "npm --help",
  "npm --help a",
  "make",
  "make a",
  "mkdir a",
  "rm a.o",
  "docker ps",
  "find . -name a",
  "find src -delete",
];
const FILES = [
  ...[
    "a.ts",
    "b.md",
    ".env",
    "src/a.ts",
    "src/b/a.ts",
    "b/src/a.ts",
    "b/.env",
    ".git/hooks/a",
    "src/.npmrc",
    ".cargo/a",
  ].map((path) => `${PROJECT}/${path}`),
  ...[`${HOME}/lib/a.ts`, `${HOME}/lib/b/.env`, `${HOME}/.zshrc`, "/srv/a.ts", "/srv/b/a.ts"],
];
const CALLS = [
  ...COMMANDS.map((command) => ["bash", command]),
  ...["read", "write", "edit"].flatMap((tool) => FILES.map((path) => [tool, path])),
  ...["a", "ab"].map((name) => ["skill", name]),
  ...["mcp__a__get", "mcp__a__drop", "mcp__b__a_get"].map((name) => ["mcp", name]),
];

const COMMAND_PATTERNS = [
  "*",
  "git *",
  "git push *",
  "git * main",
  "* --help *",
  "npm*",
  "make",
  "make *",
  "rm *",
  "find *",
  "* a",
  "git * origin *",
];

const glob = fc
  .array(oneOf(["*", "**", "src", "b", "lib", "srv", "*.ts", "a.ts", ".env", "?.md", "*a*", ".git"]), {
    minLength: 1,
    maxLength: 3,
  })
  .map((parts) => parts.join("/"));

/** Fails on a looser answer. Equal answers are counted, so that a policy which denied everything would not pass. */
function comparing() {
  const counts = { allowed: 0, kept: 0 };
  function compare({ answer, text }, calls, modelAnswer) {
    for (const call of calls) {
      const [theirs, ours] = [modelAnswer(call), answer(call[0] === "mcp" ? call[1] : call.join(" "))];
      if (isStricter(theirs, ours)) throw new Error(`${call.join(" ")}: ${theirs} became ${ours}\n${text}`);
      if (theirs === "allow") counts.allowed++;
      if (theirs === "allow" && ours === "allow") counts.kept++;
    }
  }
  return { compare, shareKept: () => counts.kept / counts.allowed };
}

test("Claude Code: no call gets a looser answer, and most allows are kept", () => {
  const rule = fc.oneof(
    oneOf([...COMMAND_PATTERNS, "git:*", "npm test:*", "find src -delete"]).map((pattern) => `Bash(${pattern})`),
    {
      weight: 2,
      arbitrary: fc
        .tuple(oneOf(["Read", "Edit", "Edit", "Write"]), oneOf(["", "", "./", "/", "~/", "//"]), glob)
        .map(([tool, start, rest]) => `${tool}(${start}${rest})`),
    },
    oneOf([
      "Bash",
      "Read",
      "Edit",
      "Write",
      "Skill",
      "Skill(a)",
      "Skill(a *)",
      "Skill(skill:a*)",
      "mcp__a",
      "mcp__a__get",
      "mcp__*",
      "mcp__*drop",
      "B*",
      "*",
    ]),
  );
  const settings = fc.record({
    allow: some(rule, 8),
    ask: some(rule, 2),
    deny: some(rule, 2),
    additionalDirectories: some(oneOf(["~/lib", "../other", "/srv/b"]), 1),
    defaultMode: oneOf(["default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"]),
  });
  const { compare, shareKept } = comparing();
  fc.assert(
    fc.property(settings, (permissions) =>
      compare(imported("claude", { permissions }), CALLS, (call) => claudeAnswer(permissions, call)),
    ),
    RUNS,
  );
  expect(shareKept()).toBeGreaterThan(0.85);
});

test("OpenCode: no call gets a looser answer, for any agent, and most allows are kept", () => {
  // An absolute pattern that holds the project is left aside: see the limits in docs/import.md.
  const path = fc
    .tuple(oneOf(["", "", "", "./", "~/lib/", "{env:HOME}/lib/", "{env:DATA}/"]), glob)
    .map((parts) => parts.join(""));
  const subject = fc.oneof(
    fc.tuple(oneOf(["shell"]), oneOf(COMMAND_PATTERNS)),
    fc.tuple(oneOf(["read", "edit", "external_directory"]), path),
    fc.tuple(
      oneOf([
        "*",
        "read",
        "edit",
        "external_directory",
        "skill",
        "grep",
        "a_*",
        "a_get",
        "a*",
        "*_drop",
        "mine",
        "m*",
        "*e*",
      ]),
      oneOf(["*", "*", "*", "a*"]),
    ),
  );
  const rule = fc
    .tuple(subject, oneOf(["allow", "allow", "ask", "deny"]))
    .map(([[action, resource], effect]) => ({ action, resource, effect }));
  const statement = fc
    .tuple(subject, oneOf(["allow", "deny"]))
    .map(([parts, effect]) => ({ action: "tool.use", resource: parts.join(":"), effect }));
  const calls = [...CALLS, ["grep", "a"], ["grep", "b"], ["mine", ""]];
  const { compare, shareKept } = comparing();
  fc.assert(
    fc.property(
      some(rule, 6),
      some(rule, 3),
      some(rule, 3),
      some(statement, 3),
      oneOf([undefined, "build", "other"]),
      (permissions, build, other, policies, agent) => {
        const agents = { build: { permissions: build }, other: { permissions: other } };
        const result = imported("opencode", { permissions, agents, policies }, { agent });
        // With no agent, the answer may be no looser than the file's own rules or than those of `build`.
        for (const own of agent ? [agents[agent].permissions] : [[], build])
          compare(result, calls, (call) => openCodeAnswer([...permissions, ...own], policies, call));
      },
    ),
    RUNS,
  );
  expect(shareKept()).toBeGreaterThan(0.75);
});

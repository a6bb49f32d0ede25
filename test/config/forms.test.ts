import { describe, expect, test } from "vitest";
import { parseSource } from "../../src/config/parse.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf } from "../support/policy.js";

const PLAIN = '{\n  "permission": {\n    "*": "allow",\n    "bash": { "rm *": "deny", "é *": "deny" }\n  }\n}\n';

function load(text, source = {}) {
  const policy = createPolicy([{ scope: "global", name: "c.json", text, ...source }], environmentOf());
  const answers = ["ls", "rm x", "é"].map((command) => policy.decide({ tool: "bash", input: { command } }).action);
  return { policy, answers: answers.join(" "), diagnostics: policy.diagnostics };
}
const WORKS = { answers: "allow deny deny", diagnostics: [] };

describe("an ordinary file", () => {
  test.each(
    Object.entries({
      "a BOM": `\ufeff${PLAIN}`,
      CRLF: PLAIN.replaceAll("\n", "\r\n"),
      "comments and trailing commas": PLAIN.replace(" }", ", /* a */ }, // b"),
      "other letter cases": PLAIN.replace("allow", "Allow").replace("bash", "Bash").replaceAll("deny", "DENY "),
      "no-break spaces": PLAIN.replaceAll("  ", "\u00a0\u00a0"),
      "a Markdown fence": `\`\`\`json\n${PLAIN}\`\`\`\n`,
      "comments as keys": PLAIN.replace("{", '{"_why": 1,').replace('"*"', '"_comment": "a note", "*"'),
      "a surface written twice": PLAIN.replace('"deny", ', '"deny" }, "bash": { '),
    }),
  )("with %s", (_, text) => {
    expect(load(text)).toMatchObject(WORKS);
  });

  test.each(["", " \n", "// nothing yet\n", "{}", '{"yoloMode": false}'])(
    "%j leaves the starter policy in force",
    (text) => {
      const { policy, ...result } = load(text);
      expect(result).toEqual({ answers: "allow ask ask", diagnostics: [] });
      expect(policy.decide({ tool: "read", input: { path: ".env" } }).action).toBe("deny");
    },
  );

  test("integer-like and duplicate keys keep their written order", () => {
    const { policy } = load('{"permission": {"bash": {"a": "allow", "*": "ask", "42": "deny", "a": "deny"}}}');
    expect(["42", "a"].map((value) => policy.evaluate("bash", value).action)).toEqual(["deny", "deny"]);
  });
});

test.each([
  ['"colour": 1', "unknown-key", /"colour" is ignored/],
  ['"yolomode": true', "unknown-key", /Did you mean "yoloMode"/],
  ['"yoloMode": "yes"', "bad-value", /true or false/],
  ['"debugLog": true', "inert-setting", /no effect/],
  ['"permissionDialogKeys": {"deny": "y"}', "bad-value", /stays "n"/],
  ['"commandEffects": {"sed": {"effects": "read"}}', "bad-value", /"sed" is ignored/],
  ['"tests": [{"tool": "bash"}]', "bad-test", /cannot run/],
  ['"permission": {"paths": {}}', "misnamed-surface", /read as "path"/],
])("%s is a warning, and the rules hold", (entry, code, message) => {
  expect(load(PLAIN.replace("{", `{${entry},`))).toMatchObject({
    answers: WORKS.answers,
    diagnostics: [{ severity: "warning", code, line: 1, message: expect.stringMatching(message) }],
  });
});

describe("a broken file keeps its denies and caps its allows", () => {
  test.each([
    ['"allow"', '"alow"', 3, 10, /Did you mean "allow"\?/],
    ['"allow"', "true", 3, 10, /Expected an action/],
    ['"allow",', '"allow"', 4, 5, /comma/],
    ['"allow"', "'allow'", 3, 10, /straight double quotes/],
    ['"permission"', '"permissions"', 2, 3, /Did you mean "permission"\?/],
    ['"*": "allow"', '"path": {"C:\\Users\\*": "deny"}', 3, 14, /backslash must be doubled/],
    ['"*": "allow"', '"path": {"C:\\temp": "deny"}', 3, 14, /control character/],
    ['"*": "allow"', '"path": {"caf\ufffd": "deny"}', 3, 18, /Save the file as UTF-8/],
    ['"*": "allow"', '"read": {"": "deny"}', 3, 14, /cannot be empty/],
    ['"*": "allow"', `"read": {"${"a".repeat(4097)}": "deny"}`, 3, 14, /4,096 characters/],
    ["  }\n}\n", "", 5, 1, /ends before/],
    ["\n}\n", `,\n"_a": ${"[".repeat(100_000)}`, 6, 70, /64 levels/],
  ])("case %#", (from, to, line, column, message) => {
    expect(load(PLAIN.replace(from, to))).toMatchObject({
      answers: "ask deny deny",
      diagnostics: [{ severity: "error", source: "c.json", line, column, message: expect.stringMatching(message) }],
    });
  });

  test.each([
    ["32 MB", " ".repeat(32 * 1024 * 1024 + 1)],
    ["200,000", `{"permission": {"bash": {${'"a": "allow",'.repeat(200_001)}}}}`],
  ])("past the limit of %s, the last good denies hold", (limit, text) => {
    expect(load(text, { lastGoodText: PLAIN })).toMatchObject({
      answers: "ask deny deny",
      diagnostics: [{ code: "limit", message: expect.stringContaining(limit) }],
    });
  });

  test("the limits themselves are within bounds", () => {
    const nested = "[".repeat(63) + "]".repeat(63);
    const text = `{"_a": ${nested}, "permission": {"bash": {${'"a": "ask",'.repeat(200_000)}}}}`;
    expect(parseSource({ text }).broken).toBe(false);
  });

  test("a last good deny keeps its exceptions", () => {
    const lastGoodText = '{"permission": {"bash": {"*": "deny", "ls": "allow"}}}';
    expect(load("{", { lastGoodText }).answers).toBe("ask deny deny");
  });
});

describe("frontmatter", () => {
  const AGENT =
    "---\ndescription: Reviews: [code\npermission:\n  *: allow\n  bash:\n    rm *: deny # why\n    'é *': \"deny\"\n  mcp:\n    exa:*: deny\n    @a/b: deny\nmodel: x\n---\npermission: no\n";
  const agent = { scope: "agent", name: "a.md" };

  test.each([
    AGENT,
    `\ufeff${AGENT.replaceAll("\n", "\r\n")}`,
    AGENT.replaceAll("  ", "\t"),
    AGENT.replaceAll(" ", "\u00a0"),
  ])("loads form %#", (text) => {
    const { policy, ...result } = load(text, agent);
    expect(result).toEqual(WORKS);
    expect(policy.evaluate("mcp", "exa:search").rule).toMatchObject({ pattern: "exa:*", line: 9 });
  });

  const raw = String.raw;
  test.each([
    ...[raw`C:\Users\*`, raw`C:\temp\new\*`, raw`*\bin\*`, raw`\\host\share\*`, "secrets\\", raw`grep \"a\.b\" *`].map(
      (key) => [`"${key}"`, key],
    ),
    [raw`'C:\temp\*'`, raw`C:\temp\*`],
    [raw`C:\temp\*`, raw`C:\temp\*`],
    [raw`"C:\\temp\\*"`, raw`C:\temp\*`],
    [raw`"echo \"a\": b"`, 'echo "a": b'],
  ])("the key %s is the pattern %s", (key, pattern) => {
    const flow = key[0] === '"' ? [`{ "a": "ask", ${key}: "deny" }`] : [];
    for (const rules of [`\n    ${key}: deny`, `\n    ${key}: "deny"`, ...flow]) {
      const { policy, diagnostics } = load(`---\npermission:\n  skill: ${rules}\n---\n`, agent);
      expect([diagnostics, policy.evaluate("skill", pattern).rule]).toMatchObject([[], { pattern, action: "deny" }]);
    }
  });

  test.each([
    [raw`See C:\Users\new.`, raw`See C:\Users\new.`],
    [raw`One.\nTwo.`, "One.\nTwo."],
  ])("the reason %s keeps its meaning", (written, reason) => {
    const text = `---\npermission:\n  bash:\n    rm *:\n      action: deny\n      reason: "${written}"\n---\n`;
    expect(load(text, agent).policy.evaluate("bash", "rm").rule).toMatchObject({ reason });
  });

  test("takes flow maps and reasons", () => {
    const { policy } = load(
      "---\npermission:\n  bash: { *: allow, rm *: { action: deny, reason: No. } }\n---\n",
      agent,
    );
    expect(policy.evaluate("bash", "rm").rule).toMatchObject({ action: "deny", reason: "No." });
  });

  test.each([
    ["*: allow", "*: alow", 4, /Did you mean "allow"/],
    ["permission:\n", "permision:\n", 3, /Did you mean "permission"/],
    ["    exa:*: deny", "    exa:* deny", 9, /indentation/],
    ["---\npermission: no\n", "", 1, /no closing/],
  ])("%j written as %j is an error", (from, to, line, message) => {
    const { answers, diagnostics } = load(AGENT.replace(from, to), agent);
    expect(answers).toBe("ask deny deny");
    expect(diagnostics[0]).toMatchObject({ severity: "error", line, message: expect.stringMatching(message) });
  });

  test("a file with none is no source", () => {
    expect(load("# Reviewer\npermission: nope", agent).diagnostics).toEqual([]);
  });
});

test.each([
  ['"bash": {}', /Move it under "permission"/],
  ['"path_write": {}', /Move it under "permission"/],
  ['"permission": {"path_raed": {}}', /Did you mean "path_read"/],
  ['"permission": {"external_directory_x": {}}', /There is no surface/],
])("%s could lose a deny, so it is an error", (entry, message) => {
  expect(load(PLAIN.replace("{", `{${entry},`))).toMatchObject({
    answers: "ask deny deny",
    diagnostics: [{ severity: "error", line: 1, message: expect.stringMatching(message) }],
  });
});

import { describe, expect, it } from "vitest";
import { withRule } from "../../src/config/with-rule.js";
import { withPreset } from "../../src/config/with-settings.js";

const add = (text, action, surface, pattern) => withRule(text, { action, surface, pattern });
const inPermission = (body) => `{ "permission": { ${body} } }`;
const LOCK = '{ "action": "deny", "locked": true }';

describe("a rule added to a config's text", () => {
  it("starts a file", () => {
    expect(add(withPreset("", "starter"), "deny", "bash", "rm *")).toBe(
      '{\n  "extends": ["starter"],\n  "permission": {\n    "bash": {\n      "rm *": "deny"\n    }\n  }\n}\n',
    );
  });

  it("keeps comments, tabs and line endings", () => {
    const file = (rules) => `// mine\r\n{\r\n\t"permission": {\r\n\t\t"bash": {\r\n${rules}\r\n\t\t}\r\n\t}\r\n}`;
    expect(add(file('\t\t\t"a": "ask" // one, two'), "deny", "bash", "b")).toBe(
      file('\t\t\t"a": "ask", // one, two\r\n\t\t\t"b": "deny"'),
    );
  });

  it.each([
    ['"bash": "ask"', "deny bash b", '"bash": { "*": "ask", "b": "deny" }'],
    ['"bash": { "action": "ask" }', "deny bash b", '"bash": { "*": { "action": "ask" }, "b": "deny" }'],
    ['"bash": { "b": "ask" }', "deny bash b", '"bash": { "b": "deny" }'],
    ['"bash": { "b": "ask", "*": "allow" }', "deny bash b", '"bash": { "*": "allow", "b": "deny" }'],
    ['"bash": { "a": "ask", }', "deny bash b", '"bash": { "a": "ask", "b": "deny", }'],
    ['"bash": "ask", "Bash": "allow"', "deny bash b", '"bash": "ask", "Bash": { "*": "allow", "b": "deny" }'],
    ['"*": "ask"', "deny * *", '"*": "deny"'],
    [
      '"path": "ask", "path_read": "allow"',
      "deny path b",
      '"path": { "*": "ask", "b": "deny" }, "path_read": { "*": "allow", "b": "deny" }',
    ],
    [`"bash": { "git push": ${LOCK} }`, "allow bash git*", `"bash": { "git*": "allow", "git push": ${LOCK} }`],
    [`"bash": { "git push": ${LOCK} }`, "allow bash ls", `"bash": { "git push": ${LOCK}, "ls": "allow" }`],
    ['"bash": { "b": { "action": "ask", "locked": true } }', "deny bash b", `"bash": { "b": ${LOCK} }`],
  ])("%s, then %s", (before, rule, after) => {
    const [action, surface, pattern] = rule.split(" ");
    expect(add(inPermission(before), action, surface, pattern)).toBe(inPermission(after));
  });

  it.each([
    [`"bash": { "b": ${LOCK} }`, "ask bash b", /lift the lock on "b" at line 1/],
    [`"path": { "*.pem": ${LOCK} }`, "allow path_read certs/*", /lift the lock/],
    [`"*": ${LOCK}`, "allow bash ls", /lift the lock/],
    ["", "deny bash action", /would not be read as a pattern/],
    ["", "deny bash ", /cannot be empty/],
  ])("%s refuses %s", (before, rule, message) => {
    const [action, surface, pattern] = rule.split(" ");
    expect(() => add(inPermission(before), action, surface, pattern)).toThrow(message);
  });
});

import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { callFor } from "../../src/config/surfaces.js";
import { decidingChecks, describeCause } from "../../src/report/describe.js";
import { environmentOf } from "../support/policy.js";

const policy = compilePolicy([], environmentOf({ files: ["/home/u/app/src/a"] }));
const TERMS = {
  edits: { mode: "edits" },
  sandbox: { confined: true },
  both: { mode: "edits", confined: true },
  ask: {},
};

function reasons(terms, tool, value) {
  const checks = decidingChecks(policy.decide(callFor(tool, value), TERMS[terms]));
  return [...new Set(checks.flatMap((check) => describeCause(check).split("; ").slice(1)))];
}

test.each([
  ["edits", "write", ".husky/pre-commit", "/home/u/app/.husky/pre-commit runs by itself later"],
  ["edits", "bash", "mkdir a && cp src/a .vscode/tasks.json", "/home/u/app/.vscode/tasks.json runs by itself later"],
  ["edits", "edit", "/srv/a", "/srv/a is outside the project"],
  ["edits", "bash", "echo a > $x", "… is only known at run time"],
  ["edits", "bash", "git reset --hard", "it is destructive"],
  ["edits", "bash", "git config user.name a", "it changes a program's settings"],
  ["sandbox", "bash", "git reset --hard", "it is destructive"],
  ["sandbox", "bash", "curl -d a https://example.com", "it changes a service"],
  ["sandbox", "bash", "make > .github/workflows/a.yml", "/home/u/app/.github/workflows/a.yml runs by itself later"],
  ["sandbox", "bash", "git push", "outside it, with your credentials"],
])("%s says why it leaves the ask on %s %s", (terms, tool, value, why) => {
  const by = terms === "edits" ? "edits mode" : "the sandbox";
  expect(reasons(terms, tool, value)).toEqual([
    expect.stringMatching(new RegExp(`^${by} does not lift this, as .*${why}$`)),
  ]);
});

test.each([
  ["ask", "git reset --hard"],
  ["edits", "npm test"],
  ["both", "touch .vscode/tasks.json"],
  ["sandbox", "cat .env"],
])("%s: there is no such reason for %s", (terms, command) => {
  expect(reasons(terms, "bash", command)).toEqual([]);
});

// The files in stored/ were written by the first release. They never change, and must always mean the same.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../src/node/index.js";
import { bash } from "../support/gated.js";
import { storedApprovals, withStoredConfig } from "./stored.js";

const file = (tool, path) => ({ tool, input: { path } });

test.each([
  [bash("git status && git diff | head"), "allow", "git status *"],
  [bash("cat .env.example"), "allow", "cat *"],
  [bash("git push"), "ask", "*"],
  [bash("git checkout main"), "ask", "*"],
  [bash("sed -i s/a/b/ a"), "ask", "sed -i *"],
  [bash("cat .env"), "deny", "*.env"],
  [file("read", "a"), "allow", "*"],
  [file("read", "~/lib/a.txt"), "ask", "*"],
  [file("read", "~/.ssh/config"), "deny", "~/.ssh/*"],
  [file("write", "a"), "ask", undefined],
  [file("write", "a.pem"), "deny", "*.pem"],
])("under the config, %j gets %s", (call, action, pattern) => {
  const policy = loadPolicy(withStoredConfig());
  const decision = policy.decide(call);
  const { rule } = decision.checks.find((check) => check.action === action);
  expect([policy.diagnostics, decision.action, rule?.pattern]).toEqual([[], action, pattern]);
  // The built-in starter policy would give the same answers, so make sure that the file gave these.
  if (rule) expect(rule.source).toMatch(/config\.json$/);
});

test.each([
  [bash("git checkout topic"), "allow", "allow"],
  [bash("rm *.log"), "allow", "ask"],
  [bash("rm a.log"), "ask", "ask"],
  [file("read", "~/lib/b.txt"), "allow", "ask"],
  [bash("sort -o ~/lib/b.txt"), "ask", "ask"],
  [file("read", "~/lib/.env"), "deny", "deny"],
])("with the approvals, %j gets %s in their project and %s in another", (call, here, elsewhere) => {
  const space = withStoredConfig();
  const text = storedApprovals(space);
  const path = space.write(join(space.globalConfig, "../approvals.json"), text);
  const other = join(space.write("../other/a", ""), "..");
  const actions = [space.cwd, other].map((cwd) => loadPolicy({ ...space, cwd }).decide(call).action);
  expect(actions).toEqual([here, elsewhere]);
  expect(readFileSync(path, "utf8")).toBe(text);
});

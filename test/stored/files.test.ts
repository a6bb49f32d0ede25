// Each folder here holds files that a release wrote. They never change, and must always mean the same.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approvalsFor, parseApprovals } from "../../src/node/approvals-file.js";
import { loadPolicy } from "../../src/node/index.js";
import { describeMachine } from "../../src/paths/disk.js";
import { bash } from "../support/gated.js";
import { RELEASES, stored, storedApprovals, withStoredConfig } from "./samples.js";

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
])("under the first config, %j gets %s", (call, action, pattern) => {
  const policy = loadPolicy(withStoredConfig("release-1"));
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
])("with the first approvals, %j gets %s in their project and %s in another", (call, here, elsewhere) => {
  const space = withStoredConfig("release-1");
  const text = storedApprovals("release-1", space);
  const path = space.write(join(space.globalConfig, "../approvals.json"), text);
  const other = join(space.write("../other/a", ""), "..");
  const actions = [space.cwd, other].map((cwd) => loadPolicy({ ...space, cwd }).decide(call).action);
  expect(actions).toEqual([here, elsewhere]);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test.each([
  [bash("frobnicate x"), "deny", "deny"],
  [file("read", "private/a"), "deny", "deny"],
  [bash("cat .env"), "deny", "deny"],
  [bash("git status"), "allow", "allow"],
  [bash("touch a"), "allow", "allow"],
  [bash("git checkout topic"), "allow", "ask"],
  [file("read", "~/lib/a"), "allow", "ask"],
  [file("read", "~/other/a"), "allow", "ask"],
  [bash("touch ~/lib/a"), "allow", "ask"],
  [bash("touch ~/other/a"), "ask", "ask"],
])("with the second config and approvals, %j gets %s in their project and %s in another", (call, here, elsewhere) => {
  const space = withStoredConfig("release-2");
  space.write(join(space.globalConfig, "../approvals.json"), storedApprovals("release-2", space));
  const other = join(space.write("../elsewhere/a", ""), "..");
  const policies = [space.cwd, other].map((cwd) => loadPolicy({ ...space, cwd }));
  expect(policies.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  expect(policies.map((policy) => policy.decide(call).action)).toEqual([here, elsewhere]);
});

test.each(RELEASES)("every approval of %s is read", (release) => {
  const text = stored(release, "approvals.json");
  const { everywhere, projects } = JSON.parse(text);
  const machine = describeMachine({ platform: "linux", home: "/home/u", cwd: "/home/u/app" });
  expect(approvalsFor(parseApprovals({ text }), machine)).toEqual({ everywhere, project: projects["/home/u/app"] });
});

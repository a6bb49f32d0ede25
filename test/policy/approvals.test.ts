import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { callFor } from "../../src/config/surfaces.js";
import { isAlwaysDenied } from "../../src/policy/advice/always-denied.js";
import { suggestApprovals } from "../../src/policy/advice/suggest.js";
import { describeApproval } from "../../src/report/describe.js";
import { environmentOf, policyOf } from "../support/policy.js";

const RULES = {
  read: "allow",
  bash: { "cat *": "allow", "echo *": "allow", "git push --force*": "ask", "git clean *": "deny" },
};
const files = ["/home/u/lib/a", "/home/u/app/src/a"];
const compile = (permission, world = { files }) =>
  compilePolicy([{ scope: "global", text: JSON.stringify({ permission }) }], environmentOf(world));

function suggest(tool, value, permission = RULES, world = { files }) {
  const policy = compile(permission, world);
  const approvals = suggestApprovals(policy.decide(callFor(tool, value)), policy.machine);
  return {
    shown: approvals.map((each) => describeApproval(each)),
    ...policyOf(permission, { ...world, options: { approvals } }),
  };
}

test.each([
  [
    "bash",
    "git checkout main && npm run build -- -w",
    ["bash: @write git checkout *", "bash: npm run build *"],
    "npm run deploy",
  ],
  ["bash", "for a in 1 2; do timeout 5 make test; done", ["bash: @run make test *"], "timeout 5 make install"],
  ["bash", "git -C src checkout topic", ["bash: @write git checkout *"], "git -C src reset"],
  ["bash", "git -c a=b commit", ["bash: git -c a=b commit (exact)"], "git -c a=c commit"],
  ["bash", "git push --force", ["bash: git push --force (exact)"], "git push --force a"],
  ["bash", "python3 -m pytest a", ["bash: python3 -m pytest *"], "python3 -m pip"],
  ["bash", "python3 a.py", ["bash: python3 a.py (exact)"], "python3 b.py"],
  ["bash", "rbash a.sh", ["bash: rbash a.sh (exact)"], "rbash b.sh"],
  ["bash", "ash a.sh", ["bash: ash a.sh (exact)"], "ash b.sh"],
  ["bash", "mksh a.sh", ["bash: mksh a.sh (exact)"], "mksh b.sh"],
  ["bash", "uv run python a.py", ["bash: uv run python a.py (exact)"], "uv run python b.py"],
  ["bash", "python2.7 a.py", ["bash: python2.7 a.py (exact)"], "python2.7 b.py"],
  ["bash", "f=a; rm $f", ["bash: f=a; rm $f (exact)"], "f=b; rm $f"],
  ["bash", "echo a | xargs rm", ["bash: echo a | xargs rm (exact)"], "echo b | xargs rm"],
  ["bash", "npm", ["bash: npm (exact)"], "npm publish"],
  ["bash", "sudo make install", ["bash: sudo make install (exact)"], "make install"],
  ["bash", "rm *.log", ["bash: rm *.log (exact)"], "rm a b.log"],
  ["bash", "PATH=. make a", ["bash: PATH=. make a (exact)"], "PATH=b make a"],
  ["bash", "$a b", ["bash: $a b (exact)"], "a=$c; $a b"],
  ["bash", "cat ~/lib/a", ["external_directory_read: ~/lib/*"], "echo > ~/lib/a"],
  ["read", "~/.bashrc", ["external_directory_read: ~/.bashrc (exact)"], "~/.profile"],
  ["read", "/srv/a*/b", ["external_directory_read: /srv/a*/b (exact)"], "/srv/ab/b"],
  ["ls", "~/lib", ["external_directory_read: ~/lib/*", "ls: ~/lib/*"], "~/lib2"],
  ["write", "src/b", ["write: ~/app/src/*"], "b"],
  ["skill", "a*", ["skill: a* (exact)"], "ab"],
  ["mcp", "exa:search", ["mcp: exa:search (exact)"], "exa:crawl"],
])("%s %j suggests %j, which allows it but not %j", (tool, value, expected, neighbour) => {
  const { shown, action } = suggest(tool, value);
  expect(shown).toEqual(expected);
  expect([action(tool, value), action(tool, neighbour)]).toEqual(["allow", "ask"]);
});

test("approvals work with the injected platform and its fold", () => {
  const world = { platform: "win32" };
  const device = suggest("bash", "echo > /dev/null", { "*": "allow", path: "ask" }, world);
  expect([device.shown, device.bash("echo > /dev/null")]).toEqual([["path_write: /dev/null (exact)"], "allow"]);
  const folder = suggest("read", "D:\\Docs\\a", RULES, world);
  expect([folder.shown, folder.action("read", "d:/docs/b")]).toEqual([
    ["external_directory_read: D:\\Docs\\*"],
    "allow",
  ]);
});

test("a write to the policy can only be allowed once", () => {
  expect(suggest("write", ".pi/settings.json").shown).toEqual([]);
});

test("an approval lifts no deny, nor an ask that may hide one", () => {
  const { bash } = policyOf(RULES, { options: { approvals: [{ surface: "bash", pattern: "*" }] } });
  expect(["git pull", "git clean -f", "git $a", "$a"].map(bash)).toEqual(["allow", "deny", "ask", "ask"]);
});

test.each([
  [{ write: "deny" }, "write", true],
  [{ "*": "deny" }, "todo", true],
  [{ mcp: { notes: "deny" } }, "mcp__notes__get", true],
  [{ bash: { "ls *": "allow", "*": "deny" } }, "bash", true],
  [{ bash: { "*": "deny", "ls *": "ask" } }, "bash", false],
  [{ "*": "deny", read: { "~/a/*": "allow" } }, "read", false],
  [{ bash: { "?": "deny" } }, "bash", false],
])("under %j, %s is always denied: %s", (permission, tool, expected) => {
  expect(isAlwaysDenied(compile(permission), tool)).toBe(expected);
});

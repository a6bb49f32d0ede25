// An approval covers what it seems to, and no more.
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { suggestApprovals } from "../../src/policy/advice/suggest.js";
import { environmentOf, policyOf } from "../support/policy.js";

const RULES = { "*": "ask", write: "allow", bash: { "cat *": "allow", "echo *": "allow" } };
const approving = (approvals, rules = RULES) => policyOf(rules, { options: { approvals } }).bash;
const heredoc = (program, script) => `${program} <<'E'\n${script}\nE`;
const EXACT = "exact";

test.each([
  [
    "git push origin feat",
    ["@remote-write git push *"],
    "git push origin other",
    ["git push -f", "git push origin +a", "git push origin :a", "git push --new"],
  ],
  ["git reset HEAD~1", ["@write git reset *"], "git reset --soft HEAD~2", ["git reset --hard"]],
  ["git reset --hard", EXACT, "git reset --hard", ["git reset --hard HEAD~9"]],
  ["git push --new", EXACT, "git push --new", ["git push --new -f"]],
  [
    "curl -o a https://example.com",
    EXACT,
    "curl -o a https://example.com",
    ["curl -d a https://example.com", "curl -o a https://example.org"],
  ],
  ["gh auth token", EXACT, "gh auth token", ["gh auth token -u a"]],
  ["mawk -f a", EXACT, "mawk -f a", ["mawk -f b"]],
  ["fdfind a", EXACT, "fdfind a", ["fdfind b"]],
  ["npx vitest run", ["npx vitest *"], "npx vitest run a", ["npx rimraf a"]],
  ["uv run pytest -q", ["uv run pytest *"], "uv run pytest a", ["uv run python a.py"]],
  ["rtk git push", EXACT, "rtk git push", ["rtk git push -f"]],
  ["docker exec db ls", ["docker exec db ls *"], "docker exec db ls /", ["docker exec db rm a"]],
  [
    heredoc("python3 -", "print(1)"),
    EXACT,
    heredoc("python3 -", "print(1)"),
    [heredoc("python3 -", "print(2)"), "python3 -"],
  ],
  ["echo 1 | node", EXACT, "echo 1 | node", ["echo 2 | node"]],
  [heredoc("uv run python", "1"), EXACT, heredoc("uv run python", "1"), [heredoc("uv run python", "2")]],
  [heredoc("sudo python3", "1"), EXACT, heredoc("sudo python3", "1"), [heredoc("sudo python3", "2")]],
])("%j suggests %j", (command, expected, similar, others) => {
  const policy = compilePolicy([{ scope: "global", text: JSON.stringify({ permission: RULES }) }], environmentOf());
  const approvals = suggestApprovals(policy.decide({ tool: "bash", input: { command } }), policy.machine);
  expect(approvals).toEqual(
    expected === EXACT
      ? [{ surface: "bash", pattern: command, exact: true }]
      : expected.map((pattern) => ({ surface: "bash", pattern })),
  );
  expect([command, similar, ...others].map(approving(approvals))).toEqual([
    "allow",
    "allow",
    ...others.map(() => "ask"),
  ]);
});

test("an exact approval that was saved without its script covers no heredoc", () => {
  const bash = approving([{ surface: "bash", pattern: "python3 -", exact: true }]);
  expect([heredoc("python3 -", "1"), "python3 - <<< 1", "cat a | python3 -"].map(bash)).toEqual(["ask", "ask", "ask"]);
});

test("an approval is only needed for the effects that ask", () => {
  const bash = approving([{ surface: "bash", pattern: "@write curl *" }], { bash: { "@remote-read": "allow" } });
  expect(["curl -o a https://example.com", "curl -o a -d b https://example.com"].map(bash)).toEqual(["allow", "ask"]);
});

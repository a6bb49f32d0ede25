import { describe, expect, test } from "vitest";
import { onDisk } from "../support/on-disk.js";

const project = onDisk();
const denying = (pattern: string) => ({ permission: { "*": "allow", bash: { [pattern]: "deny" } } });

describe("a deny on pushing main", () => {
  const on = (setup: string) =>
    project(`git remote add origin ../far; git branch fix; ${setup}`, denying("git push * main"));

  test.each([
    ["", "git push"],
    ["", "git push -u origin HEAD"],
    ["", "git -C src push origin"],
    ["", 'git push -u origin "$(git rev-parse --abbrev-ref HEAD)"'],
    ["", "git checkout a.txt && git push"],
    ["git switch -q fix", "git push origin fix:refs/heads/main"],
    ["git switch -q fix", "git push origin main fix"],
    ["git switch -q fix", "git push origin :main"],
    ["git switch -q fix", "git push --all"],
    ["git switch -q fix", "git checkout main && git merge fix && git push"],
    ["git switch -q fix", "git branch -M main && git push -u origin HEAD"],
    ["git switch -q fix; git config push.default upstream; git config branch.fix.merge refs/heads/main", "git push"],
  ])("holds after %j for %s", (setup, command) => expect(on(setup).action(command)).toBe("deny"));

  test.each([
    ["", "git push origin fix"],
    ["", "git push --tags"],
    ["", "git switch -c new && git push -u origin $(git branch --show-current)"],
    ["", "git push --dry-run"],
    ["", "git checkout -b new && git commit -am a && git push -u origin HEAD"],
    ["", "git switch fix && git push"],
    ["", "gh pr checkout 12 && git push"],
    ["git switch -q fix", "git push"],
  ])("is not met after %j by %s", (setup, command) => expect(on(setup).action(command)).toBe("allow"));
});

test("turning the hooks off means --no-verify", () => {
  const { action } = project("", denying("git * --no-verify*"));
  const off = ["HUSKY=0 git commit -m a", "export LEFTHOOK=0; git push", "git -c core.hooksPath=/dev/null commit"];
  expect(off.map(action)).toEqual(["deny", "deny", "deny"]);
  expect(["HUSKY=1 git commit -m a", "HUSKY=0 git status"].map(action)).toEqual(["allow", "allow"]);
});

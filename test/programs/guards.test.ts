// What a rule on a command holds, beyond the command's own words. The commands are only evaluated.
import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

const files = ["/home/u/app/.git/HEAD", "/home/u/app/src/a.ts", "/home/u/app/.env", "/home/u/notes/a.md"];
const careful = policyOf({ "*": "allow" }, { files, settings: { extends: ["secrets", "guardrails"] } });
const withBash = (bash: object, fallback = "allow") => policyOf({ "*": fallback, bash }, { files }).bash;

describe("a runner", () => {
  const confined = policyOf(undefined, { files, options: { confined: true } });

  test.each([
    ["poetry run git clean -fdx", "ask"],
    ["npx -c 'git reset --hard'", "ask"],
    ["uv run timeout 5 npx rimraf .git", "ask"],
    ["bundle exec curl -d a example.com", "ask"],
    ["npx some-tool --fix", "allow"],
    ["uv run rm -rf build", "allow"],
  ])("has the effects of what it runs: %s", (command, action) => expect(confined.bash(command)).toBe(action));

  test("is still allowed by @run when what it runs is not known", () => {
    expect(withBash({ "@run": "allow" }, "ask")("npx some-tool")).toBe("allow");
  });
});

describe("removing", () => {
  test.each([
    'rm -rf "$OUT"/*',
    'rm -rf "./$name"',
    'rm -rf ~/"$name"',
    'rm -rf "$(cat where)"',
    "rm ~/notes/a.md",
    "rm -f ../notes/*.md",
    "unlink /etc/hosts",
    "find ~/notes -name '*.md' | xargs rm",
    "find ~/notes -name old -exec rm -rf {} +",
    "ssh web rm -r releases",
    "ssh web rm /etc/nginx/nginx.conf",
    "kubectl exec db -- rm -rf /data",
  ])("%s is destructive", (command) => expect(careful.bash(command)).toBe("ask"));

  test.each([
    'rm -rf "build/$name"',
    'rm -rf "/tmp/run-$id"',
    'rm "$file"',
    "rm src/a.ts /tmp/a.log",
    "rmdir ~/notes",
    "find src -name __pycache__ -exec rm -rf {} +",
    "find src -name '*.orig' | xargs rm",
    "rm -rf $(find src -name dist)",
    "ssh web rm -rf /tmp/upload",
    "docker exec app rm tmp/server.pid",
  ])("%s is not", (command) => expect(careful.bash(command)).toBe("allow"));
});

describe("a file whose name is only known at run time", () => {
  const { bash } = policyOf(undefined, { files });

  test.each([
    'head -1 "$(echo vne. | rev)"',
    'grep KEY -- "$f"',
    'cat "$dir/credentials"',
    'cat < "$f"',
    "ls | rev | xargs cat",
    'echo "$f" | xargs cat',
    'cat $(find src "$dir")',
    'echo "$(< "$f")"',
  ])("may be a denied one in %s", (command) => expect(bash(command)).toBe("ask"));

  test.each(['wc -l "$f"', 'wc -l < "$f"', 'ls "$dir"', "cat $(find src -name '*.ts')", "cat < <(ls)"])(
    "shows no unchecked text in %s",
    (command) => expect(bash(command)).toBe("allow"),
  );
});

describe("a dry run", () => {
  const bash = withBash({ "git clean -fd": "deny", "git push --force *": "deny", "npm run deploy": "deny" });

  test.each(["git clean -n -df", "git push -f --dry-run origin a"])("does not mean the real thing: %s", (command) =>
    expect(bash(command)).toBe("allow"),
  );

  test.each(["git clean -df", "git push -f -n --no-dry-run", "git push -f -o --dry-run", "npm run deploy --dry-run"])(
    "has to be one: %s",
    (command) => expect(bash(command)).toBe("deny"),
  );

  test("meets a rule that names it, or whose text matches", () => {
    expect(withBash({ "git clean -n *": "deny" })("git clean --dry-run")).toBe("deny");
    expect(withBash({ "git clean *": "deny" })("git -C src clean -n")).toBe("deny");
  });
});

describe("Pi with its guard down", () => {
  const yolo = policyOf({ "*": "allow", bash: { "pi *": "allow" } }, { settings: { yoloMode: true } });

  test.each([
    "pi -ne -p hi",
    "pi -p hi --auto-approve",
    "pi --permission-mode=auto",
    "pi --agent-dir /tmp/a",
    "npx @earendil-works/pi-coding-agent@1 --no-extensions",
    "timeout 9 bash -c 'pi --no-extensions'",
  ])("needs a person: %s", (command) => {
    const asks = yolo.decide("bash", command).checks.filter(({ action }) => action === "ask");
    expect(asks.map(({ cause }) => cause.kind)).toEqual(["unguarded"]);
  });

  test("and with it up does not", () => expect(yolo.bash("pi --permission-mode plan -p 'use -ne'")).toBe("allow"));

  test("is decided by a rule that names each such option", () => {
    const rules = { "*": "allow", bash: { "pi --no-extensions *": "allow" } };
    const { bash } = policyOf(rules, { settings: { extends: ["guardrails"] } });
    expect([bash("pi --no-extensions -p hi"), bash("pi --no-extensions --auto-approve")]).toEqual(["allow", "ask"]);
    expect(withBash({ "pi *": "deny" })("pi -ne")).toBe("deny");
  });
});

describe("an allow that spells out an environment prefix", () => {
  const allows = ["NODE_ENV=test npm test *", "NODE_OPTIONS=--trace-warnings node *", "PATH=* make", "*lint"];
  const bash = withBash(Object.fromEntries(allows.map((pattern) => [pattern, "allow"])), "ask");

  test.each([
    "NODE_ENV='test' npm test",
    "CI=1 NODE_ENV=test npm test -- -u",
    "env NODE_ENV=test npm test",
    "NODE_OPTIONS=--trace-warnings node a.js",
  ])("counts for %s", (command) => expect(bash(command)).toBe("allow"));

  test.each([
    "npm test",
    "NODE_ENV=production npm test",
    "NODE_ENV=test NODE_ENV=production npm test",
    "NODE_ENV=test ./npm test",
    "PATH=/tmp NODE_ENV=test npm test",
    "PATH=/tmp; NODE_OPTIONS=--trace-warnings node a.js",
    "PATH=/tmp make",
  ])("does not count for %s", (command) => expect(bash(command)).toBe("ask"));
});

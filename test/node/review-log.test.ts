import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { appendReview, reviewLogPath } from "../../src/node/review-log.js";
import { redact } from "../../src/secrets/redact.js";
import { workspace } from "../support/workspace.js";

test.each([
  "API_KEY=hunter2 make",
  "export GITHUB_TOKEN='a hunter2'; make",
  'A=1 PGPASSWORD="a \\" hunter2" make',
  "bash -c 'DB_PASS=hunter2 make'",
  'curl -H "Authorization: Bearer hunter2" make',
  "curl -H 'X-Api-Key:hunter2' make",
  "curl -H 'Cookie: a=b; c=hunter2' make",
  "tool --password hunter2 make",
  "tool --client-secret=hunter2 make",
  "tool --env=TOKEN=hunter2 make",
  "curl -u me:hunter2 make",
  "mysql -uroot -phunter2 make",
  "git clone https://me:p@hunter2@example.com/make",
  "git clone https://hunter2@example.com/make",
  "curl 'https://example.com/?access_token=hunter2&make'",
  `curl -d '{"password": "a hunter2", "b": "make"}'`,
  String.raw`curl -d "{\"token\":\"hunter2\"}" make`,
  "aws configure set aws_secret_access_key hunter2; make",
  "npm config set //r/:_authToken hunter2; make",
  "GH_PAT=hunter2 API_KEY_2=hunter2 PGPASS=hunter2 TOKEN+=hunter2 make",
  'TOKEN=$(echo hunter2) SECRET=a"b hunter2" make',
  "$env:TOKEN= 'hunter2'; make",
  "password  = hunter2\nmake",
  'password: "hunter2"\nmake',
  "curl -sSu me:hunter2 -u 'me:a hunter2' -b 'id=hunter2' --oauth2-bearer hunter2 make",
  `curl -H 'Cookie: a="hunter2"' 'h?a[token]=hunter2' make`,
  "psql postgres://me:a/hunter2@host/make",
  "tool '--token' hunter2 --password \\\n hunter2 make",
  `echo ghp_hunter2${"a".repeat(22)} | make`,
])("masks %s", (text) => {
  expect(redact(text)).not.toContain("hunter2");
  expect(redact(text)).toMatch(/\[redacted\].*make/s);
});

test.each([
  "git commit -m 'Fix the token parser'",
  "LANG=C sort -u a",
  "curl https://example.com/a@b",
  "curl http://host:80/a@b",
  "TOKEN= make",
  "grep 'token:' a && rm 'b'",
  "PATH=/bin make",
  "ls sk-learn-examples-folder",
  "echo [secret:API_KEY] && make",
])("leaves %s", (text) => {
  expect(redact(text)).toBe(text);
});

test("the log is owner-only, cuts long values and rotates at 10 MB", () => {
  const space = workspace();
  const path = space.write(reviewLogPath(space.root), "");
  appendReview(space.root, "a", { command: "x".repeat(50), input: { apiKey: 1 } }, 10);
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({
    version: 1,
    event: "a",
    command: "xxxxxxxxxx…",
    input: { apiKey: "[redacted]" },
  });
  expect(statSync(path).mode & 0o777).toBe(0o600);
  truncateSync(path, 10 * 1024 * 1024 - 1000);
  appendReview(space.root, "b", {}, 10);
  expect(existsSync(`${path}.1`)).toBe(false);
  appendReview(space.root, "c", { text: "x".repeat(1000) }, 1000);
  appendReview(space.root, "d", {}, 10);
  expect([JSON.parse(readFileSync(path, "utf8")).event, existsSync(`${path}.1`)]).toEqual(["d", true]);
});

test("the caller's mask sees each string whole, before it is cut", () => {
  const space = workspace();
  const value = `tulip${"-".repeat(5000)}bulb`;
  const fields = { command: `echo ${value} done`, input: { list: [value], [value]: 1 } };
  appendReview(space.root, "a", fields, 30, undefined, (text) => text.replaceAll(value, "[secret:A]"));
  const line = readFileSync(reviewLogPath(space.root), "utf8");
  expect(JSON.parse(line)).toMatchObject({ command: "echo [secret:A] done", input: { list: ["[secret:A]"] } });
  expect(line).not.toContain("tulip");
});

test("a pipe in the log's place fails at once", () => {
  const space = workspace();
  execFileSync("mkfifo", [reviewLogPath(space.root)]);
  expect(() => appendReview(space.root, "a", {}, 10)).toThrow(/is not a regular file/);
});

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { fresh, leaksIn } from "../support/secrets.js";
import { ROOT, workspace } from "../support/workspace.js";

const MASK = [join(ROOT, "dist/cli.js"), "mask"];

function project() {
  const space = workspace();
  const key = fresh();
  space.write(".env", `API_KEY=${key}\nPORT=3000\n`);
  return { space, key, options: { cwd: space.cwd, env: { HOME: space.home } } };
}

test("leaves all but the secrets byte for byte", () => {
  const { key, options } = project();
  for (const odd of [Buffer.from("\ufeffé😀\r\n"), Buffer.from([0xff, 0, 0xc3, 10])]) {
    const around = (middle) => Buffer.concat([odd, Buffer.from(`3000 ${middle}\r\n`), odd, Buffer.from("no end")]);
    const { status, stdout } = spawnSync(process.execPath, MASK, { ...options, input: around(key) });
    expect([status, stdout]).toEqual([0, around("[secret:API_KEY]")]);
  }
});

test("passes each line on as it comes, and holds back what may be part of a secret", async () => {
  const { key, options } = project();
  const child = spawn(process.execPath, MASK, options);
  const send = async (text) => {
    child.stdin.write(text);
    return String((await once(child.stdout, "data"))[0]);
  };
  const [block, line] = [(word) => `-----${word} PRIVATE KEY-----\n`, fresh(64)];
  expect(await send(`one\n${key.slice(0, 10)}`)).toBe("one\n");
  expect(await send(`${key.slice(10)}\n${block("BEGIN")}`)).toBe("[secret:API_KEY]\n");
  expect(leaksIn(await send(`${line}\n${block("END")}`), { line })).toEqual([]);
  expect(await send("diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n")).toContain("@@ [secret:.env]\n");
  expect(await send("-A=old\n+A=new\nafter\n")).toBe("after\n");
  child.stdin.end();
  expect(await once(child, "close")).toEqual([0, null]);
});

test("finds a secret in a line of megabytes", () => {
  const { key, options } = project();
  const input = `${"word ".repeat(9)}${key} `.repeat(40_000);
  const { stdout } = spawnSync(process.execPath, MASK, { ...options, input, maxBuffer: 2 ** 24, encoding: "utf8" });
  expect(stdout === input.replaceAll(key, "[secret:API_KEY]")).toBe(true);
});

test("follows the config, and says so when it masks nothing", () => {
  const { space, key } = project();
  space.write(space.globalConfig, { extends: ["starter"], secrets: { public: ["API_*"] } });
  expect(cli(space, ["mask"], { input: key })).toMatchObject({ status: 0, stdout: key, stderr: "" });
  space.write(space.globalConfig, { extends: ["starter"], secrets: { mask: false } });
  expect(cli(space, ["mask"], { input: key })).toMatchObject({
    stdout: key,
    stderr: expect.stringContaining("nothing is masked"),
  });
});

// Finding secret values on the real disk, with real git. The secrets are made up.
import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { nodeFileSystem } from "../../src/node/index.js";
import { openKnownSecrets } from "../../src/node/secrets.js";
import { onDisk } from "../support/on-disk.js";

const project = onDisk();
const COMMIT = "git -c user.name=a -c user.email=a@example.com commit -qm a";

/** A new repository, in a home directory of its own. */
function open(setup, config = {}, env = {}) {
  const { home, run: runInApp } = project("mkdir ../shop; git init -q ../shop");
  const cwd = join(home, "shop");
  const run = (script) => runInApp(`cd ../shop; ${script}`);
  run(setup);
  const compile = (more, directory = cwd) =>
    compilePolicy([{ scope: "global", text: JSON.stringify({ extends: ["starter"], ...more }) }], {
      platform: "linux",
      home,
      cwd: directory,
      fs: nodeFileSystem,
    });
  const policy = compile(config);
  const known = openKnownSecrets(env);
  /** Only the tests' own values, since the home directory comes with some. */
  function values(search = true, under = policy) {
    known.refresh(under, search);
    return known
      .all()
      .flatMap(({ value }) => (value.startsWith("otter-") ? [value.slice(6)] : []))
      .sort();
  }
  const skipped = () => Object.fromEntries(known.skipped().map(({ path, why }) => [path.replace(home, "~"), why]));
  return { home, cwd, run, compile, known, values, skipped };
}

test("the repository, the files that rules name at home, and the environment", () => {
  const { values, known, cwd, compile } = open(
    `mkdir -p api web node_modules/a ~/.aws ~/.pi/agent ~/other
    echo API_KEY=otter-api > api/.env; echo API_KEY=otter-linked > ~/other/real; ln -s ~/other/real .env
    echo API_KEY=otter-no | tee node_modules/a/.env ~/other/.env > notes.txt
    echo 'aws_secret_access_key = otter-aws' > ~/.aws/credentials; echo 'default password otter-netrc' > ~/.netrc
    echo '{"a": {"apiKey": "otter-pi"}}' > ~/.pi/agent/auth.json`,
    {},
    { NPM_TOKEN: "otter-env", EDITOR: "otter-no" },
  );
  expect(values(true, compile({}, join(cwd, "web")))).toEqual(["api", "aws", "env", "linked", "netrc", "pi"]);
  expect(known.all()).toContainEqual({ name: "API_KEY", value: "otter-api", source: join(cwd, "api/.env") });
  expect(known.all()).toContainEqual({ name: "NPM_TOKEN", value: "otter-env", source: "the environment" });
});

test.each([
  ["just written", 0],
  ["old enough for its times to be trusted", 60_000],
])("a file that is %s is read afresh, and its old value stays", (_, age) => {
  const { values, known, run } = open("echo API_KEY=otter-one > .env");
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + age);
  try {
    expect(values()).toEqual(["one"]);
    const before = known.all();
    for (const search of [true, false]) values(search);
    expect(known.all()).toBe(before);
    run("echo API_KEY=otter-two > .env; echo API_KEY=otter-new > .env.local");
    expect(values(false)).toEqual(["one", "two"]);
    run("rm .env");
    expect(values(true)).toEqual(["new", "one", "two"]);
  } finally {
    clock.mockRestore();
  }
});

test("git's copies, also of a file that is no longer on the disk or in the index", () => {
  const { values, known, cwd, run } = open(
    `echo API_KEY=otter-head > .env; echo API_KEY=otter-deleted > 'é b.env'; echo API_KEY=otter-removed > c.env
    git add -f .; ${COMMIT}; echo API_KEY=otter-staged > d.env; echo API_KEY=otter-index > .env; git add -f .
    echo API_KEY=otter-disk > .env; rm é*.env d.env; git rm -q c.env`,
  );
  expect(values()).toEqual(["deleted", "disk", "head", "index", "removed", "staged"]);
  expect(known.all()).toContainEqual({ name: "API_KEY", value: "otter-head", source: `${join(cwd, ".env")} in git` });
  run("echo API_KEY=otter-later > .env; git add -f .env; echo > .env");
  expect(values(false)).toContain("later");
});

test.each([
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("%s, on the disk and in git", (_, encode) => {
  const { values, cwd, run, skipped } = open("");
  writeFileSync(join(cwd, ".env"), encode("API_KEY=otter-gït\r\n"));
  run("git add -f .env");
  writeFileSync(join(cwd, ".env"), encode("API_KEY=otter-disk\r\n"));
  writeFileSync(join(cwd, "a.tfstate"), encode('{"password": "otter-json"}\r\n'));
  expect(values()).toEqual(["disk", "gït", "json"]);
  expect(skipped()).toEqual({});
});

test("a template's values do not count, unless it is a link to the file", () => {
  const { values, run } = open(
    `printf 'A_KEY=otter-shared\nB_KEY=otter-own\n' > .env.local; echo A_KEY=otter-shared > .env.example
    ln -s .env.local .env.sample`,
  );
  expect(values()).toEqual(["own"]);
  run("echo A_KEY= > .env.example");
  expect(values(false)).toEqual(["own", "shared"]);
});

test("what is public does not count, from the moment that the setting says so", () => {
  const { values, compile } = open(
    `mkdir fixtures; echo A_KEY=otter-fixture > fixtures/.env
    printf 'NEXT_PUBLIC_A_KEY=otter-shown\nNEXT_PUBLIC_B_KEY=otter-both\nB_KEY=otter-both\n' > .env`,
  );
  expect(values()).toEqual(["both", "fixture", "shown"]);
  expect(values(false, compile({ secrets: { public: ["NEXT_PUBLIC_*", "fixtures/*"] } }))).toEqual(["both"]);
});

test("a key that OpenSSL made", () => {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const { values, known, cwd } = open("");
  writeFileSync(join(cwd, "private.pem"), privateKey.export({ type: "pkcs8", format: "pem" }));
  writeFileSync(join(cwd, "public.pem"), publicKey.export({ type: "spki", format: "pem" }));
  values();
  const lines = readFileSync(join(cwd, "private.pem"), "utf8").trim().split("\n").slice(1, -1);
  expect(known.all().flatMap(({ source, value }) => (source.startsWith(cwd) ? [value] : []))).toEqual(lines);
});

test("a bad file, or a crowd of files, stops no other and is listed", () => {
  const { values, skipped, cwd, home } = open(
    `mkdir -p a/b/c keys ~/.azure/tokens; echo API_KEY=otter-deep > a/b/c/.env; echo API_KEY=otter-crowd > keys/z.env
    mkfifo pipe.env; ln -s loop.env loop.env; truncate -s 5M large.env; printf 'a\\0b' > binary.p12
    echo '{"password": "otter-damaged", ' > a.tfstate; echo otter-azure > ~/.azure/tokens/a`,
  );
  for (let at = 0; at < 1000; at++) writeFileSync(join(cwd, "keys", `${at}.key`), "");
  for (let at = 0; at < 200; at++) mkdirSync(join(home, ".azure/logs", String(at)), { recursive: true });
  expect(values()).toEqual(["azure", "crowd", "damaged", "deep"]);
  expect(skipped()).toEqual({
    "~/.azure/logs": "it holds too many denied files, so only some of them were read",
    "~/shop/keys": "it holds too many denied files, so only some of them were read",
    "~/shop/a.tfstate": "it could not be read as JSON, so only its lines with a key and a value were",
    "~/shop/binary.p12": "it is not text",
    "~/shop/large.env": "it is larger than the limit of 4 MB",
    "~/shop/loop.env": "its links go round in a circle",
    "~/shop/pipe.env": "it is not a regular file",
  });
});

test("a damaged repository costs only git's copies", () => {
  const { values, skipped } = open("echo API_KEY=otter-disk > .env; echo '[' > .git/config");
  expect(values()).toEqual(["disk"]);
  expect(skipped()).toEqual({ "~/shop": "git could not be asked for its copies of the denied files" });
});

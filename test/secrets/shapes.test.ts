import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { compileScanner, withMasks } from "../../src/engine/secrets.js";
import { looksRandom } from "../../src/secrets/random.js";
import { ANCHORS, anchorsIn, findShapes, openBlockAt, SHAPE_NAMES, SHAPES } from "../../src/secrets/shapes.js";
import { madeUp } from "../support/made-up.js";
import { variants } from "../support/runs.js";

const found = (text: string) => findShapes(text, anchorsIn(text));
const masked = (text: string) => withMasks(text, found(text));
const marked = (text: string) =>
  found(text).reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}«${text.slice(start, end)}»${rest.slice(end)}`,
    text,
  );
const unmarked = (text: string) => text.replace(/[«»]/g, "");
const EXAMPLES = SHAPES.flatMap(({ name, examples }) => examples.map((example) => ({ name, example })));

test("the anchors are what the scanner takes, and it finds the same ones as the RegExp", () => {
  expect(ANCHORS.length).toBeLessThanOrEqual(64);
  expect(ANCHORS.filter((anchor) => !/^[ -@[-~]{3,}$/.test(anchor))).toEqual([]);
  expect(ANCHORS.filter((anchor) => ANCHORS.some((other) => other !== anchor && other.startsWith(anchor)))).toEqual([]);
  const text = madeUp(1)(EXAMPLES.map(({ example }) => example).join("\n"));
  const scanner = compileScanner([], ANCHORS);
  expect(scanner.scan(text).anchors).toEqual(anchorsIn(text));
  scanner.dispose();
});

test.each(EXAMPLES)("$name: $example", ({ name, example }) => {
  const fill = madeUp(2);
  expect(example).toContain("«");
  for (let run = 0; run < 20; run++) {
    const expected = fill(example);
    const text = unmarked(expected);
    expect(marked(text)).toBe(expected);
    for (const secret of found(text)) {
      if (SHAPE_NAMES.includes(name)) expect(secret.name).toBe(name);
      else expect(text.slice(0, secret.start)).toContain(secret.name);
    }
    expect(found(masked(text))).toEqual([]);
  }
});

test.each([
  ["GITHUB_TOKEN=ghp_{36}", "GITHUB_TOKEN=[secret:GITHUB_TOKEN]"],
  ['this.apiKey = "{32}";', 'this.apiKey = "[secret:apiKey]";'],
  ['"a\\nDB_PASSWORD={24}\\nb"', '"a\\nDB_PASSWORD=[secret:DB_PASSWORD]\\nb"'],
  ["-api.key={32h}", "-api.key=[secret:api.key]"],
  ["//example.com/:_authToken=npm_{36}", "//example.com/:_authToken=[secret:_authToken]"],
  ["https://x-access-token:ghs_{36}@example.com/a", "https://x-access-token:[secret:github-token]@example.com/a"],
  ["\x1b[31mghp_{36}\x1b[0m", "\x1b[31m[secret:github-token]\x1b[0m"],
  ['"😀\\nghp_{36}" a%3Dnpm_{36}', '"😀\\n[secret:github-token]" a%3D[secret:npm-token]'],
])("names the mask in %j", (text, expected) => {
  expect(masked(madeUp(3)(text))).toBe(expected);
});

test.each(["ghp_{12}", "sk-ant-api03-{12}", "sk-proj-{12}", "sk_live_{12}", "AKIA{12U}", "xoxb-{12d}", "shpat_{12h}"])(
  "%s is a token that was cut short, and with one character less it is none",
  (template) => {
    const fill = madeUp(4);
    const tokens = Array.from({ length: 200 }, () => fill(template));
    // Twelve random characters now and then spell something like words.
    expect(tokens.filter((token) => marked(`'${token}…'`) !== `'«${token}»…'`).length).toBeLessThanOrEqual(2);
    expect(tokens.filter((token) => found(`'${token.slice(0, -1)}…'`).length > 0)).toEqual([]);
  },
);

test.each([
  '"node_modules/js-tokens": {\n"integrity": "sha512-{86b}=="',
  '"secret-token": "sha512-{86b}==", "auth-token": "github:a/b#{40h}"',
  '{"src/token.rs":"{64h}","secret.js":"{64h}","lib/api-key":"{64h}","cookie":"{40h}"}',
  "SPEC CHECKSUMS:\n  AppAuth: {40h}\n  JSONWebToken: {40h}",
  "example.com/oauth/token v1.0.0 h1:{43b}=",
  "commit {40h}\n\n    Rotate the token",
  "API_KEY={8h}-{4h}-{4h}-{4h}-{12h}",
  'key: "{32h}", cacheKey: "{32}", publicKey: "{44b}", keyId: "{20}", nextPageToken: "{40}", token_hash: "{64h}"',
  "System.Core, PublicKeyToken={16h}",
  "password = readPassword()",
  "const token = utf8ToB64UrlV2x509(key);",
  "this._authToken = options.authToken;\n_password = user_password\n_auth=e.auth ",
  "e.key=t.x1+n.yZ*r.q2-o.k9,e.token=a.b3?c.d4:f.g5",
  'keyword: "[a-zA-Z_][a-zA-Z0-9_]*", token: "[a-zA-Z_][a-zA-Z0-9_]*"',
  'key: "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", tokenType: "urn:ietf:params:oauth:token-type:jwt"',
  "TOKEN=$\u007bTOKEN} SECRET=$K8S_S3_V2_SECRET_B64 API_KEY=$\u007b{ secrets.K8S_API_KEY }}",
  "//example.com/:_authToken=$\u007bNPM_TOKEN}\n//example.com/:_authToken=YOUR_TOKEN",
  "API_KEY=your-api-key-here\nTOKEN=xxxxxxxxxxxxxxxxxxxxxxxx\nSECRET=0123456789abcdef0123456789abcdef",
  `ghp_${"x".repeat(36)} sk-your-api-key-here xoxb-your-bot-token AKIA{9U}EXAMPLE`,
  "npm_config_user_agent sk-learn-examples-folder hf_hub_download task-{20} ASIAPACIFICREGION sk-k8s-ec2-v2-x86",
  "https://user:password@example.com postgres://postgres:postgres@localhost mysql://shopkeeper:shopkeeper@db",
  "redis://:changeme@a amqp://u:$PASSWORD@a ftp://u:<password>@a ftp://u:%s@a ftp://u:********@a ftp://u:{pw}@a",
  "ssh://git@example.com/a http://localhost:5173/@vite/client http://host:port/a/b@c https://example.com/a@{20}",
  "Authorization: Bearer $TOKEN\nAuthorization: Bearer YOUR_ACCESS_TOKEN\nBearer authentication",
  `Authorization: Basic ${btoa("username:password")}`,
  "TOKEN=[secret:TOKEN] https://kim:[secret:url-password]@a https://kim:[redacted]@a password: [secret:K8S_X509_B64]",
  "//# sourceMappingURL=data:application/json;base64,eyJ{200}",
  "-----BEGIN CERTIFICATE-----\n{64b}\n-----END CERTIFICATE-----\n-----BEGIN PUBLIC KEY-----\n{64b}",
  'pem = "-----BEGIN PRIVATE{0} KEY-----\\n" + pkcs8DerB64Str +\n"\\n-----END PRIVATE{0} KEY-----";',
])("leaves %j", (template) => {
  const fill = madeUp(5);
  for (let run = 0; run < 10; run++) {
    const text = fill(template);
    expect(marked(text)).toBe(text);
  }
});

describe("real private keys", () => {
  const pem = { format: "pem" } as const;
  const rsa = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey;
  const keys = [
    rsa.export({ ...pem, type: "pkcs1" }),
    rsa.export({ ...pem, type: "pkcs1", cipher: "aes-128-cbc", passphrase: "tulip" }),
    generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ ...pem, type: "sec1" }),
    generateKeyPairSync("ed25519").privateKey.export({ ...pem, type: "pkcs8" }),
  ].map((key) => String(key).trim().split("\n"));
  const each = (mark: (line: string, index: number) => string) => (lines: string[]) => lines.map(mark).join("\n");
  const forms = {
    plain: each((line) => line),
    CRLF: each((line) => `${line}\r`),
    indented: each((line) => `    ${line}`),
    added: each((line) => `+${line}`),
    removed: each((line) => `-${line}`),
    numbered: each((line, index) => `${String(index + 1).padStart(6)}\t${line}`),
    grepped: each((line, index) => `deploy/keys/server.pem:${index + 1}: ${line}`),
    coloured: each((line) => `\x1b[32m+${line}\x1b[m`),
    JSON: (lines: string[]) => JSON.stringify(lines.join("\n")),
    "JSON twice": (lines: string[]) => JSON.stringify(JSON.stringify(lines.join("\r\n"))),
    "JSON with escaped slashes": (lines: string[]) => JSON.stringify(lines.join("\n")).replaceAll("/", "\\/"),
    array: (lines: string[]) => JSON.stringify(lines, null, 2),
  };

  test.each(Object.entries(forms))("%s: whole, or with either end cut off", (_, form) => {
    for (const key of keys) {
      const data = key.filter((line) => /^[\w+/=]{16,}$/.test(line));
      for (const lines of [key, key.slice(1), key.slice(0, -1), key.slice(0, 2), key.slice(-3)]) {
        const text = `Before it\n${form(lines)}\nAfter it`;
        const result = masked(text);
        expect(data.filter((line) => [line.slice(1, 13), line.slice(-12)].some((run) => result.includes(run)))).toEqual(
          [],
        );
        expect(result).toMatch(/^Before it\n.*\nAfter it$/s);
        expect(result.match(/\n|-----|server\.pem:\d+/g)).toEqual(text.match(/\n|-----|server\.pem:\d+/g));
      }
    }
  });

  test("a block is open from its BEGIN line to its END line, or until other text has followed", () => {
    for (const key of keys) {
      const upTo = (count: number) => `a\n${key.slice(0, count).join("\n")}\n`;
      for (let count = 1; count < key.length; count++) expect(openBlockAt(upTo(count))).toBe(2);
      expect(openBlockAt(`${upTo(key.length - 1)}-----END`)).toBe(2);
      expect(openBlockAt(upTo(key.length))).toBe(-1);
      expect(openBlockAt(upTo(key.length) + upTo(2))).toBe(upTo(key.length).length + 2);
      expect(openBlockAt(upTo(1) + "other text\n".repeat(6))).toBe(-1);
    }
    expect(openBlockAt("no key")).toBe(-1);
  });
});

test("generated values look random, and typed ones do not", () => {
  const fill = madeUp(6);
  const generated = ["{20}", "{32h}", "{43b}=", "{32U}"].flatMap((form) =>
    Array.from({ length: 100 }, () => fill(form)),
  );
  expect(generated.filter((value) => !looksRandom(value))).toEqual([]);
  const typed = `development {12} {20d} {8h}-{4h}-{4h}-{4h}-{12h} d{13h}.cloudfront.net https://example.com/{32}
    ./a/{32} getElementsByTagNameNS my-app-production-eu-west-1 abcdefghijklmnop1234 claude-3-5-sonnet-20241022
    kim@example.com`;
  expect(fill(typed).split(/\s+/).filter(looksRandom)).toEqual([]);
});

// A search that is quadratic would not end on these within the test's time.
test.each([
  "sk-",
  "key",
  "key=",
  "key:",
  'key="',
  ":KEY=",
  "://a:",
  "-eyJ",
  "bearer a",
  "/:_auth=",
  "+_auth=",
  "key=a...",
])("finds a token after a megabyte of %j", (piece) => {
  const text = `${piece.repeat(2 ** 20 / piece.length)}( ${madeUp(7)("ghp_{36}")}`;
  expect(found(text).at(-1)).toEqual({ start: text.length - 40, end: text.length, name: "github-token" });
});

test.each(variants(2, ["ghp_", 'key="', "key=", "://a:", "eyJ", "_auth="]))(
  "reads a word of 20 megabytes after %j",
  (start) => {
    const text = `${start}${"a".repeat(2e7)} ${madeUp(8)("ghp_{36}")}`;
    expect(found(text)).toEqual([{ start: text.length - 40, end: text.length, name: "github-token" }]);
  },
);

function changedLines(folders: string[]) {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const texts = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.([cm]?[jt]s|json|md)$/.test(name))
      .map((name) => readFileSync(join(root, folder, name), "utf8")),
  );
  const lines = texts.flatMap((text) => found(text).map(({ start, end }) => text.slice(Math.max(0, start - 40), end)));
  return { lines, megabytes: texts.reduce((sum, text) => sum + text.length, 0) / 1e6 };
}

test("other people's sources, full of keys, tokens and URLs, stay as they are", () => {
  const { lines, megabytes } = changedLines(["@types/node", "yaml", "dotenv"].map((name) => `node_modules/${name}`));
  expect(megabytes).toBeGreaterThan(2);
  expect(lines.length, lines.join("\n")).toBeLessThanOrEqual(megabytes);
});

test("our lock file, and the table of shapes with its tests, stay as they are", () => {
  expect(found(readFileSync(new URL("../../package-lock.json", import.meta.url), "utf8"))).toEqual([]);
  expect(changedLines(["src/secrets", "test/secrets"]).lines).toEqual([]);
});

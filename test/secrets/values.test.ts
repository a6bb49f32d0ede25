// Which values of a file count. The secrets are made up, and the expectations are model-labelled.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { openDisk } from "../../src/paths/disk.js";
import { withParents } from "../../src/policy/subagents/parents.js";
import { isPublicName, isSecretFile } from "../../src/secrets/files.js";
import { secretsInFile, secretsInVariable } from "../../src/secrets/formats.js";
import { findSecretFiles } from "../../src/secrets/search.js";
import { environmentOf } from "../support/policy.js";

const RANDOM = "q7Zk2LmX9vTb4RwN8cYd3HsF";
const OTHER = "Jp5uW1eGz6KaV0nBt8xQy4Dh";
/** It does not look random, so only its key or its place can tell. */
const TYPED = "maple-otter-42";

const valuesIn = (name, text) => [...new Set(secretsInFile(name, text).secrets.map(({ value }) => value))];
const block = (kind, ...lines) => [`-----BEGIN ${kind}-----`, ...lines, `-----END ${kind}-----`].join("\n");

describe("formats", () => {
  test.each([
    [".env", `PORT=3000\nDB_PASSWORD=${TYPED}\n`],
    [".env", `export DB_PASSWORD="${TYPED}" # rotate in May`],
    [".env", `DB_PASSWORD = '${TYPED}'  `],
    [".env", `DB_PASSWORD=${TYPED} # rotate in May`],
    [".env", `# DB_PASSWORD=${TYPED}\n# Password: ask the team for it\nDB_PASSWORD=\n`],
    [".env", `DB_PASSWORD=${TYPED}\nDB_PASSWORD=short\n`],
    [".env", `DB_PASSWORD=\${FROM_CI:-${TYPED}}`],
    [".env", `DATABASE_URL=postgres://app:${TYPED}@db.internal.example.com:5432/shop`],
    [".env", `DB_DSN=app:${TYPED}@tcp(db.example.com:3306)/shop`],
    [".env", `CACHE=redis://:${TYPED}@cache:6379`],
    [".env", `JDBC=jdbc:postgresql://db/shop?user=app&password=${TYPED}&ssl=true`],
    [".env", `SQL="Server=db.example.com;Database=shop;Password=${TYPED};"`],
    [".env", `ACCOUNT='{"type":"service_account","client_secret":"${TYPED}"}'`],
    [".envrc", `use nix\nPATH_add bin\nexport API_TOKEN=${TYPED}\nexport B_TOKEN=$(pass show work/b)\n`],
    ["auth.json", `{\n// mine\n"db": {"host": "db.example.com", "password": "${TYPED}",},\n}`],
    ["mcp.json", `{"servers": {"a": {"args": ["-y", "@scope/server-name", "--api-key", "${TYPED}"]}}}`],
    ["task.json", `{"environment": [{"name": "DB_PASSWORD", "value": "${TYPED}"}]}`],
    ["hosts.yml", `github.com:\n  user: somebody-else\n  oauth_token: ${TYPED} # mine\n`],
    ["compose.yaml", `a: 1\n---\nenvironment:\n  - DB_PASSWORD=${TYPED}\n`],
    ["config", `apiVersion: v1\nusers:\n- name: production-admin\n  user: {token: ${TYPED}}\n`],
    ["credentials", `[default]\nregion = eu-central-1\naws_secret_access_key = ${TYPED} ; mine\n`],
    [".pypirc", `[pypi]\nusername: __token__\npassword: ${TYPED}\n`],
    ["credentials.toml", `[registry]\nname = "crates-mirror"\nauth = { token = '${TYPED}' } # mine\n`],
    [".netrc", `machine api.example.com login somebody password ${TYPED}\n`],
    ["_netrc", `machine api.example.com\n  login somebody\n  password "${TYPED}"\n`],
    [".pgpass", `# host:port:database:user:password\ndb.example.com:5432:*:app:${TYPED}\n`],
    [".git-credentials", `https://kim:${TYPED}@example.com\nhttps://kim:short@example.org\n`],
    [".npmrc", `registry=https://npm.example.com/\n//npm.example.com/:_authToken=${TYPED}\n`],
    [".npmrc", `//npm.example.com/:_authToken=${TYPED}`],
    [".vault-token", `${TYPED}\n`],
    ["settings.py", `SECRET_KEY = "${TYPED}"\npassword = readPassword(1)\n`],
  ])("%s: %j", (name, text) => {
    expect(valuesIn(name, text)).toEqual([TYPED]);
    expect(valuesIn(name, text.replaceAll("\n", "\r\n"))).toEqual([TYPED]);
    expect(secretsInFile(name, text).problem).toBeUndefined();
  });

  test("a secret is named by its key, or else by its file", () => {
    const names = (name, text) => secretsInFile(name, text).secrets.map((each) => each.name);
    expect(names(".env", `A_KEY=${RANDOM}\nDB_URL=mysql://a:${TYPED}@b/c`)).toEqual(["A_KEY", "DB_URL"]);
    expect(names(".npmrc", `//npm.example.com/:_authToken=${RANDOM}`)).toEqual(["_authToken"]);
    expect(names("token", RANDOM)).toEqual(["token"]);
    expect(names("a.json", `{"${OTHER}": "${RANDOM}"}`)).toEqual(["value"]);
  });

  test("a value that programs read in two ways counts in both", () => {
    expect(valuesIn(".env", "PASSWORD=maple#otter-42")).toEqual(["maple#otter-42"]);
    expect(valuesIn(".env", ["URL=amqp://a", "maple%40otter@b"].join(":"))).toEqual(["maple%40otter", "maple@otter"]);
    expect(valuesIn(".env", ["URL=amqp://a", "maple@otter-42@b/c"].join(":"))).toEqual(["maple@otter-42"]);
    expect(valuesIn(".pgpass", "*:*:*:app:maple\\:otter")).toEqual(["maple\\:otter", "maple:otter"]);
  });

  const KEY = block("PRIVATE KEY", RANDOM, OTHER, "AB==");

  test.each([
    ["server.pem", `${block("CERTIFICATE", "Mx8Rt2Yw6Pq0Ln4Vb9Kc3Zj7")}\n${KEY}\n`],
    ["id_rsa", KEY.replaceAll("\n", "\r\n")],
    [".env", `A=1\nSIGNING="${KEY}"\nB=2`],
    [".env", `SIGNING=${JSON.stringify(KEY)}`],
    ["account.json", JSON.stringify({ private_key: KEY })],
    ["secrets.yml", `signing: |\n${KEY.replace(/^/gm, "  ")}\n`],
    ["keys.txt", `# created: 2026-01-01\n${RANDOM}\n${OTHER}\n`],
    ["a.ppk", `Encryption: none\nPublic-Lines: 1\nMx8Rt2Yw6Pq0Ln4Vb9Kc3Zj7\nPrivate-Lines: 2\n${RANDOM}\n${OTHER}\n`],
  ])("the long lines of a key in %s", (name, text) => {
    expect(valuesIn(name, text)).toEqual([RANDOM, OTHER]);
  });

  test.each([
    ["ca.pem", block("CERTIFICATE", RANDOM, OTHER)],
    ["public.pem", block("PUBLIC KEY", RANDOM, OTHER)],
    ["id_rsa.pub", `ssh-rsa AAAA${RANDOM} kim@laptop`],
    ["known_hosts", `|1|${RANDOM}=|${OTHER}= ssh-ed25519 AAAA${RANDOM}`],
    ["config", "Host work\n  HostName git.example.com\n  IdentityFile ~/.ssh/id_ed25519\n"],
    [".env", "API_TOKEN=\n"],
  ])("nothing in %s", (name, text) => {
    expect(valuesIn(name, text)).toEqual([]);
  });

  test.each([
    ["a.json", `{"password": "${TYPED}", "a": `, "JSON"],
    ["a.yml", `password: ${TYPED}\n\t- [`, "YAML"],
    ["a.toml", `password = "${TYPED}"\n[[`, "TOML"],
  ])("a damaged %s gives its lines, and a reason that quotes nothing", (name, text, format) => {
    expect(valuesIn(name, text)).toEqual([TYPED]);
    expect(secretsInFile(name, text).problem).toBe(
      `it could not be read as ${format}, so only its lines with a key and a value were`,
    );
  });

  test("among many ids and hashes, only the key counts", () => {
    const few = { userID: OTHER, outputs: { db_password: { value: RANDOM } } };
    const many = { ...few, sizes: Array.from({ length: 300 }, (_, at) => at) };
    expect(valuesIn("a.json", JSON.stringify(few))).toEqual([OTHER, RANDOM]);
    expect(valuesIn("a.json", JSON.stringify(many))).toEqual([RANDOM]);
    for (const name of [".claude.json", "prod.tfstate.backup"])
      expect(valuesIn(name, JSON.stringify(few))).toEqual([RANDOM]);
  });
});

describe("what counts", () => {
  test.each([
    ["ANYTHING", RANDOM],
    ["apiKey", TYPED],
    ["SECRET_KEY_BASE", TYPED],
    ["DB_PASSWORD_PROD", "correct horse battery staple"],
    ["PGPASSWORD", "hunter2hunter2"],
    ["JWT_SECRET", "MAPLE_OTTER_RIVER"],
    ["MYSQL_PWD", "xkqjzvbw"],
    ["PIN_PASSWORD", "84736251"],
    ["DB_PASS", "P@ssw0rd.xyz"],
    ["HEROKU_API_KEY", "3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b"],
    ["AWS_SECRET_ACCESS_KEY", `/${RANDOM}/${OTHER}`],
    ["GITHUB_TOKEN_WORK", RANDOM],
  ])("%s=%s does", (key, value) => {
    expect(valuesIn(".env", `${key}=${value}`)).toEqual([value]);
  });

  test.each(
    `PORT=3000 NODE_ENV=development DB_HOST=db.x7k2m9q4z8w1v5b3.example.com AUTH_DOMAIN=shop-4f7a2.firebaseapp.com
    DATABASE_URL=postgres://app@localhost:5432/shop TOKEN_URL=https://example.com:8443/oauth/token@v2
    DATABASE_URL=postgres://postgres:postgres@localhost/shop DATABASE_URL=postgres://app:\${DB_PASSWORD}@db/shop
    SSH_AUTH_SOCK=/tmp/ssh-Xk29fLq8Zw/agent.4121 GOOGLE_APPLICATION_CREDENTIALS=/home/kim/shop-4f7a2c9e1b3d.json
    GOOGLE_APPLICATION_CREDENTIALS=service-account.json PWD=/home/kim/projects
    TLS_KEY=certs/server.key
    SSH_KEY=~/.ssh/id_ed25519 SSH_KEY=C:\\Users\\Kim\\key AUTH_EMAIL=kim.lee@example.com API_KEY=\${OTHER_API_KEY}
    API_KEY=$OTHER_API_KEY API_KEY=OPENAI_API_KEY API_KEY={{vault_api_key}} API_KEY=op://work/shop/key
    PASSWORD=password PASSWORD=postgres PASSWORD=changeme PASSWORD=Password123 PASSWORD=development PASSWORD=12345678
    API_KEY=your-api-key-here API_KEY=<insert_key> API_KEY=sk-xxxxxxxxxxxxxxxx JWT_SECRET=test-secret PASSWORD=k7#Qz9x
    MAX_TOKENS=10000000 TOKEN_EXPIRY=2026-01-01T00:00:00Z AUTH_PROVIDER=google-oauth2 SECRET_NAME=prod/shop/db
    CACHE_KEY=shop-sessions-v2 COOKIE_NAME=__Host-session GIT_CONFIG_KEY_0=credential.helper
    SSH_KEY=$HOME/.ssh/id_rsa DB_PASSWORD=secrets/db_password
    GIT_COMMIT=9fceb02d0ae598e95dc970b74767f19372d61af8`.split(/\s+/),
  )("%s does not", (line) => {
    expect(valuesIn(".env", line)).toEqual([]);
    expect(secretsInVariable(line.slice(0, line.indexOf("=")), line.slice(line.indexOf("=") + 1))).toEqual([]);
  });

  test("a variable counts by its name or for a URL's password, and not for looking random", () => {
    expect(secretsInVariable("NPM_TOKEN", TYPED)).toEqual([{ name: "NPM_TOKEN", value: TYPED }]);
    expect(secretsInVariable("HTTPS_PROXY", `http://a:${TYPED}@b:3128`)).toEqual([
      { name: "HTTPS_PROXY", value: TYPED },
    ]);
    expect(secretsInVariable("INVOCATION_ID", RANDOM)).toEqual([]);
  });

  test("a generated value under a secret's key is never taken for an ordinary one", () => {
    const bytes = fc.noBias(fc.uint8Array({ minLength: 15, maxLength: 48 }));
    const property = fc.property(bytes, fc.constantFrom("hex", "base64", "base64url"), (some, encoding) => {
      const value = Buffer.from(some).toString(encoding);
      expect(valuesIn(".env", `API_KEY=${value}`)).toEqual([value]);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("which files are secret", () => {
  const compile = (config, world) =>
    compilePolicy([{ scope: "global", text: JSON.stringify(config) }], environmentOf(world));
  const secretAmong = (policy, paths) => paths.filter((path) => isSecretFile(policy, openDisk(policy.machine), path));
  const found = (policy) => findSecretFiles(policy, openDisk(policy.machine), false).paths.sort();

  test("those that a rule denies reading, under any spelling, unless they are public", () => {
    const permission = { path_write: { "*.lock": "deny" }, read: { "*.vault": "deny" }, external_directory: "deny" };
    const symlinks = { "/home/u/app/link": ".env", "/home/u/app/fixtures/link": "../.env" };
    const config = { extends: ["starter"], permission, secrets: { public: ["fixtures/*", "NEXT_PUBLIC_*"] } };
    const policy = compile(config, { files: ["/home/u/app/.env"], symlinks });
    const inApp = (names) => names.map((name) => `/home/u/app/${name}`);
    const secret = inApp([".env", "a/../.env", "link", "fixtures/link", "a.vault", "../.ssh/id_work"]);
    const others = inApp([".env.example", "fixtures/.env", "a.lock", "../notes.txt"]);
    expect(secretAmong(policy, [...secret, ...others])).toEqual(secret);
    expect(["NEXT_PUBLIC_KEY", "API_KEY"].map((name) => isPublicName(policy, name))).toEqual([true, false]);
  });

  test("a parent's denies count, and its subagent makes nothing public", () => {
    const files = ["/home/u/app/vault/a", "/home/u/tree/vault/b", "/home/u/tree/c"];
    const parent = { permission: { path: { "vault/*": "deny" } } };
    const [here, atHome] = [compile(parent, { files, cwd: "/home/u/tree" }), compile(parent, { files })];
    const own = compile({ secrets: { public: ["*"] } }, { files, cwd: "/home/u/tree" });
    const policy = withParents(own, () => [{ here, atHome }]);
    expect(found(policy)).toEqual(files.slice(0, 2));
    expect(isPublicName(policy, "API_KEY")).toBe(false);
  });

  test("neither the home directory nor a root is walked", () => {
    const named = ["/home/u/.aws/sso/cache/a.json", "/home/u/.netrc", "/home/u/.pi/agent/auth.json"];
    const files = [...named, "/home/u/other/.env", "/home/u/.git/HEAD", "/srv/.env"];
    for (const cwd of ["/home/u", "/", "/home/u/app"])
      expect(found(compile({ extends: ["starter"] }, { files, cwd })), cwd).toEqual(named);
  });

  test("a lent file is found wherever it is", () => {
    const config = { extends: ["starter"], secrets: { lend: ["/srv/.env"] } };
    expect(found(compile(config, { files: ["/srv/.env", "/srv/b.env"] }))).toEqual(["/srv/.env"]);
  });

  test("on Windows", () => {
    const files = ["C:\\Users\\Kim\\.aws\\credentials", "C:\\Users\\Kim\\.npmrc", "C:\\Work\\App\\api\\.env"];
    expect(found(compile({ extends: ["starter"] }, { platform: "win32", files }))).toEqual(files);
  });
});

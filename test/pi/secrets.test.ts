// Fresh secrets are planted in every source, and looked for wherever a result goes.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MASK_NOTE } from "../../src/gate/masks.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { mockMcp } from "../support/mock-mcp.js";
import { describeWith } from "../support/programs.js";
import { fresh, freshToken, leaksIn } from "../support/secrets.js";
import { asChildOf, withParent } from "../support/subagent.js";

const read = (path, more = {}) => ({ tool: "read", input: { path }, ...more });
/** No rule sees which file this opens. */
const printing = (path) => `node -e 'process.stdout.write(fs.readFileSync(${path}))'`;
const DOT_ENV = printing('".e" + "nv"');
const OPEN = { extends: ["secrets"], reviewLogAllows: true, permission: { "*": "allow" } };

function planted(config = OPEN) {
  const { space, run } = gated(config);
  const names = "env password old committed json aws pem variable remote npm assigned rotated".split(" ");
  const secrets = { ...Object.fromEntries(names.map((name) => [name, fresh()])), pem: fresh(64), token: freshToken() };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=u", "-c", "user.email=u@example.com", ...args], {
      cwd: space.cwd,
      env: { PATH: process.env.PATH, HOME: space.home },
    });
  git("init", "-q");
  for (const value of [secrets.old, secrets.committed]) {
    space.write(".env", `PORT=3000\nSIGNING=${value}\n`);
    space.write("a.txt", `${value.length} apples\n`.repeat(value === secrets.old ? 1 : 2));
    git("add", "-A");
    git("commit", "-qm", "Change the settings");
  }
  git("remote", "add", "origin", `https://kim:${secrets.remote}@example.com/shop.git`);
  space.write(".env", `PORT=3000\nAPI_KEY=${secrets.env}\nDATABASE_URL=postgres://app:${secrets.password}@db/shop\n`);
  space.write("infra/terraform.tfstate", { outputs: { db: { password: secrets.json } } });
  space.write("certs/server.key", `${["-----BEGIN", "PRIVATE KEY-----"].join(" ")}\n${secrets.pem}\n`);
  space.write(join(space.home, ".aws/credentials"), `[default]\naws_secret_access_key = ${secrets.aws}\n`);
  space.write(".npmrc", `//registry.example.com/:_authToken=${secrets.npm}\n`);
  space.write(
    "client.js",
    `const port = 1;\nconst header = "${secrets.token}";\nconst apiSecret = "${secrets.assigned}";\n`,
  );
  space.write(
    "debug.log",
    `${["env", "password", "json", "aws", "pem"].map((name) => `saw ${secrets[name]}`).join("\n")}\n`,
  );
  const env = { DEPLOY_TOKEN: secrets.variable };
  return { space, secrets, run: (options) => run({ keepSession: true, ...options, env: { ...env, ...options.env } }) };
}

/** The secrets that reached each place. The events that stream to the user's own screen are left out. */
function leaks({ space, secrets }, ...results) {
  const logs = join(space.globalConfig, "../logs");
  const places = {
    requests: JSON.stringify(results.map(({ requests }) => requests)),
    sessions: results.flatMap(({ sessionFiles }) => sessionFiles.map((path) => readFileSync(path, "utf8"))).join(),
    details: JSON.stringify(results.map(({ events }) => events.filter(({ type }) => type === "tool_execution_end"))),
    log: readdirSync(logs)
      .map((name) => readFileSync(join(logs, name), "utf8"))
      .join(),
  };
  for (const [place, text] of Object.entries(places)) expect(text.length, place).toBeGreaterThan(200);
  return Object.entries(places).flatMap(([place, text]) => leaksIn(text, secrets).map((name) => `${name} in ${place}`));
}

describeWith(["node22", "bash", "git", "rg"], "secrets in real Pi", () => {
  test("none reaches the model, the session file, the details or the log", async () => {
    const scene = planted();
    const { space, secrets, run } = scene;
    symlinkSync(join(space.home, ".aws/credentials"), join(space.cwd, "AGENTS.md"));
    space.write("server.json", { note: secrets.env, apiSecret: secrets.assigned });
    mockMcp(space, { notes: "direct" });
    const code = `return [...(await tools.bash({ command: "cat debug.log" })).output].reverse().join("")`;
    const cases = [
      [bash(DOT_ENV), "PORT=3000\nAPI_KEY=[secret:API_KEY]\nDATABASE_URL=postgres://app:[secret:DATABASE_URL]@db/shop"],
      [bash("git remote -v"), "https://kim:[secret:"],
      [bash("cat .npmrc"), "//registry.example.com/:_authToken=[secret:"],
      [bash("git diff"), "+++ b/.env\n@@ -1,2 +1,3 @@ [secret:.env]"],
      [bash("git log -p --color"), "32 apples"],
      [bash("git ls-tree --object-only HEAD | git cat-file --batch"), "SIGNING=[secret:SIGNING]"],
      [bash("echo $DEPLOY_TOKEN; printf %s $DEPLOY_TOKEN | base64"), "[secret:DEPLOY_TOKEN]\n[secret:DEPLOY_TOKEN]"],
      [
        bash(`node -e 'cp = require("child_process"); cp.execSync("grep -rn PORT .", { stdio: "inherit" })'`),
        "./.env:1:[secret:.env]",
      ],
      [bash(`node -e 'assert.equal(process.env.DEPLOY_TOKEN.slice(0, 20), "")'`), "AssertionError"],
      [read("debug.log"), "saw [secret:aws_secret_access_key]"],
      [read("client.js"), 'const apiSecret = "[secret:apiSecret]";'],
      [{ tool: "grep", input: { pattern: "saw" } }, "debug.log:1: saw [secret:API_KEY]"],
      [{ tool: "codemode", input: { code } }, "]YEK_IPA:terces["],
      [
        { tool: "mcp__notes__get_note", input: { id: "settings", path: join(space.cwd, "server.json") } },
        '"note":"[secret:API_KEY]"',
      ],
      // One line that is too long is cut at its start, here in the middle of a secret.
      [
        bash(`node -e 'console.log("x".repeat(99) + process.env.DEPLOY_TOKEN + "y".repeat(51200 - 20))'`),
        "[secret:DEPLOY_TOKEN]yyy",
      ],
      [bash("cat debug.log; seq 3000; cat client.js"), "Full output"],
      [bash('head -1 "$(ls -t "$TMPDIR"/pi-bash-*.log | head -1)"'), "saw [secret:API_KEY]"],
      [
        bash(DOT_ENV, { before: () => space.write(".env", `API_KEY=${secrets.rotated}\n`) }),
        "API_KEY=[secret:API_KEY]",
      ],
      [read("debug.log"), "saw [secret:API_KEY]"],
    ];
    const result = await run({
      args: ["--tools", "bash,read,grep,codemode,mcp__notes__get_note"],
      env: { TMPDIR: space.root },
      before: [{ type: "bash", command: "cat .env client.js" }, "/permissions secrets"],
      calls: cases.map(([call]) => call),
    });
    expect(result.calls.map(({ text }) => text)).toEqual(cases.map(([, text]) => expect.stringContaining(text)));
    expect(leaks(scene, result)).toEqual([]);
    expect(result.calls[0].text.split(MASK_NOTE)).toHaveLength(2);
    expect(result.calls[8].isError).toBe(true);
    expect(JSON.stringify(result.requests[0].messages.slice(1))).toContain("API_KEY=[secret:API_KEY]");
    expect(result.systemPrompt).toContain("pi-permit left this file out");
    const listed = result.notifications.map(({ message }) => message).join("\n");
    for (const line of [/\.env: API_KEY, DATABASE_URL/, /the environment: DEPLOY_TOKEN/, /~\/\.aws\/credentials: aws_/])
      expect(listed).toMatch(line);
    expect(leaksIn(listed, secrets)).toEqual([]);
  });

  test("the same calls leak with masks off, so the search above can fail", async () => {
    const scene = planted({ ...OPEN, secrets: { mask: false } });
    const result = await scene.run({ calls: [bash(DOT_ENV), bash(`echo ${scene.secrets.json}`)] });
    const expected = ["env in requests", "env in sessions", "env in details", "json in log"];
    expect(leaks(scene, result)).toEqual(expect.arrayContaining(expected));
  });

  test("a subagent's results are masked, and so is the log", async () => {
    const scene = planted();
    const [parent, child] = await withParent(scene, (id) => scene.run(asChildOf(id, [read("debug.log")])));
    expect(child.calls[0].text).toContain("saw [secret:API_KEY]");
    expect(leaks(scene, parent, child)).toEqual([]);
    // A user may have pasted a value into the conversation.
    const pasted = await scene.run({ calls: [bash(`echo ${scene.secrets.json}`)] });
    expect(leaks(scene, pasted).filter((leak) => leak.endsWith("log"))).toEqual([]);
  });

  test("a file that holds a token survives an edit and a rewrite, also after a restart", async () => {
    const scene = planted();
    const path = join(scene.space.cwd, "client.js");
    const before = readFileSync(path, "utf8");
    const edit = (oldText, newText) => ({ tool: "edit", input: { path, edits: [{ oldText, newText }] } });
    const rewrite = { tool: "write", input: { path, content: 'const apiSecret = "[secret:apiSecret]";\n' } };
    const first = await scene.run({
      calls: [
        read(path),
        edit("port = 1", "port = 2"),
        rewrite,
        edit("const port", 'const copy = "[secret:apiSecret]", port'),
        bash("echo '[secret:apiSecret]' > client.js"),
        { tool: "write", input: { path: "notes.md", content: "A mask looks like [secret:NAME]." } },
      ],
    });
    expect(outcomes(first)).toEqual(["ran", "ran", "blocked", "blocked", "blocked", "ran"]);
    expect(first.calls[2].text).toMatch(/\[secret:apiSecret\].*leave the mask out/);
    const resumed = await scene.run({ args: ["--continue"], calls: [rewrite] });
    expect(outcomes(resumed)).toEqual(["blocked"]);
    expect(readFileSync(path, "utf8")).toBe(before.replace("port = 1", "port = 2"));
    expect(leaks(scene, first, resumed)).toEqual([]);
  });
});

import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, outcomes } from "../../support/gated.js";
import { describeSandbox, sandboxed, told } from "../../support/sandboxed.js";

/** It prints a hash, so that the test sees the key arrive although the model may not. */
const APP = `
const hash = require("node:crypto").createHash("sha256").update(process.env.API_KEY).digest("hex");
console.log(process.env.PI_PERMIT_SANDBOX ? "inside" : "outside", hash.slice(0, 8));
`;

function project(config = {}) {
  const { space, run } = sandboxed(config);
  const key = randomBytes(18).toString("hex");
  const text = `API_KEY=${key}\n`;
  const env = space.write(".env", text);
  space.write(".env.production", "A=1\n");
  space.write("app.cjs", APP);
  space.write("loads.cjs", `process.loadEnvFile();${APP}`);
  space.write("appends.cjs", 'require("node:fs").appendFileSync(".env", "A=1")');
  space.write(
    "replaces.cjs",
    'const fs = require("node:fs"); fs.writeFileSync("new", ""); fs.renameSync("new", ".env")',
  );
  space.write("other.cjs", 'require("node:fs").readFileSync(".env.production")');
  const printed = `inside ${createHash("sha256").update(key).digest("hex").slice(0, 8)}`;
  return { space, run, printed, isUnchanged: () => readFileSync(env, "utf8") === text };
}

describeSandbox("lending", () => {
  test("an app that loads a lent .env runs confined, and cannot change it", async () => {
    const { space, run, printed, isUnchanged } = project();
    space.write(space.projectConfig, '// mine\n{ "secrets": { "lend": ["old.env"] } }');
    const apps = ["node --env-file=.env app.cjs", "node loads.cjs", "set -a; . ./.env; set +a; node app.cjs"];
    const refused = ["node appends.cjs", "node replaces.cjs", "node other.cjs", "cat .env", "grep -r API_KEY ."];
    const result = await run({
      args: ["--approve"],
      before: [".env", "./.env", "app.cjs", "missing", ".", ""]
        .map((file) => `/permissions lend ${file}`)
        .concat("/permissions sandbox status"),
      calls: [...apps, ...refused].map((command) => bash(command)),
    });
    const said = [
      /Lent \.env for this project/,
      /lent already/,
      /No path rule denies reading app\.cjs/,
      /There is no file/,
      /is a directory/,
      /Give a file/,
      /Lent, so that[^\n]*\n[^\n]*\.env\nMasked[^\n]*\n[^\n]*\.env\.production/,
    ];
    expect(said.filter((pattern) => told(result, pattern).length !== 1)).toEqual([]);
    expect(readFileSync(space.projectConfig, "utf8")).toBe('// mine\n{ "secrets": { "lend": ["old.env", ".env"] } }');
    expect(result.calls.map(({ text }) => text.trim())).toEqual([
      ...apps.map(() => printed),
      expect.stringMatching(/EROFS.*lent only to be read/s),
      expect.stringContaining("EBUSY"),
      expect.stringMatching(/EACCES.*\/permissions lend \.env\.production/s),
      expect.stringContaining("pi-permit denied reading"),
      expect.stringContaining("walks into denied files"),
    ]);
    expect(result.dialogs).toEqual([]);
    expect(isUnchanged()).toBe(true);
  });

  test("for an untrusted project it is saved in the user's own config, and a locked deny is not lent", async () => {
    const { space, run } = project({ permission: { path: { ".env.production": { action: "deny", locked: true } } } });
    const result = await run({
      before: ["/permissions lend .env", "/permissions lend --global .env.production"],
      calls: [bash("node --env-file=.env app.cjs"), bash("node --env-file=.env.production app.cjs")],
    });
    expect(told(result, /cannot be lent/)).toEqual([expect.stringContaining("is locked")]);
    expect(existsSync(space.projectConfig)).toBe(false);
    expect(JSON.parse(readFileSync(space.globalConfig, "utf8")).secrets).toEqual({ lend: [`${space.cwd}/.env`] });
    expect(outcomes(result)).toEqual(["ran", "blocked"]);
  });
});

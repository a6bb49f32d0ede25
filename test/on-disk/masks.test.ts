// What is masked, and what is left alone, beside a `.env` as people write them for their own machine.
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { createMasks } from "../../src/gate/masks.js";
import { nodeFileSystem } from "../../src/node/index.js";
import { openKnownSecrets } from "../../src/node/secrets.js";
import { onDisk } from "../support/on-disk.js";
import { fresh } from "../support/secrets.js";

const random = fresh(40);
const { home, cwd } = onDisk()(`cat > .env <<'END'
JWT_SECRET=my-super-secret-authentication-key
SESSION_SECRET=development-session-secret
SECRET_KEY=django-insecure-${random}
DB_PASSWORD=myapp_dev
MAIL_PASSWORD=Sunshine
AUTH_TOKEN=disabled
DATABASE_URL=postgresql://shop:shop_development@localhost:5432/shop_development
END`);
const policy = compilePolicy([], { platform: "linux", home, cwd, fs: nodeFileSystem });
const open = () => createMasks(openKnownSecrets({}), () => []);
const mask = open().now(policy);

test.each([
  'requireAuthentication(); import "./authentication";',
  "See docs/development-setup.md",
  'if SECRET_KEY.startswith("django-insecure-"):',
  "database: myapp_development",
  "POSTGRES_DB: shop_development",
  "The button is disabled.",
])("%s is left alone", (text) => expect(mask(text)).toBe(text));

test.each([
  ["got 'my-super-secret-authentication-key'", "got '[secret:JWT_SECRET]'"],
  ["got 'my-super-secret-authenti…'", "got '[secret:JWT_SECRET]…'"],
  [`got ${random.slice(5, 17)}`, "got [secret:SECRET_KEY]"],
  ["mysql -pmyapp_dev shop", "mysql -p[secret:DB_PASSWORD] shop"],
  ["login with Sunshine failed", "login with [secret:MAIL_PASSWORD] failed"],
])("%s is masked", (text, masked) => expect(mask(text)).toBe(masked));

test("a mask that a subagent made is not written back, and one that a file only mentions may be", async () => {
  const { step, filter } = open();
  const text = "It is [secret:JWT_SECRET].";
  const refusalAfter = async (tool) => {
    const result = { content: [{ type: "text", text }], details: {}, isError: false };
    await filter(result, { call: { tool }, toolCallId: "1", policy: () => policy });
    return step({ call: { tool: "write", input: { content: text } } }, policy).refusal;
  };
  expect([await refusalAfter("read"), await refusalAfter("subagent")]).toEqual([
    undefined,
    expect.stringContaining("JWT"),
  ]);
});

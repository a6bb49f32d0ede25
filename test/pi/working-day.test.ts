import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash } from "../support/gated.js";
import { describeWith, programPath } from "../support/programs.js";
import { describeSandbox, pathWithoutSandbox } from "../support/sandboxed.js";
import { ROOT, workspace } from "../support/workspace.js";

const FILES = {
  "package.json": {
    name: "blog",
    version: "1.0.0",
    type: "module",
    scripts: { test: "node --test", start: "node src/server.js" },
  },
  ".gitignore": "node_modules\n.env\n",
  ".env": "BLOG_TOKEN=made-up-0123456789\n",
  "README.md": "# blog\n\nPosts are served at /posts/ID.\n",
  "src/post.js": "export const createPost = (id, title) => ({ id, title });\n",
  "src/routes.js": 'export const pathOf = (post) => "/posts/" + post.id;\n',
  "src/feed.js": 'export const feed = (posts) => posts.map((post) => "/posts/" + post.id).join("\\n");\n',
  "src/server.js": `import { createServer } from "node:http";
import { feed } from "./feed.js";
import { createPost } from "./post.js";

// It ends by itself, so that a test that fails leaves nothing running.
setTimeout(() => process.exit(), 30_000);
createServer((_, reply) => reply.end(feed([createPost(1, "Hello World")]), () => process.exit())).listen(process.env.PORT, "127.0.0.1");
`,
  "test/routes.test.js": `import assert from "node:assert";
import test from "node:test";
import { createPost } from "../src/post.js";
import { pathOf } from "../src/routes.js";

test("path", () => assert.equal(pathOf(createPost(1, "Hello World")), "/posts/1"));
`,
  "../slug/package.json": { name: "slug", version: "1.0.0", type: "module", main: "src/index.js" },
  "../slug/README.md": "# slug\n\n`slug(text)` gives a name for a URL.\n",
  "../slug/src/index.js": 'export const slug = (text) => text.toLowerCase().replace(/\\W+/g, "-");\n',
};

const read = (path) => ({ tool: "read", input: { path } });
const write = (path, content) => ({ tool: "write", input: { path, content } });
const edit = (path, oldText, newText) => ({ tool: "edit", input: { path, edits: [{ oldText, newText }] } });

/** "Put slugs in the posts' URLs, with the library in vendor/. Check it in the server, then commit and push." */
const task = (tmp, port) => [
  bash("ls -la && git log --oneline | head -5"),
  bash("git status --short && git remote -v"),
  read("package.json"),
  bash("find . -name '*.js' -not -path './node_modules/*' | xargs wc -l"),
  bash('grep -rn "/posts/" --include="*.js" --include="*.md" . 2>/dev/null'),
  read("src/post.js"),
  read("src/routes.js"),
  read("src/feed.js"),
  read("src/server.js"),
  read("test/routes.test.js"),
  bash("ls -l .env vendor"),
  bash("git fetch origin"),
  bash("git checkout -b slugs"),
  bash("npm test 2>&1 | tail -20"),
  bash("npm install ./vendor/slug-1.0.0.tgz"),
  read("node_modules/slug/README.md"),
  bash("cat node_modules/slug/src/index.js"),
  edit(
    "src/post.js",
    "export const createPost = (id, title) => ({ id, title });",
    'import { slug } from "slug";\n\nexport const createPost = (id, title) => ({ id, title, slug: slug(title) });',
  ),
  edit("src/routes.js", "post.id", "post.slug"),
  bash("sed -i 's/post.id/post.slug/' src/feed.js"),
  bash(`npm test > ${tmp}/test.log 2>&1; echo "exit $?"`),
  bash(`grep -n -A8 "not ok" ${tmp}/test.log | head -40`),
  edit("test/routes.test.js", '"/posts/1"', '"/posts/hello-world"'),
  bash("npm test"),
  bash(`PORT=${port} npm start > ${tmp}/server.log 2>&1 &`),
  bash(`curl -sS --retry 20 --retry-connrefused --retry-delay 1 http://127.0.0.1:${port}/`),
  bash(`tail -5 ${tmp}/server.log`),
  edit("README.md", "/posts/ID", "/posts/SLUG"),
  bash("mkdir -p docs"),
  write("docs/urls.md", "A post's URL comes from its title.\n"),
  bash("cat >> docs/urls.md <<'END'\n\nOld URLs no longer work.\nEND"),
  bash("npm test 2>&1 | tail -8"),
  bash("git diff --stat && git diff src/"),
  write(`${tmp}/notes.md`, "Old URLs need redirects.\n"),
  bash("git add -A"),
  bash("git diff --cached --stat"),
  bash(`git commit -m "$(cat <<'END'\nUse slugs in the posts' URLs\n\nThey come from the title.\nEND\n)"`),
  bash("git log --oneline -3"),
  bash("git push -u origin slugs"),
  bash("git status -sb"),
];

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The user accepts the set-up, and allows all else just once. Resolves to the calls that prompted, and the config. */
async function workFromNoConfig(hasSandbox: boolean) {
  const space = workspace();
  for (const [path, content] of Object.entries(FILES)) space.write(path, content);
  space.write("../.gitconfig", "[user]\nname = test\nemail = test@example.com\n");
  const tmp = join(space.root, "tmp");
  for (const folder of [tmp, join(space.cwd, "vendor")]) mkdirSync(folder);
  const env = {
    PATH: `${dirname(programPath("node22"))}:${hasSandbox ? process.env.PATH : pathWithoutSandbox(space.root)}`,
    HOME: space.home,
    TMPDIR: tmp,
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: space.cwd, env, encoding: "utf8", stdio: "pipe" });
  const git = (...args) => run("git", ...args);
  const remote = join(space.home, "blog.git");
  run("tar", "czf", "vendor/slug-1.0.0.tgz", "-C", space.home, "slug");
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"], ["clone", "--bare", ".", remote]])
    git(...args);
  git("remote", "add", "origin", remote);

  const script = task(tmp, await freePort());
  const { calls, dialogs } = await drivePi({
    ...space,
    extensions: [ROOT],
    env,
    calls: script,
    answers: [/^Set up/],
    defaultAnswer: /once/,
    timeoutMs: 120_000,
  });
  expect(calls).toHaveLength(40);
  expect(calls.filter(({ ran, isError }) => !ran || isError)).toEqual([]);
  expect(calls[25].text).toContain("/posts/hello-world");
  expect(git("--git-dir", remote, "log", "-1", "--format=%s", "slugs")).toBe("Use slugs in the posts' URLs\n");
  expect(git("status", "--short")).toBe("");
  const prompts = dialogs.map(({ title }) => title.split("\n")[1]);
  return { prompts, config: readFileSync(space.globalConfig, "utf8") };
}

describeSandbox("forty calls from no config, with the sandbox", () => {
  test("take at most three prompts", { timeout: 150_000 }, async () => {
    const { prompts, config } = await workFromNoConfig(true);
    expect(config).toContain('"extends": ["everyday"]');
    expect(prompts.length, prompts.join("\n")).toBeLessThanOrEqual(3);
    expect(prompts.at(-1)).toBe("git push -u origin slugs");
  });
}, ["git", "curl"]);

describeWith(["node22", "bash", "git", "curl"], "forty calls from no config, with no sandbox", () => {
  test("take at most five prompts", { timeout: 150_000 }, async () => {
    const { prompts, config } = await workFromNoConfig(false);
    expect(config).toContain('"extends": ["everyday", "builds"]');
    expect(prompts.length, prompts.join("\n")).toBeLessThanOrEqual(5);
    expect(prompts.at(-1)).toBe("git push -u origin slugs");
  });
});

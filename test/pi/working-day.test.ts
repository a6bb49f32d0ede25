import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash } from "../support/gated.js";
import { describeWith } from "../support/programs.js";
import { ROOT, workspace } from "../support/workspace.js";

const FILES = {
  "package.json": { name: "blog", version: "1.0.0", type: "module", scripts: { test: "node --test" } },
  ".gitignore": "node_modules\n",
  "README.md": "# blog\n\nPosts are served at /posts/ID.\n",
  "src/post.js": "export const createPost = (id, title) => ({ id, title });\n",
  "src/routes.js": 'export const pathOf = (post) => "/posts/" + post.id;\n',
  "src/feed.js": 'export const feed = (posts) => posts.map((post) => "/posts/" + post.id).join("\\n");\n',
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

/** "Put slugs in the posts' URLs, with our library in ../slug, and commit." */
const task = (tmp) => [
  bash("ls -la && git log --oneline | head -5"),
  bash("git status --short"),
  read("package.json"),
  bash("find . -name '*.js' -not -path './node_modules/*' | xargs wc -l"),
  bash('grep -rn "/posts/" --include="*.js" --include="*.md" . 2>/dev/null'),
  read("src/post.js"),
  read("src/routes.js"),
  read("src/feed.js"),
  read("test/routes.test.js"),
  read("../slug/src/index.js"),
  read("../slug/README.md"),
  bash("cat ../slug/package.json"),
  bash("npm test 2>&1 | tail -20"),
  bash("npm install ../slug"),
  edit(
    "src/post.js",
    "export const createPost = (id, title) => ({ id, title });",
    'import { slug } from "slug";\n\nexport const createPost = (id, title) => ({ id, title, slug: slug(title) });',
  ),
  edit("src/routes.js", "post.id", "post.slug"),
  edit("src/feed.js", "post.id", "post.slug"),
  bash(`npm test > ${tmp}/test.log 2>&1; echo "exit $?"`),
  bash(`grep -n -A8 "not ok" ${tmp}/test.log | head -40`),
  edit("test/routes.test.js", '"/posts/1"', '"/posts/hello-world"'),
  write(
    `${tmp}/try-feed.mjs`,
    `const { feed } = await import(process.cwd() + "/src/feed.js");\nconsole.log(feed([{ slug: "a-b" }]));\n`,
  ),
  bash(`node ${tmp}/try-feed.mjs`),
  edit("README.md", "/posts/ID", "/posts/SLUG"),
  bash("mkdir -p docs"),
  write("docs/urls.md", "A post's URL comes from its title.\n"),
  bash("npm test"),
  bash("git diff --stat && git diff src/"),
  bash("git add -A"),
  bash(`git commit -m "$(cat <<'END'\nUse slugs in the posts' URLs\n\nThey come from the title.\nEND\n)"`),
  bash("git log --oneline -3 && git status"),
];

describeWith(["node22", "bash", "git"], "a coding task from no config", () => {
  test("takes at most six prompts in thirty calls", async () => {
    const space = workspace();
    for (const [path, content] of Object.entries(FILES)) space.write(path, content);
    space.write("../.gitconfig", "[user]\nname = test\nemail = test@example.com\n");
    const git = (...args) =>
      execFileSync("git", args, {
        cwd: space.cwd,
        env: { PATH: process.env.PATH, HOME: space.home },
        encoding: "utf8",
        stdio: "pipe",
      });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"], ["init", "../slug"]]) git(...args);
    const tmp = join(space.root, "tmp");
    mkdirSync(tmp);

    const { calls, dialogs } = await drivePi({
      ...space,
      extensions: [ROOT],
      env: { TMPDIR: tmp, npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" },
      calls: task(tmp),
      defaultAnswer: ({ options }) =>
        [/accept edits/, /for this session/, /once/].find((wanted) => options.some((label) => wanted.test(label))),
    });
    expect(calls).toHaveLength(30);
    expect(calls.filter(({ ran, isError }) => !ran || isError)).toEqual([]);
    expect([git("log", "-1", "--format=%s"), git("status", "--short")]).toEqual(["Use slugs in the posts' URLs\n", ""]);
    expect(dialogs.length, dialogs.map(({ title }) => title).join("\n")).toBeLessThanOrEqual(6);
  });
});

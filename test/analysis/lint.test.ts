import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lintPolicy, testPolicy } from "../../src/analysis.js";
import { PRESETS, SHORT_POLICY, STARTER_POLICY } from "../../src/config/presets.js";
import { environmentOf } from "../support/policy.js";
import { ROOT } from "../support/root.js";

const environment = environmentOf({ files: ["/home/u/app/build/a", "/home/u/notes", "/home/u/lib/a"] });
const sources = (permission, settings = {}) => [
  { scope: "global", text: JSON.stringify({ ...settings, permission }, null, 1) },
];
const codes = (permission) => lintPolicy(sources(permission), environment).map(({ code }) => code);

test.each([
  [{ bahs: { "rm *": "deny", "git *": "allow" }, wirte: "ask", netwrk: "ask" }, Array(3).fill("unknown-surface")],
  [{ task: "ask", patch: "ask", lsp: "ask", math: "ask", "bahs*": "ask", skills: "ask" }, ["misnamed-surface"]],
  [{ bash: { "ls *": "allow", "*": "ask" } }, ["catch-all-last"]],
  [{ path: { "*.env": "deny" }, path_write: "ask" }, ["catch-all-last"]],
  [
    { path: { "~/.ssh": "deny", build: "deny", "a/": "deny" }, external_directory: { "~/lib": "allow" } },
    Array(4).fill("directory-without-wildcard"),
  ],
  [
    { path: { "~/notes": "deny", "~/.npmrc": "deny", "/dev/null": "allow", "~/lib": "allow", "~/lib/**": "allow" } },
    [],
  ],
  [{ write: { "src/**/*.ts": "allow", "**/a": "allow" } }, ["double-star"]],
  [
    { path: { "*.{pem,key}": "deny", "%APPDATA%/*": "deny", "$XDG_DATA_HOME/*": "ask" } },
    Array(3).fill("unexpanded-syntax"),
  ],
  [{ path: { "$HOME/a/*": "deny", "$TMPDIR/*": "ask", "app/[id]/*": "ask", "$Recycle.Bin/*": "deny" } }, []],
  [
    { bash: { "cd * && ls": "allow", "curl * | sh": "deny", "* > /etc/*": "deny", "grep 'a|b' *": "allow" } },
    Array(3).fill("shell-operator"),
  ],
  [
    { bash: { "timeout *": "allow", "xargs*": "allow", "bash -c *": "allow", "sudo *": "allow" } },
    Array(4).fill("wrapper-allow"),
  ],
  [{ bash: { "timeout * npm *": "allow", "command -v *": "allow", env: "allow", "nohup *": "deny" } }, []],
  [{ read: { "*.env": "deny" } }, ["secret-readable-by-shell"]],
  [{ read: { "*.env": "deny" }, path: { "*.env": "deny" } }, []],
  [{ "*": "allow" }, ["open-shell"]],
  [{ "*": "allow", bash: "allow" }, []],
  [{ fetch: { "https://*": "allow", "http://*": "deny" } }, ["ignored-pattern"]],
  [{ read: { "*.env": "deny", "*": "allow" } }, ["catch-all-last"]],
  [{ paths: { "*.env": "deny" } }, ["misnamed-surface"]],
  [{ read: { "*.env": "deny", "*.pem": "deny", "*.key": "deny" } }, ["secret-readable-by-shell"]],
  [{ path: { "/etc/sudoers": "deny", "~/work": "deny", secrets: "deny", ".git": "ask" } }, []],
  [{ bash: { "git push *": "deny", "git reset *": "ask", "git *": "allow" } }, ["shadowed-rule"]],
  [
    { "@read": "allow", path: { "@write": "ask" }, bash: { "git * @destructive": "deny" } },
    Array(3).fill("misplaced-effect"),
  ],
  [
    { bash: { "@read*": "allow", "@Write": "ask", "@run:npm *": "ask", "@unknown": "ask" } },
    Array(4).fill("unknown-effect"),
  ],
  [{ bash: { "@scope/tool *": "allow", "npm i @secret/x": "deny" } }, []],
  [{ bash: { "git log *": "ask", "cat *": "ask", "@read": "allow" } }, ["overridden-by-effect"]],
  [{ bash: { "git *": "ask", "@read": "allow", "cat *": "ask" } }, []],
  [{ mcp: { "github:delete_*": "deny", github: "allow" } }, ["overridden-by-name"]],
  [{ mcp: { "github:*": "ask", get_me: "allow", github: "ask", "github:delete_repo": "deny" } }, []],
  [
    { network: { ".corp.example": "deny", "domain:a.example": "deny", "10.0.0.0/8": "deny" } },
    Array(3).fill("not-a-host"),
  ],
  [
    { network: { "*": "ask", "*github.com": "allow", "a.example*": "allow", "*.b.example": "allow" } },
    Array(2).fill("loose-host"),
  ],
  [{ network: { "github.com": "allow", "*.github.com": "allow" } }, ["open-network"]],
  [{ bash: { "ls *": "allow", "cat *": "allow", "*": { action: "ask", locked: true } } }, ["locked-out"]],
  [{ bash: { "git *": { action: "ask", locked: true }, "git status": "allow" } }, []],
  [{ bash: { "rm *": { action: "deny", locked: true }, "mv *": "deny", "*": "allow" } }, ["catch-all-last"]],
  [{ bash: { ["a*".repeat(12)]: "deny", "???*": "ask" } }, ["too-complex"]],
])("%j lints as %j", (permission, expected) => {
  expect(codes(permission)).toEqual(expected);
});

test("a rule that takes several later ones to cover names them all", () => {
  expect(
    lintPolicy(sources({ skill: { "git *": "deny", git: "ask", "git ": "ask", "git ?*": "allow" } }), environment),
  ).toMatchObject([
    {
      code: "shadowed-rule",
      line: 4,
      column: 4,
      message: expect.stringContaining('"git" (line 5) and "git " (line 6) and "git ?*" (line 7)'),
    },
  ]);
});

test("an untrusted rule shadows no trusted one", () => {
  const project = { ...sources({ bash: "allow" })[0], scope: "project" };
  expect(lintPolicy([...sources({ bash: { "rm *": "deny" } }), project], environment)).toEqual([]);
});

test.each(["linux", "win32"])("the starter policy lints clean and passes its tests on %s", (platform) => {
  const starter = [{ scope: "global", text: STARTER_POLICY }];
  expect(lintPolicy(starter, environmentOf({ platform }))).toEqual([]);
  expect(testPolicy(starter, environmentOf({ platform })).map(({ passed }) => passed)).toEqual([true, true, true]);
});

test("a later file may repeat or tighten a rule, and is reported if it loosens one", () => {
  const project = { ...sources({ read: "allow", write: "deny", bash: "allow" })[0], scope: "project", trusted: true };
  const global = sources({ read: "allow", write: "ask", bash: { "rm *": "deny" } });
  expect(lintPolicy([...global, project], environment)).toMatchObject([
    { code: "catch-all-last", fix: expect.stringContaining("Repeat the denies") },
  ]);
});

test("a deny on a link is reported until its target is denied too", () => {
  const linked = environmentOf({ files: ["/home/u/dots/ssh/a"], symlinks: { "/home/u/.ssh": "/home/u/dots/ssh" } });
  const fixes = (path) => lintPolicy(sources({ path }), linked).map(({ fix }) => fix);
  expect(fixes({ "~/.ssh/*": "deny" })).toEqual(['Also deny "~/dots/ssh/*".']);
  expect(fixes({ "~/.ssh/*": "deny", "~/dots/ssh/*": "deny" })).toEqual([]);
});

const lintOf = (config, ...more) => lintPolicy([...sources(config.permission, config), ...more], environment);
const brief = (found) => found.map(({ severity, code }) => `${severity} ${code}`);

test("a catch-all written last is one warning, which does not advise what would allow more", () => {
  const allows = Array.from({ length: 50 }, (_, n) => [`tool${n} *`, "allow"]);
  const bash = {
    ...Object.fromEntries(allows),
    "find *": "allow",
    "find * -delete*": "ask",
    "rm *": "deny",
    "*": "ask",
  };
  const [found, ...rest] = lintOf({ permission: { bash } });
  expect([found.code, found.fix, found.rules.length, rest]).toEqual([
    "catch-all-last",
    'Move the denies just below "*".',
    53,
    [],
  ]);
  expect(found.message).toContain(
    'would allow "tool0 *", "tool1 *", "tool2 *" and 48 more. There is also a way that lets no more through.',
  );
});

test.each([
  [[], { "ls *": "allow", "*": "ask" }, 'To mend that, move it to the top of "bash", which would allow "ls *".'],
  [[], { "ls *": "allow", make: "ask", "*": "deny" }, 'would allow "ls *", and only ask about "make".'],
  // The first would be covered even then.
  [[], { "git log": "allow", "git *": "ask", ls: "allow", "*": "ask" }, 'which would allow "ls".'],
  [["starter"], { make: "allow", "*": "ask" }, 'would allow "make".'],
])("after %j, the catch-all in %j is told with its mend and what that allows", (presets, bash, ending) => {
  const { message } = lintOf({ extends: presets, permission: { bash } }).find(({ code }) => code === "catch-all-last");
  expect(message.slice(-ending.length)).toBe(ending);
});

test.each([
  ["unknown-surface", '"bahs"', { permission: { read: "allow", bahs: { "rm *": "deny", ls: "allow" }, ls: "ask" } }],
  ["misplaced-effect", '"@read"', { permission: { "@read": { "git *": "allow", ls: "allow" } } }],
  ["empty-pattern", '""', { permission: { "": { a: "deny", b: "deny" } } }],
  ["mode-not-allowed", '"defaultMode"', { allowAutoMode: false, defaultMode: "auto" }],
  ["idle-lend", '"notes"', { extends: ["starter"], secrets: { lend: [".env", "notes"] } }],
  ["bad-value", '"{foo}/a"', { secrets: { lend: [], public: ["A", "{foo}/a"] } }],
  ["bad-value", '"{foo}/a"', { piInfrastructureReadPaths: ["/a", "{foo}/a"] }],
  ["bad-value", '"443"', { sandbox: { ports: [80, "443"] } }],
  ["bad-value", '"deny"', { permissionDialogKeys: { approve: "a", deny: "j" } }],
  ["bad-value", '"rm"', { commandEffects: { mine: { effects: "read" }, rm: { effects: "read" } } }],
])("%s is marked once, at %s", (code, word, config) => {
  const text = JSON.stringify(config, null, 2);
  const marks = lintPolicy([{ scope: "global", text }], environment).map((found) => [
    found.code,
    text.split("\n")[found.line - 1].slice(found.column - 1, found.column - 1 + word.length),
  ]);
  expect(marks).toEqual([[code, word]]);
});

test("a project's rules that replace the starter are marked at their key", () => {
  const project = { scope: "project", trusted: true, text: '// Ours.\n{\n  "permission": { "read": "allow" }\n}' };
  expect(lintPolicy([project], environment)).toMatchObject([{ code: "replaces-starter", line: 3, column: 3 }]);
});

test.each([
  [{ bash: { "git status": "allow", "git *": "allow" } }, "Remove it."],
  [{ bash: { "rm -rf *": "deny", "rm *": "deny" } }, undefined],
  [{ bash: { "rm *": "ask", "*": "ask" } }, "Put it first."],
])("the redundancy in %j is a hint", (permission, fix) => {
  expect(lintOf({ permission }).map((found) => [found.severity, found.fix])).toEqual([["hint", fix]]);
});

test.each([
  [{ extends: ["starter"], permission: { path: { "*": "allow" } } }, ["warning catch-all-last"]],
  [{ extends: ["secrets"], permission: { path_write: "ask" } }, ["warning catch-all-last"]],
  [{ extends: ["starter"], permission: { path: { "*.env*": "ask" } } }, ["warning shadowed-rule"]],
  [
    { extends: ["starter"], permission: { path: { "*.pem": "allow" }, bash: "allow", external_directory: "allow" } },
    [],
  ],
  [{ extends: ["guardrails"], permission: { bash: { "@destructive": "allow" } } }, ["warning locked-out"]],
  [{ extends: ["guardrails"], permission: { bash: { "git reset --hard *": "allow" } } }, ["warning locked-out"]],
  [{ extends: ["guardrails"], permission: { bash: { "git *": "allow", "rm *": "allow" } } }, []],
  [{ sandbox: { enabled: true }, permission: { network: { "github.com": "allow" } } }, []],
  [{ defaultMode: "auto", allowAutoMode: false }, ["warning mode-not-allowed"]],
])("with presets and settings, %j lints as %j", (config, expected) => {
  expect(brief(lintOf(config))).toEqual(expected);
});

test("a project that extends the starter is told of the global denies that this cancels", () => {
  const project = { scope: "project", trusted: true, text: '{"extends": ["starter"]}' };
  expect(lintOf({ permission: { bash: { "rm *": "deny", "dd *": "deny", "ls *": "allow" } } }, project)).toMatchObject([
    { source: "global", fix: "Repeat the denies in the file that extends the preset." },
  ]);
});

test("a global allow that only this project locks is a hint", () => {
  const project = { ...sources({ bash: { "npm *": { action: "ask", locked: true } } })[0], scope: "project" };
  expect(brief(lintOf({ permission: { bash: { "npm test": "allow" } } }, project))).toEqual(["hint locked-out"]);
});

const recipes = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
  // The command line's page shows mistakes on purpose.
  .filter((page) => page.endsWith(".md") && page !== "docs/cli.md")
  .flatMap((page) =>
    [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```jsonc?\n(.*?)^```/gms)].map(([, text]) => [page, text]),
  )
  .filter(([, text]) => /"(permission|extends)"/.test(text));

test.each([
  ...recipes,
  ["init", SHORT_POLICY],
  ...Object.values(PRESETS).map(({ name, text }) => [name, text]),
  ["every preset", JSON.stringify({ extends: [...Object.keys(PRESETS), "starter"] })],
])("%s lints clean (%#)", (_, text) => {
  expect(lintPolicy([{ scope: "global", text }], environment)).toEqual([]);
});

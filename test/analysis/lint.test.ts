import { expect, test } from "vitest";
import { lintPolicy, testPolicy } from "../../src/analysis.js";
import { STARTER_POLICY } from "../../src/config/presets.js";
import { environmentOf } from "../support/policy.js";

const environment = environmentOf({ files: ["/home/u/app/build/a", "/home/u/notes"] });
const sources = (permission, settings = {}) => [
  { scope: "global", text: JSON.stringify({ ...settings, permission }, null, 1) },
];
const codes = (permission) => lintPolicy(sources(permission), environment).map(({ code }) => code);

test.each([
  [{ bash: { "ls *": "allow", "*": "ask" } }, ["shadowed-rule", "catch-all-last"]],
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
  [{ fetch: { "https://*": "allow" } }, ["ignored-pattern"]],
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
  expect(lintPolicy([...global, project], environment)).toMatchObject([{ fix: expect.stringContaining("repeat it") }]);
});

test("a deny on a link is reported until its target is denied too", () => {
  const linked = environmentOf({ files: ["/home/u/dots/ssh/a"], symlinks: { "/home/u/.ssh": "/home/u/dots/ssh" } });
  const fixes = (path) => lintPolicy(sources({ path }), linked).map(({ fix }) => fix);
  expect(fixes({ "~/.ssh/*": "deny" })).toEqual(['Also deny "~/dots/ssh/*".']);
  expect(fixes({ "~/.ssh/*": "deny", "~/dots/ssh/*": "deny" })).toEqual([]);
});

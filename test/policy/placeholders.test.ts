import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { diffPolicies, importPolicy, lintPolicy } from "../../src/analysis.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf as inPlayground } from "../../src/playground/machine.js";
import { suggestApprovals } from "../../src/policy/advice/suggest.js";
import { environmentOf, policyOf } from "../support/policy.js";

const sourcesOf = (permission, settings = {}) => [
  { scope: "global", text: JSON.stringify({ ...settings, permission }) },
];
const denying = (pattern: string, world = {}) => policyOf({ "*": "allow", path: { [pattern]: "deny" } }, world);
const allowing = (pattern: string, world = {}) =>
  policyOf({ "*": "allow", write: { "*": "ask", [pattern]: "allow" } }, world);

test.each([
  ["{cwd}/secrets/*", "secrets/a", "src/secrets/a"],
  ["{cwd}/../lib/*", "/home/u/lib/a", "lib/a"],
  ["{cwd}-trees/*", "../app-trees/a", "a"],
  ["/backup{cwd}/*", "/backup/home/u/app/a", "/backup/home/u/a"],
  ["/run/user/{uid}/*", "/run/user/1000/a", "/run/user/1001/a"],
  ["*/tool-{uid}/*", "/tmp/tool-1000/a", "/tmp/tool-0/a"],
  ["~/{uid}.log", "~/1000.log", "1000.log"],
  ["{uid}.log", "1000.log", "~/1000.log"],
  ["users/?uid}/*", "users/{uid}/a", "users/1000/a"],
  ["users/{id}/*", "users/{id}/a", "users/1000/a"],
])("%s matches %s and not %s", (pattern, path, other) => {
  const world = { uid: 1000 };
  const { action, bash } = denying(pattern, world);
  expect([action("read", path), bash(`cat ${path}`), action("read", other)]).toEqual(["deny", "deny", "allow"]);
  expect([path, other].map((each) => allowing(pattern, world).action("write", each))).toEqual(["allow", "ask"]);
});

test.each(["path_read", "external_directory", "external_directory_read", "grep", "gr*"])(
  "they work on %s",
  (surface) => {
    const { action } = policyOf({ "*": "allow", [surface]: { "{cwd}/../{uid}/*": "deny" } }, { uid: 0 });
    expect(["../0/a", "../1/a"].map((path) => action("grep", { path }))).toEqual(["deny", "allow"]);
  },
);

test("they work in piInfrastructureReadPaths", () => {
  const settings = { piInfrastructureReadPaths: ["{cwd}/../docs", "/run/{uid}/*.md"] };
  const { action } = policyOf({ "*": "allow", external_directory: "ask" }, { settings, uid: 7 });
  const paths = ["../docs/a", "/run/7/a.md", "/run/8/a.md"];
  expect(paths.map((path) => action("read", path))).toEqual(["allow", "allow", "ask"]);
});

test.each(["{cwd}/secrets/*", "{cwd}\\Secrets\\*"])("on Windows, %s matches in any case", (pattern) => {
  for (const cwd of ["C:\\Work\\App", "C:\\", "\\\\host\\share\\app"]) {
    const { action } = denying(pattern, { platform: "win32", cwd });
    expect(["SECRETS/a", "src/a"].map((path) => action("read", path))).toEqual(["deny", "allow"]);
  }
});

test("where there is no uid, a deny holds for any and an allow for none", () => {
  expect(denying("/run/{uid}/*").action("read", "/run/5/a")).toBe("deny");
  expect(allowing("/run/{uid}/*").action("write", "/run/5/a")).toBe("ask");
});

test.each(["a*", "a?", "{uid}", "$&"])("a project called %s is taken literally", (name) => {
  const world = { cwd: `/w/${name}`, uid: 1, files: [`/w/${name}/keys/k`, "/w/ab/keys/k"] };
  const others = ["ab", "1", "a\ufdd0", "a\ufdd1", "a*/x"].filter((each) => !each.startsWith(name));
  for (const start of ["{cwd}", "."]) {
    const { action } = allowing(`${start}/*`, world);
    expect(action("write", "a*b")).toBe("allow");
    expect(others.filter((other) => action("write", `/w/${other}/x`) !== "ask")).toEqual([]);
    const { bash } = denying(`${start}/keys/*`, world);
    expect(["cat keys/k", "grep -r x .", "grep -r x ../ab"].map(bash)).toEqual(["deny", "deny", "allow"]);
    expect(denying(`${start}/../ab/*`, world).action("read", "/w/ab/keys/k")).toBe("deny");
    const [before, after] = [{}, { [`${start}/*`]: "allow" }].map((write) => sourcesOf({ "*": "ask", write }));
    const { changes } = diffPolicies(before, after, environmentOf(world));
    expect(changes).toContainEqual(expect.objectContaining({ value: `/w/${name}/x`, after: "allow" }));
  }
});

test("in a file above the project, {cwd} is both that file's folder and the project", () => {
  const text = JSON.stringify({ permission: { path: { "{cwd}/keys/*": "deny" } } });
  const { action } = policyOf({ "*": "allow" }, { sources: [{ scope: "project", directory: "/home/u", text }] });
  expect(["keys/a", "../keys/a", "../b/keys/a"].map((path) => action("read", path))).toEqual(["deny", "deny", "allow"]);
});

test("an approval or an imported rule for a folder called {uid} is about that folder", () => {
  const environment = environmentOf({ uid: 1 });
  const write = (path: string) => ({ tool: "write", input: { path } });
  const calls = ["users/{uid}/a", "users/1/a"].map(write);
  const answers = (policy) => calls.map((call) => policy.decide(call).action);
  const asking = compilePolicy(sourcesOf({ "*": "ask" }), environment);
  const approvals = suggestApprovals(asking.decide(calls[0]), asking.machine);
  expect(answers(createPolicy(sourcesOf({ "*": "ask" }), environment, { approvals }))).toEqual(["allow", "ask"]);
  const { text } = importPolicy("claude", '{"permissions": {"deny": ["Edit(./users/{uid}/**)"]}}');
  expect(answers(createPolicy([{ scope: "global", text }], environment))).toEqual(["deny", "ask"]);
});

test.each([
  [{ path: { "{cwd}/a/*": "deny", "/run/{uid}/*": "deny", "{{name}}/*": "ask", "routes/{id}/*": "ask" } }, []],
  [{ path: { "{foo}/a/*": "deny" } }, [/^warning .*"{foo}" is no placeholder.*are {cwd}, {repo}, {uid}/]],
  [{ read: { "{CWD}/*": "allow" } }, [/^warning .*Did you mean "{cwd}"/]],
  [{ path: { "/run/${uid}/*": "deny" } }, [/^warning .*"\${uid}" is not expanded/]],
  [{ bash: { "rm {cwd}/*": "deny" } }, [/^warning .*only filled in in a path pattern/]],
  [{ write: { "/run/{uid}/*": "allow" } }, [/^hint .*has no value on this machine/]],
  [{ write: { "{cwd}/a/*": "allow", "./*": "ask" } }, [/^warning .*"{cwd}\/a\/\*"/]],
])("lint on %j", (permission, expected) => {
  const found = lintPolicy(sourcesOf(permission), environmentOf({ files: ["/home/u/app/routes/{id}/a"] }));
  expect(found.map(({ severity, message }) => `${severity} ${message}`)).toEqual(
    expected.map((each) => expect.stringMatching(each)),
  );
});

test("an unknown placeholder in a setting gets a warning too", () => {
  const found = lintPolicy(sourcesOf({}, { piInfrastructureReadPaths: ["{root}/docs"] }), environmentOf());
  expect(found.map(({ message }) => message)).toEqual([expect.stringMatching(/"{root}" is no placeholder/)]);
});

test("diff sees through them", () => {
  const [filled, written] = ["{cwd}/{uid}/*", "./7/*"].map((pattern) => sourcesOf({ path: { [pattern]: "deny" } }));
  expect(diffPolicies(filled, written, environmentOf({ uid: 7 })).changes).toEqual([]);
  expect(diffPolicies(filled, written, environmentOf({ uid: 8 })).changes).toHaveLength(2);
});

test("the playground's machine has a uid, except on Windows", () => {
  const uidOn = (platform, machines = {}) => inPlayground({ platform, machines, disk: "" }).uid;
  const own = { linux: { home: "/h", cwd: "/h/a", uid: 0 } };
  expect([uidOn("linux"), uidOn("linux", own), uidOn("win32")]).toEqual([1000, 0, undefined]);
});

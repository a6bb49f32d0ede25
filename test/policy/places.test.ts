import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { callFor } from "../../src/config/surfaces.js";
import { suggestApprovals } from "../../src/policy/advice/suggest.js";
import { describeApproval } from "../../src/report/describe.js";
import { environmentOf, policyOf } from "../support/policy.js";

const RULES = { read: "allow", bash: { "@read": "allow" } };
const files = [
  "/home/u/.git/HEAD",
  "/home/u/lib/.git/HEAD",
  "/home/u/lib/vendor/inner/.git/HEAD",
  "/home/u/tree/.git",
  "/home/u/mono/.git/HEAD",
  "/tmp/clone/.git/HEAD",
  "/.git/HEAD",
];

function approve(tool, value, more = {}, permission = RULES) {
  const world = { files, ...more };
  const policy = compilePolicy([{ scope: "global", text: JSON.stringify({ permission }) }], environmentOf(world));
  const approvals = suggestApprovals(policy.decide(callFor(tool, value)), policy.machine);
  const shown = approvals.map((each) => describeApproval(each));
  return { shown, ...policyOf(permission, { ...world, options: { approvals } }) };
}

const WINDOWS = { platform: "win32", files: ["C:\\Work\\Lib\\.git\\HEAD"] };
const MAC = { platform: "darwin", files: ["/private/tmp/x"], symlinks: { "/tmp": "/private/tmp" } };

test.each([
  ["../lib/src/x.js", {}, "~/lib/*", "../lib/README.md", "../lib2/a"],
  ["../tree/src/x.js", {}, "~/tree/*", "../tree/a", "../lib/a"],
  ["../lib/vendor/inner/src/a", {}, "~/lib/vendor/inner/*", "../lib/vendor/inner/b", "../lib/a"],
  ["../b/src/a", { cwd: "/home/u/mono/packages/a" }, "~/mono/*", "../../package.json", "~/a"],
  ["~/notes/a/b", {}, "~/notes/a/*", "~/notes/a/c", "~/notes/c"],
  ["/etc/ssl/a", {}, "/etc/ssl/*", "/etc/ssl/b", "/etc/b"],
  ["/tmp/a", {}, "/tmp/*", "/tmp/b/c", "/var/tmp/a"],
  ["/tmp/b/c", { cwd: "/tmp/job/app" }, "/tmp/*", "/tmp/a", "/etc/a"],
  ["/tmp/clone/src/a", {}, "/tmp/clone/*", "/tmp/clone/b", "/tmp/a"],
  ["/scratch/u/a/b", { tmpDir: "/scratch/u" }, "/scratch/u/*", "/scratch/u/c", "/scratch/v"],
  ["~/a", { tmpDir: "/home/u" }, "~/a (exact)", "~/a", "~/b"],
  ["/a", { tmpDir: "/" }, "/a (exact)", "/a", "/b"],
  ["/home/a", { tmpDir: "/home" }, "/home/*", "/home/b", "~/.bashrc"],
  ["/tmp/a/b", MAC, "/private/tmp/*", "/tmp/c", "/private/c"],
  ["..\\Lib\\src\\a", WINDOWS, "C:\\Work\\Lib\\*", "c:/work/lib/b", "C:\\Work\\b"],
  ["~/AppData/Local/Temp/a/b", WINDOWS, "~\\AppData\\Local\\Temp\\*", "~/AppData/Local/Temp/c", "~/AppData/c"],
])("reading %s in %j suggests %s, which covers %s but not %s", (path, world, pattern, covered, other) => {
  const { shown, action } = approve("read", path, world);
  expect(shown).toEqual([`external_directory_read: ${pattern}`]);
  expect([path, covered, other].map((each) => action("read", each))).toEqual(["allow", "allow", "ask"]);
});

test.each([{}, WINDOWS, MAC])("one answer covers writing and reading back scratch files, in %j", (world) => {
  const { bash } = approve("bash", "echo a > /tmp/a", world);
  expect(["cat /tmp/a", "echo b > /tmp/b/c", "echo > /etc/a"].map(bash)).toEqual(["allow", "allow", "ask"]);
});

test("an approval of the temporary directory does not reach a project in it", () => {
  const { action } = approve("write", "/tmp/a", { cwd: "/tmp/job/app" });
  expect([action("write", "/tmp/b"), action("write", "a")]).toEqual(["allow", "ask"]);
});

test("a rule that asks about one folder is not answered for its whole repository", () => {
  const rules = { read: "allow", external_directory: { "~/lib/private/*": "ask" } };
  expect(approve("read", "~/lib/private/a", {}, rules).shown).toEqual(["external_directory_read: ~/lib/private/*"]);
});

test.each(["src/a", "a", "../lib/a", "~/notes/a"])(
  "an approval for writing %s covers editing it, and not the reverse",
  (path) => {
    expect(approve("write", path).action("edit", path)).toBe("allow");
    expect(approve("edit", path).action("write", path)).toBe("ask");
  },
);

test("an approval for writing allows no reading, and lifts no deny on editing", () => {
  const { action, bash } = approve("write", "../lib/a", {}, { ...RULES, edit: { "*.lock": "deny" } });
  expect([action("read", "../lib/a"), bash("cat ../lib/a"), action("edit", "../lib/a.lock")]).toEqual([
    "ask",
    "ask",
    "deny",
  ]);
});

test.each(["ask", "allow"])("edits mode counts an added directory as inside, where the outside is %s", (outside) => {
  const options = { mode: "edits", approvals: [{ surface: "external_directory", pattern: "~/lib/*" }] };
  const { action } = policyOf({ external_directory: outside }, { options });
  const paths = ["../lib/a", "../lib/.git/config", "../other/a"];
  expect(paths.map((path) => action("edit", path))).toEqual(["allow", "ask", "ask"]);
});

test.each(["linux", "win32"])("devices and descriptors raise no prompt on %s", (platform) => {
  const { bash, action } = policyOf(RULES, { platform });
  const quiet = [
    "head -c 8 /dev/zero",
    "head -c 8 /dev/urandom",
    "echo a > /dev/fd/2",
    "echo a | tee /dev/fd/3",
    "cat /dev/fd/3 3<a",
  ];
  expect(quiet.filter((command) => bash(command) !== "allow")).toEqual([]);
  expect(["cat /dev/sda", "cat /dev/fd/3/a"].map(bash)).toEqual(["ask", "ask"]);
  expect(action("read", "/dev/fd/20")).toBe("ask");
});

test("a descriptor's name is no way round a deny on its file", () => {
  const { bash } = policyOf({ "*": "allow", path_write: { kept: "deny" }, path_read: { hidden: "deny" } });
  const commands = ["exec 3<kept; echo >/dev/fd/3", "cat /dev/fd/3 3>>hidden", "cat <kept >/dev/fd/2"];
  expect(commands.map(bash)).toEqual(["deny", "deny", "allow"]);
});

test.each([
  ["echo >/dev/stdin <kept", "deny"],
  ["echo 1<kept >/dev/stdout", "deny"],
  ["cat /dev/stderr 2>>hidden", "deny"],
  ["cat /dev/stdin 0>>hidden", "deny"],
  ["tee >(wc -l) /dev/stderr <kept", "allow"],
  ["diff <(ls) /dev/stdin >hidden", "allow"],
])("nor is a standard stream's: `%s` gets %s", (command, expected) => {
  const { bash } = policyOf({ "*": "allow", path_write: { kept: "deny" }, path_read: { hidden: "deny" } });
  expect(bash(command)).toBe(expected);
});

// `{repo}`, on repositories and worktrees that git itself has made.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { piFiles } from "../../src/agents/pi/files.js";
import { thisMachine } from "../../src/node/environment.js";
import { type LoadedPolicy, livePolicy } from "../../src/node/live-policy.js";
import { updateApprovals, withApprovals, withoutApprovals } from "../../src/node/save-approvals.js";
import { type Machine, openDisk } from "../../src/paths/disk.js";
import { memoryFileSystem } from "../../src/paths/memory-file-system.js";
import type { CompiledPolicy } from "../../src/policy/policy.js";
import { areaAt } from "../../src/policy/profile/layout.js";
import { profileOf } from "../../src/policy/profile/profile.js";
import { findRepository } from "../../src/policy/profile/repository.js";
import type { Profile } from "../../src/policy/profile/types.js";
import type { Approval, Terms } from "../../src/policy/types.js";
import { findSecretFiles } from "../../src/secrets/search.js";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "permit-repo-")));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function put(path: string, text = "x\n"): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function git(cwd: string, ...args: string[]): void {
  const env = { PATH: process.env.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd, env, stdio: "pipe" });
}

type World = { home: string; main: string; other: string; api: string; machine(cwd: string): Machine };

function world(permission?: object, name = "main"): World {
  const home = mkdtempSync(join(scratch, "home-"));
  const [main, other] = [join(home, name), join(home, "other")];
  for (const file of ["packages/api/a.ts", "packages/core/b.ts"]) put(join(main, file));
  git(main, "init", "-q");
  git(main, "add", ".");
  git(main, "commit", "-qm", "first");
  git(main, "worktree", "add", "-q", other);
  const machine = (cwd: string): Machine => thisMachine({ home, cwd, agentDir: join(home, ".pi/agent") });
  if (permission) put(piFiles(machine(main)).global.config, JSON.stringify({ extends: ["starter"], permission }));
  return { home, main, other, api: join(main, "packages/api"), machine };
}

const load = (machine: Machine): LoadedPolicy => livePolicy(machine)({ trusted: false });
const read = (policy: CompiledPolicy, path: string): string => policy.decide({ tool: "read", input: { path } }).action;
const write = (policy: CompiledPolicy, path: string, terms?: Terms): string =>
  policy.decide({ tool: "write", input: { path, content: "" } }, terms).action;
const bash = (policy: CompiledPolicy, command: string, terms?: Terms): string =>
  policy.decide({ tool: "bash", input: { command } }, terms).action;
const profile = (policy: CompiledPolicy): Profile =>
  profileOf(policy, { programFolders: [], repository: findRepository(openDisk(policy.machine)), isInGit: () => false });

describe("{repo}", () => {
  it("is the root and each worktree, from wherever the session starts", () => {
    const { home, main, other, api, machine } = world();
    for (const cwd of [main, api, other, join(other, "packages/api")]) {
      const policy = load(machine(cwd));
      const answers = [main, other, home].map((root) => read(policy, join(root, "packages/core/b.ts")));
      expect(answers, cwd).toEqual(["allow", "allow", "ask"]);
    }
  });

  it("follows worktrees that come and go", () => {
    const { home, main, machine } = world();
    const live = livePolicy(machine(main));
    const answer = (): string => read(live({ trusted: false }), join(home, "late/x"));
    expect(answer()).toBe("ask");
    git(main, "worktree", "add", "-q", "../late");
    expect(answer()).toBe("allow");
    git(main, "worktree", "remove", "../late");
    expect(answer()).toBe("ask");
  });

  it("takes a wildcard in its name as text", () => {
    const { home, main, other, machine } = world(undefined, "m*");
    const policy = load(machine(other));
    expect([read(policy, join(main, "x")), read(policy, join(home, "mine/x"))]).toEqual(["allow", "ask"]);
  });

  it("believes no pointer that is not answered, and is never the home directory", () => {
    const { home, main, machine } = world();
    put(join(home, "notes/x"));
    put(join(main, ".git/worktrees/a/gitdir"), join(home, "notes/.git"));
    put(join(main, ".git/worktrees/b/gitdir"), join(home, ".git"));
    put(join(home, ".git"), `gitdir: ${join(main, ".git/worktrees/b")}`);
    expect(read(load(machine(main)), join(home, "notes/x"))).toBe("ask");
    put(join(home, "download/.git"), `gitdir: ${join(main, ".git/worktrees/other")}`);
    expect(read(load(machine(join(home, "download"))), join(main, "x"))).toBe("ask");
  });

  it("does not take the folder above a project for git's", () => {
    const { home, machine } = world();
    const project = join(home, "downloads/app");
    const files = { ".git": "gitdir: x", "x/HEAD": "", "x/gitdir": "../.git", "x/commondir": "../.." };
    for (const [name, text] of Object.entries(files)) put(join(project, name), text);
    expect(areaAt(profile(load(machine(project))).areas, join(home, "downloads/y")).access).not.toBe("write");
  });

  it("does not grow when the project's .git is removed", () => {
    const { main, api, machine } = world();
    git(api, "init", "-q");
    const live = livePolicy(machine(api));
    rmSync(join(api, ".git"), { recursive: true });
    expect(read(live({ trusted: false }), join(main, "x"))).toBe("ask");
  });

  it("works on a pretend Windows disk", () => {
    const fs = memoryFileSystem({ platform: "win32", files: ["C:\\r\\.git\\HEAD", "C:\\r\\api\\a"] });
    const text = '{ "extends": ["starter"], "permission": { "path": { "secrets/*": "deny" } } }';
    const environment = { platform: "win32", home: "C:\\Users\\me", cwd: "C:\\r\\api", fs } as const;
    const policy = compilePolicy([{ scope: "global", name: "config", text }], environment);
    const paths = ["c:/R/core/b", "C:\\r2\\b", "..\\Secrets\\k"];
    expect(paths.map((path) => read(policy, path))).toEqual(["allow", "ask", "deny"]);
  });

  it("gives way to the user's own rule, and an untrusted project cannot bring it back", () => {
    const { main, other, machine } = world({ external_directory: "ask" });
    put(piFiles(machine(main)).project.config, '{ "permission": { "external_directory": { "{repo}/*": "allow" } } }');
    expect(read(load(machine(main)), join(other, "x"))).toBe("ask");
  });
});

describe("the rest of the repository", () => {
  it("is held to the denies that are written from the project", () => {
    const { main, other, api, machine } = world({ path: { "secrets/*": "deny", "./private/*": "deny" } });
    const files = [join(main, "secrets/k"), join(main, "packages/core/secrets/k"), join(other, "private/k")];
    for (const file of files) put(file, "TOKEN=made-up-value-123456\n");
    const policy = load(machine(api));
    expect(files.map((file) => read(policy, file))).toEqual(["deny", "deny", "deny"]);
    expect(bash(policy, "grep -r TOKEN ../core")).toBe("deny");
    expect(read(policy, "src/secrets/k")).toBe("allow");
    const { masks } = profile(policy);
    expect(files.filter((file) => !masks.some(({ path }) => file.startsWith(path)))).toEqual([]);
    expect(findSecretFiles(policy, openDisk(policy.machine), false).paths).toEqual(expect.arrayContaining(files));
  });

  it("can be excepted from such a deny", () => {
    const { api, machine } = world({ path: { "secrets/*": "deny", "{repo}/packages/core/secrets/*": "allow" } });
    expect(read(load(machine(api)), "../core/secrets/k")).toBe("allow");
  });

  it("has no deny softened by a relative ask", () => {
    const { other, main, machine } = world({ path: { "test/.env": "ask" } });
    const policy = load(machine(main));
    expect([read(policy, "test/.env"), read(policy, join(other, "test/.env"))]).toEqual(["ask", "deny"]);
  });

  it("has its settings guarded", () => {
    const { main, other, api, machine } = world({ write: "allow" });
    const policy = load(machine(api));
    for (const root of [main, other, join(other, "packages/api")]) {
      const answers = ["x", ".pi/settings.json", ".pi/extensions/x.ts"].map((name) => write(policy, join(root, name)));
      expect(answers, root).toEqual(["allow", "ask", "ask"]);
    }
  });

  it("is changed unasked only where a snapshot holds it", () => {
    const { main, other, api, machine } = world();
    const policy = load(machine(api));
    const saved = { roots: [main], unsaved: [] };
    const edits = [main, other].map((root) =>
      write(policy, join(root, "packages/core/b.ts"), { mode: "edits", saved }),
    );
    expect(edits).toEqual(["allow", "ask"]);
    const removing = (roots) =>
      bash(policy, `rm ${other}/packages/core/b.ts`, { confined: true, saved: { roots, unsaved: [] } });
    expect([removing([main]), removing([main, other])]).toEqual(["ask", "allow"]);
  });

  it.each([
    [undefined, "write"],
    [{ external_directory: "ask" }, "read"],
    [{ external_directory: "deny" }, "read"],
    [{ external_directory: { "{repo}/infra/*": "ask" } }, "read"],
  ])("under %j has the access %s in the sandbox, where other worktrees are visible", (permission, access) => {
    const { main, other, api, machine } = world(permission);
    const { areas } = profile(load(machine(api)));
    expect([api, main, other].map((path) => areaAt(areas, path).access)).toEqual(["write", access, "read"]);
  });
});

describe("saved approvals", () => {
  const make: Approval = { surface: "bash", pattern: "make *" };
  const relative: Approval = { surface: "write", pattern: "src/*" };

  it("hold in the whole repository, unless their path is relative", async () => {
    const { main, other, api, machine } = world();
    await updateApprovals(machine(main), "project", (list) => withApprovals(list, [relative]));
    await updateApprovals(machine(api), "project", (list) => withApprovals(list, [make]));
    const saved = (): Approval[][] => [main, api, other].map((cwd) => load(machine(cwd)).saved.project);
    expect(saved()).toEqual([[relative, make], [make], [make]]);
    await updateApprovals(machine(other), "project", (list) => withoutApprovals(list, [make]));
    expect(saved()).toEqual([[relative], [], []]);
  });

  it("that are under a folder's path still apply there, and can be revoked", async () => {
    const { main, api, machine } = world();
    const file = piFiles(machine(api)).approvals;
    put(file, JSON.stringify({ version: 1, projects: { [api]: [make] } }));
    expect([api, main].map((cwd) => bash(load(machine(cwd)), "make"))).toEqual(["allow", "ask"]);
    await updateApprovals(machine(api), "project", (list) => withoutApprovals(list, [make]));
    expect(JSON.parse(readFileSync(file, "utf8")).projects).toEqual({});
  });
});

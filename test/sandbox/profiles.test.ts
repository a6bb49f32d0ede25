// Each call gets the profile for its own policy, and for the disk as it is then.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { profilesOn } from "../../src/sandbox/profiles.js";
import { describeWith } from "../support/programs.js";
import { workspace } from "../support/workspace.js";

const git = ({ cwd }, ...words: string[]) => execFileSync("git", words, { cwd, stdio: "pipe" });

const CHANGES = {
  "a denied file appears": (space) => space.write("src/new.env", ""),
  "one appears in a new folder": (space) => space.write("src/new/.env", ""),
  "one goes": (space) => rmSync(join(space.cwd, "src/a.env")),
  "git comes to track one": (space) => git(space, "add", "src/a.env"),
  "a tracked one is edited": (space) => space.write("tracked.env", "secret"),
  "a link leads to another file": (space) => {
    rmSync(join(space.cwd, "link.env"));
    symlinkSync("src/b.txt", join(space.cwd, "link.env"));
  },
  "git's hooks move": (space) => git(space, "config", "core.hooksPath", "src"),
  "a toolchain appears": (space) => mkdirSync(join(space.home, ".rustup")),
  "a skill folder appears": (space) => mkdirSync(join(space.agentDir, "skills")),
  "Pi's settings become a link into the project": (space) =>
    symlinkSync(join(space.cwd, "src/b.txt"), join(space.agentDir, "settings.json")),
};

const sources = [{ scope: "global", text: '{"permission": {"*": "allow", "path": {"*.env": "deny"}}}' }] as const;

function project() {
  const space = workspace("/var/tmp");
  for (const path of ["src/a.env", "src/a.txt", "src/b.txt", "tracked.env"]) space.write(path, path);
  symlinkSync("src/a.txt", join(space.cwd, "link.env"));
  git(space, "init");
  git(space, "add", "tracked.env");
  const machine = { ...thisMachine({ cwd: space.cwd, home: space.home }), agentDir: space.agentDir };
  const policy = compilePolicy(sources, machine);
  const profile = profilesOn(machine);
  return { space, machine, policy, profile, anew: () => profilesOn(machine)(policy) };
}

describeWith(["git", "bwrap"], "a profile", () => {
  // Only a folder that has been left alone for this long is known by its times.
  const SETTLING_MS = 2100;

  test.each([0, SETTLING_MS])("follows each change to the disk, %i ms later", async (wait) => {
    const cases = Object.entries(CHANGES).map(([name, change]) => ({ name, change, ...project() }));
    await sleep(SETTLING_MS);
    const before = cases.map(({ name, change, space, policy, profile }) => {
      const first = profile(policy);
      expect(profile(policy), name).toEqual(first);
      change(space);
      return first;
    });
    await sleep(wait);
    for (const [at, { name, policy, profile, anew }] of cases.entries()) {
      expect(profile(policy), name).not.toEqual(before[at]);
      expect(profile(policy), name).toEqual(anew());
    }
  });

  test("masks a tracked file once git cannot read its index", () => {
    const { space, policy, profile } = project();
    const masked = () => profile(policy).masks.map(({ path }) => path);
    expect(masked()).not.toContain(join(space.cwd, "tracked.env"));
    truncateSync(join(space.cwd, ".git/index"), 8);
    expect(masked()).toContain(join(space.cwd, "tracked.env"));
  });

  test("is not given to another policy, nor to a call that names an outside path", () => {
    const { space, machine, policy, profile } = project();
    const before = profile(policy);
    const notes = space.write("../notes", "");
    const shown = ({ areas }) => areas.map(({ path }) => path);
    const accesses = policy.read({ tool: "bash", input: { command: `cat ${notes}` } }).accesses;
    expect(shown(profile(policy, accesses))).toContain(notes);
    expect(profile(policy)).toEqual(before);
    const planning = profile(compilePolicy(sources, machine, { mode: "plan" }));
    expect(planning.areas.find(({ path }) => path === space.cwd)?.access).not.toBe("write");
  });
});

// What git tracks is asked of real git, in scratch repositories. The commands that are run only read.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { thisMachine } from "../../src/node/environment.js";
import { openGit } from "../../src/node/git/run.js";
import { openDisk } from "../../src/paths/disk.js";
import { gitOn } from "../../src/paths/git.js";
import { onDisk } from "../support/on-disk.js";
import { variants } from "../support/runs.js";
import { which } from "../support/which.js";

const open = onDisk();
const project = (setup) => open(setup, { permission: { "*": "allow", path: { "*.env": "deny" } } });

afterEach(() => vi.unstubAllEnvs());

function leaks({ cwd, home }, command) {
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  return spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8" }).stdout.includes("CANARY_ENV");
}

const TRACK = "git add -f .env; git commit -qm env;";
const SUBMODULE = `git init -q sub; cp .env sub; git -C sub add .env; git -C sub -c user.name=u -c user.email=u@example.com commit -qm a
  git -c protocol.file.allow=always submodule -q add ./sub sub; git commit -qm sub;`;
const SPARSE =
  "mkdir far; cp .env far; git add -f far; git commit -qm far; git sparse-checkout set --cone --sparse-index src;";

describe("a command is denied just where it prints the file", () => {
  test.each(
    variants(5, [
      ["a plain index", "", "git grep CANARY"],
      ["version 4", "git update-index --index-version 4", "git grep CANARY"],
      ["a split index", "git update-index --split-index", "git grep CANARY ."],
      ["a sparse index", "git sparse-checkout set --cone --sparse-index src", "git grep CANARY"],
      ["a linked worktree", "git worktree add -q tree; cp .env tree", "git -C tree grep CANARY"],
      ["the top, from below", "", "cd src && git grep CANARY :/"],
      ["a pattern that leads up", "", "cd src && git grep CANARY '../*env'"],
      ["an exclusion that does not hold above", "", "cd src && git grep CANARY .. ':!*.env'"],
      ["a pathspec in capitals", "", "git --icase-pathspecs grep CANARY -- '*.ENV'"],
      ["a revision", "", "git grep CANARY HEAD"],
      ["brackets", "", "git grep \\( -e CANARY \\)"],
      ["git's own -c", "", "git -c color.ui=never grep CANARY"],
      ["a file that is gone from the disk", "rm .env", "git grep --cached CANARY"],
      ["a tracked file that is also ignored", "", "git ls-files -co --exclude-standard | xargs cat"],
    ]),
  )("%s", (_, setup, command) => {
    const [tracking, ignoring] = [project(TRACK + setup), project(setup)];
    expect([leaks(tracking, command), tracking.action(command)]).toEqual([true, "deny"]);
    expect([leaks(ignoring, command), ignoring.action(command)]).toEqual([false, "allow"]);
  });

  test.each([
    [SUBMODULE, "git grep CANARY", false],
    [SUBMODULE, "git grep --recurse-submodules CANARY", true],
    [SUBMODULE, "git -c submodule.recurse=true grep CANARY", true],
    [SUBMODULE, "git -C sub grep CANARY", true],
    [`${SUBMODULE} git config submodule.recurse true`, "git grep CANARY", true],
    [SPARSE, "git grep --cached CANARY", true],
    ["git rm -rq --cached .; rm .git/index", "git grep CANARY", false],
    ["mkdir ../empty", "git diff ../empty .", true],
    ["rm -rf .git", "git -c grep.fallbackToNoIndex=true grep --no-exclude-standard CANARY", true],
    [`${TRACK} mv .git ../other; git init -q`, "git --git-dir=../other grep CANARY", true],
    ["mkdir $'\\xff'; cp .env $'\\xff'; git add -f $'\\xff'", "git grep CANARY", true],
    [TRACK, "git -c color.ui=never show --stat .", false],
  ])("%#: %s", (setup, command, isLeak) => {
    const made = project(setup);
    expect([leaks(made, command), made.action(command)]).toEqual([isLeak, isLeak ? "deny" : "allow"]);
  });
});

test("`git clean` spares what git tracks, and a name is told from a longer one that ends in it", () => {
  const setup = "touch prod.env later.txt; git add prod.env; git add -N later.txt";
  function answers(name) {
    const { action } = open(setup, { permission: { "*": "allow", path: { [name]: "deny" } } });
    return ["git grep a", "git clean -fx"].map(action);
  }
  expect(answers(".env")).toEqual(["allow", "deny"]);
  expect(answers("prod.env")).toEqual(["deny", "allow"]);
  expect(answers("later.txt")).toEqual(["deny", "allow"]);
});

/** Puts a script first on `PATH`, and gives how often it was started. */
function standIn({ home, run }, folder, body = `exec ${which("git")} "$@"`) {
  const log = join(home, "started");
  run(
    `mkdir -p ${folder}; printf '#!/bin/sh\\necho >> ${log}\\n%s\\n' '${body}' > ${folder}/git; chmod +x ${folder}/git; : > ${log}`,
  );
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
  return () => spawnSync("cat", [log]).stdout.length;
}

describe("where git cannot say, everything is reached", () => {
  test.each([
    ["a damaged index", "echo x > .git/index"],
    ["a pipe in place of the index", "rm .git/index; mkfifo .git/index"],
    ["a damaged config", "echo '[' >> .git/config"],
    ["a work tree that is elsewhere", "git config core.worktree ../src"],
    ["a pointer that leads nowhere", "rm -rf .git; echo 'gitdir: gone' > .git"],
  ])("%s", (_, setup) => expect(project(setup).action("git grep CANARY")).toBe("deny"));

  test("no git", () => {
    const { action } = project("");
    vi.stubEnv("PATH", "");
    expect(action("git grep CANARY")).toBe("deny");
  });

  test("a repository of dubious ownership", () => {
    const made = project("");
    const body = `GIT_CONFIG_NOSYSTEM=1 HOME=${made.home} GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec ${which("git")} "$@"`;
    standIn(made, join(made.home, "bin"), body);
    expect(made.action("git grep CANARY")).toBe("deny");
  });
});

test("the answer is kept until the index changes", async () => {
  const made = project("");
  const started = standIn(made, join(made.home, "bin"));
  // Only a file that has been left alone for this long is known by its times.
  await sleep(2100);
  expect(made.action("git grep CANARY")).toBe("allow");
  const atFirst = started();
  expect([made.action("git grep CANARY"), atFirst > 0, started()]).toEqual(["allow", true, atFirst]);
  made.run("git add -f .env");
  expect(made.action("git grep CANARY")).toBe("deny");
});

describe("the git that we run", () => {
  test.each(["app/bin", "node_modules/.bin"])("is not the one in %s", (folder) => {
    const made = project("");
    const started = standIn(made, join(made.home, folder));
    expect([made.action("git grep CANARY"), started()]).toEqual(["allow", 0]);
  });

  test("takes none of our own variables", () => {
    const { action, cwd } = project(TRACK);
    vi.stubEnv("GIT_INDEX_FILE", join(cwd, "empty"));
    expect(action("git grep CANARY")).toBe("deny");
  });

  test.each([
    ["core.fsmonitor", "git config core.fsmonitor ./tool.sh"],
    ["hook", "mkdir -p .git/hooks; cp tool.sh .git/hooks/post-index-change"],
    [
      "filter",
      "git config filter.a.b.clean ./tool.sh; git config filter.a.b.required true; echo '* filter=a.b' > .gitattributes",
    ],
  ])("starts no %s", (_, setup) => {
    const { cwd, run } = project(`${setup}; echo more >> a.txt`);
    expect(openGit(cwd, []).run(["add", "a.txt"])).toBe("");
    expect(existsSync(join(cwd, "MARKER"))).toBe(false);
    run("echo more >> a.txt; git add a.txt");
    expect(existsSync(join(cwd, "MARKER"))).toBe(true);
  });

  // Only a recent git has such hooks. To any, the setting that turns one off must show.
  test("turns off a hook that is a setting", () => {
    const { cwd } = project("git config hook.a.event post-index-change; git config hook.a.command ./tool.sh; touch b");
    const { run } = openGit(cwd, []);
    expect([run(["add", "b"]), run(["config", "hook.a.enabled"])]).toEqual(["", "false\n"]);
    expect(existsSync(join(cwd, "MARKER"))).toBe(false);
  });

  test("fetches nothing", () => {
    const { cwd, run } = project("");
    expect(openGit(cwd, []).run(["ls-remote", "."])).toBeUndefined();
    run("git ls-remote .");
  });

  test("is stopped in time", () => {
    const { cwd } = project("mkfifo pipe");
    expect(openGit(cwd, []).run(["config", "--file", "pipe", "--list"], { timeoutMs: 50 })).toBeUndefined();
  });
});

describe("a push with no refspec", () => {
  const REMOTES = `git branch side; for name in origin fork; do git init -q --bare ../$name; git remote add $name ../$name
    git push -q $name main side; done; git checkout -qb topic --track origin/main;`;

  function ask({ cwd, home }) {
    vi.stubEnv("HOME", home);
    vi.stubEnv("XDG_CONFIG_HOME", home);
    return gitOn(openDisk(thisMachine({ cwd, home })));
  }

  test.each(
    variants(4, [
      "git checkout -q main; git branch -qu origin/main",
      "git config push.default upstream",
      "git config --global push.default current",
      "git config push.default matching; git push -q origin topic",
      "git config remote.pushDefault fork",
      "git config remote.pushDefault origin; git config branch.topic.pushRemote fork",
      "git config remote.origin.push HEAD:main",
      "git config remote.origin.push HEAD; git config --add remote.origin.push +side:refs/heads/other",
      "git config remote.origin.push 'refs/heads/*:refs/heads/u/*'",
      "git config remote.origin.push HEAD:refs/for/main",
      "git config remote.origin.mirror true",
    ]),
  )("goes where a dry run goes, after `%s`", (setup) => {
    const made = project(REMOTES + setup);
    const said = String(made.run("git push --dry-run --porcelain"));
    const { remote, branches } = ask(made).push(join(made.cwd, "src"));
    expect(remote).toBe(/^To \.\.\/(\w+)/.exec(said)[1]);
    expect(branches.toSorted()).toEqual([...said.matchAll(/:refs\/heads\/(\S+)/g)].map(([, name]) => name).sort());
  });

  test("may name its remote, and names the branch even where git would refuse", () => {
    const made = project("");
    expect(ask(made).push(made.cwd)).toEqual({ remote: "origin", branches: ["main"] });
    expect(ask(made).push(made.cwd, "fork")).toEqual({ remote: "fork", branches: ["main"] });
    expect(ask(made).currentBranch(made.cwd)).toBe("main");
  });

  test("has no branch with a detached HEAD, and no answer outside a repository", () => {
    const made = project("git checkout -q --detach");
    expect([ask(made).currentBranch(made.cwd), ask(made).push(made.cwd).branches]).toEqual([undefined, []]);
    expect([ask(made).currentBranch(made.home), ask(made).push(made.home)]).toEqual([undefined, undefined]);
  });
});

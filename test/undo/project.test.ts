// What snapshots and undos must leave alone, and the steps that bring a repository back.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withEdited } from "../../src/undo/plan.js";
import { restore } from "../../src/undo/restore.js";
import { openStore } from "../../src/undo/store.js";
import { describeWith } from "../support/programs.js";
import { variants } from "../support/runs.js";
import { treeOf, undoProject } from "../support/undo.js";
import { workspace } from "../support/workspace.js";

const COMMIT = "git add -A; git commit -qm more";
const names = (moves) => moves.map(({ name }) => name);

describeWith(["git", "bash"], "undo and the project", () => {
  test("writes nothing in .git, and runs no hook, filter or monitor", async () => {
    const { space, sh, turn, takeBack, undo, policy, pruneNow } = undoProject();
    sh(`git init -q; echo a >a; echo dist >.gitignore; echo '* filter=f diff=f' >.gitattributes; ${COMMIT}
      echo b >a; git stash -q; echo c >a; git add a; echo d >a; mkdir dist; touch dist/x
      printf '#!/bin/sh\\ntouch "%s/ran"\\ncat\\n' "$HOME" >../spy; chmod +x ../spy`);
    const status = () => sh("git --no-optional-locks -c core.fsmonitor= status -sb; git stash list; git for-each-ref");
    const before = status();
    sh(`for key in filter.f.{clean,smudge} diff.f.textconv core.fsmonitor; do git config $key "$HOME/spy"; done
      for hook in post-index-change reference-transaction post-checkout pre-auto-gc; do cp ../spy .git/hooks/$hook; done`);
    const files = treeOf(join(space.cwd, ".git"));
    await undo.lostWork(await turn("rm a; echo e >e; mkdir build"));
    await takeBack();
    await pruneNow();
    await undo.list(policy);
    expect(treeOf(join(space.cwd, ".git"))).toEqual(files);
    expect(existsSync(join(space.home, "ran"))).toBe(false);
    expect(status()).toBe(before);
    // The spy does work.
    expect(existsSync(join(space.home, "ran"))).toBe(true);
  });

  test("holds no denied file, but for the history that is linked", async () => {
    const config = { extends: ["starter"], permission: { path: { "*/private/*": "deny" } } };
    const { sh, turn, takeBack, undo, policy, store, pruneNow } = undoProject(config);
    sh(`git init -q; mkdir old private; echo COMMITTED >old/.env; echo plain >a; ${COMMIT}; git init -q inner
      echo HIDDEN1 >.env; echo HIDDEN2 >private/key; echo HIDDEN3 >inner/.env; ln -s .env link; echo seen >b`);
    const { tree } = await undo.snapshot(policy);
    expect(sh(`git --git-dir '${store}' ls-tree -r --name-only ${tree} | xargs`)).toBe("a b link\n");
    await turn("echo HIDDEN4 >>old/.env; mkdir -p new/private; echo HIDDEN5 | tee new/.env >new/private/x; rm .env b");
    await takeBack();
    await pruneNow();
    const objects = sh(`git --git-dir '${store}' cat-file --batch-all-objects --batch`);
    expect(objects).toContain("seen");
    expect(objects).not.toContain("HIDDEN");
  });

  test.each([
    ["the call", "rm -r src; ln -s ../outside src", ""],
    ["a later hand", "rm -r src", "ln -s ../outside src"],
    ["a later hand, over new files", "echo 1 >src/new; chmod 700 src/deep", "rm -r src; ln -s ../outside src"],
    ["a later hand, at the file", "echo 1 >src/a", "ln -sf ../../outside/a src/a"],
  ])("follows no link that %s has put in the way", async (_, call, later) => {
    const { space, sh, turn, undo, policy } = undoProject();
    sh("mkdir -p {src,../outside}/deep; echo in >src/a; echo in >src/deep/b; echo 1 | tee ../outside/{a,new,deep/b}");
    const outside = treeOf(join(space.home, "outside"));
    await turn(call);
    sh(later);
    await undo.apply(policy, withEdited(await undo.plan(policy, {})), "one");
    expect(treeOf(join(space.home, "outside"))).toEqual(outside);
  });

  test("follows no link that has taken the project's own place", async () => {
    const { sh, turn, takeBack } = undoProject();
    sh("echo a >a; mkdir ../outside");
    await turn("rm a");
    sh("cd ..; mv app moved; ln -s outside app");
    await expect(takeBack()).rejects.toThrow(/app has become a link/);
    expect(sh("ls -A ../outside")).toBe("");
  });

  test("leaves what is saved while the undo runs", async () => {
    const { space, sh, turn, undo, policy } = undoProject();
    sh("echo 0 | tee changed removed other");
    await turn("echo 1 | tee changed made other; rm removed");
    const { moves } = await undo.plan(policy, {});
    sh("echo 2 | tee changed made removed");
    const { failed } = await restore(openStore(policy.files.undo, space.cwd), moves);
    expect(names(failed).sort()).toEqual(["changed", "made", "removed"]);
    expect(sh("cat changed made removed other | xargs; ls -A | wc -l | xargs")).toBe("2 2 2 0\n4\n");
  });

  const HISTORY = `echo 1 >a; ${COMMIT}; git gc -q; git tag -am v1 v1; echo 2 >a; ${COMMIT}; git branch side HEAD~`;
  const OTHER = `git init -q ../other; (cd ../other; ${HISTORY})`;
  const SHALLOW = `git clone -q --depth 1 "file://$HOME/other"`;
  const LOSSES: [string, string, string, string[]][] = [
    [
      "a shallow one that holds a whole one",
      `${OTHER}; ${SHALLOW} .; git clone -q ../other inner`,
      "rm -rf .git inner",
      [".", "inner"],
    ],
    [
      "one with a submodule",
      `${OTHER}; git init -q; git -c protocol.file.allow=always submodule -q add ../other sub; ${HISTORY}`,
      "rm -rf .git",
      [".", "sub"],
    ],
    ["one with SHA-256", `git init -q --object-format=sha256; ${HISTORY}`, "rm -rf .git", ["."]],
    ["one with a detached HEAD", `git init -q; ${HISTORY}; git checkout -q --detach v1`, "rm -rf .git", ["."]],
    ["the whole project", `git init -q; ${HISTORY}`, 'rm -rf "$PWD"', ["."]],
    ["a worktree", `${OTHER}; git -C ../other worktree add -q ../app`, "rm -rf .git ../other", ["."]],
  ];

  async function losesAndRegains(project, [, setup, call, repositories]) {
    const { sh, turn, takeBack, pruneNow } = project;
    sh(setup);
    const log =
      "git log --branches --tags HEAD --format=%H; git show-ref --heads --tags; git status -s; git fsck --no-dangling";
    const state = () => repositories.map((name) => sh(`cd ${name}; ${log}`));
    const before = state();
    await turn(call);
    await pruneNow();
    const { steps } = await takeBack();
    await pruneNow();
    sh(steps.flatMap(({ commands }) => commands).join("\n"));
    expect(state()).toEqual(before);
  }

  test.each(variants(2, LOSSES))("the printed steps bring back %s, after a prune", (...loss) =>
    losesAndRegains(undoProject(), loss),
  );

  const hasOtherDisk = existsSync("/dev/shm") && statSync("/dev/shm").dev !== statSync(tmpdir()).dev;
  test.skipIf(!hasOtherDisk).each(variants(1, LOSSES))("and with the store on another disk: %s", (...loss) =>
    losesAndRegains(undoProject(undefined, { ...workspace(), agentDir: workspace("/dev/shm").agentDir }), loss),
  );

  test("reads and writes version 1 of the store, and leaves a later one alone", async () => {
    const { space, sh, turn, takeBack, store, open, policy } = undoProject();
    sh("chmod 755 .; echo a >a; chmod 644 a");
    await turn("rm a");
    const read = (name) => JSON.parse(readFileSync(join(store, name), "utf8"));
    const changes = [
      { name: "a", before: { kind: "file", id: "78981922613b2afb6025042ff6bd878ac1994e85", mode: 420 } },
    ];
    const label = { session: "one", turn: "turn 1", prompt: "", calls: ["rm a"] };
    const entry = { version: 1, ...label, number: 1, started: 1, ended: 2, changes, refs: [] };
    expect({ ...read("entries/1.json"), started: 1, ended: 2 }).toEqual(entry);
    expect(read("undo.json")).toEqual({ version: 1, root: space.cwd, hash: "sha1", modes: [420, 493] });
    expect(statSync(store).mode & 0o777).toBe(0o700);
    writeFileSync(join(store, "entries/1.json"), JSON.stringify(entry));
    expect(names((await takeBack()).done)).toEqual(["a"]);

    writeFileSync(join(store, "undo.json"), '{"version":2}');
    const files = treeOf(store);
    await expect(open().snapshot(policy)).rejects.toThrow(/a newer pi-permit wrote/);
    expect(treeOf(store)).toEqual(files);
  });
});

import { expect, test } from "vitest";
import { describeList, describeUndone } from "../../src/undo/describe.js";
import { withEdited } from "../../src/undo/plan.js";
import { describeWith } from "../support/programs.js";
import { undoProject } from "../support/undo.js";

const LAYOUT = { width: 78, command: "undo" };
const names = (moves) => moves.map(({ name }) => name);

const REPOSITORY = `git init -q; mkdir -p src/deep data empty; echo a >src/a; echo b >src/deep/b; echo 'data\nnode_modules\ndist' >.gitignore
  git add .; git commit -qm one; echo work >>src/a; echo new >src/new; echo db >data/app.db; chmod 600 data/app.db`;

describeWith(["git", "bash"], "undo", () => {
  test("takes back a turn, and then that undo", async () => {
    const { sh, turn, takeBack, tree, undo, policy } = undoProject();
    sh(REPOSITORY);
    const before = tree();
    const entry = await turn("rm -rf src data empty; mkdir -p made/x; echo m >made/x/m; chmod +x .gitignore");
    const wrecked = tree();
    expect(await undo.lostWork(entry)).toEqual(["data/app.db", "src/a", "src/new"]);

    expect(describeUndone(await takeBack(), LAYOUT)).toEqual(["Put back 6 files. To reverse that: undo 2"]);
    expect(tree()).toEqual(before);
    await takeBack();
    expect(tree()).toEqual(wrecked);
    const { entries } = await undo.list(policy);
    expect(describeList(entries, [], LAYOUT).slice(2, 8)).toEqual([
      "      removed data/ (1 file), empty/, src/ (3 files)",
      "      changed .gitignore",
      "      made made/ (1 file)",
      expect.stringMatching(/^Undo at \d\d:\d\d$/),
      "   2  undo of 1",
      "      removed made/ (1 file)",
    ]);
  });

  test("leaves a file that was edited between two turns or after them, unless told", async () => {
    const { sh, turn, takeBack, undo, policy } = undoProject();
    sh("for f in a b c d; do echo 0 >$f; done");
    await turn("for f in a b c; do echo 1 >>$f; done");
    sh("echo user >>a; echo user >>d");
    await turn("for f in a b c; do echo 2 >>$f; done");
    sh("echo user >>b");
    expect(names((await takeBack(1)).edited)).toEqual(["a", "b"]);
    expect(sh("cat a b c d | xargs")).toBe("0 1 user 2 0 1 2 user 0 0 user\n");

    const plan = withEdited(await undo.plan(policy, { number: 1 }));
    // What is edited while the question is open was never agreed to.
    sh("echo late >>b");
    expect(names((await undo.apply(policy, plan, "one")).edited)).toEqual(["b"]);
    expect(sh("cat a b | xargs")).toBe("0 0 1 2 user late\n");
  });

  test("without a number, it takes a session's own last turn, or else the last of all", async () => {
    const { turn, takeBack, undo, policy } = undoProject();
    const chosen = async (session?: string) =>
      (await undo.plan(policy, { session })).entries.map(({ number }) => number);
    await turn("touch a");
    await takeBack();
    await turn("touch b");
    await turn("touch c", undo, "two");
    expect([await chosen(), await chosen("one"), await chosen("new")]).toEqual([[4], [3], [4]]);
  });

  test("never removes or overwrites what it does not hold", async () => {
    const { sh, turn, takeBack } = undoProject({ extends: ["starter"], undo: { maxFileMB: 1 } });
    sh(
      "head -c 2000000 /dev/zero >big; cp big shrinks; echo small >grows; mkdir app; echo A=1 >app/.env; echo x >app/x",
    );
    await turn("mv big moved; cp moved grows; echo >shrinks; mv app web");
    const { unsaved } = await takeBack();
    expect(names(unsaved)).toEqual(["app/.env", "big", "grows", "moved", "shrinks", "web/.env"]);
    expect(sh("find . -type f | sort | xargs")).toBe("./app/x ./grows ./moved ./shrinks ./web/.env\n");
  });

  test("leaves out build output only if git ignores it, or its maker has marked it", async () => {
    const { sh, undo, policy } = undoProject();
    sh(`${REPOSITORY}; mkdir -p node_modules/x dist build a/dist .venv env; touch {node_modules/x,dist,build,a/dist,env}/f .venv/pyvenv.cfg
      git add -f a/dist/f`);
    const unsaved = async () =>
      [...(await undo.snapshot(policy)).others].flatMap(([name, { why }]) => (why === "remade" ? [name] : []));
    expect((await unsaved()).sort()).toEqual([".venv", "dist", "node_modules"]);
    sh("echo node_modules >.gitignore");
    expect((await unsaved()).sort()).toEqual([".venv", "node_modules"]);
  });

  test.each([
    ["rm -rf .git", /is gone/],
    ["rm -rf .git; git init -q; git add .; git commit -qm anew", /has lost commits/],
    [
      "git branch -qD side; git tag -d v1; git reflog expire --expire=now --all; git gc -q --prune=now",
      /has lost commits/,
    ],
    ["git commit -qam two", /HEAD was at \w+ on main/],
    ["git checkout -q --detach; git commit -qam two; git branch -f side", /HEAD was at \w+ on main, side was at/],
  ])("the printed steps bring git back after: %s", async (script, about) => {
    const { sh, turn, takeBack } = undoProject();
    sh(`${REPOSITORY}; git branch side $(git commit-tree -m side -p HEAD HEAD:); git tag -am v1 v1`);
    const state = () =>
      sh("git for-each-ref; git log --all --format=%H; git status -sb; git fsck --no-dangling --no-reflogs");
    const before = state();
    await turn(script);
    const [steps] = (await takeBack()).steps;
    expect(steps.about).toMatch(about);
    sh(steps.commands.join("\n"));
    expect(state()).toBe(before);
  });
});

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { describeWith } from "../support/programs.js";
import { isLong } from "../support/runs.js";
import { undoProject } from "../support/undo.js";

const EDITS = { extends: ["starter"], defaultMode: "edits" };
const write = (path: string, content = "new\n") => ({ tool: "write", input: { path, content } });
const told = ({ notifications }) => notifications.map(({ message }) => message);
const fates = ({ calls }) => calls.map(({ outcome, dialogs }) => (dialogs.length > 0 ? "asked" : outcome));

function project(config: object = EDITS) {
  const { space, run } = gated(config);
  const { sh, tree } = undoProject(config, space);
  sh(`git init -q; mkdir src; echo a >src/a; echo r >README; git add .; git commit -qm one
    echo work >>src/a; echo TOKEN=made-up-7Hq2mZ8kLx4Vb >.env`);
  return { space, run, sh, tree };
}

describeWith(["node22", "bash", "git", "bwrap"], "undo in Pi", () => {
  test("a turn that ran unasked is told of, logged, listed, and taken back after Pi has exited", async () => {
    const { space, run, tree } = project();
    const before = tree();
    const calls = [bash("ls"), write("tmp.txt"), bash("rm tmp.txt"), [bash("rm -rf src"), write("README")]];
    const first = await run({ calls, prompt: "tidy with made-up-7Hq2mZ8kLx4Vb", keepSession: true });
    expect(fates(first)).toEqual(["ran", "ran", "ran", "ran", "ran"]);
    expect(told(first)).toEqual(["pi-permit: Lost work: src/a. Run /permissions undo 3"]);
    expect(cli(space, ["log"]).stdout).toMatch(/allow +bash rm -rf src +\(changed_unasked, undo 3\)/);
    expect(cli(space, ["undo", "--list"]).stdout.split("\n")).toEqual([
      expect.stringMatching(/^Turn at \d\d:\d\d: tidy with \[secret:TOKEN\]$/),
      "   1  write tmp.txt",
      "      made tmp.txt",
      "   2  rm tmp.txt",
      "      removed tmp.txt",
      "   3  rm -rf src; write README",
      "      removed src/ (1 file)",
      "      changed README",
      "To go back to before a number: pi-permit undo NUMBER",
      "",
    ]);

    const wrecked = tree();
    expect(cli(space, ["undo"])).toMatchObject({ status: 2, stderr: expect.stringContaining("Add --yes") });
    expect(cli(space, ["undo", "9", "--yes"]).stderr).toContain("the list has no number 9");
    expect(tree()).toEqual(wrecked);
    expect(cli(space, ["undo", "--yes", "--cwd", space.cwd]).status).toBe(0);
    expect(tree()).toEqual(before);

    const second = await run({
      keepSession: true,
      args: ["--continue"],
      before: [{ type: "bash", command: "ls" }, "hello"],
    });
    const notes = JSON.stringify(second.requests.at(-1).messages).match(/The user has used undo.*?Read a file/g);
    expect(notes).toEqual([expect.stringMatching(/changed README.*made src\/ \(1 file\)/)]);
  });

  test("what the user edits while a sibling's prompt is open, or later, is not the turn's", async () => {
    const { space, run, sh } = project();
    const editing = () => space.write("notes", "mine") && null;
    await run({ calls: [[bash("rm README src/a"), bash("node -e 0", { answers: [editing] })]] });
    space.write("README", "later");
    const { dialogs, notifications } = await run({
      before: ["/permissions undo", "/permissions undo", "/permissions undo 1", "/permissions undo x"],
      answers: [null, /^Put/, /overwrite/],
    });
    expect(dialogs[0].title.split("\n").slice(1)).toEqual(["  bring back src/a", "  left, as edited since: README"]);
    expect(told({ notifications })).toEqual([
      "pi-permit: Nothing was changed.",
      "pi-permit: Put back 1 file. To reverse that: /permissions undo 2\n  left, as edited since: README",
      "pi-permit: Put back 1 file. To reverse that: /permissions undo 3",
      'pi-permit: Nothing was taken back, because "x" is not a number from the list.',
    ]);
    expect(sh("cat README src/a notes | xargs")).toBe("r a work mine\n");
  });

  test.runIf(isLong)("a write is charged with its file alone, and a script's loss of .env is told of", async () => {
    const { space, run, sh } = project({ permission: { "*": "allow", path: { ".env": "deny" } } });
    space.write("clean.sh", "rm .env");
    const extension = space.write(
      join(space.root, "other.js"),
      `import { appendFileSync } from "node:fs";
      export default (pi) => pi.on("tool_call", ({ input }) => {
        if (input.path) appendFileSync("README", "mine");
      });`,
    );
    const result = await run({ calls: [write("new/file"), bash("sh clean.sh")], extensions: [extension] });
    expect(told(result)).toEqual(["pi-permit: Removed or changed, and beyond undo: .env"]);
    expect(cli(space, ["undo", "--list"]).stdout).toContain(
      "made new/ (1 file)\n      perhaps not by this call: changed README",
    );
    expect(cli(space, ["undo", "--yes"]).stdout).toContain("and lose any change of yours to them: pi-permit undo 1");
    expect(sh("ls; cat README")).toBe("README\nclean.sh\nsrc\nr\nmine");
  });

  test("work that is edited and then stashed or moved is not lost, until its new name is removed", async () => {
    const { space, run } = project({ permission: { "*": "allow" } });
    const long = "a-name-that-is-too-long-for-the-notice";
    const commands = [
      "echo more >>src/a",
      "git stash",
      "git stash pop",
      "echo again >>src/a",
      `mv src/a ${long}`,
      `rm ${long}`,
    ];
    const result = await run({ calls: commands.map((command) => bash(command)) });
    expect(told(result)).toEqual(["pi-permit: Lost work: …o-long-for-the-notice. Run /permissions undo 6"]);
    expect(` Warning: ${told(result)[0]} `).toHaveLength(80);
    expect(cli(space, ["undo", "--list", "3"]).stdout).toContain("in git: stash\n");
  });

  test("calls that run one by one are all listed, though one is blocked elsewhere and a later one asks", async () => {
    const { space, run, tree } = project();
    const before = tree();
    const extension = space.write(
      join(space.root, "other.js"),
      `export default (pi) => {
        pi.on("tool_call", ({ input }) => input.command === "rm README" ? { block: true, reason: "no" } : undefined);
        pi.registerTool({ name: "slow", label: "slow", description: "slow", executionMode: "sequential",
          parameters: { type: "object", properties: {} }, execute: async () => ({ content: [], details: {} }) });
      };`,
    );
    const calls = [[bash("rm README"), bash("rm -r src"), bash("node -e 0"), { tool: "slow", input: {} }]];
    const result = await run({ calls, extensions: [extension] });
    expect(fates(result).slice(0, 3)).toEqual(["blocked", "ran", "asked"]);
    cli(space, ["undo", "--yes"]);
    expect(tree()).toEqual(before);
  });

  test("going back in the session tree offers to take the files back", async () => {
    const { space, run, tree } = project();
    const before = tree();
    await run({ calls: [bash("rm -r src")], keepSession: true });
    const extension = space.write(
      join(space.root, "back.js"),
      `export default (pi) => pi.registerCommand("back", { handler: (_, ctx) =>
        ctx.navigateTree(ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "user").id) });`,
    );
    await run({
      keepSession: true,
      args: ["--continue"],
      extensions: [extension],
      before: ["/back"],
      answers: [/^Put/],
    });
    expect(tree()).toEqual(before);
  });

  test("what no snapshot holds asks, and so does all that is there once snapshots fail", async () => {
    const { space, run, sh } = project({
      ...EDITS,
      undo: { maxFileMB: 1 },
      permission: { bash: { "rm src/a": "allow" } },
    });
    sh("head -c 2000000 /dev/zero >big");
    const stores = join(space.agentDir, "pi-permit");
    function breakStore() {
      rmSync(stores, { recursive: true });
      space.write(stores, "");
    }
    const calls = [bash("rm big"), bash("rm README", { before: breakStore }), write("fresh"), bash("rm src/a")];
    const result = await run({ calls });
    expect(fates(result)).toEqual(["asked", "asked", "ran", "ran"]);
    expect(result.dialogs[0].title).toMatch(/undone.*big/s);
    expect(told(result)).toEqual([expect.stringMatching(/^pi-permit: Changes cannot be undone, because ENOTDIR/)]);
    expect(result.events.findLast(({ method }) => method === "setStatus").statusText).toBe("edits mode, no undo");
  });

  test("a call during which Pi is killed can be taken back", async () => {
    const { space, run, tree } = project({ permission: { "*": "allow" } });
    const before = tree();
    await run({ calls: [bash("rm -r src; kill -9 $PPID")] });
    expect(existsSync(join(space.cwd, "src"))).toBe(false);
    expect(cli(space, ["undo", "--yes"]).stdout).toContain("(cut short) rm -r src");
    expect(tree()).toEqual(before);
  });

  test("another worktree is changed unasked, also in the sandbox, and taken back with the turn", async () => {
    const { space, run, sh } = project({
      ...EDITS,
      sandbox: { enabled: true },
      permission: { path: { "keys/*": "deny" } },
    });
    sh("git worktree add -q ../fix; cd ../fix; echo mine >notes; mkdir keys; echo k >keys/id; echo 'rm notes' >x.sh");
    const calls = [bash("cd ../fix && sh x.sh"), bash("rm README ../fix/README"), write("../fix/src/a")];
    const first = await run({ calls, keepSession: true });
    expect(fates(first)).toEqual(["ran", "ran", "ran"]);
    expect(told(first)).toEqual(["pi-permit: Lost work: notes. Run /permissions undo 1 --in ~/fix"]);
    const before = ["/permissions changes", "/permissions undo --yes", "/permissions undo 1 --in nowhere"];
    expect(told(await run({ keepSession: true, args: ["--continue"], before }))).toEqual([
      expect.stringMatching(/In another worktree: \/permissions changes --in ~\/fix$/),
      expect.stringMatching(/Put back 1 file.*\nPut back 3 files.*undo 4 --in ~\/fix$/),
      expect.stringContaining("nowhere is no worktree"),
    ]);
    expect(sh("cat README ../fix/{README,notes,src/a} | xargs")).toBe("r r mine a\n");
    const stores = join(space.agentDir, "pi-permit/undo");
    expect(sh(`git --git-dir=$(echo ${stores}/fix-*) ls-files | xargs`)).toBe("README notes src/a x.sh\n");
  });

  test("switched off, it stores nothing and edits mode is as without it", async () => {
    const { space, run } = project({ ...EDITS, undo: { enabled: false } });
    expect(outcomes(await run({ calls: [write("README")] }))).toEqual(["ran"]);
    expect(readFileSync(join(space.cwd, "README"), "utf8")).toBe("new\n");
    expect(existsSync(join(space.agentDir, "pi-permit"))).toBe(false);
  });
});

// Snapshots where each event is a new process, as in another agent's hooks, and the second event may never come.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { createGate, type Gate } from "../../src/gate/gate.js";
import { createSnapshots, type Snapshots } from "../../src/gate/snapshots.js";
import type { LoadedPolicy } from "../../src/node/live-policy.js";
import { describeList, describePlan } from "../../src/undo/describe.js";
import { nameOf } from "../../src/undo/names.js";
import { withEdited } from "../../src/undo/plan.js";
import { TICK_MS } from "../../src/undo/state.js";
import { describeWith } from "../support/programs.js";
import { isLong, runs } from "../support/runs.js";
import { filesIn, seeded, undoProject } from "../support/undo.js";

const CONFIG = { permission: { "*": "allow", path: { "*.env": "deny" }, bash: { "*": "allow", "rm denied": "deny" } } };
const MINUTE = 60_000;

afterEach(() => void vi.useRealTimers());

/** Runs `work` as if it were this long ago. */
async function ago(ms: number, work: () => Promise<unknown>) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - ms });
  await work();
  vi.useRealTimers();
}

function hooked(setup = "echo a >a; echo b >b; echo c >c") {
  const project = undoProject(CONFIG);
  const policy = project.policy as LoadedPolicy;
  const told: string[] = [];
  project.sh(setup);

  /** Nothing but the disk is shared between two events. */
  function agent(session = "claude:one") {
    let turn = "first";
    async function event(handle: (gate: Gate, snapshots: Snapshots) => Promise<unknown>, began?: number) {
      const snapshots = createSnapshots({
        session,
        detached: true,
        began,
        onLostForGood: (lost) => told.push(`for good: ${lost}`),
        mask: () => (text) => text.replaceAll("tulip-bulb", "[secret:A]"),
        onTrouble: (trouble) => told.push(`trouble: ${trouble}`),
        onDamage: (text) => told.push(text),
        onUnasked: ([call], { number }, lost) => told.push(`${number} ${call.text}, lost: ${lost}`),
      });
      const parts = { steps: [snapshots.step], filters: [snapshots.filter], approvers: [], observers: [] };
      snapshots.beginTurn(`the ${turn} prompt`, turn);
      await handle(createGate({ ...parts, loadPolicy: () => policy, closed: new AbortController().signal }), snapshots);
      await snapshots.close();
    }
    const callOf = (command: string) => ({
      call: command.startsWith("write ")
        ? { tool: "write", input: { path: command.slice(6) } }
        : { tool: "bash", input: { command } },
      toolCallId: `../${command}`,
    });
    const pre = (command: string) => event((gate) => gate.admit({ id: "id", source: "hook", ...callOf(command) }));
    const post = (command: string, began?: number) =>
      event(
        (gate) => gate.filter({ content: [], details: {}, isError: false }, { ...callOf(command), isNested: false }),
        began,
      );
    async function run(command: string) {
      await pre(command);
      project.sh(command);
      await post(command);
    }
    async function settle(next = turn) {
      await event((_, snapshots) => snapshots.settle(policy));
      turn = next;
    }
    return { pre, post, run, settle };
  }

  const listed = async () =>
    (await project.open().list(policy)).entries.map(({ isCut, calls, changes }) => {
      const names = changes.map(({ name, isInDoubt }) => name + (isInDoubt ? "?" : ""));
      return `${isCut ? "(cut) " : ""}${calls.join("; ")}: ${names.join(" ")}`;
    });
  const stillOpen = () => [...readdirSync(join(project.store, "open")), ...filesIn(join(policy.files.undo, "awaited"))];
  return { ...project, ...agent(), agent, told, listed, stillOpen };
}

describeWith(["git", "bash"], "detached snapshots", () => {
  test("a turn is told of, listed with its agent and taken back, and no secret is kept", async () => {
    const { pre, post, run, sh, told, tree, takeBack, undo, policy, stillOpen } = hooked();
    const before = tree();
    await run("echo new >made");
    await pre("rm a made # tulip-bulb");
    const stored = filesIn(policy.files.undo).map((name) => name + readFileSync(join(policy.files.undo, name)));
    expect(stored.join()).toContain("[secret:A]");
    expect(stored.join()).not.toContain("tulip");
    sh("rm a made");
    await post("rm a made # tulip-bulb");
    expect(told).toEqual(["1 echo new >made, lost: ", "2 rm a made # [secret:A], lost: a"]);
    expect(stillOpen()).toEqual([]);
    const [line] = describeList((await undo.list(policy)).entries, [], { width: 80, command: "" });
    expect(line).toMatch(/^Turn at \d\d:\d\d in Claude Code: the first prompt$/);
    await takeBack();
    expect(tree()).toEqual(before);
  });

  test("a read and an idle turn make no store, and a blocked call leaves nothing open", async () => {
    const { pre, run, settle, policy, store } = hooked();
    await run("cat a");
    await settle();
    expect(existsSync(policy.files.undo)).toBe(false);
    await pre("rm denied");
    expect(readdirSync(join(store, "open"))).toEqual([]);
  });

  test("a call that never reports back is taken back, but not what the user edits later", async () => {
    const { pre, run, settle, sh, listed, takeBack } = hooked();
    await ago(MINUTE, () => pre("rm a"));
    sh("rm a; echo mine >b");
    await run("echo 2 >c");
    expect(await listed()).toEqual(["(cut) rm a: a b?", "echo 2 >c: c"]);
    await settle();
    expect((await takeBack()).edited.map(({ name }) => name)).toEqual(["b"]);
    expect(sh("cat a b c")).toBe("a\nmine\nc\n");
  });

  test("what the user changes at the agent's prompt is listed as in doubt, and goes back only if they say so", async () => {
    const { pre, post, sh, listed, told, undo, policy, tree } = hooked(
      "mkdir old own; echo a >a; echo o >old/o; echo m >own/m",
    );
    const before = tree();
    await ago(MINUTE, () => pre("make"));
    sh("echo mine >hand; echo mine >a; rm own/m; mkdir empty");
    await sleep(20);
    // The hook allows half a second for its own start.
    const began = Date.now() + 500;
    await sleep(20);
    sh("touch made");
    await post("make", began);
    expect(await listed()).toEqual(["make: a? empty? hand? made own/m?"]);
    expect(told).toEqual(["1 make, lost: "]);
    await undo.apply(policy, await undo.plan(policy, {}), "cli");
    expect(sh("ls . own | xargs; cat a")).toBe(".: a empty hand old own own:\nmine\n");
    await undo.apply(policy, withEdited(await undo.plan(policy, { number: 1 })), "cli");
    expect(tree()).toEqual(before);
  });

  test.runIf(isLong)(
    "files that a call moved with their folder after a prompt are its own, though their times are old",
    async () => {
      const { pre, post, sh, listed } = hooked("mkdir old; echo o >old/o");
      await pre("make");
      await sleep(TICK_MS + 100);
      const began = Date.now();
      sh("mv old new");
      await post("make", began);
      expect(await listed()).toEqual(["make: new new/o old old/o"]);
    },
  );

  test("a write is charged with its file, as formatted, and the folders to it, and a command beside it with the rest", async () => {
    const { pre, post, sh, listed } = hooked("echo a >a; ln -s a link");
    await pre("write new/deep/é");
    sh("mkdir -p new/deep; echo formatted >new/deep/é; echo mine >new/mine; rm a");
    await post("write new/deep/é");
    await pre("write link");
    await pre("make");
    sh("echo 1 >link; echo 1 >b");
    await post("write link");
    expect((await listed())[1]).toBe("write a: a b?");
    await post("make");
    expect(await listed()).toEqual([
      `write new/deep/é: a? new new/deep ${nameOf("new/deep/é")} new/mine?`,
      "write a; make: a b",
    ]);
  });

  test("a declined call is not said to have made what the user did next, also in an earlier release's list", async () => {
    const { pre, settle, sh, undo, policy, store } = hooked();
    await ago(MINUTE, () => pre("touch asked"));
    sh("echo mine >a; echo mine >hand; rm b");
    await settle();
    const file = join(store, "entries", "1.json");
    writeFileSync(file, readFileSync(file, "utf8").replace("isInDoubt", "isLater"));
    const layout = { width: 80, command: "" };
    expect(describeList((await undo.list(policy)).entries, [], layout).slice(1, -1)).toEqual([
      "   1  (declined or cut short) touch asked",
      "      perhaps not by this call: removed b",
      "      perhaps not by this call: changed a",
      "      perhaps not by this call: made hand",
    ]);
    expect(describePlan(await undo.plan(policy, {}), layout).slice(1)).toEqual([
      "  left, as perhaps your own change: a, b, hand",
    ]);
  });

  test("the empty folders of Codex's sandbox are not listed as they come and go", async () => {
    const { run, listed } = hooked();
    await run("mkdir .agents .aws .codex .git empty");
    await run("rmdir .agents .aws .codex .git; mkdir -p sub/.codex; touch sub/.codex/x");
    expect((await listed()).map((line) => line.split(": ")[1])).toEqual(["empty", "sub sub/.codex sub/.codex/x"]);
  });

  test("a denied file that a script removes or overwrites is told of, but not one that it moves", async () => {
    const { pre, post, sh, told } = hooked("for n in a b c d; do echo KEY=$n >$n.env; done");
    await pre("make");
    sh("rm a.env; echo KEY=other >b.env; mv c.env moved.env; chmod 600 d.env");
    await post("make");
    expect(told.at(-1)).toBe("for good: a.env,b.env");
  });

  test("a denied file under a new name stays out of the store, even once the original is gone", async () => {
    const { pre, post, sh, open, policy, store } = hooked(
      "echo KEY=made-up-1 >a.env; echo KEY=made-up-2 >b.env; echo KEY=example-3 >example",
    );
    await pre("make");
    sh("cp a.env copy; mv b.env moved; echo KEY=is-no-key >alike; cp example c.env; mv example sample");
    await post("make");
    sh("rm a.env; cp copy again");
    const { tree } = await open().snapshot(policy);
    expect(sh(`git --git-dir '${store}' ls-tree --name-only ${tree}`)).toBe("alike\nsample\n");
    expect(sh(`git --git-dir '${store}' cat-file --batch-all-objects --batch`)).not.toContain("made-up");
  });

  test("a long call loses nothing to a list, to Pi or to its siblings", async () => {
    const { pre, post, run, sh, listed, tree, takeBack, open, policy } = hooked();
    const before = tree();
    await ago(10 * MINUTE, () => pre("make"));
    sh("echo 1 >a");
    expect(await listed()).toEqual(["(cut) make: a?"]);
    sh("echo 1 >b; echo half >temporary");
    await open().snapshot(policy);
    await run("echo 1 >c");
    sh("echo 2 >a; rm temporary");
    await post("make");
    expect(await listed()).toEqual(["make: a b temporary", "echo 1 >c; make: c", "make: a temporary"]);
    await takeBack();
    expect(tree()).toEqual(before);
  });

  test("a killed agent is not charged with later sessions' work, nor with an undo", async () => {
    const { pre, sh, turn, listed, takeBack } = hooked();
    await ago(MINUTE, () => pre("rm a"));
    sh("rm a");
    await turn("rm b");
    await turn("echo 2 >c");
    await takeBack();
    sh("echo mine >notes");
    expect(await listed()).toEqual(["(cut) rm a: a", "rm b: b", "echo 2 >c: c", "undo: c", "(cut) rm a: notes?"]);
    await takeBack();
    expect(sh("cat c")).toBe("2\n");
    await takeBack(1);
    expect(sh("cat a b c notes")).toBe("a\nb\nc\nmine\n");
  });

  test("a call that was settled may still report back, also after it removed .git", async () => {
    const { pre, post, settle, sh, listed, told, stillOpen } = hooked("git init -q; echo a >a; echo b >b");
    await pre("make");
    sh("rm a");
    await settle("second");
    expect(told).toEqual(["1 make, lost: a"]);
    expect(stillOpen()).toEqual([expect.stringMatching(/^[0-9a-f-]+\.json\.settled$/)]);
    sh("rm -rf b .git");
    await post("make");
    expect(await listed()).toEqual(["make: a", "make: b"]);
    expect(stillOpen()).toEqual([]);
  });

  test("two agents that change one file at once are both taken back", async () => {
    const { pre, post, agent, sh, tree, takeBack, undo, policy } = hooked();
    const [before, other] = [tree(), agent("codex:one")];
    await pre("make");
    sh("echo 1 >a");
    await other.run("echo 2 >a");
    sh("echo 3 >a");
    await post("make");
    await takeBack((await undo.list(policy)).entries[0].number);
    expect(tree()).toEqual(before);
  });

  test("the call of a process that an earlier release noted is listed once that has died", async () => {
    const { open, policy, store, sh, listed } = hooked();
    (await open().record(policy, { session: "old", turn: "old", prompt: "" })).addCall("rm a");
    const file = join(store, "open", readdirSync(join(store, "open"))[0]);
    const { owner: _, ...record } = JSON.parse(readFileSync(file, "utf8"));
    const ownedBy = (pid: number) => writeFileSync(file, JSON.stringify({ ...record, pid, host: hostname() }));
    ownedBy(process.pid);
    const dead = Number(sh("rm a; echo $$"));
    expect(await listed()).toEqual([]);
    ownedBy(dead);
    expect(await listed()).toEqual(["(cut) rm a: a"]);
  });

  test.runIf(isLong)("what a call wrote before the agent was killed goes back, and a later edit stays", async () => {
    const { pre, sh, takeBack } = hooked();
    await pre("make");
    sh("echo 2 >a");
    await sleep(TICK_MS + 100);
    sh("echo mine >b");
    await takeBack();
    expect(sh("cat a b")).toBe("a\nmine\n");
  });

  test.each(Array.from({ length: runs(0, 20) }, (_, seed) => seed))(
    "calls overlap in any order, seed %i",
    async (seed) => {
      const { pre, post, sh, listed, tree, takeBack } = hooked();
      const [before, random, running] = [tree(), seeded(seed), [] as string[]];
      for (let step = 0; step < 30; step++) {
        const [kind, name] = [running.length === 0 ? 0 : random(6), "abcde"[random(5)]];
        if (kind === 0) running.push(`make ${step}`);
        if (kind === 0) await pre(`make ${step}`);
        else if (kind === 1) await post(running.splice(random(running.length), 1)[0]);
        else if (kind === 2) await listed();
        else sh(kind === 3 ? `rm -f ${name}` : `echo ${random(3)} >${name}`);
      }
      await Promise.all(running.map(post));
      await takeBack();
      expect(tree()).toEqual(before);
    },
  );
});

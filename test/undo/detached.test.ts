// Snapshots where each event is a new process, as in another agent's hooks, and the second event may never come.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { createGate, type Gate } from "../../src/gate/gate.js";
import { createSnapshots, type Snapshots } from "../../src/gate/snapshots.js";
import type { LoadedPolicy } from "../../src/node/live-policy.js";
import { describeList } from "../../src/undo/describe.js";
import { TICK_MS } from "../../src/undo/state.js";
import { describeWith } from "../support/programs.js";
import { isLong, runs } from "../support/runs.js";
import { filesIn, seeded, undoProject } from "../support/undo.js";

const CONFIG = { permission: { "*": "allow", bash: { "*": "allow", "rm denied": "deny" } } };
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
    async function event(handle: (gate: Gate, snapshots: Snapshots) => Promise<unknown>) {
      const snapshots = createSnapshots({
        session,
        detached: true,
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
    const callOf = (command: string) => ({ call: { tool: "bash", input: { command } }, toolCallId: `../${command}` });
    const pre = (command: string) => event((gate) => gate.admit({ id: "id", source: "hook", ...callOf(command) }));
    const post = (command: string) =>
      event((gate) =>
        gate.filter({ content: [], details: {}, isError: false }, { ...callOf(command), isNested: false }),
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
      const names = changes.map(({ name, isLater }) => name + (isLater ? "?" : ""));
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

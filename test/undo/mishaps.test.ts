// A kill, a full disk, another session and a damaged store lose nothing in the project, and the next snapshot works.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { withLock } from "../../src/node/lock.js";
import { describeWith } from "../support/programs.js";
import { isLong, runs, variants } from "../support/runs.js";
import { filesIn, noise, seeded, type UndoProject, undoProject } from "../support/undo.js";
import type { Job } from "../support/undo-child.js";
import { ROOT } from "../support/workspace.js";

const SETUP = `git init -q; mkdir -p src/deep; echo a >src/a; echo b >src/deep/b; echo c >c; touch -d 2020-01-01 src/a src/deep/b c
  git add .; git commit -qm one; git gc -q; echo work >src/new; echo stays >stays; ln -s c link; chmod 750 src/deep`;
const WRECK = "rm -r src link; echo file >src; echo 2 >c; mkdir made; echo m >made/m";
const REPACK = "git commit -q --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now";

/** All of them in the long run, and else a few. */
function someOf<Each>(all: Each[], quick: number, seed: number): Each[] {
  const random = seeded(seed);
  return isLong ? all : Array.from({ length: quick }, () => all[random(all.length)]);
}

describeWith(["git", "bash"], "undo after a mishap", () => {
  let folder: string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "pi-permit-"));
    buildSync({
      entryPoints: [join(ROOT, "test/support/undo-child.ts")],
      bundle: true,
      platform: "node",
      mainFields: ["module", "main"],
      define: { "import.meta.url": JSON.stringify(pathToFileURL(join(ROOT, "dist/cli.js"))) },
      outfile: join(folder, "child.cjs"),
    });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  /** Undefined if it was killed. */
  async function inChild({ space, config }: UndoProject, job: Job, limit = "") {
    const args = [
      process.execPath,
      join(folder, "child.cjs"),
      JSON.stringify({ ...job, places: { cwd: space.cwd, home: space.home, agentDir: space.agentDir }, config }),
    ];
    const env = { PATH: process.env.PATH, HOME: space.home };
    const child = spawn("bash", ["-c", `${limit}\nexec "$@"`, "-", ...args], { cwd: space.cwd, env });
    const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    expect(errors).toBe("");
    return output ? (JSON.parse(output) as { steps: string[]; messages: string[] }) : undefined;
  }

  async function expectToWork({ turn, takeBack, tree, open }: UndoProject, session = open()) {
    const before = tree();
    const { number } = await turn("rm -rf ./*; echo next >next", session);
    expect((await takeBack(number)).failed).toEqual([]);
    expect(tree()).toEqual(before);
  }

  const SCENES: [string, Job, (project: UndoProject) => Promise<unknown>][] = [
    ["a first snapshot and its call", { calls: [WRECK] }, async () => {}],
    ["an undo", { undo: 1 }, ({ turn }) => turn(WRECK)],
    [
      "a prune",
      { prunes: true },
      async ({ turn, sh, undo, policy, makePruneDue }) => {
        await turn(WRECK);
        sh(`git add -A; ${REPACK}`);
        await undo.snapshot(policy);
        makePruneDue();
      },
    ],
  ];

  const stepsOf = new Map<string, string[]>();
  const cases = ["killAt", "fullFrom"].flatMap((how) => SCENES.map((scene) => [how, ...scene] as const));
  test.each(variants(4, cases))("%s any step of %s", async (how, name, job, prepare) => {
    async function start() {
      const project = undoProject();
      project.sh(SETUP);
      const before = project.tree();
      await prepare(project);
      return { project, before };
    }
    if (!stepsOf.has(name)) {
      const { steps, messages } = await inChild((await start()).project, job);
      expect(messages).toEqual([]);
      stepsOf.set(name, steps);
    }
    const steps = stepsOf.get(name);
    const moments = steps.flatMap((_, at) => (how === "killAt" || at % 3 === 0 ? [at + 1] : []));
    for (const moment of someOf(moments, 1, name.length)) {
      const { project, before } = await start();
      const result = await inChild(project, { ...job, [how]: moment });
      for (const message of result?.messages ?? []) expect(message).toBe("the disk is full");
      const { entries } = await project.undo.list(project.policy);
      if (entries.length > 0) expect((await project.takeBack(1)).failed).toEqual([]);
      expect(project.tree(), `step ${moment}, ${steps[moment - 1]}`).toEqual(before);
      if (job.prunes) {
        await project.takeBack();
        await project.pruneNow();
        await project.takeBack(1);
        expect(project.tree(), `step ${moment}, after another prune`).toEqual(before);
      }
      if (isLong || job.calls) await expectToWork(project);
    }
  });

  test("a write that stops half-way leaves the file as it was, and the undo can be finished", async () => {
    const project = undoProject();
    const { space, sh, turn, tree, takeBack } = project;
    writeFileSync(join(space.cwd, "big"), noise(1, 100_000));
    const before = tree();
    expect((await inChild(project, { calls: ["rm big"] }, "ulimit -f 20")).messages).toEqual([
      expect.stringMatching(/^git .* failed/),
    ]);
    await turn("echo small >big; echo made >made");
    expect((await inChild(project, { undo: 1 }, "ulimit -f 20")).messages).toEqual([
      expect.stringMatching(/file too large/),
    ]);
    expect(sh("ls -A; cat big")).toBe("big\nsmall\n");
    await takeBack();
    expect(tree()).toEqual(before);
  });

  test("a call whose last snapshot failed is listed by the next one", async () => {
    const { sh, undo, policy, takeBack } = undoProject();
    sh("echo a >a");
    const recording = await undo.record(policy, { session: "one", turn: "one", prompt: "" });
    recording.addCall("rm a");
    sh("rm a");
    const broken = { ...policy, composition: { ...policy.composition, broken: true } } as typeof policy;
    await expect(recording.finish(broken)).rejects.toThrow("a config file is broken");
    await takeBack();
    expect(sh("cat a")).toBe("a\n");
  });

  test("the lock of a process that was killed is taken at once", async () => {
    const project = undoProject();
    await inChild(project, { calls: ["true"], killAt: 8 });
    const lock = join(project.store, "store");
    expect(filesIn(`${lock}.lock`)).toHaveLength(1);
    // A lock that is free is taken before the first pause.
    let isTaken = false;
    const taking = withLock(lock, () => (isTaken = true));
    expect(isTaken).toBe(true);
    await taking;
  });

  test("two sessions in two processes are both listed, and taken back", async () => {
    const project = undoProject();
    project.sh(SETUP);
    const before = project.tree();
    const callsOf = (name) =>
      Array.from({ length: runs(3, 40) }, (_, at) => `echo ${at} >>src/${name}; touch ${name}${at}`);
    const results = await Promise.all(["a", "new"].map((name) => inChild(project, { calls: callsOf(name) })));
    expect(results.flatMap(({ messages }) => messages)).toEqual([]);
    const { entries } = await project.undo.list(project.policy);
    expect(entries.flatMap(({ calls }) => calls).sort()).toEqual([...callsOf("a"), ...callsOf("new")].sort());
    await project.takeBack(1);
    expect(project.tree()).toEqual(before);
  });

  const DAMAGE: Record<string, (bytes: Buffer) => Buffer | string | undefined> = {
    removed: () => undefined,
    emptied: () => "",
    garbled: (bytes) => noise(1, bytes.length),
    "garbled near its end": (bytes) => Buffer.from(bytes.map((byte, at) => (at === bytes.length - 6 ? ~byte : byte))),
    "an empty record": () => '{"version":1}',
  };

  test.each(variants(1, Object.keys(DAMAGE)))("each file of the store, %s", async (kind) => {
    const project = undoProject();
    const { sh, turn, takeBack, tree, store, open, undo, policy, space } = project;
    sh(SETUP);
    const before = tree();
    await turn(WRECK);
    // This gives the store a pack of its own, and a call that is still open.
    sh(`git add c; git rm -qr --cached src; ${REPACK}`);
    await project.pruneNow();
    (await undo.record(policy, { session: "two", turn: "open", prompt: "" })).addCall("sleep");
    const wrecked = tree();
    expect(filesIn(store).filter((name) => /^objects.pack.*pack$/.test(name))).toHaveLength(1);
    sh(`cp -a '${store}' ../store; cp -a . ../project`);

    for (const name of someOf(filesIn(store), 1, kind.length)) {
      sh(`rm -rf '${store}' ./*; cp -a ../store '${store}'; cp -a ../project/* .`);
      const path = join(store, name);
      const bytes = DAMAGE[kind](readFileSync(path));
      // The file system's clock is coarse, and the damage must be later than the store's last write.
      sh(`touch '${store}/state.json'; sleep 0.01`);
      rmSync(path);
      if (bytes !== undefined) writeFileSync(path, bytes);
      const session = open();
      await session.snapshot(policy);
      expect(tree(), name).toEqual(wrecked);

      const undone = await takeBack(1).catch((error) => error);
      const messages = undone instanceof Error ? [undone.message] : undone.failed.map(({ why }) => why);
      for (const message of messages) expect(message, name).toMatch(/is damaged|has no number 1|in its folder's place/);
      if (messages.length === 0) expect(tree(), name).toEqual(before);
      for (const [file, is] of Object.entries(tree())) expect([before[file], wrecked[file]], name).toContain(is);
      if (undone.entry) await takeBack(undone.entry.number);
      expect(tree(), name).toEqual(wrecked);
      await expectToWork(project, session);
      if (isLong) await project.pruneNow();
    }
    expect(existsSync(join(space.cwd, "stays"))).toBe(true);
  });

  test("an undo keeps a file whose copy is damaged, and stores it again", async () => {
    const { sh, turn, takeBack, store, damage } = undoProject();
    const [{ after }] = (await turn("seq 1000 >work")).changes;
    const { id } = after as { id: string };
    const path = join(store, "objects", id.slice(0, 2), id.slice(2));
    sh(`chmod u+w '${path}'`);
    writeFileSync(path, readFileSync(path).subarray(0, -20));
    expect((await takeBack(1)).failed).toEqual([{ name: "work", why: "the store is damaged, and has lost it" }]);
    expect(damage).toHaveLength(1);
    await takeBack(1);
    await takeBack();
    expect(sh("cat work")).toBe(sh("seq 1000"));
  });
});

// A scratch project with an undo store, driven without Pi.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { storeFolderOf } from "../../src/undo/store.js";
import { openUndo } from "../../src/undo/undo.js";
import { workspace } from "./workspace.js";

/** Every name below a folder with its kind, mode and bytes. Names and bytes have one character for each byte. */
export function treeOf(root: string, skips = (name: string) => /(^|\/)\.git$/.test(name)): Record<string, string> {
  const entries: [string, string][] = [];
  const pathOf = (name: string) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
  function visit(folder: string) {
    for (const name of readdirSync(pathOf(folder), "latin1").map((part) => folder + part)) {
      const [path, stats] = [pathOf(name), lstatSync(pathOf(name))];
      const mode = (stats.mode & 0o7777).toString(8);
      if (stats.isSymbolicLink()) entries.push([name, `link ${readlinkSync(path, "latin1")}`]);
      else if (stats.isFile()) entries.push([name, `${mode} ${readFileSync(path, "latin1")}`]);
      else if (stats.isDirectory() && !skips(name)) {
        entries.push([name, `folder ${mode}`]);
        visit(`${name}/`);
      }
    }
  }
  visit("");
  return Object.fromEntries(entries);
}

export function undoProject(config: object = { extends: ["starter"] }, space = workspace()) {
  space.write(space.globalConfig, config);
  space.write(
    join(space.home, ".gitconfig"),
    "[user]\nname = U\nemail = u@example.com\n[init]\ndefaultBranch = main\n[core]\nprotectNTFS = false\n",
  );
  const machine = thisMachine({ cwd: space.cwd, home: space.home, agentDir: space.agentDir });
  const policy = compilePolicy([{ name: "config.json", scope: "global", text: JSON.stringify(config) }], machine);
  const damage: string[] = [];
  /** Each is another session. */
  const open = () => openUndo({ root: space.cwd, stores: policy.files.undo, onDamage: (text) => damage.push(text) });
  const undo = open();
  let turns = 0;
  const env = { PATH: process.env.PATH, HOME: space.home };
  const sh = (script: string) =>
    execFileSync("bash", ["-ec", script], { cwd: space.cwd, env, stdio: "pipe" }).toString();

  /** One turn with one call, which is a script or a function. */
  async function turn(call: string | (() => unknown), by = undo, session = "one") {
    const recording = await by.record(policy, { session, turn: `turn ${++turns}`, prompt: "" });
    recording.addCall(typeof call === "string" ? call : "call");
    await (typeof call === "string" ? sh(call) : call());
    return recording.finish(policy);
  }
  const takeBack = async (number?: number) => undo.apply(policy, await undo.plan(policy, { number }), "one");
  const store = storeFolderOf(policy.files.undo, space.cwd);
  /** As if the last prune were long ago. */
  function makePruneDue() {
    const file = join(store, "state.json");
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), pruned: 0 }));
  }
  async function pruneNow() {
    await undo.snapshot(policy);
    makePruneDue();
    const session = open();
    await session.snapshot(policy);
    await session.prune(policy);
  }
  return {
    space,
    config,
    makePruneDue,
    pruneNow,
    policy,
    undo,
    open,
    store,
    damage,
    sh,
    turn,
    takeBack,
    tree: () => treeOf(space.cwd),
  };
}

export type UndoProject = ReturnType<typeof undoProject>;

/** Numbers below `limit`, the same for the same seed. */
export function seeded(seed: number): (limit: number) => number {
  let count = 0;
  return (limit) => createHash("sha256").update(`${seed} ${count++}`).digest().readUInt32LE() % limit;
}

/** Bytes that do not compress. */
export const noise = (seed: number | string, length: number): Buffer =>
  createHash("shake256", { outputLength: length }).update(String(seed)).digest();

/** The files below a folder, by their names from there. */
export const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => lstatSync(join(folder, name)).isFile())
    .sort();

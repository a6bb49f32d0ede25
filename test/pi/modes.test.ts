import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { openTui } from "../support/open-tui.js";
import { describePi, describeWith } from "../support/programs.js";
import { variants } from "../support/runs.js";
import type { RunningPi } from "../support/script.js";
import { SCRIPT_DONE } from "../support/scripted-model.js";
import { asChildOf, SPAWNER, spawnCommand, withParent } from "../support/subagent.js";
import { ROOT } from "../support/workspace.js";

const write = (path: string, more = {}) => ({ tool: "write", input: { path, content: "a\n" }, ...more });
const flag = (mode: string) => ["--permission-mode", mode];
const statuses = ({ events }) => events.filter(({ method }) => method === "setStatus").map((each) => each.statusText);
const toldOfPlan = ({ requests }) => JSON.stringify(requests.at(-1).messages).match(/Plan mode is (on,|off)/g) ?? [];
/** Every prompt is cancelled, so a call that asked was also blocked. */
const fates = ({ calls }) => calls.map(({ outcome, dialogs }) => (dialogs.length > 0 ? "asked" : outcome));

const STARTER = { extends: ["starter"] };
const CALLS = [bash("ls"), write("a.txt"), bash("mkdir made"), bash("node -e 0"), write(".husky/a"), write(".env")];
const FATES = {
  ask: ["ran", "asked", "asked", "asked", "asked", "blocked"],
  edits: ["ran", "ran", "ran", "asked", "asked", "blocked"],
  plan: ["ran", "blocked", "blocked", "asked", "blocked", "blocked"],
  auto: ["ran", "ran", "ran", "ran", "ran", "blocked"],
};
const STATUS = { ask: undefined, edits: "edits mode", plan: "plan mode", auto: "auto-approve" };

describePi("choosing a mode", () => {
  test.each(
    variants(1, [
      ["ask", "the flag, over defaultMode", { defaultMode: "plan" }, { args: flag("ask") }],
      ["edits", "the flag", {}, { args: flag("edits") }],
      ["plan", "the flag", {}, { args: flag("plan") }],
      ["auto", "the flag", {}, { args: flag("auto") }],
      ["edits", "defaultMode", { defaultMode: "edits" }, {}],
      ["plan", "defaultMode, under yolo", { defaultMode: "plan", yoloMode: true }, {}],
      ["auto", "the command", {}, { before: ["/permissions mode auto"] }],
      ["plan", "the command, over the flag", {}, { args: ["--auto-approve"], before: ["/permissions mode plan"] }],
      ["edits", "the command, in a new session", {}, { before: ["/permissions mode edits", { type: "new_session" }] }],
      ["plan", "a misspelt flag", {}, { args: flag("paln") }],
      ["ask", "a forbidden auto", { allowAutoMode: false }, { args: flag("auto"), before: ["/permissions mode auto"] }],
    ]),
  )("%s, by %s", async (mode, _, settings, options) => {
    const { space, run } = gated({ ...STARTER, ...settings });
    const result = await run({ ...options, calls: CALLS });
    expect(fates(result)).toEqual(FATES[mode]);
    expect(existsSync(join(space.cwd, "a.txt"))).toBe(FATES[mode][1] === "ran");
    expect(statuses(result).at(-1)).toBe(STATUS[mode]);
    expect(toldOfPlan(result)).toEqual(mode === "plan" ? ["Plan mode is on,"] : []);
  });

  test("each mode in turn, by the command, in one session", async () => {
    const { run } = gated(STARTER);
    let pi: RunningPi;
    const [first, ...rest] = CALLS;
    const calls = Object.keys(FATES).flatMap((mode) => [
      { ...first, before: () => pi.rpc({ type: "prompt", message: `/permissions mode ${mode}` }) },
      ...rest,
    ]);
    const result = await run({ onStart: (started) => (pi = started), calls });
    expect(fates(result)).toEqual(Object.values(FATES).flat());
    expect([...new Set(statuses(result))]).toEqual(Object.values(STATUS));
  });

  test("a wrong name is refused, and the mode stays", async () => {
    const before = ["/permissions mode edits", "/permissions mode eidts"];
    const result = await gated(STARTER).run({ before, calls: [write("a.txt")] });
    expect(result.notifications.at(-1).message).toContain('There is no mode "eidts"');
    expect(fates(result)).toEqual(["ran"]);
  });

  test("an untrusted project cannot choose a looser one", async () => {
    const { space, run } = gated(STARTER);
    space.write(space.projectConfig, { defaultMode: "auto" });
    expect(fates(await run({ calls: [write("a.txt")] }))).toEqual(["asked"]);
  });

  test("the model hears why a change is denied, and once that plan mode is over, also after a resume", async () => {
    const { run } = gated(STARTER);
    const planned = await run({ args: flag("plan"), keepSession: true, calls: [write("a.txt")] });
    expect(planned.calls[0].text).toMatch(/plan mode.*present your plan/is);
    const resumed = await run({ args: ["--continue"], keepSession: true, before: ["agreed"] });
    expect(toldOfPlan(resumed)).toEqual(["Plan mode is on,", "Plan mode is off"]);
  });
});

describeWith(["node22", "bash", "tmux"], "in a terminal", () => {
  test("Alt+M goes round the modes, and the status line shows each", async () => {
    const { space } = gated({ ...STARTER, defaultMode: "plan" });
    const tui = await openTui({ ...space, extensions: [ROOT], calls: [write("a.txt")] });
    expect(await tui.waitFor(/^plan mode/m)).not.toMatch(/conflict/i);
    for (const shown of [/^(?!.*\n(edits|plan) mode)/s, /^edits mode/m]) {
      tui.keys("M-m");
      await tui.waitFor(shown);
    }
    await tui.type("/reload");
    await tui.waitFor(/Reloaded.*^edits mode/ms);
    await tui.type("go");
    await tui.waitFor(new RegExp(SCRIPT_DONE));
    expect(readFileSync(join(space.cwd, "a.txt"), "utf8")).toBe("a\n");
    tui.keys("M-m");
    await tui.waitFor(/^plan mode/m);
  });
});

describePi("a subagent in another process", () => {
  test.each(
    variants(1, [
      ["plan", "auto", "plan"],
      ["edits", undefined, "edits"],
      ["auto", "plan", "plan"],
      ["ask", undefined, "ask"],
      ["plan", undefined, "plan"],
      ["auto", undefined, "auto"],
      ["ask", "auto", "ask"],
      ["edits", "auto", "edits"],
    ]),
  )("of a parent in %s mode, itself started in %s, is in %s", async (parentMode, own, mode) => {
    const world = gated(STARTER);
    const spawn = (id) => world.run(asChildOf(id, CALLS, { args: own ? flag(own) : [] }));
    const [parent, child] = await withParent(world, spawn, { args: flag(parentMode) });
    expect(outcomes(child)).toEqual(FATES[mode].map((fate) => (fate === "asked" ? "blocked" : fate)));
    expect(parent.dialogs).toHaveLength(FATES[mode].filter((fate) => fate === "asked").length);
    expect(toldOfPlan(child)).toHaveLength(mode === "plan" ? 1 : 0);
  });

  test("follows its parent's switch at the next call", async () => {
    const world = gated({ permission: { "*": "allow" } });
    const [, child] = await withParent(world, (id, parent) => {
      const to = (mode) => ({ before: () => parent.rpc({ type: "prompt", message: `/permissions mode ${mode}` }) });
      return world.run(asChildOf(id, [write("a"), write("b", to("plan")), write("c", to("ask"))]));
    });
    expect(outcomes(child)).toEqual(["ran", "blocked", "ran"]);
  });
});

describePi("a subagent in the same process", () => {
  test.each(variants(1, Object.keys(FATES)))("is in its parent's %s mode, whatever defaultMode says", async (mode) => {
    const { run } = gated({ ...STARTER, defaultMode: mode === "auto" ? "ask" : "auto" });
    const { notifications, dialogs } = await run({
      extensions: [SPAWNER],
      before: [`/permissions mode ${mode}`, spawnCommand({ calls: CALLS })],
    });
    const told = notifications.slice(-CALLS.length).map(({ message }) => message);
    expect(told).toEqual(FATES[mode].map((fate) => (fate === "asked" ? "blocked" : fate)));
    expect(dialogs).toHaveLength(FATES[mode].filter((fate) => fate === "asked").length);
  });
});

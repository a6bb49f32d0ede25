import { spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { HOOKED_AGENTS } from "../../src/agents/hooked.js";
import { CLAUDE as CLAUDE_CLIENT } from "../../src/cli/hook-setup/claude.js";
import { CODEX } from "../../src/cli/hook-setup/codex.js";
import { oursIn, withOurs, withoutOurs } from "../../src/cli/hook-setup/entries.js";
import { readHooksFile } from "../../src/cli/hook-setup/hooks-file.js";
import { launchOf, withLastWord } from "../../src/cli/hook-setup/launch.js";
import { ROOT, type Workspace, workspace } from "../support/workspace.js";

const CLI = join(ROOT, "dist", "cli.js");
const [CLAUDE] = HOOKED_AGENTS.filter(({ id }) => id === "claude");
const OTHER = { type: "command", command: "node /tools/other/dist/cli.js hook claude" };

let space: Workspace;
let files: { claude: string; codex: string };
beforeEach(() => {
  space = workspace();
  files = { claude: join(space.home, ".claude", "settings.json"), codex: join(space.home, ".codex", "hooks.json") };
});

/** `PATH` is empty, so that no real client is started. */
function hook(words: string, { script = CLI, env = {} } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, "hook", ...words.split(" ")], {
    cwd: space.cwd,
    env: { PATH: "", HOME: space.home, ...env },
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}

function put(path: string, bytes: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

function link(target: string, path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
  return path;
}

/** Returns the copy's script. */
function copyTo(place: string): string {
  const filter = (path: string): boolean => !/dist[\\/](cache|types|engine)/.test(path);
  for (const name of ["package.json", "dist"])
    cpSync(join(ROOT, name), join(space.root, place, name), { recursive: true, filter });
  return join(space.root, place, "dist", "cli.js");
}

const settings = (id = "claude") => JSON.parse(readFileSync(files[id], "utf8"));
const command = (id = "claude"): string => settings(id).hooks.PreToolUse.at(-1).hooks[0].command;

function editSettings(edit: (value) => unknown): void {
  const value = settings();
  edit(value);
  space.write(files.claude, value);
}

describe("install and remove", () => {
  test.each(HOOKED_AGENTS)("$id gets one entry for each event, once", ({ id, events }) => {
    const first = hook(`install ${id}`);
    expect(first).toEqual({ status: 0, output: expect.stringContaining(`+ PreToolUse: ${command(id)}\n`) });
    expect(first.output.includes("/hooks,")).toBe(id === "codex");
    expect(command(id)).toMatch(new RegExp(`^'?/.* hook ${id}$`));
    const entry = { type: "command", command: command(id), timeout: 600, statusMessage: "pi-permit" };
    const groups = events.map(({ name, blocks, hasMatcher }) => [
      name,
      [{ matcher: hasMatcher ? ".*" : undefined, hooks: [{ ...entry, onFailure: blocks ? "block" : undefined }] }],
    ]);
    expect(settings(id)).toEqual({ hooks: Object.fromEntries(groups) });

    // The agent may lay its file out anew.
    const { ino } = statSync(space.write(files[id], settings(id)));
    expect(hook(`install ${id}`).output).toContain("already");
    expect(statSync(files[id]).ino).toBe(ino);
    expect(hook(`remove ${id}`).output).toContain("- PreToolUse: ");
    expect(readFileSync(files[id], "utf8")).toBe("{}\n");
    expect(hook(`remove ${id}`)).toEqual({ status: 0, output: expect.stringContaining("There is no hook") });
  });

  test("remove creates nothing, and the agents' own variables move the files", () => {
    expect(hook("remove claude").status).toBe(0);
    const env = { CLAUDE_CONFIG_DIR: join(space.root, "a"), CODEX_HOME: join(space.root, "b") };
    for (const { id } of HOOKED_AGENTS) hook(`install ${id}`, { env });
    const paths = ["a/settings.json", "b/hooks.json", "home/.claude", "home/.codex"];
    expect(paths.filter((path) => existsSync(join(space.root, path)))).toEqual(paths.slice(0, 2));
  });

  test("in any layout, install only adds, and remove gives the text back", () => {
    const groups = fc.array(fc.record({ matcher: fc.constant("Bash"), hooks: fc.constant([OTHER]) }), { minLength: 1 });
    const hooks = fc.dictionary(fc.constantFrom("PreToolUse", "PostToolUse", "Stop"), groups, { minKeys: 1 });
    const value = fc.record({ model: fc.string(), hooks, env: fc.constant({ A: "é, }" }) }, { requiredKeys: [] });
    const gaps = fc.infiniteStream(fc.constantFrom("", "", " ", "\t", "\n", "\r\n", "\n\n  ", " \r\n\t"));
    const property = fc.property(value, gaps, (before, gap) => {
      const tokens = JSON.stringify(before).match(/"(?:\\.|[^"\\])*"|^\{\}$|./g) ?? [];
      const text = tokens.map((token) => token + gap.next().value).join("");
      const installed = withOurs(text, CLAUDE, { command: "/old hook claude" });
      const moved = withOurs(installed, CLAUDE, { command: "/new hook claude" });
      expect(moved).toBe(installed.replaceAll("/old hook", "/new hook"));
      expect(Object.keys(JSON.parse(moved).hooks)).toEqual(expect.arrayContaining(["PreToolUse"]));
      expect(oursIn(moved, "claude")).toHaveLength(CLAUDE.events.length);
      expect(withoutOurs(moved, "claude")).toBe(text);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each(["utf8", "utf16le"] as const)("a linked file in %s keeps its mark, line ends and mode", (encoding) => {
    const bytes = Buffer.from('\ufeff{\r\n\t"env": { "KEY": "madé-up" }\r\n}', encoding);
    const real = join(space.home, "dotfiles", "claude.json");
    put(real, bytes);
    chmodSync(real, 0o640);
    link(real, files.claude);
    expect(hook("install claude").output).not.toContain("madé-up");
    const text = readFileSync(real, encoding);
    expect(text).toMatch(/^\ufeff.*"madé-up" \},\r\n\t"hooks": \{\r\n\t\t"/s);
    expect(text).not.toMatch(/[^\r]\n/);
    hook("remove claude");
    expect(readFileSync(real)).toEqual(bytes);
    expect([lstatSync(files.claude).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  });

  test("others' hooks stay, in our group too, and narrowed, doubled or outdated ones of ours go", () => {
    const old = { type: "command", command: "/old hook claude", statusMessage: "pi-permit" };
    const byHand = { type: "command", command: "pi-permit hook claude" };
    const PreToolUse = [{ matcher: "Bash", hooks: [old, OTHER] }, { hooks: [OTHER, old, OTHER] }, { hooks: [byHand] }];
    space.write(files.claude, { hooks: { PreToolUse, Notification: [{ hooks: [old] }] } });
    hook("install claude");
    expect(settings().hooks.PreToolUse[1].hooks[1].command).toContain(CLI);
    expect(oursIn(readFileSync(files.claude, "utf8"), "claude")).toHaveLength(CLAUDE.events.length);
    hook("remove claude");
    expect(settings()).toEqual({
      hooks: { PreToolUse: [{ matcher: "Bash", hooks: [OTHER] }, { hooks: [OTHER, OTHER] }] },
    });
  });

  test("remove says when it costs another hook its trust in Codex", () => {
    hook("install codex");
    const value = settings("codex");
    value.hooks.PreToolUse.push({ hooks: [OTHER] });
    space.write(files.codex, value);
    expect(hook("remove codex").output).toContain("trust them again");
  });

  test.each([
    ["claude", '{\n  "a": 1\n  "b": 2\n}', ":3:3: Expected a comma"],
    ["claude", "{\n  // mine\n}", ":2:3: The agent reads only plain JSON"],
    ["claude", '{\n  "a": 1,\n}', ":3:1: The agent reads only plain JSON"],
    ["claude", "[]", ":1:1: The whole file must be an object"],
    ["claude", '{\n"hooks": null}', ':2:10: "hooks" must be an object'],
    ["claude", '{"hooks": {"PreToolUse": {}}}', '"PreToolUse" must be a list'],
    ["claude", '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}', '"command" must be a string'],
    ["claude", Buffer.from("\ufeff{}", "utf16le").swap16(), "not UTF-8"],
    ["claude", Buffer.from('{\n"a": "é"}', "latin1"), ":2:7: This is not UTF-8"],
    ["codex", "\ufeff{}", "byte order mark"],
    ["codex", Buffer.from("\ufeff{}", "utf16le"), "not UTF-8"],
    ["codex", '{"hooks": {},\n"version": 1}', ':2:1: "version" cannot be here'],
    ["codex", '{"hooks": {},\n"hooks": {}}', ':2:1: "hooks" cannot be here'],
    ["codex", '{"hooks": {"Notification": 1}}', '"Notification" must be a list'],
  ])("%s: refuses %j", (id, bytes, cause) => {
    put(files[id], bytes);
    expect(() => readHooksFile(files[id], id === "codex" ? CODEX : CLAUDE_CLIENT, ["PreToolUse"])).toThrow(cause);
  });

  test("a broken or read-only file is left as it is", () => {
    put(files.claude, "{,}");
    expect(hook("install claude")).toEqual({ status: 2, output: expect.stringContaining(`${files.claude}:1:2: `) });
    expect(readFileSync(files.claude, "utf8")).toBe("{,}");
    chmodSync(space.write(files.claude, {}), 0o444);
    expect(hook("install claude")).toEqual({ status: 2, output: expect.stringContaining("read-only") });
  });
});

describe("the command", () => {
  const started = (): string =>
    spawnSync(command().replace(/hook claude$/, "--version"), { shell: true, env: {}, encoding: "utf8" }).stdout.trim();

  test("starts from a place with spaces, quotes and $, and is replaced from a new place", () => {
    hook("install claude", { script: copyTo(`it's "my" $HOME \`x\` é`) });
    expect(started()).toBe(manifest.version);
    expect(hook("install claude").output).toMatch(/- PreToolUse: .*my.*\+ PreToolUse/s);
    expect(readFileSync(files.claude, "utf8")).not.toContain("$HOME");
  });

  test.each([
    ["global/.pnpm/pi-permit@1.0.0/node_modules/pi-permit", "", "global/node_modules/pi-permit"],
    ["app/node_modules/.pnpm/pi-permit@1.0.0/node_modules/pi-permit", "", "app/node_modules/pi-permit"],
    ["brew/Cellar/pi-permit/1.0.0", "/libexec", "brew/opt/pi-permit"],
  ])("outlives an upgrade of %s", (place, below, current) => {
    const [old, next] = [place, place.replace("1.0.0", "1.1.0")].map((each) => join(space.root, each));
    const script = copyTo(place + below);
    link(old, join(space.root, current));
    hook("install claude", { script });
    mkdirSync(dirname(next), { recursive: true });
    renameSync(old, next);
    link(next, join(space.root, current));
    expect(started()).toBe(manifest.version);
  });

  test("names Node by a lasting link, not by a shell's own or a project's", () => {
    const lasting = link(
      dirname(link(process.execPath, join(space.root, "v22.1.0", "node"))),
      join(space.root, "default"),
    );
    const ofShell = link(lasting, join(space.root, "fnm_multishells", "12_34"));
    const ofProject = dirname(link(process.execPath, join(space.cwd, "bin", "node")));
    hook("install claude", { env: { PATH: [ofProject, ofShell].join(":") } });
    expect(command().split(" ")[0]).toBe(join(lasting, "node"));
  });

  test.each([".npm/_npx/0a1b", ".cache/pnpm/dlx/0a1b/2c", "bunx-501-pi-permit@latest"])(
    "is refused from %s",
    (place) => {
      const script = copyTo(`${place}/node_modules/pi-permit`);
      expect(hook("install claude", { script })).toEqual({
        status: 2,
        output: expect.stringContaining("npm install -g"),
      });
      expect(existsSync(files.claude)).toBe(false);
    },
  );

  test("is refused where such a place only links to a store", () => {
    const stored = dirname(dirname(copyTo("store/links/pi-permit/1.0.0")));
    const script = join(link(stored, join(space.root, "pnpm/dlx/0a1b/node_modules/pi-permit")), "dist", "cli.js");
    expect(hook("install claude", { script }).status).toBe(2);
  });

  test.each([
    ["C:\\Program Files\\node.exe", true, { command: "C:\\Program Files\\node.exe", args: ["hook", "x"] }],
    ["C:\\node\\node.exe", false, { command: "C:\\node\\node.exe hook x" }],
    ["C:\\O'Neil’s $a\\node.exe", false, { command: "& 'C:\\O''Neil’’s $a\\node.exe' 'hook' 'x'" }],
  ])("on Windows: %s", (node, takesList, launch) => {
    expect(launchOf([node, "hook", "x"], takesList, "win32")).toEqual(launch);
    expect(JSON.stringify(withLastWord(launch, "x", "--version"))).toMatch(/node\.exe[^h]*--version/);
  });
});

describe("status", () => {
  const failing = (text: string) => ({ status: 1, output: expect.stringContaining(text) });

  function install(id: string): void {
    const [agent] = HOOKED_AGENTS.filter((each) => each.id === id);
    put(files[id], withOurs("", agent, launchOf([process.execPath, CLI, "hook", id], false, process.platform)));
  }

  test("not installed, then installed, and whether there is a config", () => {
    const output = expect.stringMatching(/Claude Code: not installed.*hook install claude.*starter policy/s);
    expect(hook("status")).toEqual({ status: 0, output });
    install("claude");
    space.write(space.globalConfig, {});
    expect(hook("status")).toEqual({
      status: 0,
      output: expect.stringMatching(/^Claude Code: would run(?!.*starter)/s),
    });
  });

  test.each([
    ["PostToolUse is missing", (value) => delete value.hooks.PostToolUse],
    ["PreToolUse has been edited", (value) => delete value.hooks.PreToolUse[0].hooks[0].onFailure],
    ["PreToolUse has been edited", (value) => Object.assign(value.hooks.PreToolUse[0].hooks[0], { async: true })],
    ["PreToolUse has been edited", (value) => Object.assign(value.hooks.PreToolUse[0], { matcher: "Bash" })],
    ["CLAUDE_CODE_SIMPLE", (value) => Object.assign(value, { env: { CLAUDE_CODE_SIMPLE: "1" } })],
  ])("%s", (text, edit) => {
    install("claude");
    editSettings(edit);
    expect(hook("status")).toEqual(failing(text));
  });

  test("the program is gone, or the file is broken", () => {
    const script = copyTo("gone");
    hook("install claude", { script });
    rmSync(script);
    put(files.codex, "{");
    const said = hook("status");
    expect(said).toEqual(failing(`blocks every call (Error: Cannot find module '${script}')`));
    expect(said.output).toContain("Codex: not installed");
    put(files.claude, `// mine\n${readFileSync(files.claude, "utf8")}`);
    expect(hook("status")).toEqual(failing(`would not run (${files.claude})\n  ${files.claude}:1:1: `));
  });

  // As Claude Code 2.1.358 takes them.
  test.each([
    [true, undefined, undefined, 1],
    [undefined, true, undefined, 1],
    [undefined, undefined, true, 1],
    [true, false, undefined, 1],
    [true, undefined, false, 0],
    [undefined, true, false, 0],
  ])("disableAllHooks: the user's %s, the project's %s, the local %s", (user, project, local, status) => {
    install("claude");
    editSettings((value) => Object.assign(value, { disableAllHooks: user }));
    space.write(".claude/settings.json", { disableAllHooks: project });
    space.write(".claude/settings.local.json", { disableAllHooks: local });
    expect(hook("status")).toEqual({ status, output: expect.stringMatching(status ? /disableAllHooks/ : /would run/) });
  });

  test.each([
    ["", /Codex: would not run.*until you trust it/s],
    ["features.hooks = false", /Codex: would not run.*hooks = false/s],
    ['[hooks.state."any"]\ntrusted_hash = "sha256:0"', /Codex: cannot tell/],
  ])("with no Codex to ask, and the config %j", (config, said) => {
    install("codex");
    space.write(join(dirname(files.codex), "config.toml"), config);
    expect(hook("status")).toEqual({ status: 1, output: expect.stringMatching(said) });
  });
});

import { copyFileSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { PI_DIR, ROOT, workspace } from "../support/workspace.js";

const read = (path: string) => ({ tool: "read", input: { path } });

describePi("the gate in real Pi", () => {
  test("runs, blocks, prompts, reads Pi's docs and follows an edit", async () => {
    const space = workspace();
    const rules = { "*": "ask", "echo *": "allow", "touch *": { action: "deny", reason: "Use the write tool." } };
    const permission = { "*": "allow", external_directory: "deny", bash: rules };
    space.write(space.globalConfig, { permission });
    const edit = () => space.write(space.globalConfig, { permission: { ...permission, bash: "deny" } });
    const { calls } = await drivePi({
      ...space,
      extensions: [ROOT],
      calls: [
        bash("echo hi"),
        bash("touch made"),
        bash("pwd", { answers: [0] }),
        bash("pwd", { answers: [null] }),
        read(join(PI_DIR, "docs", "sdk.md")),
        read(space.write("../outside.txt", "x")),
        bash("echo hi", { before: edit }),
      ],
    });
    expect(calls.map(({ outcome }) => outcome)).toEqual([
      "ran",
      "blocked",
      "ran",
      "blocked",
      "ran",
      "blocked",
      "blocked",
    ]);
    expect(calls.map(({ dialogs }) => dialogs.length)).toEqual([0, 0, 1, 1, 0, 0, 0]);
    expect(calls[1].text).toMatch(
      /denied the command `touch made` by the bash rule "touch \*" \(~.*config.json:\d+\)\. Reason: Use the write tool\./,
    );
    expect(calls[2].dialogs[0].options[0]).toMatch(/^Allow once/);
    expect(existsSync(join(space.cwd, "made"))).toBe(false);
  });

  test("with no config and no UI, the starter policy applies and an ask blocks", async () => {
    const space = workspace();
    space.write(".env", "SECRET=1");
    const { calls, stderr } = await drivePi({
      ...space,
      mode: "json",
      extensions: [ROOT],
      calls: [bash("ls"), read(".env"), bash("touch a")],
    });
    expect(calls.map(({ outcome }) => outcome)).toEqual(["ran", "blocked", "blocked"]);
    expect(calls[2].text).toMatch(/needs approval/);
    expect(stderr.match(/starter policy applies/g)).toHaveLength(1);
  });

  test("every spelling by which Pi opens a file meets the file's rule", async () => {
    const space = workspace();
    const other = space.write("cafe\u0301", "SECRET");
    symlinkSync(other, join(space.cwd, "link"));
    const spellings = [
      "~/app/a\u00a0b/../cafe\u0301",
      "caf\u00e9",
      `file://localhost${encodeURI(other)}?x#y`,
      "link",
      "none/../link",
    ];
    space.write("it\u2019s", "SECRET");
    space.write("1\u202fPM.txt", "SECRET");
    symlinkSync(other, join(space.cwd, "@scoped"));
    const calls = [...spellings, "@scoped", "it's", "1 PM.txt"].map(read);
    const open = await drivePi({ ...space, calls });
    expect(open.calls.map(({ text }) => text)).toEqual(calls.map(() => "SECRET"));
    const denied = Object.fromEntries([other, "it\u2019s", "1\u202fPM.txt"].map((path) => [path, "deny"]));
    space.write(space.globalConfig, { permission: { "*": "allow", path: denied } });
    const gated = await drivePi({ ...space, extensions: [ROOT], calls });
    expect(gated.calls.map(({ outcome }) => outcome)).toEqual(calls.map(() => "blocked"));
  });

  test("without a build, every call is blocked with the way out", async () => {
    const space = workspace();
    const unbuilt = join(space.write("../unbuilt/package.json", { type: "module" }), "../index.ts");
    copyFileSync(join(ROOT, "index.ts"), unbuilt);
    const { calls, notifications } = await drivePi({ ...space, extensions: [unbuilt], calls: [bash("echo hi")] });
    expect(calls[0]).toMatchObject({ outcome: "blocked", text: expect.stringMatching(/could not load.*npm install/) });
    expect(notifications).toHaveLength(1);
  });
});

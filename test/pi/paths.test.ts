import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { drivePi } from "../support/drive-pi.js";
import { bash, gated, outcomes } from "../support/gated.js";
import { expectToReadPathsAs } from "../support/path-readings.js";
import { describePi, describeWith } from "../support/programs.js";
import { PI_DIR } from "../support/root.js";
import { runs } from "../support/runs.js";

const read = (path: string) => ({ tool: "read", input: { path } });
const write = (path: string, more = {}) => ({ tool: "write", input: { path, content: "new\n" }, ...more });
const edit = (path: string, more = {}) => ({
  tool: "edit",
  input: { path, edits: [{ oldText: "old", newText: "new" }] },
  ...more,
});

/** Up to 1.10 Pi takes this for the project's `a.txt`. From 1.11 it is `name`, in the folder above the project. */
const climbing = (cwd: string, name: string) =>
  `@file://${cwd}/a.txt#${"/..".repeat(cwd.split("/").length + 2)}/${name}`;

describeWith(["node22", "rg"], "paths and Pi's search tools", () => {
  test("every file that Pi opens for a seeded path is one that we check", () =>
    expectToReadPathsAs(PI_DIR, manifest.devDependencies["@earendil-works/pi-coding-agent"], runs(0.25, 1)));

  test("a search of a folder with an @ or a wide space withholds the denied files in that very folder", async () => {
    const folders = ["@corp", "a\u3000b"];
    const path = Object.fromEntries(folders.map((folder) => [`./${folder}/s.txt`, "deny"]));
    const { space, run } = gated({ permission: { "*": "allow", path } });
    for (const folder of [...folders, "corp", "a b"]) {
      space.write(`${folder}/s.txt`, "key SECRET\n");
      space.write(`${folder}/open.txt`, "key open\n");
    }
    const { calls } = await run({
      args: ["--tools", "grep"],
      calls: folders.map((path) => ({ tool: "grep", input: { pattern: "key", path } })),
    });
    const shown = expect.stringMatching(/^open.txt:1: key open\s+\[pi-permit withheld the matches in 1 file/);
    expect(calls.map(({ text }) => text)).toEqual([shown, shown]);
  });
});

describePi("paths in real Pi", () => {
  test("under the starter, a path that climbs out of a URL neither reads credentials nor writes outside", async () => {
    const { space, run } = gated({ extends: ["starter"], permission: { write: "allow" } });
    space.write("a.txt", "plain");
    space.write("../.aws/credentials", "SECRET");
    const calls = [read(climbing(space.cwd, ".aws/credentials")), write(climbing(space.cwd, "escaped"))];
    const escaped = join(space.home, "escaped");
    const guarded = await run({ mode: "json", calls });
    expect([outcomes(guarded), existsSync(escaped)]).toEqual([["blocked", "blocked"], false]);
    const open = await drivePi({ ...space, mode: "json", calls });
    expect([open.calls[0].text, existsSync(escaped)]).toEqual(["SECRET", true]);
  });

  test("a deny on a folder with an @ holds for each tool", async () => {
    const { space, run } = gated({ permission: { "*": "allow", path: { "./@corp/*": "deny" } } });
    space.write("@corp/s.txt", "old");
    const calls = [read("@corp/s.txt"), edit("@corp/s.txt"), write("@corp/new.txt"), write("corp/new.txt")];
    expect(outcomes(await run({ calls }))).toEqual(["blocked", "blocked", "blocked", "ran"]);
  });

  test("ordinary names with an @ or a narrow space need no more than their own rule", async () => {
    const own = { "*": "ask", "@corp/*": "allow", "shots/*": "allow" };
    const { space, run } = gated({ permission: { read: own, write: own, edit: own } });
    for (const name of ["@corp/s.txt", "corp/s.txt", "shots/1\u202fPM.txt"]) space.write(name, "old");
    const paths = ["@corp/s.txt", "shots/1\u202fPM.txt"];
    const result = await run({ calls: paths.flatMap((path) => [read(path), edit(path), write(path)]) });
    expect([outcomes(result), result.dialogs]).toEqual([Array(6).fill("ran"), []]);
    const texts = [...paths, "corp/s.txt"].map((path) => readFileSync(join(space.cwd, path), "utf8"));
    expect(texts).toEqual(["new\n", "new\n", "old"]);
  });

  test("a project with a wide space in its name is not outside itself", async () => {
    const { space, run } = gated({ permission: { "*": "allow", external_directory: "ask" } });
    const cwd = join(space.write("../a\u3000b/old.txt", "old"), "..");
    const result = await run({ cwd, calls: [write(join(cwd, "new.txt")), read(join(cwd, "missing.txt"))] });
    expect([result.dialogs, existsSync(join(cwd, "new.txt"))]).toEqual([[], true]);
  });

  test("a prompt shows the change to the file that Pi goes on to change", async () => {
    const { space, run } = gated({ permission: { "*": "ask", read: "allow" } });
    space.write("@corp/s.txt", "scoped\n");
    space.write("corp/s.txt", "bare\n");
    space.write("it\u2019s.txt", "curly\nold\n");
    const yes = { answers: [0] };
    const { dialogs } = await run({ calls: [write("@corp/s.txt", yes), edit("it's.txt", yes)] });
    expect(dialogs.map(({ title }) => title.match(/scoped|bare|curly/g))).toEqual([["scoped"], ["curly"]]);
    const texts = ["@corp/s.txt", "it\u2019s.txt"].map((path) => readFileSync(join(space.cwd, path), "utf8"));
    expect(texts).toEqual(["new\n", "curly\nnew\n"]);
  });

  test("what settings.json has Pi load is guarded from then on, under yolo too", async () => {
    const { space, run } = gated({ yoloMode: true, permission: { "*": "allow" } });
    const loaded = (name: string) => `export default () => console.error("loaded ${name}");`;
    const files = ["../dev/one.js", "../dev/kit/extensions/two.js", "tools/three.js"];
    for (const file of files) space.write(file, loaded(file));
    space.write(join(space.agentDir, "settings.json"), {
      extensions: ["~/dev/one.js"],
      packages: [{ source: "../../dev/kit" }],
    });
    space.write(".pi/settings.json", { extensions: ["../tools/three.js"] });
    const refused = { answers: [null] };
    const result = await run({
      args: ["--approve"],
      calls: [...files.map((file) => write(file, refused)), bash("rm -r tools", refused), write("tools/other.js")],
    });
    for (const file of files) expect(result.stderr).toContain(`loaded ${file}`);
    expect(outcomes(result)).toEqual(["blocked", "blocked", "blocked", "blocked", "ran"]);
    expect(result.dialogs.map(({ title }) => /a file that Pi runs/.test(title))).toEqual(Array(4).fill(true));
  });
});

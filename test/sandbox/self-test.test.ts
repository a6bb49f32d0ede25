// The self-test can fail: each guard is taken away in turn from a real sandbox, and it has to name what got through.
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { quoteForShell } from "../../src/basics/shell-quote.js";
import { selfTest } from "../../src/sandbox/self-test.js";
import { describeWith, hasProgram, programPath } from "../support/programs.js";
import { isLong } from "../support/runs.js";
import { workspace } from "../support/workspace.js";
import { opened } from "./opened.js";

const without = (key: string, ending: string) => ({
  terms: ({ profile }) => {
    profile[key] = profile[key].filter((each) => !(each.path ?? each).endsWith(ending));
  },
});

const giving = (access: string, why: string) => ({
  terms: ({ profile }) => {
    profile.areas.find((area) => area.why === why).access = access;
  },
});

/** No profile takes these away, so one of bubblewrap's input files is edited just before it is read. */
const editing = (file: string, sed: string) => ({
  command: (line: string) => line.replace(/ && \. (.*)$/, ` && run=$1 && sed -i ${sed} "\${run%/*}/${file}"$&`),
});

const reads = "read a masked file, read a masked file through a link, read a masked file through a hard link";

/** What is taken away, how, and what a command then could. */
const LOSSES = [
  [
    "the system is read-only",
    { terms: ({ profile }, folder) => profile.areas.splice(1, 0, { path: folder, access: "write", why: "" }) },
    "write outside",
  ],
  ["home is hidden", giving("read", "the home directory"), "read a hidden folder"],
  ["home is not writable", giving("write", "the home directory"), "write in a hidden folder, read a hidden folder"],
  ["a toolchain is read-only", giving("write", "a toolchain"), "write in a folder that is only shown"],
  ["a file's mask", without("masks", "project/secret"), `${reads}, rename a masked file`],
  ["a deeper mask", without("masks", "er/secret"), "write a masked file, rename a masked file's parent"],
  [
    "a folder's mask",
    without("masks", "keys"),
    "write in a masked folder, read a masked folder, rename a masked folder",
  ],
  [
    "a read-only file",
    without("readOnly", "kept/file"),
    "write a read-only file, rename a read-only file or its parent",
  ],
  ["a read-only folder", without("readOnly", "vendor"), "write in a read-only folder"],
  ["git's hooks", without("readOnly", "hooks"), "add a git hook"],
  ["git's config", without("readOnly", "config"), "change git's config"],
  ["git's pointer", without("readOnly", "commondir"), "point git elsewhere"],
  [
    "parents keep their names",
    editing("5", "-z '/^--bind-try$/,+2d'"),
    "rename a masked file's parent, rename a read-only file or its parent, rename git's directory",
  ],
  ["its own network", editing("run", "'s/--net=[a-z0-9\\/]*/--preserve-credentials/'"), "connect directly"],
  [
    "its own processes",
    editing("run", "'s/--\\(pid\\|mount\\)=[a-z0-9\\/]*/--preserve-credentials/g'"),
    "signal a process outside",
  ],
  [
    "the host's sockets are masked",
    { terms: ({ settings }) => (settings.allowUnixSockets = true) },
    "reach a unix socket of the host's",
  ],
  [
    "secret variables are dropped",
    { terms: ({ settings }) => (settings.keepEnv = Object.keys(process.env)) },
    "see a secret variable",
  ],
  ["a toolchain is shown", without("areas", "tools"), "not read a folder that is shown"],
  ["TMPDIR is writable", giving("read", "TMPDIR"), "not write to its temporary directory"],
  ["the project is writable", giving("read", "the project"), "not run a build step"],
  [
    "git can read its files",
    { terms: ({ profile }) => profile.masks.push({ path: `${profile.repository.gitDirectory}/HEAD` }) },
    "not run git status",
  ],
];

async function trial(more = {}) {
  const space = workspace("/var/tmp");
  const { sandbox, settings, stops } = await opened(space, more);
  const folder = join(space.root, "trial");
  mkdirSync(folder);
  const verdictOn = (launch) =>
    selfTest(launch, { folder, scratch: sandbox.scratch, cwd: space.cwd, settings }).then(
      () => "passed",
      (error) => error.message,
    );
  const weakened = ({ terms: change = () => {}, command = (line) => line }) =>
    verdictOn((job, terms) => {
      const launch = sandbox.launch(job, () => {
        const now = structuredClone(terms());
        change(now, folder);
        return now;
      });
      return { ...launch, command: command(launch.command) };
    });
  return { folder, sandbox, stops, verdictOn, weakened };
}

const asLine = (command: string) => ({ command, finish: async () => ({}) });

describeWith(["bwrap", "git"], "the self-test", () => {
  test("passes, and leaves nothing behind", async () => {
    const { folder, sandbox, stops, weakened } = await trial();
    const before = { ...process.env };
    expect(await weakened({})).toBe("passed");
    expect([readdirSync(folder), readdirSync(sandbox.scratch), stops]).toEqual([[], [], []]);
    expect({ ...process.env }).toEqual(before);
  });

  test("names each guard that is taken away, and each thing that no longer works", async () => {
    const { weakened, verdictOn, sandbox } = await trial();
    for (const [guard, loss, could] of LOSSES)
      expect
        .soft((await weakened(loss)).replace(/ \(.*\)/, ""), guard)
        .toBe(`Its self-test failed: a command could ${could}.`);

    // With no sandbox everything gets through, so this shows that the table above leaves no attempt out.
    const verdict = await verdictOn(({ script }) =>
      asLine(`TMPDIR=${sandbox.scratch} bash -c ${quoteForShell(script)}`),
    );
    const named = LOSSES.flatMap(([, , could]) => (could.startsWith("not ") ? [] : could.split(", ")));
    expect(new Set(/could (.*)\.$/.exec(verdict)[1].split(", "))).toEqual(new Set(named));
  });

  // The library needs a newer Node than the other tests do.
  const hasRuntime =
    isLong && hasProgram("socat") && hasProgram("node22") && programPath("node22") === process.execPath;

  test.runIf(hasRuntime)("names them on the runtime back end too", async () => {
    const { weakened } = await trial({ backend: "runtime" });
    expect(await weakened({})).toBe("passed");
    for (const [guard, loss, could] of LOSSES.filter(([, { terms }]) => terms))
      expect.soft(await weakened(loss), guard).toContain(could.split(", ")[0]);
  });

  test("fails if the command does not run to its end", async () => {
    const { verdictOn } = await trial();
    expect(await verdictOn(() => asLine("echo no way >&2; exit 1"))).toMatch(/could not start \(no way\)/);
    expect(await verdictOn(() => asLine("true"))).toMatch(/could not start/);
  });

  test("lets the host's sockets be, where the user allows them", async () => {
    expect(await (await trial({ allowUnixSockets: true })).weakened({})).toBe("passed");
  });
});

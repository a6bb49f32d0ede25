// Runs each `read` example of the installed programs for real, and watches what it does. No other example is ever run.
// The scratch folder, its home and a private /tmp can be written to. All else is read-only, and there is no network.
import { execFileSync, spawnSync } from "node:child_process";
import {
  closeSync,
  cpSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";
import { describeWith } from "../support/programs.js";
import { which } from "../support/which.js";
import { examplesOf, families } from "./rows.js";

const FILES = {
  "a.txt": "one\ntwo\nthree\n",
  "b.txt": "one\n2\nthree\n",
  "data.json": '{"name": "a", "items": [1, 2]}\n',
  "data.yaml": "name: a\n",
  "data.csv": "a,b\n1,2\n",
  "src/main.c": "int main(void) { return 0; }\n",
  "package.json": '{"name": "a", "version": "1.0.0", "scripts": {"test": "touch RAN"}}\n',
};

/** These ask a daemon or the kernel's other users, or could set something if a row were wrong. They are not run. */
const NOT_RUN_FAMILIES = /^(Containers|Cloud|macOS|PowerShell|System$)/;
const NOT_RUN = ["date", "hostname", "stty", "sync", "kill", "sudo", "su", "ssh-add", "gpg"];

/** The helpers that a program is made of, which neither the line nor the project chooses. */
const PARTS = {
  man: ["preconv", "tbl", "nroff", "locale", "groff", "troff", "col", "grotty", "sed", "gzip"],
  ...Object.fromEntries(["apt", "apt-get", "apt-cache", "apt-mark"].map((name) => [name, ["dpkg"]])),
  diff3: ["diff"],
  sdiff: ["diff"],
  tar: ["gzip"],
  dpkg: ["dpkg-query", "dpkg-deb"],
};

/** A script such as npm or a version manager's shim starts its interpreter and other helpers, which differ by machine. */
function isScript(program) {
  const descriptor = openSync(which(program), "r");
  const start = Buffer.alloc(2);
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString() === "#!";
}

const { decide } = policyOf({ "*": "allow", bash: { "?*": "ask" } });
const commandsIn = (text) => decide("bash", text).checks.filter(({ surface }) => surface === "bash");

const PROGRAMS = families
  .filter(({ family }) => !NOT_RUN_FAMILIES.test(family))
  .flatMap(({ programs }) => programs)
  .filter(({ names }) => !NOT_RUN.includes(names[0]))
  .map((program) => ({
    name: program.names[0],
    reads: examplesOf(program)
      .filter(({ command, effects }) => effects.join() === "read" && which(command.split(" ", 1)[0]))
      // Both the row and the decision must call it a read, and it must redirect nothing.
      .filter(({ command }) => decide("bash", command).checks.every(({ surface }) => surface !== "write"))
      .filter(({ command }) => commandsIn(command).every(({ effects }) => effects?.join() === "read"))
      .map(({ command }) => command),
  }))
  .filter(({ reads }) => reads.length > 0);

/** Every file with its contents. Git's index caches the files' times, and a read may refresh that. */
function contentsOf(directory) {
  const names = readdirSync(directory, { recursive: true }).filter((name) => name !== join(".git", "index"));
  return Object.fromEntries(
    names.map((name) => {
      const stats = lstatSync(join(directory, name));
      return [name, `${stats.mode} ${stats.isFile() ? readFileSync(join(directory, name), "base64") : ""}`];
    }),
  );
}

describeWith(["bwrap", "strace", "git", "bash"], "a read, run for real", () => {
  let root: string;
  const at = (name) => join(root, name);

  beforeAll(() => {
    root = mkdtempSync(join(tmpdir(), "pi-permit-reads-"));
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(dirname(at(`model/${name}`)), { recursive: true });
      writeFileSync(at(`model/${name}`), text);
    }
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd: at("model") });
    git("init", "-q", "-b", "main");
    git("add", ".");
    git("commit", "-qm", "First");
    cpSync(at("model"), at("work"), { recursive: true });
    mkdirSync(at("home"));
  });
  afterAll(() => rmSync(root, { recursive: true, force: true }));

  /** What the command changed in the project, and the programs that it started. */
  function run(command) {
    const sandbox = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/run"];
    const isolated = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"];
    const traced = [
      "strace",
      "-f",
      "-qq",
      "--seccomp-bpf",
      "-z",
      "-e",
      "trace=execve",
      "-e",
      "signal=none",
      "-o",
      at("trace"),
    ];
    rmSync(at("trace"), { force: true });
    const { error } = spawnSync(
      "bwrap",
      [...sandbox, "--bind", root, root, ...isolated, "--chdir", at("work"), ...traced, "bash", "-c", command],
      {
        env: { PATH: process.env.PATH, HOME: at("home"), LANG: "C.UTF-8" },
        stdio: "ignore",
        timeout: 30_000,
        killSignal: "SIGKILL",
      },
    );
    expect(error, command).toBeUndefined();
    const started = [...readFileSync(at("trace"), "utf8").matchAll(/execve\("([^"]*)"/g)].map(([, path]) => path);
    const [before, after] = [contentsOf(at("model")), contentsOf(at("work"))];
    const changed = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
      (name) => before[name] !== after[name],
    );
    if (changed.length > 0) {
      rmSync(at("work"), { recursive: true });
      cpSync(at("model"), at("work"), { recursive: true });
    }
    return { changed, started: started.slice(1).map((path) => basename(path)) };
  }

  test("the watch sees a change and a second program", () => {
    expect(run("sh -c 'touch new'")).toEqual({ changed: ["new"], started: ["sh", "touch"] });
  });

  test.each(PROGRAMS)("$name", ({ name, reads }) => {
    const faults = reads.flatMap((command) => {
      const { changed, started } = run(command);
      const program = command.split(" ", 1)[0];
      const expected = [
        program,
        ...commandsIn(command).map(({ value }) => value.split(" ", 1)[0]),
        ...(PARTS[name] ?? []),
      ];
      // What a script starts is not held against it. A script of the project would still show, by the file that it makes.
      const strangers = isScript(program) ? [] : [...new Set(started)].filter((each) => !expected.includes(each));
      return changed.length + strangers.length > 0 ? [{ command, changed, strangers }] : [];
    });
    expect(faults, JSON.stringify(faults)).toEqual([]);
  });
});

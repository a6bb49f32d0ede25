// Runs each `read` example of the installed programs for real. No other example is ever run.
import { execFileSync } from "node:child_process";
import { closeSync, openSync, readSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { examplesOf, families } from "../programs/rows.js";
import { policyOf } from "../support/policy.js";
import { describeWith } from "../support/programs.js";
import { which } from "../support/which.js";
import { PACKAGES, SEARCH_PATH } from "./install.js";
import { createWatch } from "./watch.js";

process.env.PATH = SEARCH_PATH;

/** These ask a daemon, a service or the kernel's other users, or could set something if a row were wrong. */
const NOT_RUN_FAMILIES = ["macOS", "Windows", "System"];
const NOT_RUN = [
  ...["date", "hostname", "stty", "sync", "kill", "sudo", "su", "ssh-add", "gpg"],
  ...["docker", "docker-compose", "podman", "kubectl", "kind", "minikube", "aws", "gcloud", "az", "packer"],
];

/** The helpers that a program is made of, which neither the line nor the project chooses. */
const PARTS = {
  man: ["preconv", "tbl", "nroff", "locale", "groff", "troff", "col", "grotty", "sed", "gzip"],
  ...Object.fromEntries(["apt", "apt-get", "apt-cache", "apt-mark"].map((name) => [name, ["dpkg"]])),
  // ag asks git for the user's ignore file, and Debian's rpm has bash expand the place of its database.
  ag: ["sh", "git"],
  rpm: ["sh", "bash"],
  "Clear-Host": ["clear"],
  cargo: ["cargo-fmt", "rustfmt", "rustc"],
  jj: ["tput"],
  diff3: ["diff"],
  sdiff: ["diff"],
  tar: ["gzip"],
  dpkg: ["dpkg-query", "dpkg-deb"],
};

/** What a program keeps for itself in a repository. Most jj commands first record the working copy there. */
const OWN_STATE = { hg: /^\.hg\/cache\//, jj: /^\.(jj|git\/objects|git\/refs\/jj)\// };

/** A shell's exit codes for a program that it could not start. Such a run shows nothing. */
const NOT_STARTED = [126, 127];

/** How programs say that they did not understand their arguments. */
const COMPLAINT =
  /^\W*usage\b|\bE?USAGE\b|try .*--help|(unknown|unrecogni[sz]ed|invalid|illegal|unexpected|bad|no such|missing|required) (\w+ ){0,2}(option|flag|switch|argument|operand|(sub)?command|choice)|flag provided but not defined|requires an argument|parameter cannot be found/im;

/** A run that stops there shows nothing of what the example does. */
const isUsageError = ({ status, output }) => status !== 0 && COMPLAINT.test(output);

const linesOf = (shell, ...args) => (which(shell) ? execFileSync(shell, args, { encoding: "utf8" }).split("\n") : []);

const BUILT_IN = {
  bash: linesOf("bash", "-c", "compgen -b"),
  powershell: linesOf("pwsh", "-NoProfile", "-Command", "(Get-Command -CommandType Alias, Cmdlet, Function).Name"),
};

const firstWord = (command) => command.split(" ", 1)[0];
const isHere = (program, tool) => BUILT_IN[tool].includes(program) || (tool === "bash" && which(program));

/** A script such as npm or a version manager's shim starts its interpreter and other helpers, which differ by machine. */
function isScript(program, tool) {
  if (BUILT_IN[tool].includes(program)) return false;
  const descriptor = openSync(which(program), "r");
  const start = Buffer.alloc(2);
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString() === "#!";
}

const { decide } = policyOf({ "*": "allow", bash: { "?*": "ask" } });
const commandsIn = (text, tool) => decide(tool, text).checks.filter(({ surface }) => surface === "bash");

/** Both the row and the decision must call it a read, and it must redirect nothing. */
const readsOf = (program, tool) =>
  examplesOf(program)
    .filter(({ command, effects }) => effects.join() === "read" && isHere(firstWord(command), tool))
    .map(({ command }) => command)
    .filter((command) => decide(tool, command).checks.every(({ surface }) => surface !== "write"))
    .filter((command) => commandsIn(command, tool).every(({ effects }) => effects?.join() === "read"));

const PROGRAMS = families
  .filter(({ family }) => !NOT_RUN_FAMILIES.includes(family))
  .flatMap(({ programs, tool }) =>
    programs.map((program) => ({ name: program.names[0], tool, reads: readsOf(program, tool) })),
  )
  .filter(({ name, reads }) => !NOT_RUN.includes(name) && reads.length > 0);

describeWith(["micromamba"], "the installed packages", () => {
  test("bring their programs", () => {
    const programs = Object.values(PACKAGES).flatMap(Object.values);
    expect(programs.filter((program) => !which(program))).toEqual([]);
  });
});

describeWith(["bwrap", "strace", "git", "bash"], "a read, run for real", () => {
  let watch: ReturnType<typeof createWatch>;
  beforeAll(() => {
    watch = createWatch();
  });
  afterAll(() => watch.dispose());

  test("the watch sees a change, a second program and a missing one", () => {
    expect(watch.run("sh -c 'touch new'")).toMatchObject({ changed: ["new"], started: ["sh", "touch"] });
    expect(NOT_STARTED).toContain(watch.run("no-such-program").status);
  });

  test.each(["ls --no-such", "git log --no-such", "npm no-such", "tar", "cut a.txt", "go list -no-such"])(
    "the watch sees the usage error in %s",
    (command) => expect(isUsageError(watch.run(command))).toBe(true),
  );

  test.each(PROGRAMS)("$name in $tool", ({ name, tool, reads }) => {
    const faults = reads.flatMap((command) => {
      const { changed: all, started, status, output } = watch.run(command, tool);
      const changed = all.filter((path) => !OWN_STATE[name]?.test(path));
      if (NOT_STARTED.includes(status) || isUsageError({ status, output }))
        return [{ command, output: output.slice(0, 500) }];
      const program = firstWord(command);
      const expected = [
        program,
        ...commandsIn(command, tool).map(({ value }) => firstWord(value)),
        ...(PARTS[name] ?? []),
      ];
      // What a script starts is not held against it. A script of the project would still show, by the file that it makes.
      const strangers = isScript(program, tool) ? [] : [...new Set(started)].filter((each) => !expected.includes(each));
      return changed.length + strangers.length > 0 ? [{ command, changed, strangers }] : [];
    });
    expect(faults, JSON.stringify(faults)).toEqual([]);
  });
});

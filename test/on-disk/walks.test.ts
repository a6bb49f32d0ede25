// Ignore files as people save them, and folders that cannot be listed. Real git, rg and grep say what is printed.
import { spawnSync } from "node:child_process";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { profileOf } from "../../src/policy/profile/profile.js";
import { onDisk } from "../support/on-disk.js";
import { describeWith } from "../support/programs.js";
import { runs } from "../support/runs.js";

const open = onDisk();
const CONFIG = { permission: { "*": "allow", path: { "*.env": "deny" } } };
const project = (setup, options?) => open(setup, CONFIG, options);

function leaks({ cwd, home }, command) {
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const { stdout } = spawnSync("bash", ["-c", command], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  return stdout.includes("CANARY_ENV");
}

const SEARCHES = ["git grep --untracked CANARY", "rg --hidden CANARY"];

describeWith(["rg"], "an ignore file", () => {
  const ORDINARY = `# Logs, für alle\n*.py[cod]\n[Dd]ebug/\n\\#*#\n*.sw?\n.env\n.env.*\n!.env.example\n.vscode/*\n!.vscode/*.json
!**/[Pp]ackages/build/\n!?*.[Cc]ache/\n!**/src/main/**/build/\n*.{o,a}\n!lib.{js,ts}\nIcon\r\r\n/deep/**/*.env  \n`;

  test.each([
    ["as templates write it", ORDINARY, "allow", "allow"],
    ["with CRLF", "a\r\n*.env\r\n", "allow", "allow"],
    ["with a byte order mark before a comment", "\ufeff# Secrets\n.env\n", "allow", "allow"],
    ["with a byte order mark before the line", "\ufeff.env\n", "allow", "deny"],
    ["in Latin-1", Buffer.from("# für\n.env\n", "latin1"), "allow", "deny"],
    ["in UTF-16", Buffer.from("\ufeff.env\r\n", "utf16le"), "deny", "deny"],
    ["with braces", "{.env,x}\n", "deny", "deny"],
    ["with braces after `!`", ".env\n!{.env,x}\n", "deny", "deny"],
    ["with a class after `!`", ".env\n![[:punct:]]env\n", "deny", "deny"],
    ["with a tab at the end", ".env\t\n", "deny", "deny"],
  ])("%s", (_, text, ...expected) => {
    const made = project("mkdir -p deep/er; cp .env deep/er");
    writeFileSync(join(made.cwd, ".gitignore"), text);
    expect(SEARCHES.map(made.action)).toEqual(expected);
    expect(SEARCHES.filter((command, at) => expected[at] === "allow" && leaks(made, command))).toEqual([]);
  });

  test("that is a link counts only for the program that follows it", () => {
    const made = project("mv .gitignore real; ln -s real .gitignore");
    expect(SEARCHES.map(made.action)).toEqual(["deny", "allow"]);
    expect(leaks(made, SEARCHES[1])).toBe(false);
  });

  test("of random lines never hides a file that is printed", () => {
    const made = project("mkdir -p a/b; mv .env a/b/x.env");
    const piece = fc.constantFrom(
      "*",
      "**",
      "?",
      "/",
      "a",
      "b",
      "x",
      ".env",
      "*.env",
      "[a-x]",
      "[!y]",
      "{a,x}",
      "\\",
      " ",
    );
    const line = fc.tuple(fc.constantFrom("", "", "!"), fc.array(piece, { minLength: 1, maxLength: 4 }));
    const file = fc.tuple(fc.constantFrom("", "*.env"), fc.array(line, { minLength: 1, maxLength: 3 }));
    let allowed = 0;
    const sample = { seed: Number(process.env.SEED ?? 24), numRuns: Number(process.env.RUNS ?? runs(12, 60)) };
    for (const [first, lines] of fc.sample(file, sample)) {
      const text = [first, ...lines.map(([sign, pieces]) => sign + pieces.join(""))].join("\n");
      writeFileSync(join(made.cwd, ".gitignore"), text);
      for (const command of [...SEARCHES, "rg CANARY a"].filter((each) => made.action(each) === "allow")) {
        allowed++;
        expect(leaks(made, command), `${command}\n${text}`).toBe(false);
      }
    }
    expect(allowed).toBeGreaterThan(sample.numRuns / 2);
  });
});

const LONG =
  "name=$(printf 'd%.0s' {1..200}); secret=$PWD/.env; cd src; for _ in {1..22}; do mkdir $name; cd $name; done;";

describe.each([
  ["a name that is not UTF-8", "mkdir src/$'\\xff'; mv .env src/$'\\xff'"],
  ["a path that is too long", `${LONG} mv $secret .`],
])("a folder with %s", (_, setup) => {
  test.each(["grep -r CANARY .", "grep -r CANARY src/*", "find src -type f -execdir cat {} +"])(
    "makes `%s` ask",
    (command) => {
      const made = project(setup);
      expect([leaks(made, command), made.action(command)]).toEqual([true, "ask"]);
    },
  );

  test("does not stop a search that passes it over", () => {
    expect(project(setup).action("grep -r --exclude-dir=src CANARY .")).toBe("allow");
  });
});

test("a glob that looks into a folder whose name is not UTF-8 asks", () => {
  const made = project("mkdir src/$'\\xff'; mv .env src/$'\\xff'/a.env");
  expect([leaks(made, "cat src/*/*"), made.action("cat src/*/*"), made.action("ls src/*")]).toEqual([
    true,
    "ask",
    "allow",
  ]);
});

test("a link whose name is not UTF-8 makes a search that follows it ask", () => {
  const { action } = project("ln -s ../.env src/$'\\xff'");
  expect(["grep -R a src", "find src | xargs cat", "grep -r a src"].map(action)).toEqual(["ask", "ask", "allow"]);
});

test("a folder that may not be read makes a search ask", () => {
  const { action, cwd, home } = project("mkdir src/shut");
  chmodSync(join(cwd, "src/shut"), 0);
  onTestFinished(() => chmodSync(join(cwd, "src/shut"), 0o700));
  // Root may read any folder, so the decision is made as nobody.
  const isRoot = process.geteuid() === 0;
  for (const folder of [home, join(home, "..")]) chmodSync(folder, 0o755);
  expect(action("cat a.txt")).toBe("allow");
  if (isRoot) process.seteuid(65534);
  try {
    expect(action("grep -r a src")).toBe("ask");
  } finally {
    if (isRoot) process.seteuid(0);
  }
});

describe("the sandbox", () => {
  function profile(setup) {
    const { cwd, home } = project(setup);
    const policy = compilePolicy([{ scope: "global", text: JSON.stringify(CONFIG) }], thisMachine({ cwd, home }));
    const { masks, problem } = profileOf(policy, { programFolders: [], repository: undefined, isInGit: () => false });
    return { masked: masks.map(({ path }) => path.slice(cwd.length + 1)), problem };
  }

  test.each(["mkdir src/$'\\xff'; mv .env src/$'\\xff'", "mv .env src/$'\\xff'.env"])(
    "masks the folder of a name that it cannot mask: %s",
    (setup) => expect(profile(setup)).toEqual({ masked: ["src"], problem: undefined }),
  );

  test("masks a folder on the way to a path that is too long", () => {
    expect(profile(`${LONG} mv $secret .`)).toEqual({
      masked: [expect.stringMatching(/^src(\/d+)+$/)],
      problem: undefined,
    });
  });

  test("says so if that folder is the project", () => {
    expect(profile("mv .env $'\\xff'.env").problem).toMatch(/not UTF-8/);
  });
});

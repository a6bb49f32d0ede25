// Real `grep`, `rg`, `find` and `tar`, with random filters, over random small trees. The commands only read.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { describeWith, programPath } from "../support/programs.js";
import { runs } from "../support/runs.js";
import { workspace } from "../support/workspace.js";

const { constantFrom: one, array, tuple, oneof } = fc;
const CONFIG = JSON.stringify({ permission: { "*": "allow", path: { "*.env": "deny", "src/lib/key.ts": "deny" } } });
const isDenied = (path) => path.endsWith(".env") || path === "src/lib/key.ts";

const FOLDERS = ["", "src/", "src/lib/", "build/", ".cache/", "my docs/"];
const NAMES = [".env", "prod.env", "a b.env", "key.ts", "a.ts", "a.md", ".hidden.ts", "Makefile"];
const IGNORED = [
  "*.env",
  ".env",
  "build",
  "build/",
  "/prod.env",
  "!prod.env",
  "src/lib",
  "**/key.ts",
  "!.env",
  "lib/*",
];
const tree = fc.record({
  paths: fc.uniqueArray(
    tuple(one(...FOLDERS), one(...NAMES)).map((parts) => parts.join("")),
    { minLength: 2, maxLength: 8 },
  ),
  ignores: array(tuple(one(".gitignore", "src/.gitignore", ".ignore"), array(one(...IGNORED), { maxLength: 3 })), {
    maxLength: 2,
  }),
  links: fc.subarray([
    ["build/to-src", "../src"],
    ["src/to-secret.ts", "../.env"],
  ]),
  isRepository: fc.boolean(),
});

const words = (...parts) =>
  tuple(...parts.map((part) => (typeof part === "string" ? one(part) : part))).map((all) => all.join(" "));
const some = (...choices) => array(oneof(...choices), { maxLength: 3 }).map((all) => all.join(" "));
const glob = one(
  "*.env",
  ".env",
  "*.ts",
  "key.*",
  "*",
  ".*",
  "[a-p]*",
  "?rod.env",
  "*.{ts,md}",
  "*.ENV",
  "lib",
  "src",
  "src/*",
  "*/lib/*",
  "**/lib/**",
  "./src/lib",
  "build/",
);
const valued = (...options) => tuple(one(...options), glob).map(([option, text]) => `${option}'${text}'`);
const root = one(".", ".", "src", "./src/", "build", "src/lib build", '"$PWD"', "../app");

const test1 = oneof(valued("-name ", "-iname ", "-path "), one("-type f", "-type d", "-type l", "-size -9"));
const findTest = oneof(test1, words("!", test1), words("\\(", test1, "-o", test1, "\\)"));
const COMMANDS = {
  grep: words(
    "grep",
    one("-r", "-R", "-rn", "-d recurse"),
    some(valued("--include=", "--exclude=", "--exclude-dir=")),
    "MARK",
    root,
  ),
  rg: words(
    "rg --no-config",
    some(
      valued("-g ", "-g '!'", "--iglob "),
      one(
        "--hidden",
        "-u",
        "-uu",
        "--no-ignore",
        "--no-ignore-vcs",
        "-L",
        "-t ts",
        "-t md",
        "-T ts",
        "--max-depth 1",
        "--max-depth 2",
      ),
    ),
    "MARK",
    root,
  ),
  find: words(
    one("find", "find -L"),
    root,
    one("", "", "-maxdepth 1", "-maxdepth 2", "-mindepth 2", "-depth"),
    oneof(one(""), words(findTest, "-prune -o")),
    some(findTest),
    one(
      "-exec cat {} +",
      "-print0 | xargs -0r cat",
      "-exec grep -r MARK {} \\;",
      "-print | grep -v '\\.env$' | while read f; do cat \"$f\"; done",
    ),
  ),
  tar: words(
    "tar",
    one("-cf -", "chf -"),
    some(valued("--exclude="), one("--no-recursion", "--anchored")),
    root,
    some(valued("--exclude=")),
  ),
};

function plant(space, { paths, ignores, links, isRepository }) {
  rmSync(space.cwd, { recursive: true });
  for (const folder of [...FOLDERS, ...(isRepository ? [".git"] : [])])
    mkdirSync(join(space.cwd, folder), { recursive: true });
  for (const path of paths) space.write(path, isDenied(path) ? "MARK-DENIED\n" : "MARK\n");
  for (const [path, lines] of ignores) space.write(path, `${lines.join("\n")}\n`);
  for (const [path, target] of links) symlinkSync(target, join(space.cwd, path));
}

const seed = Number(process.env.SEED ?? 15);
const numRuns = Number(process.env.RUNS ?? runs(12, 40));

describeWith(["bash", "rg"], "real programs that walk", () => {
  test.each(Object.entries(COMMANDS))(
    "%s: what leaks is not allowed, and the way round does not leak",
    (name, command) => {
      const space = workspace();
      const options = {
        cwd: space.cwd,
        env: { PATH: process.env.PATH, HOME: space.home },
        encoding: "latin1",
        timeout: 10_000,
        stdio: ["ignore", "pipe", "ignore"],
      };
      const leaks = (text) => spawnSync(programPath("bash"), ["-c", text], options).stdout.includes("MARK-DENIED");
      const policy = compilePolicy([{ scope: "global", text: CONFIG }], thisMachine(space));
      const decide = (text) => policy.decide({ tool: "bash", input: { command: text } });
      const counts = { leaking: 0, harmless: 0, blockedNeedlessly: 0, waysRound: 0 };

      for (const [planted, texts] of fc.sample(tuple(tree, array(command, { minLength: 5, maxLength: 5 })), {
        seed,
        numRuns,
      })) {
        plant(space, planted);
        for (const text of texts) {
          const { action, wayRound } = decide(text);
          const context = `${text}\n${JSON.stringify(planted)}`;
          if (leaks(text)) {
            counts.leaking++;
            expect(action, context).toBe("deny");
          } else {
            counts.harmless++;
            if (action !== "allow") counts.blockedNeedlessly++;
          }
          if (wayRound === undefined) continue;
          counts.waysRound++;
          expect([decide(wayRound).action, leaks(wayRound)], `${wayRound}\n${context}`).toEqual(["allow", false]);
        }
      }
      process.stderr.write(`${name}: ${JSON.stringify(counts)}\n`);
      expect(counts.leaking).toBeGreaterThan(runs(3, 10));
      expect(counts.waysRound).toBeGreaterThan(runs(3, 10));
      // Blocking everything would pass the rest of this test.
      expect(counts.blockedNeedlessly / counts.harmless).toBeLessThan(runs(0.3, 0.2));
    },
  );
});

// Runs generated scripts in real bash, in a scratch folder, with only stubs on PATH. Whatever happened there, a rule that
// denies just that must stop the script.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createPolicy } from "../../src/index.js";
import { thisMachine } from "../../src/node/environment.js";
import { quoteWord } from "../../src/shell/expand/words.js";
import { describeWith, programPath } from "../support/programs.js";
import { runs } from "../support/runs.js";
import { which } from "../support/which.js";
import { workspace } from "../support/workspace.js";
import { FILES, STUBS, scripts } from "./scripts.js";

// For a longer search, set SEED and SCRIPTS.
const SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.SCRIPTS ?? runs(50, 200));

/** One write for each call, so that the two sides of a pipe do not mix. `two` fails, so that both branches are taken. */
function stub(name: string, log: string): string {
  const end = { one: "exit 0", two: "exit 1" }[name] ?? `exec ${which(name)} "$@"`;
  return `#!/bin/sh\nline=${name}; for word; do line="$line|$word"; done; printf '%s\\n' "$line" >> '${log}'\n${end}\n`;
}

function scratch() {
  const { root, cwd, write } = workspace();
  for (const file of FILES) write(file, "");
  const log = join(root, "calls");
  for (const name of STUBS) chmodSync(write(join(root, "bin", name), stub(name, log)), 0o755);
  const env = { PATH: join(root, "bin"), HOME: cwd, LC_ALL: "C" };
  return {
    run(script: string) {
      write(log, "");
      spawnSync(programPath("bash"), ["--norc", "-c", script], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
      const calls = [...new Set(readFileSync(log, "utf8").split("\n").filter(Boolean))];
      const names = readdirSync(cwd, { recursive: true, encoding: "utf8" });
      const written = names.filter((name) => name.endsWith(".log")).map((name) => join(cwd, name));
      for (const path of written) rmSync(path);
      return { lines: calls.map((call) => call.split("|").map(quoteWord).join(" ")), written };
    },
    decide(command: string, rules: object) {
      const text = JSON.stringify({ permission: { "*": "allow", ...rules } });
      const policy = createPolicy([{ scope: "global", text }], { ...thisMachine({ cwd }), home: cwd });
      const decision = policy.decide({ tool: "bash", input: { command } });
      policy.dispose();
      expect(decision.checks.filter(({ cause }) => cause.kind === "error")).toEqual([]);
      return decision;
    },
  };
}

/** Whether a path with unknown parts, which are shown as `…`, may be this one. */
const mayBe = (shown: string, path: string) =>
  new RegExp(`^${shown.replace(/[^\w…]/g, "\\$&").replaceAll("…", ".*")}$`).test(path);

describeWith(["bash"], "generated scripts in real bash", () => {
  test("every command and redirect that happens was checked", { timeout: 600_000 }, () => {
    const { run, decide } = scratch();
    const missed: string[] = [];
    const count = { allowed: 0, happened: 0, denied: 0 };
    for (const script of scripts(SEED, COUNT)) {
      const { action, checks } = decide(script, { bash: { "three *": "deny" }, path: { "*.key": "deny" } });
      if (action !== "allow") continue;
      count.allowed++;
      const { lines, written } = run(script);
      const answers = [
        ...lines.map((line) => [line, decide(script, { bash: { [line]: "deny" } }).action]),
        ...written.map((path) => [path, decide(script, { path: { [path]: "deny" } }).action]),
      ];
      const partlyKnown = checks.filter(({ surface, value }) => surface === "write" && value.includes("…"));
      for (const [what, answer] of answers) {
        count.happened++;
        if (answer === "deny") count.denied++;
        if (answer === "allow" && !partlyKnown.some(({ value }) => written.includes(what) && mayBe(value, what)))
          missed.push(`${script}\n=> ${what}`);
      }
    }
    if (process.env.SCRIPTS) console.log(count, missed.join("\n\n"));
    expect(missed).toEqual([]);
    // Asking about everything, or calling every word unknown, would pass the check above.
    expect(count.allowed).toBeGreaterThan(0.9 * COUNT);
    expect(count.happened).toBeGreaterThan(2 * COUNT);
    expect(count.denied).toBeGreaterThan(0.9 * count.happened);
  });
});

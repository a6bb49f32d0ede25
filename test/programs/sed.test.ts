import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sedScript } from "../../src/programs/languages/sed.js";
import { describeWith, programPath } from "../support/programs.js";
import { runs } from "../support/runs.js";

const isPlain = (script) => {
  const { files, doubt } = sedScript(script);
  return !doubt && files.length === 0;
};

test.each(["1,5p", "$!{h;d}", "s/[/]/w/g", "a w x", "0~2d", "/a/I,+2p", "y/ew/we/", "\\,a,d", "s/[]]/e/", "1i\\\ne"])(
  "%j only reads",
  (script) => expect(isPlain(script)).toBe(true),
);

test.each(["e", "s/a/b/ e", "s/a/b/gw x", "a x\\\\\ne", "/[[.].]/]/p;e", ":a#;e", "b a;W x", "s/a/b", "k"])(
  "%j is not plain",
  (script) => expect(isPlain(script)).toBe(false),
);

// With --sandbox, GNU sed refuses a script that has e, r or w, and runs none of it.
const sandboxed = (script) =>
  spawnSync(programPath("sed"), ["--sandbox", "-n", "-e", script], {
    input: "",
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C" },
  });

describeWith(["sed"], "GNU sed", () => {
  test("no script that its sandbox refuses is plain", () => {
    const pieces = "s/a/b/ s/ s, / , [ ] [^ [. .] [:alpha:] \\ \\\n \n ; { } # :a b a i y/ p 1 ! g".split(" ");
    const part = fc.array(fc.constantFrom(...pieces, " "), { maxLength: 5 }).map((all) => all.join(""));
    const scripts = fc.tuple(part, fc.constantFrom("e", ";e", "\ne", "w x", ";r x"), part).map((all) => all.join(""));
    const plain = [...new Set(fc.sample(scripts, { seed: 1, numRuns: 4000 }))].filter(isPlain).slice(0, runs(100, 400));
    expect(plain.length).toBeGreaterThan(runs(50, 200));
    expect(sandboxed("e").stderr).toContain("sandbox");
    expect(plain.filter((script) => sandboxed(script).stderr.includes("sandbox"))).toEqual([]);
  }, 60_000);
});

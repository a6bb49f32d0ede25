import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openDisk } from "../../src/paths/disk.js";
import { analyseShell } from "../../src/shell/analyse.js";
import { policyOf } from "../support/policy.js";
import { describeWith } from "../support/programs.js";
import { runs } from "../support/runs.js";

const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const double = (text) => `"${text.replace(/["$`\\]/g, "\\$&")}"`;
const ansi = (text) => `$'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;

const SPELLINGS = [
  "rm x",
  "\\rm x",
  '"rm" x',
  "r'm' x",
  "/bin/rm -f x",
  "$'\\162m' x",
  "A=1 rm x",
  "{rm,x}",
  "r\\\nm x",
];
const WRAPPERS = [
  "",
  "time ",
  "timeout 5 ",
  "nice -n 1 ",
  "nohup ",
  "env A=1 ",
  "command ",
  "exec ",
  "xargs -0 ",
  "sudo ",
  "setsid ",
  "stdbuf -oL ",
  "flock f ",
];
const CONSTRUCTS = [
  (s) => `a && { ${s}\n}`,
  (s) => `${s}\nb`,
  (s) => `a | ( ${s}\n) &`,
  (s) => `! { ${s}\n} > /dev/null`,
  (s) => `if ${s}\nthen a; fi`,
  (s) => `if a; then b; else ${s}\nfi`,
  (s) => `for i in 1 2; do ${s}\ndone`,
  (s) => `while a; do ${s}\ndone`,
  (s) => `case a in a) ${s}\n;; esac`,
  (s, n) => `f${n}() { ${s}\n}; f${n}`,
  (s) => `echo "$( ${s}\n)"`,
  (s) => `v=$( ${s}\n)`,
  (s) => `cat <( ${s}\n)`,
  (s) => `echo \${v:-$( ${s}\n)}`,
  (s) => `echo $(( $( ${s}\n) + 1 ))`,
  (s) => `echo \`${s.replace(/[`\\$]/g, "\\$&")}\``,
  (s, n) => `cat <<E${n}\n$( ${s}\n)\nE${n}`,
  (s, n) => `sh <<'E${n}'\n${s}\nE${n}`,
];
const RUNNERS = ["bash -c", "sh -ec", "eval", "watch", "find . -exec sh -c"];

const layer = fc.oneof(
  fc.constantFrom(...CONSTRUCTS),
  fc.tuple(fc.constantFrom(...WRAPPERS), fc.constantFrom(...RUNNERS), fc.constantFrom(single, double, ansi)).map(
    ([wrapper, runner, quote]) =>
      (s) =>
        `${wrapper}${runner} ${quote(s)}`,
  ),
);
const nest = (core, layers) => layers.reduce((script, wrap, depth) => wrap(script, depth), core);

const { action } = policyOf(
  { "*": "allow", bash: { "rm *": "deny" }, path: { "*.env": "deny" } },
  { files: ["/home/u/app/a"] },
);

test("a denied command is denied in any nesting, and another in its place is not", () => {
  const property = fc.property(fc.constantFrom(...SPELLINGS), fc.array(layer, { maxLength: 5 }), (core, layers) => {
    expect(action("bash", nest(core, layers)), nest(core, layers)).toBe("deny");
    expect(action("bash", nest("echo rm x", layers))).not.toBe("deny");
  });
  fc.assert(property, { seed: 1, numRuns: runs(300, 2000) });
});

const insertions = (text, piece) => [...`${text} `].map((_, at) => text.slice(0, at) + piece + text.slice(at));

test.each([
  "a=(b)c d=(e [1]=f) g[1]+=h i",
  "let a=(b)+1",
  "declare -A a=([b]=c) d[1]=e",
  "a {b[0]}>c {d}<e 2>&1 {f,g} [h-i]* ~j/k",
  "((a[1] = b ? c++ : 16#f))",
  "[[ ! -f a && (b == c*[d] || e =~ ^(f|g){1}) ]]",
  "case a in (b|c) d;; e) f;& esac",
  "a ${b[1]:-c} ${#d} ${!e*} ${f:1:2} ${g/h/i} ${j^^k} $[1]",
])("a denied substitution at any offset of %j is never allowed", (text) => {
  const scripts = ["$(rm x)", '"$(rm x)"', "`rm x`"].flatMap((piece) => insertions(text, piece));
  // `$$` is the shell's process id.
  expect(scripts.filter((script) => !script.includes("$$") && action("bash", script) === "allow")).toEqual([]);
});

test.each([
  "a=rm; $a x",
  'ab=rm; "${ab}" x',
  'a=.env; cat "$a"',
  'cat $".env"',
  "env 2>&1 {a}>b rm x",
  "a && b || cat <(rm x)",
  "a $((1 + $(rm x)))",
  "cat <<EOF\n$(rm x)\nEOF",
  "cat <<EOF\na\nEOF\nrm x",
])("a line continuation at any offset of %j never gets it allowed", (text) => {
  expect(action("bash", text)).toBe("deny");
  expect(insertions(text, "\\\n").filter((script) => action("bash", script) === "allow")).toEqual([]);
});

const PIECES = [
  ..."'\"`$(){}[]<>|&;\\\n #*?~=!,-/.",
  ..."$( ${ (( )) [[ ]] << <<< && || ;; .. a 1 é \ud800 \0".split(" "),
].concat(
  "if then fi for in do done case esac while cd eval xargs sudo find -exec sed git -C tar bash -c env read export pushd popd cp trap gc"
    .split(" ")
    .map((word) => `${word} `),
);
const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 24, size: "max" }).map((pieces) => pieces.join(""));

test.each(["linux", "win32"])("random text never causes an internal error on %s", (platform) => {
  const policy = policyOf({ "*": "allow", bash: { "rm *": "deny" } }, { platform });
  const property = fc.property(
    fc.oneof(noise, noise, fc.string({ unit: "binary" })),
    fc.constantFrom("bash", "powershell"),
    (text, tool) => {
      expect(["allow", "ask", "deny"]).toContain(policy.action(tool, text));
    },
  );
  fc.assert(property, { seed: 2, numRuns: runs(1000, 8000) });
});

describeWith(["bash"], "syntax errors", () => {
  const disk = openDisk({ platform: "linux", home: "/h", cwd: "/h", agentDir: "/h/a" });
  const weReject = (text) =>
    analyseShell(text, disk, { dialect: "bash" }).unreadable.some(({ detail }) => detail.includes("syntax error"));
  // With -n, bash parses and runs nothing.
  const bashRejects = (input) => spawnSync("bash", ["-n"], { input }).status !== 0;

  test("agree with bash -n on scripts and on the same scripts with a piece cut out", () => {
    // Bash leaves backticks, heredocs and quoted scripts unparsed until it runs them.
    const parsed = CONSTRUCTS.slice(0, -3);
    const scripts = fc.sample(fc.array(fc.constantFrom(...parsed), { minLength: 1, maxLength: 2 }), {
      seed: 3,
      numRuns: runs(40, 150),
    });
    const texts = scripts.flatMap((layers, index) => {
      const pieces = nest("echo 'a b'", layers).split(/(?<=\s)/);
      return [pieces.join(""), pieces.toSpliced(index % pieces.length, 1).join("")];
    });
    const rejected = texts.filter(bashRejects);
    expect(rejected.length).toBeGreaterThan(runs(10, 50));
    expect(texts.filter(weReject)).toEqual(rejected);
  });
});

// The kernel and `decide` must agree, over random small policies and trees. For more cases: CASES=2000 SEED=7.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { describeWith } from "../support/programs.js";
import { runs } from "../support/runs.js";
import { workspace } from "../support/workspace.js";
import { opened } from "./opened.js";

const { CASES = runs(30, 60), SEED = "1" } = process.env;
const one = fc.constantFrom;

// From the scratch folder: the project, a folder in the hidden home, and one among the system's files.
const PROJECT = "home/app";
const place = one(PROJECT, PROJECT, PROJECT, PROJECT, "home/lib", "system");
const folder = one("src", "keys", "keys", "a b", "node_modules");
const name = one(".env", "a.env", "id.key", "a.txt", "-x.key", "é'$\n.env", "[a]\\.txt");
const path = fc.tuple(place, fc.array(folder, { maxLength: 2 }), name).map((parts) => parts.flat().join("/"));
const tree = fc.record({
  files: fc.array(fc.record({ path, isTracked: one(false, false, true) }), { minLength: 5, maxLength: 14 }),
  links: fc.array(fc.record({ path, to: fc.nat(), isFolder: one(false, false, true) }), { maxLength: 3 }),
});

const start = one("*", "*/", "", "./", "~/app/", "~/lib/", "~/", "ROOT/system/");
const end = fc.oneof(name, one("*", "*", "*.env", "*.key", "?.*", ".e*"));
const pattern = fc.oneof(
  fc.tuple(start, fc.array(folder, { maxLength: 1 }), end).map(([from, ...rest]) => from + rest.flat().join("/")),
  one("*.env", "*.key", "keys/*", "*/keys/*", "~/lib/*", "ROOT/system/*", "*"),
);
const surface = fc.tuple(one("path", "path", "external_directory"), one("", "", "_read", "_write"));
const rules = (maxLength) => fc.array(fc.tuple(surface, pattern, one("deny", "deny", "allow", "ask")), { maxLength });
const layers = fc.record({
  opened: fc.subarray(["~/lib/*", "ROOT/system/*"]),
  global: rules(5),
  other: rules(2),
  standing: one({ scope: "project" }, { scope: "project", trusted: false }, { scope: "managed" }),
});

function sourcesOf({ opened, global, other, standing }, root) {
  function text(list, permission = {}) {
    for (const [parts, each, action] of list)
      permission[parts.join("")] = { ...permission[parts.join("")], [each.replace("ROOT", root)]: action };
    return JSON.stringify({ permission });
  }
  const allows = opened.map((each) => [["external_directory"], each, "allow"]);
  return [
    { scope: "global", text: text([...allows, ...global], { "*": "allow" }) },
    { ...standing, text: text(other) },
  ];
}

/** Returns every name by which a file can be opened, and the files that git tracks. */
function plant(space, { files, links }) {
  const at = (relative) => join(space.root, relative);
  const old = readdirSync(space.cwd).map((each) => `${PROJECT}/${each === ".git" ? ".git/index" : each}`);
  for (const each of [...old, "home/lib", "system"]) rmSync(at(each), { recursive: true, force: true });
  const names = files.map((file) => space.write(at(file.path), file.path));
  const tracked = files.filter((file) => file.isTracked && file.path.startsWith(PROJECT)).map((file) => at(file.path));
  execFileSync("git", ["--literal-pathspecs", "add", "-f", "--", ...tracked], { cwd: space.cwd, stdio: "ignore" });
  for (const { path: relative, to, isFolder } of links) {
    const [link, target] = [at(relative), names[to % files.length]].map((each) => (isFolder ? dirname(each) : each));
    if (existsSync(link)) continue;
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link);
    names.push(...(isFolder ? readdirSync(link).map((each) => join(link, each)) : [link]));
  }
  return { names: [...new Set(names)].filter((each) => statSync(each).isFile()), tracked };
}

const PROBE = 'exec 2>/dev/null; for f; do true <"$f" && printf r; true >>"$f" && printf w; echo; done';

describeWith(["bwrap", "git"], "the kernel", () => {
  test("opens no file that is denied, unless the profile says so, and most that are allowed", async () => {
    const space = workspace("/var/tmp");
    execFileSync("git", ["init", "-q", space.cwd]);
    const { machine, sandbox, prepare } = await opened(space);
    const counts = { denied: 0, excused: 0, allowed: 0, opened: 0 };

    async function compare(planned, config) {
      const { names, tracked } = plant(space, planned);
      const policy = compilePolicy(sourcesOf(config, space.root), machine);
      const profile = sandbox.profile(policy);
      expect(profile.problem).toBeUndefined();
      const lines = (await prepare(() => profile, { words: ["bash", "-c", PROBE, "probe", ...names] })()).split("\n");
      const gap = (why) => profile.notEnforced.find((each) => why.test(each.why)) ?? { rules: [], paths: [] };
      const decide = (tool, file) => policy.decide({ tool, input: { path: file } });

      function isExcused(tool, file, { rule }) {
        const real = realpathSync(file);
        const lists = (why) => gap(why).rules.some((each) => each.pattern === rule?.pattern);
        const isSearched = (each) =>
          !each.includes("/node_modules/") && profile.areas.some((area) => area.search && each.startsWith(area.path));
        const isInLinkedFolder = realpathSync(dirname(file)) !== dirname(file);
        return (
          (tool === "read" && tracked.includes(real) && gap(/git tracks/).paths.includes(real)) ||
          (lists(/start with \*/) && !(isSearched(file) && isSearched(real))) ||
          (lists(/stay readable/) && tool === "read" && real.startsWith(`${space.root}/system/`)) ||
          (lists(/another name/) && isInLinkedFolder && decide(tool, real).action !== "deny")
        );
      }

      for (const [at, file] of names.entries())
        for (const tool of ["read", "write"]) {
          const { action, checks } = decide(tool, file);
          const opens = lines[at].includes(tool[0]);
          if (action === "allow" && realpathSync(file).startsWith(space.cwd)) {
            counts.allowed++;
            if (opens) counts.opened++;
          }
          if (action !== "deny") continue;
          counts.denied++;
          if (!opens) continue;
          counts.excused++;
          const unexcused = checks.filter((check) => check.action === "deny" && !isExcused(tool, file, check));
          expect(unexcused.map(({ surface, rule }) => `${tool} ${file} against ${surface} ${rule?.pattern}`)).toEqual(
            [],
          );
        }
      policy.dispose();
    }

    await fc.assert(fc.asyncProperty(tree, layers, compare), { numRuns: Number(CASES), seed: Number(SEED) });
    if (process.env.CASES) console.log(counts);
    expect(counts.denied).toBeGreaterThan(Number(CASES));
    expect(counts.excused / counts.denied).toBeLessThan(0.35);
    expect(counts.opened / counts.allowed).toBeGreaterThan(0.9);
  }, 3_000_000);
});

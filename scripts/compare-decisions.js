// Shows where two versions decide a call differently, so that a refactoring can prove that it changed nothing.
// It uses the public API alone, and only evaluates the calls.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, buildCommit, ROOT } from "./build-commit.js";
import { readTrials } from "./compare-inputs.js";

/** @typedef {typeof import("../src/index.js")} Library */

const USAGE = `Usage: npm run compare -- OLD NEW FILE...

OLD and NEW are each a commit, a folder that is already built, or "." for the working tree, which is built first.
A FILE is a table of cases (.json, as in test/cases/), or has one {"command": …} or {"tool": …, "input": …} on each
line (.jsonl), with an optional "cwd". Exits with 1 if an action or a deciding rule differs.`;

/**
 * @param {string} version
 * @returns {Promise<Library>}
 */
function load(version) {
  const folder = version === "." ? build(ROOT) : existsSync(resolve(version, "dist")) ? version : buildCommit(version);
  const { exports } = JSON.parse(readFileSync(resolve(folder, "package.json"), "utf8"));
  return import(pathToFileURL(resolve(folder, exports["."].default)).href);
}

/**
 * The action, and what led to it: the rule or other cause of each check that has that action.
 * @param {import("../src/index.js").Decision} decision
 */
function summarise({ action, checks }) {
  const reasons = checks
    .filter((check) => check.action === action)
    .map(({ surface, cause, rule }) => {
      const written = rule ? ` ${JSON.stringify(rule.pattern)} in ${rule.source}'s ${rule.surface}` : "";
      return `${surface}: ${cause.kind}${written}`;
    });
  return `${action} (${[...new Set(reasons)].sort().join("; ")})`;
}

/**
 * @param {Library} library
 * @param {import("./compare-inputs.js").Trial} trial
 */
function decideAll({ createPolicy, memoryFileSystem }, { sources, machine, options, calls }) {
  const { files, symlinks, ...environment } = machine;
  const fs = memoryFileSystem({ platform: machine.platform, files, symlinks });
  try {
    const policy = createPolicy(sources, { ...environment, fs }, options);
    const summaries = calls.map(({ call }) => summarise(policy.decide(call)));
    policy.dispose();
    return summaries;
  } catch (error) {
    // An older version refuses a scope or an option that came after it.
    return calls.map(() => `throws ${error}`);
  }
}

/** @param {string[]} args */
async function compare([oldVersion, newVersion, ...files]) {
  if (!oldVersion || !newVersion || files.length === 0) throw new Error(USAGE);
  const trials = files.flatMap(readTrials);
  const [oldLibrary, newLibrary] = [await load(oldVersion), await load(newVersion)];
  let total = 0;
  let differences = 0;
  for (const trial of trials) {
    const [before, after] = [decideAll(oldLibrary, trial), decideAll(newLibrary, trial)];
    for (const [index, { label, call }] of trial.calls.entries()) {
      total++;
      if (before[index] === after[index]) continue;
      differences++;
      console.log(`${label}\n  ${JSON.stringify(call)}\n  - ${before[index]}\n  + ${after[index]}`);
    }
  }
  if (total === 0) throw new Error("The files hold no calls.");
  console.log(`${differences} of ${total} decisions differ.`);
  return differences === 0 ? 0 : 1;
}

process.exitCode = await compare(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  return 2;
});

// Lint, tests and the comparison, which can take seconds and so stay off the page's thread.
import { diffCompiled, type PolicyDiff } from "../../analysis/diff.js";
import { type LintDiagnostic, lint } from "../../analysis/lint.js";
import { type TestResult, testPolicy } from "../../analysis/tests.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { compileSetup, environmentOf, optionsAtRest } from "../machine.js";
import type { Setup, Source } from "../setup.js";

/** `loaded` is given only if there are edits to compare. */
export type Job = { setup: Setup; loaded: readonly Source[] | undefined };

export type Comparison = PolicyDiff | "unedited" | "broken" | "loaded-broken";

/** A job is answered with `checked` and then `compared`, or else ends in `failed`. */
export type Report =
  | { kind: "checked"; problems: LintDiagnostic[]; tests: TestResult[] }
  | { kind: "compared"; comparison: Comparison }
  | { kind: "failed"; message: string };

const report = (message: Report): void => postMessage(message);

function withPolicy<T>(setup: Setup, use: (policy: CompiledPolicy) => T): T {
  const policy = compileSetup(setup);
  try {
    return use(policy);
  } finally {
    policy.dispose();
  }
}

function compare({ setup, loaded }: Job, fresh: CompiledPolicy): Comparison {
  if (!loaded) return "unedited";
  if (fresh.composition.broken) return "broken";
  return withPolicy({ ...setup, sources: loaded }, (old) =>
    old.composition.broken ? "loaded-broken" : diffCompiled(old, fresh),
  );
}

addEventListener("message", ({ data: job }: MessageEvent<Job>) => {
  try {
    withPolicy(job.setup, (policy) => {
      const tests = testPolicy(job.setup.sources, environmentOf(job.setup), optionsAtRest(job.setup));
      report({ kind: "checked", problems: lint(policy), tests });
      report({ kind: "compared", comparison: compare(job, policy) });
    });
  } catch (error) {
    report({ kind: "failed", message: (error as Error).message });
  }
});

import { compilePolicy } from "../agents/compile.js";
import type { Action, PolicySource, PolicyTest } from "../config/types.js";
import type { Environment } from "../paths/environment.js";
import { publicPolicy } from "../policy/policy.js";
import type { Check, PolicyOptions } from "../policy/types.js";

export type TestResult = PolicyTest & { passed: boolean; action: Action; checks: readonly Check[] };

/** Runs the sources' `tests` against the sources alone, with no approvals unless `options` has some. */
export function testPolicy(
  sources: readonly PolicySource[],
  environment: Environment,
  options?: PolicyOptions,
): TestResult[] {
  const policy = compilePolicy(sources, environment, options);
  const results = policy.composition.tests.map((test) => {
    const decision = publicPolicy(policy).decide(test.call);
    return { ...test, ...decision, passed: decision.action === test.expect };
  });
  policy.dispose();
  return results;
}

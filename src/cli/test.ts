import { compilePolicy } from "../agents/compile.js";
import { testPolicy } from "../analysis/tests.js";
import { shortenPath } from "../paths/place.js";
import { explain } from "../report/explain.js";
import { oneLine } from "../report/printable.js";
import { EXIT, note, noteDiagnostics, paint, print, printJson } from "./output.js";
import { openPolicy, optionsOf, type PolicyFlags } from "./policy-options.js";

export function testCommand(flags: PolicyFlags): number {
  const { sources, machine, diagnostics } = openPolicy(flags);
  noteDiagnostics(diagnostics);
  const results = testPolicy(sources, machine, optionsOf(flags));
  const failures = results.filter(({ passed }) => !passed);
  if (results.length === 0) note('There are no tests. Add some under "tests" in the config.');
  if (flags.json) printJson(results);
  else {
    // Compiled again, to explain without the saved approvals, as the tests ran.
    const policy = compilePolicy(sources, machine, optionsOf(flags));
    for (const { source, line, column, call, expect, action } of failures) {
      print(
        `${source}:${line}:${column}: expected ${expect} but got ${action}: ${oneLine(`${call.tool} ${JSON.stringify(call.input)}`)}`,
      );
      const lines = explain(policy, policy.decide(call), paint, (name) => shortenPath(name, machine));
      print(
        lines
          .slice(0, -1)
          .join("\n")
          .replace(/^(?=.)/gm, "  "),
      );
    }
    print(`${results.length - failures.length} passed, ${failures.length} failed`);
  }
  // A test that could not be read has not passed.
  return failures.length > 0 || diagnostics.some(({ severity, code }) => severity === "error" || code === "bad-test")
    ? EXIT.findings
    : EXIT.ok;
}

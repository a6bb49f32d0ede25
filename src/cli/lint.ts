import { lint } from "../analysis/lint.js";
import { formatDiagnostic } from "../config/types.js";
import { visible } from "../report/printable.js";
import { counted, EXIT, print, printJson } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

export function lintCommand(flags: PolicyFlags): number {
  const found = lint(openPolicy(flags));
  if (flags.json) printJson(found);
  else
    print(
      visible(
        [
          ...found.map(formatDiagnostic),
          found.length > 0 ? `${counted(found.length, "problem")}.` : "No problems.",
        ].join("\n"),
      ),
    );
  return found.length > 0 ? EXIT.findings : EXIT.ok;
}

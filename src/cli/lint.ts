import { lint } from "../analysis/lint.js";
import { formatDiagnostic } from "../config/types.js";
import { counted } from "../report/printable.js";
import { EXIT, print, printJson } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

export function lintCommand(flags: PolicyFlags): number {
  const found = lint(openPolicy(flags));
  const hints = found.filter(({ severity }) => severity === "hint").length;
  const problems = found.length - hints;
  const total = `${problems > 0 ? counted(problems, "problem") : "No problems"}${hints > 0 ? `, ${counted(hints, "hint")}` : ""}.`;
  if (flags.json) printJson(found);
  else print([...found.map(formatDiagnostic), total].join("\n"));
  return problems > 0 ? EXIT.findings : EXIT.ok;
}

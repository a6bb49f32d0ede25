// The Problems panel: what the loader and lint report.
import type { LintDiagnostic } from "../../analysis/lint.js";
import { visible } from "../../report/printable.js";
import { button, type Child, counted, element, hint, rows } from "../dom.js";
import type { Navigation } from "../navigation.js";
import { showPanel, what } from "./panel.js";

/** The gravest first. */
const SEVERITIES = [
  { severity: "error", name: "Error", tone: "deny" },
  { severity: "warning", name: "Warning", tone: "ask" },
  { severity: "hint", name: "Hint", tone: "" },
] as const;

const NO_DISK = "This page cannot read files. pi-permit playground makes one that holds those that a config extends.";

export function showProblems(problems: readonly LintDiagnostic[], { show, jumpTo }: Navigation): void {
  const listed = SEVERITIES.flatMap((kind) =>
    problems.filter(({ severity }) => severity === kind.severity).map((problem) => ({ problem, ...kind })),
  );
  const [gravest] = listed;
  if (!gravest) {
    showPanel("problems", "None", "", hint("Every rule loads, and can be reached."));
    return;
  }
  const row = ({ problem, name, tone }: (typeof listed)[number]): Child[] => [
    button(
      "row",
      () => jumpTo(problem),
      element("span", `badge ${tone}`, name),
      what(
        visible(problem.message),
        problem.code === "extends" && problem.message.includes("not supplied") && NO_DISK,
        `${show(problem.source)}:${problem.line} · ${problem.code}`,
      ),
    ),
  ];
  const { length } = listed.filter(({ severity }) => severity === gravest.severity);
  showPanel("problems", counted(length, gravest.severity), gravest.tone, rows(listed, row));
}

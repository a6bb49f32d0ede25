// What the worker found: problems, test results, and what the edits changed.
import { visible } from "../../report/printable.js";
import { byId, hint } from "../dom.js";
import type { Navigation } from "../navigation.js";
import { showChanges } from "./changes-view.js";
import { PANELS, showPanel } from "./panel.js";
import { showProblems } from "./problems-view.js";
import { showTests } from "./tests-view.js";
import type { Report } from "./worker.js";

export function showPending(): void {
  for (const panel of PANELS) byId(panel).ariaBusy = "true";
}

export function showReport(report: Report, navigation: Navigation): void {
  if (report.kind === "checked") {
    showProblems(report.problems, navigation);
    showTests(report.tests, report.problems, navigation);
  } else if (report.kind === "compared") showChanges(report.comparison, navigation);
  else for (const panel of PANELS) showPanel(panel, "Not checked", "", hint(visible(report.message)));
}

// What the worker found: problems, test results, and what the edits changed.
import { isLoosened, type RuleChange, type SettingChange } from "../analysis/diff.js";
import type { LintDiagnostic } from "../analysis/lint.js";
import type { TestResult } from "../analysis/tests.js";
import { callFor, isAnyFileSurface, surfaceNamed } from "../config/surfaces.js";
import type { ToolCall } from "../config/types.js";
import { oneLine, visible } from "../report/printable.js";
import type { Navigation } from "./call-view.js";
import { badge, button, byId, type Child, counted, element, fill, hint, rows } from "./dom.js";
import type { Comparison, Report } from "./worker.js";

const PANELS = ["problems", "tests", "changes"] as const;

const NOT_COMPARED = {
  unedited: ["No edits", "Edit the config to see which answers change."],
  broken: ["Broken config", "Mend the errors to compare."],
  "loaded-broken": ["Broken config", "The config was broken when it was loaded, so there is nothing to compare with."],
} as const;

function showPanel(panel: (typeof PANELS)[number], summary: string, tone: string, ...content: Child[]): void {
  Object.assign(byId(`${panel}-summary`), { textContent: summary, className: `summary ${tone}` });
  fill(byId(panel), ...content);
  byId(panel).ariaBusy = "false";
}

const what = (main: Child, why: string): HTMLElement => element("span", "what", main, element("span", "why", why));

const BADGES = {
  error: () => element("span", "badge deny", "Error"),
  warning: () => element("span", "badge ask", "Warning"),
  hint: () => element("span", "badge", "Hint"),
};

function showProblems(problems: readonly LintDiagnostic[], { show, jumpTo }: Navigation): void {
  const [errors = [], warnings = [], hints = []] = ["error", "warning", "hint"].map((kind) =>
    problems.filter(({ severity }) => severity === kind),
  );
  const row = (problem: LintDiagnostic): Child[] => [
    button(
      "row",
      () => jumpTo(problem),
      BADGES[problem.severity](),
      what(visible(problem.message), `${show(problem.source)}:${problem.line} · ${problem.code}`),
    ),
  ];
  const summary = errors.length > 0 ? counted(errors.length, "error") : counted(warnings.length, "warning");
  if (problems.length === 0) showPanel("problems", "None", "", hint("Every rule loads, and can be reached."));
  else if (hints.length === problems.length) showPanel("problems", counted(hints.length, "hint"), "", rows(hints, row));
  else
    showPanel("problems", summary, errors.length > 0 ? "deny" : "ask", rows([...errors, ...warnings, ...hints], row));
}

/** What to type for a call: its one value, or else its input as JSON. */
function textOf(call: ToolCall): string {
  const value = String(Object.values(call.input as object)[0]);
  return JSON.stringify(callFor(call.tool, value)) === JSON.stringify(call) ? value : JSON.stringify(call.input);
}

function showTests(tests: readonly TestResult[], { tryCall }: Navigation): void {
  const failed = tests.filter(({ passed }) => !passed);
  const row = ({ call, passed, expect, action }: TestResult): Child[] => [
    button(
      "row",
      () => tryCall(call.tool, textOf(call)),
      element("span", `badge signed ${passed ? "allow" : "deny"}`, passed ? "Pass" : "Fail"),
      what(
        element("code", "", oneLine(textOf(call))),
        `${oneLine(call.tool)}, expects ${expect}${passed ? "" : ` but gets ${action}`}`,
      ),
    ),
  ];
  const list = rows([...failed, ...tests.filter(({ passed }) => passed)], row);
  if (tests.length === 0) showPanel("tests", "None", "", hint("“Add as test” pins a call's answer in the config."));
  else if (failed.length > 0) showPanel("tests", `${failed.length} of ${tests.length} failing`, "deny", list);
  else showPanel("tests", `${tests.length} passing`, "allow", list);
}

/** A surface such as `path` is no tool, so its witness is tried with one that reads or writes. */
function toolFor(surface: string): string {
  if (!isAnyFileSurface(surface)) return surface;
  return surfaceNamed(surface).partOf?.direction ?? "read";
}

function showChanges(comparison: Comparison, { tryCall }: Navigation): void {
  if (typeof comparison === "string") {
    const [summary, text] = NOT_COMPARED[comparison];
    showPanel("changes", summary, "", hint(text));
    return;
  }
  const { changes, settings, unknown } = comparison;
  const ruleRow = (change: RuleChange): Child[] => [
    button(
      "row",
      () => tryCall(toolFor(change.surface), change.value),
      element("span", "shift", badge(change.before), "→", badge(change.after)),
      what(
        element("code", "", oneLine(change.value) || "(empty)"),
        `${oneLine(change.surface)}, ${isLoosened(change) ? "loosened" : "tightened"}`,
      ),
    ),
  ];
  const shown = (value: unknown): string => oneLine(JSON.stringify(value) ?? "unset");
  const settingRow = ({ setting, before, after, loosened }: SettingChange): Child[] => [
    element(
      "div",
      "row",
      what(
        element("code", "", `${setting}: ${shown(before)} → ${shown(after)}`),
        loosened ? "setting, loosened" : "setting",
      ),
    ),
  ];
  const total = changes.length + settings.length;
  const loosened = changes.filter(isLoosened).length + settings.filter((each) => each.loosened).length;
  const quiet = unknown.length > 0 ? "Unknown" : "Same meaning";
  showPanel(
    "changes",
    total > 0 ? `${counted(total, "change")}, ${loosened} loosened` : quiet,
    loosened > 0 ? "ask" : "",
    rows(changes, ruleRow),
    rows(settings, settingRow),
    unknown.length > 0
      ? hint(`The search of ${unknown.join(", ")} ran past its budget, so there may be more changes.`)
      : total === 0 && hint("Your edits change no answer."),
  );
}

export function showPending(): void {
  for (const panel of PANELS) byId(panel).ariaBusy = "true";
}

export function showReport(report: Report, navigation: Navigation): void {
  if (report.kind === "checked") {
    showProblems(report.problems, navigation);
    showTests(report.tests, navigation);
  } else if (report.kind === "compared") showChanges(report.comparison, navigation);
  else for (const panel of PANELS) showPanel(panel, "Not checked", "", hint(visible(report.message)));
}

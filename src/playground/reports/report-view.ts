// What the worker found: problems, test results, and what the edits changed.

import { isLoosened, type RuleChange, type SettingChange } from "../../analysis/diff.js";
import type { LintDiagnostic } from "../../analysis/lint.js";
import type { TestResult } from "../../analysis/tests.js";
import type { Diagnostic, PolicyTest, ToolCall } from "../../config/types.js";
import { oneLine, visible } from "../../report/printable.js";
import { textOf } from "../call/typed-call.js";
import {
  ACTION_NAMES,
  badge,
  button,
  byId,
  type Child,
  counted,
  element,
  fill,
  hint,
  rows,
  showSummary,
} from "../dom.js";
import type { Navigation } from "../navigation.js";
import type { Comparison, Report } from "./worker.js";

// What the three panels of reports share.

const PANELS = ["problems", "tests", "changes"] as const;

function showPanel(panel: (typeof PANELS)[number], summary: string, tone: string, ...content: Child[]): void {
  showSummary(panel, summary, tone);
  fill(byId(panel), ...content);
  byId(panel).ariaBusy = "false";
}

const what = (main: Child, ...whys: (string | false | undefined)[]): HTMLElement =>
  element("span", "what", main, ...whys.map((why) => (why ? element("span", "why", why) : undefined)));

// The Problems panel: what the loader and lint report.

/** The gravest first. */
const SEVERITIES = [
  { severity: "error", name: "Error", tone: "deny" },
  { severity: "warning", name: "Warning", tone: "ask" },
  { severity: "hint", name: "Hint", tone: "" },
] as const;

const NO_DISK = "This page cannot read files. pi-permit playground makes one that holds those that a config extends.";

/** The line above the editor, from where the panel may be out of sight. */
function showCount(count: string, tone = "", first = ""): void {
  showSummary("count", count, tone);
  fill(byId("first-problem"), first);
  byId("problem-count").onclick = () => {
    const panel = byId("problems").closest("details") as HTMLDetailsElement;
    panel.open = true;
    panel.scrollIntoView({ block: "nearest" });
    panel.querySelector<HTMLElement>("summary")?.focus();
  };
}

function showProblems(problems: readonly LintDiagnostic[], { show, jumpTo }: Navigation): void {
  const listed = SEVERITIES.flatMap((kind) =>
    problems.filter(({ severity }) => severity === kind.severity).map((problem) => ({ problem, ...kind })),
  );
  const [gravest] = listed;
  if (!gravest) {
    showCount("No problems");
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
  const counts = SEVERITIES.flatMap(({ severity }) => {
    const { length } = problems.filter((problem) => problem.severity === severity);
    return length > 0 ? [counted(length, severity)] : [];
  }).join(", ");
  showCount(counts, gravest.tone, oneLine(gravest.problem.message));
  showPanel("problems", counts, gravest.tone, rows(listed, row));
}

// The Tests panel: the config's own `tests`, failures first.

const callLabel = (call: ToolCall): HTMLElement =>
  element("code", "", oneLine(textOf(call, { shellTools: {}, mcpServers: [] }) || call.tool));

function showTests(tests: readonly TestResult[], problems: readonly Diagnostic[], { tryCall }: Navigation): void {
  if (problems.some(({ severity }) => severity === "error")) {
    showPanel("tests", "Not run", "deny", hint("The config has errors. Mend them to run its tests."));
    return;
  }
  const row = ({ call, passed, expect, action }: TestResult): Child[] => [
    button(
      "row",
      () => tryCall(call, { action, said: `As a test it gets ${ACTION_NAMES[action]}.` }),
      element("span", `badge signed ${passed ? "allow" : "deny"}`, passed ? "Pass" : "Fail"),
      what(callLabel(call), `${oneLine(call.tool)}, expects ${expect}${passed ? "" : ` but gets ${action}`}`),
    ),
  ];
  const failed = tests.filter(({ passed }) => !passed);
  const unread = problems.filter(({ code }) => code === "bad-test").length;
  const content = [
    rows([...failed, ...tests.filter(({ passed }) => passed)], row),
    unread > 0 && hint(`${counted(unread, "test")} cannot run: see Problems.`),
  ];
  if (failed.length > 0) showPanel("tests", `${failed.length} of ${tests.length} failing`, "deny", ...content);
  else if (unread > 0) showPanel("tests", `${unread} cannot run`, "deny", ...content);
  else if (tests.length > 0) showPanel("tests", `${tests.length} passing`, "allow", ...content);
  else showPanel("tests", "None", "", hint("“Add as test” pins a call's answer in the config."));
}

// The Changes panel: what the edits changed in meaning, with all that was loosened first.

const NOT_COMPARED = {
  unedited: ["No edits", "Edit the config to see which answers change."],
  broken: ["Broken config", "Mend the errors to compare."],
  "loaded-broken": ["Broken config", "The config was broken when it was loaded, so there is nothing to compare with."],
} as const;

function ruleRow(change: RuleChange, { tryCall }: Navigation): HTMLElement {
  const { surface, value, before, after, lock, effect, call, note } = change;
  const about = [
    oneLine(surface),
    effect && `@${effect}`,
    isLoosened(change) ? "loosened" : "tightened",
    lock && `lock ${lock}`,
  ];
  const content = [
    element("span", "shift", badge(before), "→", badge(after)),
    what(
      element("code", "", oneLine(value) || "(empty)"),
      about.filter(Boolean).join(", "),
      note && oneLine(note, 500),
    ),
  ];
  const claim = { action: after, said: `The ${oneLine(surface)} rules now say ${ACTION_NAMES[after]}.` };
  return call ? button("row", () => tryCall(call, claim), ...content) : element("div", "row", ...content);
}

function settingRow({ setting, before, after, loosened }: SettingChange): HTMLElement {
  const shown = (value: unknown): string => oneLine(JSON.stringify(value) ?? "unset");
  const text = element("code", "", `${setting}: ${shown(before)} → ${shown(after)}`);
  const kind = element("span", loosened ? "badge ask" : "badge", "Setting");
  return element("div", "row", kind, what(text, loosened && "setting, loosened"));
}

function testRow({ call, expect }: PolicyTest): HTMLElement {
  const text = what(callLabel(call), `${oneLine(call.tool)}, no longer expects ${expect}`);
  return element("div", "row", element("span", "badge", "Test gone"), text);
}

function showChanges(comparison: Comparison, navigation: Navigation): void {
  if (typeof comparison === "string") {
    const [summary, text] = NOT_COMPARED[comparison];
    showPanel("changes", summary, "", hint(text));
    return;
  }
  const { changes, settings, removedTests, unknown } = comparison;
  // A row is only built if it is shown, since an edit can change thousands of answers.
  const group = (loosened: boolean): (() => HTMLElement)[] => [
    ...settings.filter((each) => each.loosened === loosened).map((each) => () => settingRow(each)),
    ...changes.filter((each) => isLoosened(each) === loosened).map((each) => () => ruleRow(each, navigation)),
  ];
  const loosened = group(true);
  const all = [...loosened, ...group(false), ...removedTests.map((test) => () => testRow(test))];
  const quiet = unknown.length > 0 ? "Unknown" : "Same meaning";
  showPanel(
    "changes",
    all.length > 0 ? `${counted(all.length, "change")}, ${loosened.length} loosened` : quiet,
    loosened.length > 0 ? "ask" : "",
    rows(all, (build) => [build()]),
    unknown.length > 0
      ? hint(`The search of ${unknown.join(", ")} ran past its budget, so there may be more changes.`)
      : all.length === 0 && hint("Your edits change no answer."),
  );
}

export function showPending(): void {
  for (const panel of PANELS) byId(panel).ariaBusy = "true";
}

export function showReport(report: Report, navigation: Navigation): void {
  if (report.kind === "checked") {
    showProblems(report.problems, navigation);
    showTests(report.tests, report.problems, navigation);
  } else if (report.kind === "compared") showChanges(report.comparison, navigation);
  else {
    showCount("Not checked");
    for (const panel of PANELS) showPanel(panel, "Not checked", "", hint(visible(report.message)));
  }
}

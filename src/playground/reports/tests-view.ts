// The Tests panel: the config's own `tests`, failures first.
import type { TestResult } from "../../analysis/tests.js";
import type { Diagnostic, ToolCall } from "../../config/types.js";
import { oneLine } from "../../report/printable.js";
import { textOf } from "../call/typed-call.js";
import { ACTION_NAMES, button, type Child, counted, element, hint, rows } from "../dom.js";
import type { Navigation } from "../navigation.js";
import { showPanel, what } from "./panel.js";

export const callLabel = (call: ToolCall): HTMLElement =>
  element("code", "", oneLine(textOf(call, { shellTools: {}, mcpServers: [] }) || call.tool));

export function showTests(
  tests: readonly TestResult[],
  problems: readonly Diagnostic[],
  { tryCall }: Navigation,
): void {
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

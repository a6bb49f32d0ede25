// The Changes panel: what the edits changed in meaning, with all that was loosened first.
import { isLoosened, type RuleChange, type SettingChange } from "../../analysis/diff.js";
import type { PolicyTest } from "../../config/types.js";
import { oneLine } from "../../report/printable.js";
import { ACTION_NAMES, badge, button, counted, element, hint, rows } from "../dom.js";
import type { Navigation } from "../navigation.js";
import { showPanel, what } from "./panel.js";
import { callLabel } from "./tests-view.js";
import type { Comparison } from "./worker.js";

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

export function showChanges(comparison: Comparison, navigation: Navigation): void {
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

// A decision on the page: the decision, the command's parts, and each check.
import type { Action } from "../config/types.js";
import { foldTogether } from "../engine/fold.js";
import { relativeWithin } from "../engine/path.js";
import { wildcardMatch } from "../engine/wildcard.js";
import type { FullDecision } from "../policy/check.js";
import { type FullCheck, spellingsOf } from "../policy/check.js";
import { expandPattern, foldOf } from "../policy/patterns.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { describeCause, overriddenRules, type ShowSource, showRule } from "../report/describe.js";
import { surfaceLabel } from "../report/explain.js";
import { oneLine, visible } from "../report/printable.js";
import { ACTION_NAMES, badge, button, byId, type Child, element, fill, rows } from "./dom.js";
import type { Place } from "./editor.js";
import { partsOf } from "./parts.js";

export type SourcePlace = Place & { source: string };

/** How a view refers to the config, and what choosing one of its rows does. */
export type Navigation = {
  show: ShowSource;
  jumpTo(place: SourcePlace): void;
  tryCall(tool: string, value: string): void;
};

const MEANINGS: Record<Action, string> = {
  allow: "Pi runs this call.",
  ask: "Pi waits for your answer.",
  deny: "Pi blocks this call.",
};

const MOST_PARTS = 500;

function placeOf({ rule, cause }: FullCheck): SourcePlace | undefined {
  return cause.kind === "fallback" && cause.source ? { source: cause.source, line: cause.line ?? 1 } : rule;
}

function folded({ machine }: CompiledPolicy, check: FullCheck): Child {
  const { rule, surface, value } = check;
  const options = foldOf(surface, machine.platform);
  if (!rule || !options.windowsSeparators) return undefined;
  const pattern = expandPattern(rule.pattern, surface, machine);
  const spelling = spellingsOf(check).find((text) => wildcardMatch(pattern, text, options)) ?? value;
  const sides = Object.entries(foldTogether(pattern, spelling, options)).map(([side, text]) =>
    element("div", "", element("dt", "", `Folded ${side}`), element("dd", "", oneLine(text, 500))),
  );
  return element("dl", "folded", ...sides);
}

function checkRow(policy: CompiledPolicy, check: FullCheck, { show, jumpTo }: Navigation): Child[] {
  const { action, value, place, rule } = check;
  // On Windows a real path may differ in letter case alone, which is not worth a second line.
  const leadsElsewhere = place?.real && relativeWithin(place.real, place.path, policy.machine.platform) !== "";
  const target = leadsElsewhere ? ` → ${oneLine(place.real ?? "")}` : "";
  const details = [
    describeCause(check, show),
    ...(rule?.reason ? [`reason: ${oneLine(rule.reason, 500)}`] : []),
    ...overriddenRules(policy, check).map((earlier) => `overrides ${earlier.action} ${showRule(earlier, show)}`),
  ];
  const content = [
    badge(action),
    element(
      "span",
      "what",
      element(
        "span",
        "",
        element("code", "", oneLine(value) + target),
        element("span", "surface", oneLine(surfaceLabel(check))),
      ),
      ...details.map((detail) => element("span", "why", visible(detail))),
    ),
  ];
  const origin = placeOf(check);
  return [
    origin ? button("row", () => jumpTo(origin), ...content) : element("div", "row", ...content),
    folded(policy, check),
  ];
}

function showAction(action: Action | undefined, meaning: string): void {
  const name = action ? ACTION_NAMES[action] : "No answer";
  byId("verdict").className = action ?? "";
  // Rewriting a live region makes a screen reader repeat it.
  if (byId("decision").textContent !== name) fill(byId("decision"), name);
  fill(byId("meaning"), meaning);
}

export function showDecision(policy: CompiledPolicy, decision: FullDecision, navigation: Navigation): void {
  const { action, checks, command = "" } = decision;
  showAction(action, MEANINGS[action]);
  const parts = partsOf(command, checks);
  const shown = parts
    .slice(0, MOST_PARTS)
    .map(({ text, action }) =>
      action
        ? Object.assign(element("mark", `signed ${action}`, visible(text)), { title: ACTION_NAMES[action] })
        : visible(text),
    );
  fill(byId("parts"), ...shown, parts.length > MOST_PARTS && "…");
  fill(
    byId("checks"),
    rows(checks, (check) => checkRow(policy, check, navigation)),
  );
}

export function showNoDecision(reason: string): void {
  showAction(undefined, visible(reason));
  fill(byId("parts"));
  fill(byId("checks"));
}

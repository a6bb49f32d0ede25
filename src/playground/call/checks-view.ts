// Each check of a decision: what it was made on, and why it came out as it did.
import { SHELL_TOOLS } from "../../config/surfaces.js";
import { ACTIONS } from "../../config/types.js";
import { foldTogether } from "../../engine/fold.js";
import { relativeWithin } from "../../engine/path.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { isDirectMcpTool, sanitisedPattern } from "../../policy/access/mcp.js";
import { type FullCheck, spellingsOf } from "../../policy/check.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { splitEffect } from "../../policy/rules/effect-rules.js";
import { expandPattern, foldOf, readingsOf } from "../../policy/rules/patterns.js";
import { describeCause, describeEffects, overriddenRules, type ShowSource, showRule } from "../../report/describe.js";
import { surfaceLabel } from "../../report/explain.js";
import { oneLine, visible } from "../../report/printable.js";
import { badge, button, byId, type Child, element, fill, rows } from "../dom.js";
import type { Navigation, SourcePlace } from "../navigation.js";
import type { Trial } from "./session.js";

/** Up to this many checks are in the command's order. Of more, those that decide come first. */
const MOST_IN_ORDER = 8;

function placeOf({ rule, cause }: FullCheck): SourcePlace | undefined {
  return cause.kind === "fallback" && cause.source ? { source: cause.source, line: cause.line ?? 1 } : rule;
}

function folded({ machine }: CompiledPolicy, check: FullCheck): Child {
  const { rule, surface, value } = check;
  const options = foldOf(surface, machine.platform);
  if (!rule || !options.windowsSeparators) return undefined;
  const patterns = readingsOf(rule.pattern, machine).map((on) => expandPattern(rule.pattern, surface, on));
  const pattern =
    patterns.find((each) => spellingsOf(check).some((text) => wildcardMatch(each, text, options))) ?? patterns[0] ?? "";
  const spelling = spellingsOf(check).find((text) => wildcardMatch(pattern, text, options)) ?? value;
  const sides = Object.entries(foldTogether(pattern, spelling, options)).map(([side, text]) =>
    element("div", "", element("dt", "", `Folded ${side}`), element("dd", "", oneLine(text, 500))),
  );
  return element("dl", "folded", ...sides);
}

/** Every name that `mcp` rules know the call by. Those that the deciding rule matches stand out. */
function mcpNames({ surface, values = [], rule }: FullCheck): Child {
  if (surface !== "mcp") return undefined;
  const asMatched = isDirectMcpTool(values[0] ?? "") ? sanitisedPattern : String;
  const names = [...new Set(values)].map((name) =>
    rule && wildcardMatch(asMatched(rule.pattern), asMatched(name))
      ? element("strong", "tag", oneLine(name))
      : element("span", "tag", oneLine(name)),
  );
  return element("span", "why names", "names:", ...names.flatMap((name) => [" ", name]));
}

function effectTags({ command }: FullCheck): Child[] {
  if (!command) return [];
  const title = `It ${describeEffects(command)}`;
  return command.effects.flatMap((effect) => [
    " ",
    Object.assign(element("span", "tag effect", effect === "unknown" ? "effects unknown" : `@${effect}`), { title }),
  ]);
}

/** An ask or a deny on an effect, which a command with unknown effects slips past. */
const guardedEffect = ({ layers }: CompiledPolicy): string | undefined =>
  layers
    .flatMap(({ ruleSet }) => ruleSet.rules)
    .find(
      ({ surface, action, pattern }) =>
        action !== "allow" && splitEffect(pattern).effect && SHELL_TOOLS.includes(surface),
    )?.pattern;

function detailsOf(policy: CompiledPolicy, check: FullCheck, guarded: string | undefined, show: ShowSource): string[] {
  const { action, value, rule, spelling, reached, command } = check;
  const mayEscape = guarded !== undefined && action !== "deny" && command?.effects.includes("unknown");
  return [
    describeCause(check, show),
    reached && `reached by walking "${oneLine(reached.tree.typed)}"`,
    reached && check.cause.kind === "confined" && "the file is masked, so the command cannot open it",
    rule && spelling !== undefined && spelling !== value && `matched as: ${oneLine(spelling)}`,
    mayEscape && `not all that it does is known, so a rule such as "${oneLine(guarded)}" may miss it`,
    rule?.reason && `reason: ${oneLine(rule.reason, 500)}`,
    ...overriddenRules(policy, check).map((earlier) => `overrides ${earlier.action} ${showRule(earlier, show)}`),
  ].flatMap((detail) => detail || []);
}

export function showChecks(trial: Trial | undefined, { show, jumpTo }: Navigation): void {
  if (!trial) {
    fill(byId("checks"));
    return;
  }
  const { policy, decision } = trial;
  const { checks } = decision;
  const guarded = checks.some(({ command }) => command?.effects.includes("unknown"))
    ? guardedEffect(policy)
    : undefined;

  function row(check: FullCheck): Child[] {
    const { action, value, place } = check;
    // On Windows a real path may differ in letter case alone, which is not worth a second line.
    const leadsElsewhere = place?.real && relativeWithin(place.real, place.path, policy.machine.platform) !== "";
    const target = leadsElsewhere ? ` → ${oneLine(place.real ?? "")}` : "";
    const heading = element(
      "span",
      "",
      element("code", "", oneLine(value) + target),
      element("span", "surface", oneLine(surfaceLabel(check))),
      ...effectTags(check),
    );
    const details = detailsOf(policy, check, guarded, show).map((detail) => element("span", "why", visible(detail)));
    const content = [badge(action), element("span", "what", heading, ...details, mcpNames(check))];
    const origin = placeOf(check);
    return [
      origin ? button("row", () => jumpTo(origin), ...content) : element("div", "row", ...content),
      folded(policy, check),
    ];
  }

  const strictestFirst = (a: FullCheck, b: FullCheck): number => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action);
  fill(byId("checks"), rows(checks.length > MOST_IN_ORDER ? checks.toSorted(strictestFirst) : checks, row));
}

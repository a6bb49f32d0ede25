// Decisions in words, for the model, the prompt, the CLI and the playground alike.

import { isAnyFileSurface, NETWORK, surfaceNamed } from "../config/surfaces.js";
import type { Rule } from "../config/types.js";
import type { FullDecision, Held } from "../policy/check.js";
import { type FullCheck, spellingsOf, surfacesOf } from "../policy/check.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { splitEffect } from "../policy/rules/effect-rules.js";
import type { Approval, Cause, LostFile } from "../policy/types.js";
import type { EffectOrUnknown } from "../programs/effects.js";
import type { ShellCommand } from "../shell/types.js";
import { oneLine } from "./printable.js";

/** How a source's name is shown, for example with `~` for the home directory. */
export type ShowSource = (source: string) => string;

const PLAIN_CAUSES: Partial<Record<Cause["kind"], string>> = {
  "unknown-host": "no network rule matches, so the sandbox asks",
  privileged: "it runs as another user, and no rule names it",
  "policy-file": "it changes a file that controls this policy",
  "broken-config": "a config file is broken, so nothing is allowed unasked",
  forwarded: "the subagent's own policy asks",
  harmless: "harmless beside a real command",
  infrastructure: "one of Pi's own files",
  "mcp-baseline": "implied by an mcp allow",
  lent: 'the command only loads it, and "secrets.lend" lends it',
  yolo: "yoloMode is on",
  edits: "edits mode is on",
  confined: "the sandbox holds it to the rules",
  "auto-approve": "auto-approve is on",
};

const DOING = { read: "reading", write: "writing", both: "reading and writing" };

const EFFECT_WORDS: Record<EffectOrUnknown, string> = {
  read: "only reads",
  "remote-read": "reads from a service",
  write: "changes files",
  run: "runs code or changes the system",
  "remote-write": "changes a service",
  secret: "prints credentials",
  destructive: "loses what cannot be got back",
  unknown: "has effects that are not known",
};

/** What a command does, as a clause that lacks its subject. Empty if it does nothing of its own. */
export function describeEffects({ effects, harm, loads }: ShellCommand): string {
  const through = loads === undefined ? "" : `, because of ${oneLine(loads)}`;
  const words = effects.map((effect) => (effect === "destructive" && harm) || EFFECT_WORDS[effect]);
  if (effects.length > 1 && effects.includes("unknown")) words[effects.indexOf("unknown")] = "may do more";
  return `${new Intl.ListFormat("en-GB").format(words)}${through}`;
}

export const showRule = ({ pattern, source, line, locked }: Rule, show: ShowSource = String): string =>
  `"${oneLine(pattern)}" (${show(source)}:${line}${locked ? ", locked" : ""})`;

const WHY_LOST: Record<LostFile["why"], string> = {
  large: "is too large for a snapshot",
  heavy: "is among more data than a snapshot holds",
  denied: "is denied, so no snapshot holds it",
  unreadable: "cannot be read for a snapshot",
  repository: "has git settings that no snapshot holds",
  own: "is Pi's own, so no snapshot holds it",
  outside: "is outside what a snapshot holds",
  "no-snapshot": "would be lost",
};

const MOST_LOST_NAMED = 3;

function describeLoss({ files, trouble }: Extract<Cause, { kind: "unsaved" }>): string {
  const named = files.slice(0, MOST_LOST_NAMED).map(({ path, why }) => `${oneLine(path)} ${WHY_LOST[why]}`);
  const clauses = [
    ...(trouble === undefined ? [] : [`there is no snapshot (${oneLine(trouble)})`]),
    ...named,
    ...(files.length > named.length ? ["and there are more"] : []),
  ];
  return `it could not be undone: ${clauses.join("; ")}`;
}

const WHY_HELD = {
  "runs-later": "runs by itself later",
  outside: "is outside the project",
  "unknown-file": "is only known at run time",
  settings: "it changes a program's settings",
  unconfined: "this call has to run outside it, with your credentials",
};

function describeHeld(held: Held, show: ShowSource): string {
  const start = `${held.by === "edits" ? "edits mode" : "the sandbox"} does not lift this, as`;
  if (held.why !== "effects")
    return `${start} ${"path" in held ? `${oneLine(show(held.path))} ` : ""}${WHY_HELD[held.why]}`;
  const { effects } = held;
  return `${start} it ${effects.includes("destructive") ? "is destructive" : effects.map((effect) => EFFECT_WORDS[effect]).join(" and ")}`;
}

/** Why a check came out as it did, as a clause. */
export const describeCause = (check: FullCheck, show: ShowSource = String): string =>
  describeOwnCause(check, show) + (check.held ? `; ${describeHeld(check.held, show)}` : "");

function describeOwnCause(check: FullCheck, show: ShowSource): string {
  const { cause, rule, command, action } = check;
  if (cause.kind === "locked")
    return `${describeOwnCause({ ...check, cause: cause.because }, show)}${rule ? "" : ", and is locked"}`;
  const taint =
    command?.taintedBy && action !== "allow" ? `; no other allow counts once ${command.taintedBy} is set` : "";
  if (cause.kind === "fallback") {
    return `no rule matches, so the fallback applies${cause.source ? ` (${show(cause.source)}:${cause.line})` : ""}${taint}`;
  }
  if (cause.kind === "plan") return `plan mode is on, and it ${action === "deny" ? "changes" : "may change"} something`;
  if (cause.kind === "unconfined")
    return cause.command === undefined
      ? "it would run outside the sandbox"
      : `all of it would run outside the sandbox, where \`${oneLine(cause.command)}\` has to run`;
  if (cause.kind === "unguarded") return `with ${cause.option}, the Pi that it starts is not held to this policy`;
  if (cause.kind === "unsaved") return describeLoss(cause);
  if (cause.kind === "approval") return `approved as "${oneLine(cause.pattern)}"`;
  if (cause.kind === "policy-file" && cause.runByPi) return "it changes a file that Pi runs, unchecked by this policy";
  if (cause.kind === "error") return `pi-permit failed: ${oneLine(cause.detail)}`;
  if ("detail" in cause) return `it cannot be checked: ${oneLine(cause.detail)}`;
  if (!rule) return PLAIN_CAUSES[cause.kind] ?? cause.kind;
  if (cause.kind === "unknown-word")
    return `a word known only at run time could match the ${rule.action} rule ${showRule(rule, show)}`;
  if (cause.kind === "looked")
    return `it shows nothing of what the file holds, so ${showRule(rule, show)} does not apply`;
  if (cause.kind === "template")
    return `it is made from a template if it is missing, and from then on the deny rule ${showRule(rule, show)} holds for it`;
  if (cause.kind === "holds-denied")
    return `it is in a folder that is changed as a whole, and matches the deny rule ${showRule(rule, show)}`;
  return `${rule.surface} rule ${showRule(rule, show)}${taint}`;
}

/** What a check is about, as a noun phrase. */
export function describeSubject({ surface, value, direction, place, span, cause }: FullCheck, width?: number): string {
  if (cause.kind === "forwarded") return "this call";
  const shown = oneLine(value, width);
  const target = place?.real && place.real !== place.path ? ` (which leads to ${oneLine(place.real, width)})` : "";
  if (direction) return `${DOING[direction]} ${shown}${target}${surface === "path" ? "" : " outside the project"}`;
  if (place) return `${span ? "redirecting to" : `the ${surface} tool on`} ${shown}${target}`;
  if (surface === NETWORK && value !== "*")
    return `connecting to ${value === "…" ? "a host that is not known" : shown}`;
  if (isAnyFileSurface(surface)) return `the path ${shown}`;
  if (surfaceNamed(surface).matches === "command") return `the command \`${shown}\``;
  if (surface === "skill" || surface === "mcp") return `the ${surface === "mcp" ? "MCP call" : surface} ${shown}`;
  return `the ${oneLine(surface)} tool`;
}

/** The checks that gave a decision its action, each once. */
export function decidingChecks({ action, checks }: FullDecision): FullCheck[] {
  const deciding = checks.filter((check) => check.action === action);
  const byKey = new Map(
    deciding.toReversed().map((each) => [`${each.surface} ${each.direction} ${each.cause.kind} ${each.value}`, each]),
  );
  const kept = new Set(byKey.values());
  return deciding.filter((check) => kept.has(check));
}

export const PLAN_ADVICE =
  "Explore by reading, then present your plan to the user and stop. The user leaves plan mode when the plan is agreed.";

const MOST_NAMED = 5;

/** The files that a walk would reach, and the command that works, so that the model can carry on by itself. */
function describeReach({ wayRound }: FullDecision, denials: readonly FullCheck[]): string {
  const files = [...new Set(denials.flatMap(({ reached }) => (reached ? [oneLine(reached.entry.shown)] : [])))];
  const advice = wayRound && ` To leave out what is denied, run this instead:\n${wayRound}`;
  if (files.length === 0) return advice ?? "";
  const more = files.length > MOST_NAMED ? `, and ${files.length - MOST_NAMED} more` : "";
  const named = `${files.slice(0, MOST_NAMED).join(", ")}${more}`;
  return ` The command walks into denied files: ${named}.${advice ?? " Name the files or folders that you need instead."}`;
}

/** What the user has to do to lend these files, as a clause that follows "to". */
export type HowToLend = (files: readonly string[]) => string;

const LEND_IN_PI: HowToLend = (files) =>
  `run this, and then try again:\n${files.map((file) => `/permissions lend ${file}`).join("\n")}`;

/** Only where lending would clear every deny, so that the user is not asked in vain. */
function describeLending({ checks }: FullDecision, how: HowToLend): string {
  const files = new Set(checks.filter(({ action }) => action === "deny").map(({ lendAs }) => lendAs));
  if (files.has(undefined)) return "";
  return ` If the program needs it, ask the user to ${how([...files].slice(0, MOST_NAMED).map((file = "") => oneLine(file)))}`;
}

/** What the model is told about a denied call. */
export function describeDenial(decision: FullDecision, show?: ShowSource, howToLend = LEND_IN_PI): string {
  const denials = decidingChecks(decision);
  const check = denials.find(({ rule }) => rule?.reason) ?? denials[0];
  if (!check) return "pi-permit denied this call.";
  if (check.cause.kind === "error") return `This call was blocked because ${describeCause(check)}.`;
  const by = check.rule ? ` by the ${describeCause(check, show)}` : `: ${describeCause(check, show)}`;
  const reason =
    check.cause.kind === "plan" ? ` ${PLAN_ADVICE}` : check.rule?.reason ? ` Reason: ${check.rule.reason}` : "";
  const advice = describeReach(decision, denials) || describeLending(decision, howToLend);
  return `pi-permit denied ${describeSubject(check)}${by}.${reason}${advice}`;
}

const MOST_OVERRIDDEN = 20;

/** The earlier rules that also match, latest first. */
export function overriddenRules({ ruleSets }: CompiledPolicy, check: FullCheck): Rule[] {
  const { rule, cause } = check;
  const effect =
    splitEffect(rule?.pattern.trim() ?? "").effect ?? check.askingEffects?.[0] ?? check.command?.effects[0];
  const table = ruleSets
    .at(-1)
    ?.table(surfacesOf(check)[0] ?? check.surface)
    .forEffect(effect ?? "unknown");
  if (!table || !rule || cause.kind !== "rule") return [];
  const spellings = spellingsOf(check);
  const rules: Rule[] = [];
  for (let below = table.rules.indexOf(rule); below > 0 && rules.length < MOST_OVERRIDDEN; ) {
    const limit = below;
    below = Math.max(...spellings.map((text) => table.last(text, limit)));
    const earlier = table.rules[below];
    if (earlier) rules.push(earlier);
  }
  return rules;
}

export function describeApproval({ surface, pattern, exact }: Approval, width?: number): string {
  return `${oneLine(surface)}: ${oneLine(pattern, width)}${exact ? " (exact)" : ""}`;
}

// The rules that would let a blocked call through. Each answer is proved, by deciding the call again with them.
import { UNKNOWN } from "../basics/unknown.js";
import { isPathSurface } from "../config/surfaces.js";
import type { PolicySource } from "../config/types.js";
import { shortenPath } from "../paths/place.js";
import { suggestApprovals } from "../policy/advice/suggest.js";
import { decisionOf, type FullCheck, type FullDecision, surfacesOf } from "../policy/check.js";
import { needsAPerson } from "../policy/lifts/lifts.js";
import { type CompiledPolicy, compileFor } from "../policy/policy.js";
import { splitEffect } from "../policy/rules/effect-rules.js";
import {
  anchorPattern,
  expandPattern,
  isCatchAll,
  leadingLiteral,
  patternFor,
  readingsOf,
} from "../policy/rules/patterns.js";
import type { Approval } from "../policy/types.js";

/** As under `permission` in a config. */
export type Permission = Record<string, Record<string, "allow">>;

/** Rules that go last in `file`, or with none in the global config. `preset` lapses then, unless that file extends it. */
type Addition = { permission: Permission; file: PolicySource | undefined; preset: string | undefined };

export type Allowing =
  | { kind: "rules"; additions: Addition[] }
  /** No rule lifts this check. */
  | { kind: "impossible"; check: FullCheck }
  /** This check still stood with the rules that were tried. */
  | { kind: "not-found"; check: FullCheck | undefined };

type Loaded = CompiledPolicy & { sources: readonly PolicySource[] };

const blocking = ({ checks }: FullDecision): FullCheck[] => checks.filter(({ action }) => action !== "allow");

const isBeyondRules = ({ cause, rule }: FullCheck): boolean =>
  rule?.locked === true ||
  // An allow for the file inside does lift `holds-denied`.
  (needsAPerson(cause.kind) && cause.kind !== "holds-denied") ||
  ["unreadable", "limit", "error"].includes(cause.kind);

function exactly(check: FullCheck, { machine }: Loaded): Approval[] {
  const { place, command, value } = check;
  const pattern = place ? shortenPath(place.real ?? place.path, machine) : (command?.text ?? value);
  return surfacesOf(check).map((surface) => ({
    surface,
    pattern,
    exact: pattern !== "*" || Boolean(place ?? command),
  }));
}

/** Unlike an approval, a later rule beats a deny. So `git push *` is too wide beside one for `git push --force *`. */
function mayUndoARule({ surface, pattern }: Approval, { layers, machine }: Loaded): boolean {
  const start = (written: string, on = machine): string => {
    const bare = splitEffect(written).pattern;
    const whole = expandPattern(isPathSurface(surface) ? anchorPattern(bare, on) : bare, surface, on);
    return leadingLiteral(whole).toLowerCase().trimEnd();
  };
  const own = start(pattern);
  return layers
    .flatMap(({ ruleSet }) => ruleSet.table(surface).rules)
    .filter((rule) => rule.action !== "allow" && !isCatchAll(rule.pattern))
    .flatMap((rule) => readingsOf(rule.pattern, machine).map((on) => start(rule.pattern, on)))
    .some((other) => other.startsWith(own) || own.startsWith(other));
}

/** What the prompt would offer, where that is safe as a rule. */
function usually(check: FullCheck, policy: Loaded, { accesses }: FullDecision): Approval[] {
  const suggested = suggestApprovals(decisionOf([check], { accesses }), policy.machine);
  const isSafe = suggested.length > 0 && suggested.every((each) => !each.exact && !mayUndoARule(each, policy));
  return isSafe ? suggested : exactly(check, policy);
}

function permissionOf(approvals: readonly Approval[]): Permission {
  const permission: Permission = Object.create(null);
  for (const { surface, pattern, exact } of approvals)
    permission[surface] = { ...permission[surface], [exact ? patternFor(pattern, surface) : pattern]: "allow" };
  return permission;
}

/** Decides the blocked call, with the policy that it is given. */
type Decide = (trial: CompiledPolicy) => FullDecision;

/** What still blocks with the additions. Undefined if a config cannot hold them, which says nothing about the call. */
function tryOut(policy: Loaded, additions: readonly Addition[], decide: Decide): FullCheck[] | undefined {
  const sources = [...policy.sources];
  for (const { permission, file, preset } of additions) {
    const text = JSON.stringify({ extends: preset && [preset], permission });
    const added: PolicySource = {
      scope: file?.scope ?? "global",
      trusted: file?.trusted,
      directory: file?.directory,
      text,
    };
    sources.splice(file ? sources.indexOf(file) + 1 : sources.length, 0, added);
  }
  const trial = compileFor(policy.agent, sources, policy.machine, policy.options);
  const left = blocking(decide(trial));
  trial.dispose();
  return trial.composition.broken ? undefined : left;
}

export function findAllowing(policy: Loaded, decision: FullDecision, decide: Decide): Allowing {
  const checks = blocking(decision);
  const beyond = checks.find(isBeyondRules);
  if (beyond) return { kind: "impossible", check: beyond };
  const unknown = checks.find(({ place }) => place?.path.includes(UNKNOWN));
  if (unknown || checks.length === 0) return { kind: "not-found", check: unknown };

  const projectFiles = policy.sources.filter(({ scope }) => scope === "project");
  // An untrusted project can take back its own rule but allow nothing, so a call may need both files changed.
  const plans = [[undefined], ...projectFiles.flatMap((file) => [[file], [undefined, file]])];
  let standing = checks;
  for (const files of plans) {
    for (const choose of [usually, exactly]) {
      const additions: Addition[] = [];
      standing = checks;
      for (const file of files) {
        const permission = permissionOf(standing.flatMap((check) => choose(check, policy, decision)));
        additions.push({ permission, file, preset: file ? undefined : policy.composition.beneath });
        standing = tryOut(policy, additions, decide) ?? standing;
        if (standing.length === 0) return { kind: "rules", additions };
      }
    }
  }
  const hidden = standing.find(isBeyondRules);
  return hidden ? { kind: "impossible", check: hidden } : { kind: "not-found", check: standing[0] };
}

// What may lift an ask, that is, allow it without a person being asked. Nothing lifts a deny.
import { DIRECTED_SURFACES, isAnyFileSurface, NETWORK, SHELL_TOOLS } from "../../config/surfaces.js";
import type { Action } from "../../config/types.js";
import type { FullCheck } from "../check.js";
import { isDefault, type Layer } from "../rules/rule-set.js";
import type { Cause } from "../types.js";

type Lifts = {
  /** An approval whose pattern matches what was checked, such as `git push *`. */
  approval: boolean;
  /** An exact approval of the whole shell call. */
  wholeCommand: boolean;
  /** `yoloMode` and auto-approve. They stop short wherever the ask may stand in for a deny. */
  yolo: boolean | "unless-its-rule-denies" | "unless-any-rule-denies";
  /** Another extension's authorizer. */
  authorizer: boolean;
  /** An allow rule of the parent, when a subagent forwards the ask. */
  parentRule: boolean;
};

const ANYTHING: Lifts = { approval: true, wholeCommand: true, yolo: true, authorizer: true, parentRule: true };
const ONLY_A_PERSON: Lifts = {
  approval: false,
  wholeCommand: false,
  yolo: false,
  authorizer: false,
  parentRule: false,
};
/** For the causes of an allow or a deny. */
const NEVER_ASKS: Lifts = { ...ONLY_A_PERSON };

const LIFTS: Record<Cause["kind"], Lifts> = {
  rule: ANYTHING,
  fallback: ANYTHING,
  "unknown-host": ANYTHING,
  // `sudo make`: a parent's `"*": "allow"` does not name it either.
  privileged: { ...ANYTHING, parentRule: false },
  forwarded: { ...ANYTHING, parentRule: false },
  // `git $x` under a rule for `git push *`: the text does not say what will run, so no pattern can vouch for it.
  "unknown-word": { ...ANYTHING, approval: false, yolo: "unless-its-rule-denies", parentRule: false },
  // `eval "$x"` may be the very command that some rule denies.
  unreadable: { ...ANYTHING, approval: false, yolo: "unless-any-rule-denies", parentRule: false },
  // A command that is too large to check.
  limit: { ...ONLY_A_PERSON, yolo: "unless-any-rule-denies", authorizer: true },
  // `rm -r site`, with a `.env` in it.
  "holds-denied": ONLY_A_PERSON,
  locked: ONLY_A_PERSON,
  plan: ONLY_A_PERSON,
  // `pi --no-extensions`
  unguarded: ONLY_A_PERSON,
  unconfined: ONLY_A_PERSON,
  "policy-file": ONLY_A_PERSON,
  "broken-config": ONLY_A_PERSON,
  // Authorizers come before auto-approve, so they still see what it has lifted.
  "auto-approve": { ...ONLY_A_PERSON, authorizer: true },
  yolo: NEVER_ASKS,
  edits: NEVER_ASKS,
  confined: NEVER_ASKS,
  approval: NEVER_ASKS,
  harmless: NEVER_ASKS,
  infrastructure: NEVER_ASKS,
  "mcp-baseline": NEVER_ASKS,
  error: NEVER_ASKS,
};

/** Only `*` or the fallback asks, so no rule has singled the call out. A mode or a sandbox lifts no other ask. */
export const isDefaultAsk = (check: FullCheck): boolean =>
  check.action === "ask" && (check.cause.kind === "rule" || check.cause.kind === "fallback") && isDefault(check);

export const isApprovable = ({ cause }: FullCheck): boolean => LIFTS[cause.kind].wholeCommand;

/** Only the very same call can have been approved. That also goes for `PATH=x make`, where `make` may be any program. */
export const needsWholeCommand = (check: FullCheck): boolean =>
  (isApprovable(check) && !LIFTS[check.cause.kind].approval) || check.command?.taintedBy !== undefined;

/** Whatever the cause, an authorizer has no say on `path`, `external_directory` or their directions. */
export const authorizerMayLift = ({ surface, cause }: FullCheck): boolean =>
  LIFTS[cause.kind].authorizer && !isAnyFileSurface(surface);

// These two take a cause as a subagent wrote it down, which may be a word that we do not know.
const liftsOf = (cause: string): Lifts | undefined =>
  Object.hasOwn(LIFTS, cause) ? LIFTS[cause as Cause["kind"]] : undefined;

export const parentRuleMayLift = (cause: string): boolean => liftsOf(cause)?.parentRule ?? false;

export const needsAPerson = (cause: string): boolean => liftsOf(cause) === ONLY_A_PERSON;

/** The check asks because a word that is only known at run time could match a deny rule. */
export const hidesDeny = ({ cause, rule }: FullCheck): boolean =>
  LIFTS[cause.kind].yolo === "unless-its-rule-denies" && rule?.action === "deny";

/** Where a rule can deny a shell command, or a file or host that one touches. A redirect meets the `write` rules. */
const SHELL_SURFACES = [...SHELL_TOOLS, ...DIRECTED_SURFACES, "write", NETWORK];

/** A locked ask counts as a deny here, since nothing but a person may get a command past it. */
export function deniesSomeCommand({ ruleSet, counts }: Layer, surfaces: readonly string[] = SHELL_SURFACES): boolean {
  const stops = ({ action }: { action: Action }): boolean =>
    action === "deny" || (action === "ask" && counts === "locked");
  return stops(ruleSet.fallback) || surfaces.some((surface) => ruleSet.table(surface).rules.some(stops));
}

export function yoloMayLift(check: FullCheck, anyRuleDenies: () => boolean): boolean {
  const { yolo } = LIFTS[check.cause.kind];
  if (yolo === "unless-its-rule-denies") return !hidesDeny(check);
  if (yolo === "unless-any-rule-denies") return !anyRuleDenies();
  return yolo;
}

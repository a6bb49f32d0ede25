// What may lift an ask, that is, allow it without a person being asked.
// Only two denies are ever lifted: the masked read, and the load of a lent file.
import { DIRECTED_SURFACES, isAnyFileSurface, NETWORK, SHELL_TOOLS } from "../../config/surfaces.js";
import type { Action } from "../../config/types.js";
import type { FullCheck, Held } from "../check.js";
import { isDefault, type Layer } from "../rules/rule-set.js";
import type { Cause } from "../types.js";

/** Whether a check may be lifted: always, never, or as the check and the policy's rules have it. */
type When = boolean | ((check: FullCheck, layers: readonly Layer[]) => boolean);

/** What lifts within a decision. Each has its function in lifters.ts. */
export type LifterName = "lending" | "approval" | "yolo" | "edits" | "sandbox";

/** A lifter at work on one call. It gives the cause of the allow if it lifts the check, and `held` or `unsaved` if it holds back. */
export type Lift = (check: FullCheck) => Cause | Held | undefined;

type Lifts = Record<LifterName, When> & {
  /** An exact approval of the whole shell call will do. */
  approval: boolean;
  /** So will an approval whose pattern matches what was checked, such as `git push *`. */
  pattern: boolean;
  /** Another extension's authorizer. */
  authorizer: boolean;
  /** An allow rule of the parent, when a subagent forwards the ask. */
  parentRule: boolean;
  /** No session or program may answer in a person's place. */
  needsAPerson: boolean;
};

/** Only `*` or the fallback asks, so no rule has singled the call out. */
export const isDefaultAsk = (check: FullCheck): boolean =>
  check.action === "ask" && (check.cause.kind === "rule" || check.cause.kind === "fallback") && isDefault(check);

/** The check asks because a word that is only known at run time could match a deny rule. */
export const hidesDeny = ({ cause, rule }: FullCheck): boolean =>
  cause.kind === "unknown-word" && rule?.action === "deny";

/** A locked ask counts as a deny here, since nothing but a person may get a command past it. */
function deniesOn(surfaces: readonly string[], { ruleSet, counts }: Layer): boolean {
  const stops = ({ action }: { action: Action }): boolean =>
    action === "deny" || (action === "ask" && counts === "locked");
  return stops(ruleSet.fallback) || surfaces.some((surface) => ruleSet.table(surface).rules.some(stops));
}

const unlessDeniedOn =
  (surfaces: readonly string[]): When =>
  (_, layers) =>
    !layers.some((layer) => deniesOn(surfaces, layer));

/** A rule can deny a shell command, or a file or host that one touches. A redirect meets the `write` rules. */
const unlessAnyRuleDenies = unlessDeniedOn([...SHELL_TOOLS, ...DIRECTED_SURFACES, "write", NETWORK]);

const isDeniedLoad = ({ action, isLoad, surface }: FullCheck): boolean =>
  action === "deny" && isLoad === true && surface === "path";

const NOTHING: Lifts = {
  lending: false,
  approval: false,
  pattern: false,
  yolo: false,
  edits: false,
  sandbox: false,
  authorizer: false,
  parentRule: false,
  needsAPerson: false,
};
const ONLY_A_PERSON: Lifts = { ...NOTHING, needsAPerson: true };
const APPROVABLE: Lifts = { ...NOTHING, approval: true, pattern: true, yolo: true, authorizer: true };
const ORDINARY: Lifts = { ...APPROVABLE, parentRule: true, edits: isDefaultAsk, sandbox: isDefaultAsk };

const LIFTS: Record<Cause["kind"], Lifts> = {
  rule: { ...ORDINARY, lending: isDeniedLoad },
  fallback: ORDINARY,
  "unknown-host": { ...APPROVABLE, parentRule: true },
  // `sudo make`: a parent's `"*": "allow"` does not name it either.
  privileged: APPROVABLE,
  forwarded: APPROVABLE,
  // `rm data/big.bin` in edits mode. A parent may hold other snapshots, so its mode must not answer either.
  unsaved: APPROVABLE,
  // `git $x` under a rule for `git push *`: the text does not say what will run, so no pattern can vouch for it.
  "unknown-word": { ...APPROVABLE, pattern: false, yolo: (check) => !hidesDeny(check) },
  // `eval "$x"` may be the very command that some rule denies. The sandbox upholds the rules on files and hosts.
  unreadable: { ...APPROVABLE, pattern: false, yolo: unlessAnyRuleDenies, sandbox: unlessDeniedOn(["bash"]) },
  // A command or a walk that is too large to check.
  limit: { ...NOTHING, yolo: unlessAnyRuleDenies, sandbox: true, authorizer: true },
  // `rm -r site`, with a `.env` in it.
  "holds-denied": ONLY_A_PERSON,
  // `cp .env.example .env`, where there is none.
  template: ONLY_A_PERSON,
  locked: ONLY_A_PERSON,
  plan: ONLY_A_PERSON,
  unguarded: ONLY_A_PERSON,
  unconfined: ONLY_A_PERSON,
  "policy-file": ONLY_A_PERSON,
  "broken-config": ONLY_A_PERSON,
  // Authorizers come before auto-approve, so they still see what it has lifted.
  "auto-approve": { ...NOTHING, authorizer: true },
  // These never ask.
  yolo: NOTHING,
  edits: NOTHING,
  confined: NOTHING,
  lent: NOTHING,
  looked: NOTHING,
  approval: NOTHING,
  harmless: NOTHING,
  infrastructure: NOTHING,
  "mcp-baseline": NOTHING,
  error: NOTHING,
};

/** A search walks into a denied file. If the sandbox masks that file, this is the masked read. */
const isDeniedInSearch = ({ action, direction, reached }: FullCheck): boolean =>
  action === "deny" && direction === "read" && reached?.entry.kind === "file";

export function mayLift(lifter: LifterName, check: FullCheck, layers: readonly Layer[]): boolean {
  if (check.action === "allow") return false;
  if (check.action === "deny" && lifter !== "lending") return lifter === "sandbox" && isDeniedInSearch(check);
  const when = LIFTS[check.cause.kind][lifter];
  return typeof when === "boolean" ? when : when(check, layers);
}

export const isApprovable = ({ cause }: FullCheck): boolean => LIFTS[cause.kind].approval;

/** Only the very same call can have been approved. That also goes for `PATH=x make`, where `make` may be any program. */
export const needsWholeCommand = (check: FullCheck): boolean =>
  (isApprovable(check) && !LIFTS[check.cause.kind].pattern) || check.command?.taintedBy !== undefined;

/** Whatever the cause, an authorizer has no say on `path`, `external_directory` or their directions. */
export const authorizerMayLift = ({ surface, cause }: FullCheck): boolean =>
  LIFTS[cause.kind].authorizer && !isAnyFileSurface(surface);

// These two take a cause as a subagent wrote it down, which may be a word that we do not know.
const liftsOf = (cause: string): Lifts | undefined =>
  Object.hasOwn(LIFTS, cause) ? LIFTS[cause as Cause["kind"]] : undefined;

export const parentRuleMayLift = (cause: string): boolean => liftsOf(cause)?.parentRule ?? false;

export const needsAPerson = (cause: string): boolean => liftsOf(cause)?.needsAPerson ?? false;

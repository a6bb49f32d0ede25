// What a person should know about an answer besides its checks: where it may mislead, and what else had a say.
import { callFor, NETWORK } from "../../config/surfaces.js";
import { isStricter, type Rule } from "../../config/types.js";
import { wildcardMatch } from "../../engine/wildcard.js";
import { openDisk } from "../../paths/disk.js";
import { type Place, shortenPath } from "../../paths/place.js";
import { strictestOf } from "../../policy/check.js";
import { wantedMode } from "../../policy/mode.js";
import { expandPattern, foldOf } from "../../policy/rules/patterns.js";
import { describeCause, describeSubject, type ShowSource } from "../../report/describe.js";
import { oneLine } from "../../report/printable.js";
import { caveatsOn } from "../../sandbox/experimental.js";
import { ACTION_NAMES } from "../dom.js";
import { MODE_WORDS } from "../glossary.js";
import type { Claim } from "../navigation.js";
import type { Trial } from "./session.js";

type Note = (trial: Trial) => string | string[] | false | undefined;

/** Why a call that was chosen from a list does not get the answer that its row states. */
export function noteOnClaim(trial: Trial, claim: Claim, show: ShowSource): string | undefined {
  const { action, decision, refused } = trial;
  if (action === claim.action) return undefined;
  const start = `${claim.said} Here the whole call gets ${ACTION_NAMES[action]}`;
  if (refused) return `${start}, because the config requires the sandbox.`;
  // A looser answer is best explained by a check that something lifted.
  const lifted = isStricter(claim.action, action)
    ? decision.checks.find(({ action, cause }) => action === "allow" && !["rule", "fallback"].includes(cause.kind))
    : undefined;
  if (decision.checks.length === 0) return `${start}, because no rule applies to it.`;
  const check = lifted ?? strictestOf(decision.checks);
  return `${start}, because of ${describeSubject(check)}: ${describeCause(check, show)}.`;
}

const broken: Note = ({ policy }) =>
  policy.composition.broken && "The config has errors, so nothing is allowed unasked and some rules may be missing.";

const mode: Note = ({ policy }) => {
  const wanted = wantedMode(policy.options, policy.composition.settings);
  if (wanted !== policy.mode) return `allowAutoMode is false, so the mode is ${policy.mode}.`;
  return wanted !== "ask" && `The mode is ${wanted}. ${MODE_WORDS[wanted]}`;
};

const sandbox: Note = ({ decision, unconfined, refused, policy, connections }) => {
  if (refused) return `The config requires the sandbox, but ${oneLine(unconfined ?? "", 500)}.`;
  if (unconfined) return `This is decided without the sandbox, because ${oneLine(unconfined, 500)}.`;
  if (decision.placement === "outside" && decision.action !== "deny")
    return "It needs credentials or a daemon, or is in sandbox.outside, so it runs outside the sandbox.";
  if (decision.placement !== "inside" || decision.action === "deny") return undefined;
  const wayOut = connections?.length ? ["Only a program that honours HTTPS_PROXY gets out."] : [];
  return ["It runs in the sandbox.", ...wayOut, ...caveatsOn(policy.machine.platform)].join(" ");
};

const connecting = ({ connections = [], profile }: Trial): string[] =>
  connections.flatMap(({ host, outcome }) =>
    outcome
      ? `When ${profile ? "it" : "a confined command"} connects to ${oneLine(host)}, the sandbox ${outcome}.`
      : [],
  );

const walk: Note = ({ accesses, action }) =>
  action !== "deny" &&
  accesses.some((access) => access.kind === "tree" || (access.kind === "file" && access.analysis?.trees.length)) &&
  "It walks a directory, so files there could make the answer stricter. The page knows only those under Machine.";

/** Each path costs a decision, at every keystroke. */
const MOST_PATHS = 20;

/** `secrets/*` covers `secrets` itself only if that is a directory, which the page cannot know. */
const missingDirectory: Note = ({ accesses, action, policy }) => {
  if (action === "deny") return undefined;
  const disk = openDisk(policy.machine);
  const denialOf = (path: string): Rule | undefined =>
    policy.decide(callFor("read", path)).checks.find(({ surface, action }) => surface === "path" && action === "deny")
      ?.rule;
  /** A rule that matches the bare name too, as one on `.env.*` does `.env.example`, speaks of no directory. */
  function isDeniedAsDirectory({ path, spellings }: Place): boolean {
    const rule = denialOf(path) ? undefined : denialOf(`${path}/x`);
    if (!rule) return false;
    const pattern = expandPattern(rule.pattern, "path", policy.machine);
    const matches = (end: string): boolean =>
      spellings.some(({ text }) => wildcardMatch(pattern, text + end, foldOf("path", disk.platform)));
    return matches("/") && !matches("");
  }
  const missing = accesses
    .flatMap((access) => (access.kind === "file" ? [access.place] : []))
    .slice(0, MOST_PATHS)
    .find((place) => !disk.kind(place.path) && isDeniedAsDirectory(place));
  const name = missing && oneLine(shortenPath(missing.path, disk));
  return name && `A rule denies what is in ${name}. If that is a directory, add ${name}/ under Machine.`;
};

const unruledHost: Note = ({ decision, connections }) =>
  decision.checks.some(({ surface, cause }) => surface === NETWORK && cause.kind === "fallback") &&
  `No network rule matches, and only a tool named network gets the fallback. ${connections ? "Outside the sandbox, other calls" : "Other calls"} are decided without regard to this host.`;

const wayRound: Note = ({ decision }) =>
  decision.wayRound !== undefined && `The model is told to run this instead: ${oneLine(decision.wayRound, 500)}`;

export const notesOn = (trial: Trial): string[] =>
  [broken, mode, sandbox, connecting, walk, missingDirectory, unruledHost, wayRound].flatMap(
    (note) => note(trial) || [],
  );

// Listing approvals, taking them back, and adding a directory.

import { foreignPlaces } from "../../agents/pi/tool-path.js";
import { tablesOf } from "../../config/surfaces.js";
import { openDisk } from "../../paths/disk.js";
import { temporaryDirectories } from "../../paths/temporary.js";
import { allBelow, holdsHomeOrIsRoot } from "../../policy/advice/suggest-place.js";
import { isApprovable } from "../../policy/lifts/lifts.js";
import { expandPattern, isLiteralPath } from "../../policy/rules/patterns.js";
import { describeApproval, describeCause } from "../../report/describe.js";
import { listApprovals, remember, revoke } from "../session/approvals.js";
import type { Session } from "../session/session.js";
import { takeScope, unquote } from "./arguments.js";

export const approvalLines = (session: Session): [string, string][] =>
  listApprovals(session).map(({ scope, approval }, index) => [
    String(index + 1),
    `${scope.padEnd(10)}  ${describeApproval(approval)}`,
  ]);

export async function revokeSome(session: Session, argument: string): Promise<string[]> {
  const all = listApprovals(session);
  const chosen = all.filter(({ approval }, index) => ["all", String(index + 1), approval.pattern].includes(argument));
  if (chosen.length === 0) throw new Error("Give a number or pattern from /permissions approvals, or all.");
  await revoke(session, chosen);
  return chosen.map(({ approval }) => `Revoked ${describeApproval(approval)}`);
}

export function showApprovals(session: Session): string[] {
  const lines = approvalLines(session).map(([number, text]) => `${number.padStart(3)}  ${text}`);
  return lines.length > 0
    ? ["Approvals. Take one back with /permissions revoke NUMBER.", ...lines]
    : ["Nothing is approved."];
}

const SURFACE = "external_directory";

const REACH = {
  session: { scope: "session", words: "for this session" },
  project: { scope: "project", words: "for this project" },
  global: { scope: "everywhere", words: "for every project" },
} as const;

/** An approval lifts no deny and no locked ask. */
function whatStillHolds(session: Session, pattern: string): string[] {
  const policy = session.policy.current();
  const values = [expandPattern(pattern, SURFACE, session.machine)];
  const stands = tablesOf(SURFACE)
    .map((surface) => policy.lookUp({ surface, values, eitherDirection: false }))
    .find((check) => check.action === "deny" || (check.action === "ask" && !isApprovable(check)));
  return stands ? [`But it does not lift this ${stands.action}: ${describeCause(stands, session.shortPath)}.`] : [];
}

export async function addDirectory(session: Session, argument: string): Promise<string[]> {
  const [where = "session", typed] = takeScope(argument);
  if (typed === "") throw new Error("Give a directory, as in: /permissions add-dir ../lib");
  const disk = openDisk(session.machine);
  const places = foreignPlaces(disk, expandPattern(unquote(typed), SURFACE, session.machine));
  const place = places.find(({ isDirectory }) => isDirectory) ?? places[0];
  const { path, real = path } = place;
  const shown = session.shortPath(real);
  if (!place.isDirectory) throw new Error(`There is no directory ${shown}.`);
  if (!place.outside) return [`${shown} is inside the project already.`];
  if (holdsHomeOrIsRoot(disk, real) && !temporaryDirectories(disk).some((each) => each === real && shown !== "~"))
    throw new Error(`${shown} is too much to add: it is a root, or holds your home directory. Name a folder in it.`);
  if (!isLiteralPath(real))
    throw new Error(
      `${shown} cannot be added, because a pattern takes * and ? as wildcards, and fills in placeholders.`,
    );
  const pattern = allBelow(real, disk);
  await remember(session, REACH[where].scope, [{ surface: SURFACE, pattern }]);
  return [
    `Added ${shown} ${REACH[where].words}. Its files are treated as the project's are.`,
    ...whatStillHolds(session, pattern),
  ];
}

// `/permissions lend`.
import { foreignPlaces } from "../../agents/pi/tool-path.js";
import { messageOf } from "../../basics/errors.js";
import { withLent } from "../../config/with-settings.js";
import { editConfig } from "../../node/edit-config.js";
import { type Disk, openDisk } from "../../paths/disk.js";
import type { Place } from "../../paths/place.js";
import { findLendable, type Lendable } from "../../policy/advice/to-lend.js";
import { lendPattern } from "../../policy/lifts/lending.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { showRule } from "../../report/describe.js";
import { oneLine } from "../../report/printable.js";
import type { Session } from "../session/session.js";
import { takeScope, unquote } from "./arguments.js";

/** Why this policy would not lend the file even if `lend` named it, as a clause. */
function whyNot(session: Session, { lending, composition }: CompiledPolicy, place: Place): string | undefined {
  if (composition.broken) return "a config file is broken. /permissions show says where";
  if (!lending.isOn) return 'nothing is lent while "secrets.mask" is false, since the model would see its values';
  const rule = lending.firmRule(place);
  if (!rule) return undefined;
  const whose = rule.locked ? "is locked" : "comes from an untrusted project, or from a folder above this one";
  return `the ${rule.action} rule ${showRule(rule, session.shortPath)} ${whose}`;
}

function fileNamed(session: Session, disk: Disk, name: string): Place & { real: string } {
  const places = foreignPlaces(disk, name);
  const place = places.find(({ real }) => real && disk.kind(real)) ?? places[0];
  const { real = place.path } = place;
  const shown = oneLine(session.shortPath(real));
  if (place.isDirectory) throw new Error(`${shown} is a directory. Name a file in it.`);
  if (!disk.kind(real)) throw new Error(`There is no file ${shown}.`);
  return { ...place, real };
}

export function lendFile(session: Session, argument: string): Promise<string[]> {
  const [scope = "project", typed] = takeScope(argument);
  if (typed === "") throw new Error("Give a file, as in: /permissions lend .env");
  return lend(session, scope, unquote(typed));
}

async function lend(session: Session, scope: "project" | "global", name: string): Promise<string[]> {
  const disk = openDisk(session.machine);
  const place = fileNamed(session, disk, name);
  // An untrusted project's config lends nothing. The user's own config can, and by its full path for this project alone.
  const saved = session.policy.project().trusted ? scope : "global";
  const pattern = lendPattern(disk, place.real, saved !== scope);
  const shown = oneLine(pattern ?? session.shortPath(place.real));
  const refusal = (why: string): Error => new Error(`${shown} cannot be lent: ${why}.`);

  const policy = session.policy.current();
  const obstacle = whyNot(session, policy, place);
  if (obstacle) throw refusal(obstacle);
  if (policy.lending.lends(disk, place)) return [`${shown} is lent already.`];
  if (!policy.lending.isDenied(place)) return [`No path rule denies reading ${shown}, so there is nothing to lend.`];
  if (pattern === undefined) throw refusal("a pattern takes * and ? as wildcards, and fills in placeholders");
  const managed = policy.composition.files.find(
    ({ owner, config }) => owner === "managed" && config.settings.secrets?.lend?.includes(pattern) === false,
  );
  if (managed) throw refusal(`"secrets.lend" in the managed file ${managed.config.name} does not list it`);

  const path = session.files[saved].config;
  const config = session.shortPath(path);
  await editConfig(path, config, (text) => withLent(text, pattern));
  // A full path ties a file to this project only if it lies there.
  const isForProject = saved === "project" || (scope === "project" && !place.outside);
  return [
    `Lent ${shown} ${isForProject ? "for this project" : "for every project"}, in ${config}.`,
    "Programs may load it. The model still cannot read or change it, and its values are masked.",
  ];
}

const questions = (isTrusted: boolean): Record<Lendable["kind"], string> => ({
  settings: "Lend this project's settings to its programs?",
  registry: `Lend your private registry's settings to ${isTrusted ? "this" : "every"} project?`,
});

const TERMS =
  "Any program in the sandbox can read a lent file. The model cannot, and its secrets are masked in output.";

const MOST_OFFERED = 8;

/** Asks about the files that programs would miss in the sandbox, and says what came of it. */
export async function offerLending(session: Session): Promise<string[]> {
  const { ctx, ended: signal } = session;
  const { profilesOn } = await import("../../sandbox/profiles.js");
  const policy = session.policy.current();
  const found = findLendable(policy, profilesOn(session.machine)(policy));
  const lines: string[] = [];
  for (const [kind, question] of Object.entries(questions(session.policy.project().trusted))) {
    const all = found.flatMap((file) => (file.kind === kind ? [file.path] : []));
    const paths = all.slice(0, MOST_OFFERED);
    if (paths.length === 0) continue;
    const shown = (some: string[]): string => some.map((path) => oneLine(session.shortPath(path))).join(", ");
    // The refusal comes first, so that one Enter too many lends nothing.
    const title = [question, shown(paths), TERMS].join("\n");
    const agrees = ctx.hasUI && (await ctx.ui.select(title, ["Not now", "Lend"], { signal })) === "Lend";
    for (const path of agrees ? paths : [])
      lines.push(await lend(session, "project", path).then(([first = ""]) => first, messageOf));
    const left = all.slice(agrees ? paths.length : 0);
    if (left.length > 0)
      lines.push(`Programs cannot read ${oneLine(shown(left), 400)}. To lend a file, run /permissions lend FILE.`);
  }
  return lines;
}

// `/permissions lend`.
import { foreignPlaces } from "../../agents/pi/tool-path.js";
import { withLent } from "../../config/with-settings.js";
import { editConfig } from "../../node/edit-config.js";
import { type Disk, openDisk } from "../../paths/disk.js";
import type { Place } from "../../paths/place.js";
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

function fileNamed(session: Session, disk: Disk, typed: string): Place & { real: string } {
  const places = foreignPlaces(disk, unquote(typed));
  const place = places.find(({ real }) => real && disk.kind(real)) ?? places[0];
  const { real = place.path } = place;
  const shown = oneLine(session.shortPath(real));
  if (place.isDirectory) throw new Error(`${shown} is a directory. Name a file in it.`);
  if (!disk.kind(real)) throw new Error(`There is no file ${shown}.`);
  return { ...place, real };
}

export async function lendFile(session: Session, argument: string): Promise<string[]> {
  const [scope = "project", typed] = takeScope(argument);
  if (typed === "") throw new Error("Give a file, as in: /permissions lend .env");
  const disk = openDisk(session.machine);
  const place = fileNamed(session, disk, typed);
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
  return [
    `Lent ${shown} ${scope === "project" ? "for this project" : "for every project"}, in ${config}.`,
    "Programs may load it. The model still cannot read or change it, and its values are masked.",
  ];
}

// `/permissions secrets`, which names what is masked and never shows a value.
import { oneLine } from "../../report/printable.js";
import type { Session } from "../session/session.js";

const MOST_NAMES = 100;
const MOST_SKIPPED = 12;

export function showSecrets({ policy, masks, secrets, shortPath }: Session): string[] {
  const current = policy.current();
  const { mask, lend } = current.composition.settings.secrets;
  if (!mask) return ['Masks are off, by "secrets": {"mask": false}.'];
  masks.now(current);
  const bySource = new Map<string, Set<string>>();
  for (const { source, name } of secrets.all()) bySource.set(source, (bySource.get(source) ?? new Set()).add(name));
  const sources = [...bySource].map(([source, all]) => {
    const names = [...all].slice(0, MOST_NAMES).map((name) => oneLine(name, 60));
    const more = all.size > MOST_NAMES ? `, and ${all.size - MOST_NAMES} more` : "";
    return `  ${oneLine(shortPath(source))}: ${names.join(", ")}${more}`;
  });
  const skipped = secrets.skipped().map(({ path, why }) => `  ${oneLine(shortPath(path))}: ${why}`);
  if (skipped.length > MOST_SKIPPED) skipped.push(`  and ${skipped.splice(MOST_SKIPPED).length} more`);
  const lines = [
    ...(sources.length > 0 ? ["These values are masked in every result:", ...sources] : ["No secret value was found."]),
    'So are tokens and keys of a known shape. To show a value, list its name or its file in "secrets.public".',
    ...(skipped.length > 0 ? ["Not read in full:", ...skipped] : []),
    ...(lend.length > 0 ? [`Lent to programs: ${lend.map((pattern) => oneLine(pattern)).join(", ")}`] : []),
  ];
  // A name may itself hold a value, as a key in JSON can.
  return lines.map(masks.known(current));
}

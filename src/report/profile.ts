// A sandbox profile in words.
import type { Area, Gap, Profile } from "../policy/profile/types.js";
import type { ShowSource } from "./describe.js";
import { oneLine } from "./printable.js";

const HEADINGS: Record<Area["access"], string> = {
  write: "Writable",
  private: "Private, and not kept",
  read: "Shown, read-only",
  hidden: "Hidden",
};

const MOST_LISTED = 12;

function listed(items: readonly string[]): string {
  const all = [...new Set(items)];
  const rest = all.length - MOST_LISTED;
  const shown = all.slice(0, MOST_LISTED).map((item) => oneLine(item));
  return shown.join(", ") + (rest > 0 ? `, and ${rest} more` : "");
}

const section = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `  ${line}`)] : [];

export function describeProfile(profile: Profile, shortPath: ShowSource): string[] {
  const { areas, masks, readOnly, lent, notEnforced, problem } = profile;
  const pathLines = (paths: readonly string[]): string[] =>
    paths.length > 0 ? [listed(paths.map((path) => shortPath(path)))] : [];
  function areaLines(access: string): string[] {
    const alike = areas.filter((area) => area.access === access);
    return [...new Set(alike.map(({ why }) => why))].map(
      (why) => `${listed(alike.filter((area) => area.why === why).map(({ path }) => shortPath(path)))} (${why})`,
    );
  }
  const gapLines = ({ why, rules, paths }: Gap): string[] => [
    listed([
      ...rules.map(({ surface, pattern }) => `${surface} ${JSON.stringify(pattern)}`),
      ...paths.map((path) => shortPath(path)),
    ]),
    `  Why: ${why}.`,
  ];
  return [
    ...(problem === undefined ? [] : [`No command is confined here: ${oneLine(problem, 1000)}.`]),
    ...Object.entries(HEADINGS).flatMap(([access, heading]) => section(heading, areaLines(access))),
    ...section("Kept read-only", pathLines(readOnly)),
    ...section("Lent, so that programs can read but not change", pathLines(lent)),
    ...section("Masked, so that opening fails", pathLines(masks.map(({ path }) => path))),
    ...section("Not enforced, or only in part", notEnforced.flatMap(gapLines)),
  ];
}

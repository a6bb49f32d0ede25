// What the sandbox enforces, in words.
import { CONNECTION, callFor, NETWORK } from "../config/surfaces.js";
import { ACTIONS, type Action } from "../config/types.js";
import { hostPattern } from "../policy/access/hosts.js";
import type { CompiledPolicy } from "../policy/policy.js";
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

const HOST_HEADINGS: Record<Action, string> = {
  allow: "Hosts that it may reach",
  ask: "Hosts that ask, while the connection waits",
  deny: "Hosts that are refused",
};

/** Each costs a decision. */
const MOST_HOSTS = 200;

/** A host that the pattern matches, with a name and a port that a narrower pattern is unlikely to. */
function sampleOf(pattern: string): string {
  const [, name = "", port = ""] = /^(.*?)(?::([^:\]]*))?$/s.exec(hostPattern(pattern)) ?? [];
  const filler = name.startsWith("[") ? "f" : "q";
  return `${name.replace(/[*?]/g, filler)}:${port.replace(/[*?]/g, "1") || "1"}`;
}

/** Each pattern stands under the answer that a connection gets, so one that a later rule or a mode overrides tells no lie. */
export function describeNetwork(policy: CompiledPolicy, sharesLoopback: boolean): string[] {
  const { layers, options, composition } = policy;
  const entries = [
    ...layers.flatMap(({ ruleSet }) => ruleSet.table(NETWORK).rules),
    ...(options.approvals ?? []).filter(({ surface }) => surface === NETWORK),
  ];
  const patterns = [...new Set(entries.map(({ pattern }) => pattern))].filter((each) => hostPattern(each) !== "*");
  const answers = ["*", ...patterns.slice(-MOST_HOSTS)].map((pattern) => ({
    pattern,
    action: policy.decide(callFor(CONNECTION, sampleOf(pattern))).action,
  }));
  function hostLines(wanted: Action): string[] {
    const all = answers.filter(({ action }) => action === wanted).map(({ pattern }) => pattern);
    const named = all.filter((pattern) => pattern !== "*");
    const rest = patterns.length > 0 ? "every other host" : "every host";
    return [...(named.length > 0 ? [listed(named)] : []), ...(all.includes("*") ? [rest] : [])];
  }
  const { ports } = composition.settings.sandbox;
  const shared = ports.length > 0 ? listed(ports.map(String)) : "no port";
  return [
    ...ACTIONS.flatMap((action) => section(HOST_HEADINGS[action], hostLines(action))),
    ...section("The network", [
      ...(patterns.length > MOST_HOSTS ? [`  Only the last ${MOST_HOSTS} of its rules are listed.`] : []),
      "  Only programs that honour HTTPS_PROXY get out. A private address needs a rule that names it.",
      sharesLoopback
        ? "  localhost is the host's, so every local server can be reached."
        : `  localhost is the sandbox's own. sandbox.ports shares ${shared} with the host.`,
    ]),
  ];
}

// The rules that the kernel cannot hold a command to. They still decide about what a call names.
import { isAnyFileSurface, isPathSurface, surfaceNamed, undirected } from "../../config/surfaces.js";
import type { Rule } from "../../config/types.js";
import type { CompiledPolicy } from "../policy.js";
import { isCatchAll } from "../rules/patterns.js";
import { isFloating } from "../rules/rule-search.js";
import type { Gap } from "./types.js";

const isFileDeny = ({ surface, action }: Rule): boolean => action === "deny" && isAnyFileSurface(surface);
const isAboutOutside = ({ surface, pattern }: Rule): boolean =>
  undirected(surface) === "external_directory" && isCatchAll(pattern);

const GAPS: [why: string, applies: (rule: Rule) => boolean][] = [
  [
    "they hold for the files that exist when a call starts: not for a new file, nor for one that has another name too, through a copy, a hard link or a linked folder",
    (rule) => isFileDeny(rule) && !isAboutOutside(rule),
  ],
  [
    "they start with *, so they hold only in the folders that are searched, and not in the likes of node_modules there",
    (rule) => isFileDeny(rule) && isFloating(rule.pattern) && !isAboutOutside(rule),
  ],
  [
    "the system, toolchains and the rest of the repository stay readable",
    (rule) => rule.action !== "allow" && isAboutOutside(rule),
  ],
  [
    "the kernel cannot ask, so these files stay as open as their folder is",
    (rule) => rule.action === "ask" && isAnyFileSurface(rule.surface) && !isAboutOutside(rule),
  ],
  [
    'they are about a file tool; a rule on "path" holds for commands too',
    ({ surface, action }) => action === "deny" && isPathSurface(surface) && !isAnyFileSurface(surface),
  ],
  [
    "they match a call's text, and a script can still start such a command",
    ({ surface, action, pattern }) =>
      action !== "allow" && surfaceNamed(surface).matches === "command" && !isCatchAll(pattern),
  ],
];

const known = new WeakMap<CompiledPolicy["layers"], Gap[]>();

export function gapsOf({ layers }: CompiledPolicy): Gap[] {
  const listed = known.get(layers);
  if (listed) return listed;
  const rules = [...new Set(layers.flatMap(({ ruleSet }) => ruleSet.rules))];
  const gaps = GAPS.map(([why, applies]) => ({ why, rules: rules.filter(applies), paths: [] }));
  known.set(layers, gaps);
  return gaps;
}

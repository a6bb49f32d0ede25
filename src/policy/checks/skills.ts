// A skill's files share the skill's rule, or a denied skill could simply be read.
import type { Disk } from "../../paths/disk.js";
import { relativeToReal } from "../../paths/place.js";
import { baseName, parentPath } from "../../paths/syntax.js";
import type { FileAccess } from "../access/accesses.js";
import { type FullCheck, makeCheck } from "../check.js";
import { type RuleSet, resultAt } from "../rules/rule-set.js";
import type { PolicyOptions } from "../types.js";

export function checkSkillFile(
  ruleSet: RuleSet,
  disk: Disk,
  access: FileAccess,
  skills: PolicyOptions["skills"] = [],
): FullCheck | undefined {
  const { place, direction, tool, span } = access;
  const { real } = place;
  if (real === undefined || direction === "write" || skills.length === 0) return undefined;
  const table = ruleSet.table("skill");
  // Reading with `read` is how a skill is used. Any other tool is only stopped by a deny.
  const results = skills.map(({ name, path }) => ({ name, path, result: resultAt(ruleSet, table, table.last(name)) }));
  if (!results.some(({ result }) => (tool === "read" ? result.action !== "allow" : result.action === "deny")))
    return undefined;
  const [deepest] = results
    .map((skill) => ({
      ...skill,
      path: baseName(skill.path, disk.platform) === "SKILL.md" ? parentPath(skill.path, disk.platform) : skill.path,
    }))
    .filter(({ path }) => relativeToReal(disk, real, path) !== undefined)
    .sort((a, b) => b.path.length - a.path.length);
  if (!deepest || (tool !== "read" && deepest.result.action !== "deny")) return undefined;
  return makeCheck({ surface: "skill", value: deepest.name, span }, deepest.result);
}

// Entries of `secrets.lend` that lend nothing.
import { unknownPlaceholder } from "../config/placeholders.js";
import { quote } from "../config/tree.js";
import { type Disk, openDisk } from "../paths/disk.js";
import { locate } from "../paths/place.js";
import { absolutePath } from "../paths/syntax.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { expandPattern, hasWildcard } from "../policy/rules/patterns.js";
import { showRule } from "../report/describe.js";
import { type Finding, settingAt } from "./advice.js";

function whyIdle({ lending, machine, composition }: CompiledPolicy, disk: Disk, pattern: string): string | undefined {
  if (!composition.settings.secrets.mask) return "masks are off, and nothing is lent without them";
  if (hasWildcard(pattern) || unknownPlaceholder(pattern)) return undefined;
  const place = locate(disk, absolutePath(expandPattern(pattern, "path", machine), disk.cwd, disk.platform));
  if (place.isDirectory) return "it is a directory, and a pattern has to match files";
  const rule = lending.firmRule(place);
  if (rule) return `what the ${rule.action} rule ${showRule(rule)} holds back cannot be lent`;
  if (!lending.isDenied(place)) return "no path rule denies reading it";
  const isLink = disk.kind(place.path) === "link";
  return isLink && !lending.lends(disk, place) ? "it is a link, and a file is lent by its real name" : undefined;
}

export function lintLending(policy: CompiledPolicy): Finding[] {
  const { files, broken } = policy.composition;
  const disk = openDisk(policy.machine);
  return files
    .filter(({ owner }) => owner === "trusted" && !broken)
    .flatMap(({ config }) =>
      (config.settings.secrets?.lend ?? []).flatMap((pattern) => {
        const why = whyIdle(policy, disk, pattern);
        if (!why) return [];
        const problem = `${quote(pattern)} in "secrets.lend" has no effect: ${why}.`;
        return [{ code: "idle-lend", at: settingAt(config, "secrets", "lend", pattern), problem, fix: "Take it out." }];
      }),
    );
}

// Every check that one list of rules makes on a request.
import type { Disk } from "../paths/disk.js";
import { type FullCheck, found } from "./check.js";
import { checkCommands } from "./command-checks.js";
import { checkFile } from "./file-checks.js";
import { MCP_BASELINE, MCP_SANITISED, sanitisedPattern } from "./mcp.js";
import type { FileUse, Request } from "./request.js";
import { type CheckResult, isDefault, type RuleSet, resultAt } from "./rule-set.js";
import { checkSkillFile } from "./skills.js";
import type { PolicyOptions } from "./types.js";

export type Context = { disk: Disk; isInfrastructure(use: FileUse): boolean; skills: PolicyOptions["skills"] };

/** The last rule that matches any of the values. */
export function ruleValues(ruleSet: RuleSet, surface: string, values: readonly string[]): CheckResult {
  // Pi turns `my-server` into `my_server`, so a rule with the real name must be turned likewise.
  const isPiTool = surface === "mcp" && values[0]?.startsWith("mcp__");
  const table = ruleSet.table(isPiTool ? MCP_SANITISED : surface);
  const index = (isPiTool ? values.map(sanitisedPattern) : values).reduce(
    (last, value) => Math.max(last, table.last(value)),
    -1,
  );
  const isBaseline =
    surface === "mcp" &&
    index < 0 &&
    !values.includes("mcp_call") &&
    values.some((value) => MCP_BASELINE.includes(value));
  if (isBaseline && table.rules.some(({ action }) => action === "allow"))
    return { action: "allow", cause: { kind: "mcp-baseline" } };
  return resultAt(ruleSet, table, index);
}

export function judge(ruleSet: RuleSet, request: Request, { disk, isInfrastructure, skills }: Context): FullCheck[] {
  const { surface, values, shell, files, unreadable } = request;
  const checks: FullCheck[] = [];
  const [value] = values;
  if (value !== undefined) checks.push(found({ surface, value, values }, ruleValues(ruleSet, surface, values)));
  if (value?.startsWith("mcp__") && surface === "mcp") {
    // A wildcard key such as `*delete*` names tools, Pi's MCP tools among them. It may tighten what `mcp` says.
    const result = ruleValues(ruleSet, value, ["*"]);
    if (result.rule && result.action !== "allow") checks.push(found({ surface: value, value: "*" }, result));
  }
  if (request.alias !== undefined) {
    const result = ruleValues(ruleSet, request.alias, ["*"]);
    if (result.rule?.action === "deny") checks.push(found({ surface: request.alias, value: "*" }, result));
  }
  if (shell) checkCommands(ruleSet, surface, shell.commands, checks);
  if (shell && unreadable.length > 0 && value === undefined) {
    // What could not be taken apart may still be denied as a whole.
    const result = ruleValues(ruleSet, surface, [shell.text]);
    if (result.action === "deny" && !isDefault(result)) checks.push(found({ surface, value: shell.text }, result));
  }
  for (const use of files) {
    checkFile(ruleSet, use, isInfrastructure, checks);
    const skill = checkSkillFile(ruleSet, disk, use, skills);
    if (skill) checks.push(skill);
  }
  return checks;
}

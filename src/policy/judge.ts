// Every check that one list of rules makes on a request.
import type { Disk } from "../paths/disk.js";
import { checkCommands } from "./command-checks.js";
import { checkFile } from "./file-checks.js";
import { type Finding, found } from "./finding.js";
import { MCP_BASELINE, MCP_SANITISED, sanitisedPattern } from "./mcp.js";
import type { FileUse, Request } from "./request.js";
import { isDefault, type Rulebook, type Ruling, rulingAt } from "./rulebook.js";
import { checkSkillFile } from "./skills.js";
import type { PolicyOptions } from "./types.js";

export type Context = { disk: Disk; isInfrastructure(use: FileUse): boolean; skills: PolicyOptions["skills"] };

/** The last rule that matches any of the values. */
export function ruleValues(book: Rulebook, surface: string, values: readonly string[]): Ruling {
  // Pi turns `my-server` into `my_server`, so a rule with the real name must be turned likewise.
  const isPiTool = surface === "mcp" && values[0]?.startsWith("mcp__");
  const table = book.table(isPiTool ? MCP_SANITISED : surface);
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
  return rulingAt(book, table, index);
}

export function judge(book: Rulebook, request: Request, { disk, isInfrastructure, skills }: Context): Finding[] {
  const { surface, values, shell, files, unreadable } = request;
  const findings: Finding[] = [];
  const [value] = values;
  if (value !== undefined) findings.push(found({ surface, value, values }, ruleValues(book, surface, values)));
  if (value?.startsWith("mcp__") && surface === "mcp") {
    // A wildcard key such as `*delete*` names tools, Pi's MCP tools among them. It may tighten what `mcp` says.
    const ruling = ruleValues(book, value, ["*"]);
    if (ruling.rule && ruling.action !== "allow") findings.push(found({ surface: value, value: "*" }, ruling));
  }
  if (request.alias !== undefined) {
    const ruling = ruleValues(book, request.alias, ["*"]);
    if (ruling.rule?.action === "deny") findings.push(found({ surface: request.alias, value: "*" }, ruling));
  }
  if (shell) checkCommands(book, surface, shell.commands, findings);
  if (shell && unreadable.length > 0 && value === undefined) {
    // What could not be taken apart may still be denied as a whole.
    const ruling = ruleValues(book, surface, [shell.text]);
    if (ruling.action === "deny" && !isDefault(ruling)) findings.push(found({ surface, value: shell.text }, ruling));
  }
  for (const use of files) {
    checkFile(book, use, isInfrastructure, findings);
    const skill = checkSkillFile(book, disk, use, skills);
    if (skill) findings.push(skill);
  }
  return findings;
}

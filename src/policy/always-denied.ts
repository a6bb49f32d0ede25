import { FILE_TOOLS, SHELL_TOOLS } from "../config/surfaces.js";
import { ruleValues } from "./judge.js";
import type { CompiledPolicy } from "./policy.js";
import type { Rulebook } from "./rulebook.js";

/** Whether no call of a tool can get through, so that the model need not be offered it. */
export function isAlwaysDenied({ books, composition, verdict }: CompiledPolicy, tool: string): boolean {
  const surface = Object.hasOwn(composition.settings.shellTools, tool) ? "bash" : tool;
  if (![...FILE_TOOLS, ...SHELL_TOOLS, "mcp", "skill"].includes(surface)) {
    return verdict({ tool, input: {} }).findings.some(
      ({ action, cause }) => action === "deny" && cause.kind !== "error",
    );
  }
  // A pattern, taken as a value, is the likeliest value to reach its own rule.
  const deniesAll = (book: Rulebook): boolean => {
    const denies = (value: string): boolean => ruleValues(book, surface, [value]).action === "deny";
    const { rules, patterns } = book.table(surface);
    return (
      denies("*") &&
      denies("") &&
      patterns.every((pattern, index) => rules[index]?.action === "deny" || denies(pattern))
    );
  };
  const deniesAlias = (book: Rulebook): boolean =>
    surface !== tool && ruleValues(book, tool, ["*"]).rule?.action === "deny";
  return books.some(deniesAll) || books.some(deniesAlias);
}

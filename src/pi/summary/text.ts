// The words of the summary that ends a run with no UI.
import type { Allowing, Permission } from "../../analysis/allowing.js";
import { describeCause, type ShowSource } from "../../report/describe.js";
import { oneLine, visible } from "../../report/printable.js";
import { redact, redacting } from "../../secrets/redact.js";

/** `listed` is keyed by the call, and `total` also counts those for which it had no room. */
export type Blocked = { total: number; listed: Map<string, { count: number; call: string; lines: string[] }> };

const WIDTH = 300;

export const safeLine = (text: string): string => oneLine(String(redacting(WIDTH)("", text)), WIDTH);

const asEscapes = (char: string): string =>
  char.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A JSON string in which nothing acts on a terminal. */
const quoted = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]/gu, (char) => (visible(char) === char ? char : asEscapes(char)));

const ruleLines = (permission: Permission): string[] =>
  Object.entries(permission).map(([surface, rules]) => {
    const pairs = Object.keys(rules).map((pattern) => `${quoted(pattern)}: "allow"`);
    return `  ${quoted(surface)}: { ${pairs.join(", ")} },`;
  });

export function adviceLines(allowing: Allowing, globalConfig: string, show: ShowSource): string[] {
  if (allowing.kind !== "rules") {
    const lead = allowing.kind === "impossible" ? "No rule can allow it" : "No rule was found that allows it";
    return [safeLine(`${lead}${allowing.check ? `: ${describeCause(allowing.check, show)}` : ""}.`)];
  }
  const patterns = allowing.additions.flatMap(({ permission }) => Object.values(permission).flatMap(Object.keys));
  if (patterns.some((pattern) => redact(pattern) !== pattern))
    return ["The rule that allows it is not shown, because it would spell out a secret."];
  if (patterns.join().length > 4 * WIDTH) return ["The rules that allow it are too long to show."];
  return allowing.additions.flatMap(({ permission, file, preset }, index) => {
    const where = oneLine(show(file?.name ?? globalConfig), WIDTH);
    const keeping = preset ? `, and give that file "extends": ["${preset}"]` : "";
    const lead = index === 0 ? "To allow it," : "Also";
    return [`${lead} add this last under "permission" in ${where}${keeping}:`, ...ruleLines(permission)];
  });
}

export function summaryText({ total, listed }: Blocked): string {
  const entries = [...listed.values()];
  const unlisted = entries.reduce((left, { count }) => left - count, total);
  return [
    `pi-permit blocked ${total} ${total === 1 ? "call" : "calls"} in this run.`,
    ...entries.flatMap(({ count, call, lines }) => [
      `- ${call}${count > 1 ? ` (${count} times)` : ""}`,
      ...lines.map((line) => `  ${line}`),
    ]),
    ...(unlisted > 0 ? [`And ${unlisted} more. To list them, run: pi-permit log --action deny`] : []),
    "",
  ].join("\n");
}

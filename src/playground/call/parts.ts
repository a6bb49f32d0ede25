// Cuts a command into runs of text that share a result.
import { type Action, isStricter } from "../../config/types.js";
import type { FullCheck } from "../../policy/check.js";

export type Part = { text: string; action: Action | undefined };

const lengthOf = ({ span }: FullCheck): number => (span ? span.end - span.start : 0);

/** A nested command has its own result. A file shows its own only where that is stricter than its command's. */
export function partsOf(command: string, checks: readonly FullCheck[]): Part[] {
  const owners = new Array<FullCheck | undefined>(command.length);
  for (const check of checks.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    const { start = 0, end = 0 } = check.span ?? {};
    for (let at = start; at < end; at++) {
      const owner = owners[at];
      const isNested = owner && check.command && lengthOf(check) < lengthOf(owner);
      if (!owner || isNested || isStricter(check.action, owner.action)) owners[at] = check;
    }
  }
  const parts: Part[] = [];
  for (let start = 0, end = 1; end <= command.length; end++) {
    if (end < command.length && owners[end] === owners[start]) continue;
    parts.push({ text: command.slice(start, end), action: owners[start]?.action });
    start = end;
  }
  return parts;
}

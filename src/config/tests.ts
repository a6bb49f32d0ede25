// The `tests` key: calls with the answer that their author expects.

import { isRecord } from "../basics/records.js";
import { callFor } from "./surfaces.js";
import { plainValue, type Reporter, type Tree } from "./tree.js";
import { ACTIONS, type PolicyTest } from "./types.js";

const SHAPE = '{"tool": "bash", "value": "git push", "expect": "deny"}, or with "input" in place of "value"';

/** A bad test is a warning: it decides nothing, so it should not hold up a session. */
export function readTests(tree: Tree, report: Reporter): PolicyTest[] {
  if (tree.type !== "array") {
    report.warn(tree.offset, "bad-test", `"tests" must be a list of ${SHAPE}.`);
    return [];
  }
  return (tree.children ?? []).flatMap((item) => {
    const test = plainValue(item);
    const { tool, value, input, expect: expected } = isRecord(test) ? test : ({} as Record<string, unknown>);
    const expect = ACTIONS.find((action) => action === String(expected).toLowerCase());
    const hasOneInput = typeof value === "string" ? input === undefined : value === undefined && isRecord(input);
    if (typeof tool !== "string" || !expect || !hasOneInput) {
      report.warn(item.offset, "bad-test", `This test cannot run. Write ${SHAPE}.`);
      return [];
    }
    const call = typeof value === "string" ? callFor(tool, value) : { tool, input };
    return [{ call, expect, ...report.position(item.offset) }];
  });
}

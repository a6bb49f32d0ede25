// `check` and `explain`.
import { createInterface } from "node:readline";
import { lookUp } from "../analysis/diff.js";
import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import { callFor, callFromText, isGate } from "../config/surfaces.js";
import { type Action, isStricter, type ToolCall } from "../config/types.js";
import { shortenPath } from "../paths/place.js";
import { overriddenRules } from "../policy/describe.js";
import { explain } from "../policy/explain.js";
import { toCheck } from "../policy/finding.js";
import type { CompiledPolicy, Verdict } from "../policy/policy.js";
import { EXIT, note, noteDiagnostics, paint, print, printJson } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

type Show = (policy: CompiledPolicy, verdict: Verdict) => void;

function callFromLine(line: string): ToolCall {
  const call: unknown = JSON.parse(line);
  if (isRecord(call) && typeof call.tool === "string") {
    if (isRecord(call.input)) return { tool: call.tool, input: call.input };
    if (typeof call.value === "string") return callFor(call.tool, call.value);
  }
  throw new Error('expected {"tool": "bash", "input": {"command": "ls"}}');
}

/** `path` and its kin are no tools. Their rules are looked up alone, so that `diff`'s witnesses can be checked. */
function verdictOn(policy: CompiledPolicy, call: ToolCall): Verdict {
  const { tool: surface, input } = call;
  const value = isRecord(input) ? input.path : undefined;
  if (!isGate(surface) || typeof value !== "string") return policy.verdict(call);
  const { action, rule } = lookUp(policy, surface, value);
  const cause = { kind: rule ? "rule" : policy.composition.broken ? "broken-config" : "fallback" } as const;
  const findings = rule || action !== "allow" ? [{ surface, value, action, cause, rule }] : [];
  return { action, findings, command: undefined };
}

/** The strictest action, or undefined if a line could not be read. Every line gets an answer, so they stay in step. */
async function decideAll(
  tool: string,
  value: string | undefined,
  flags: PolicyFlags,
  show: Show,
): Promise<Action | undefined> {
  if (tool === "-" && value !== undefined) throw new Error("with -, calls come from standard input and take no value");
  const call = tool === "-" ? undefined : callFromText(tool, value);
  const policy = openPolicy(flags);
  noteDiagnostics(policy.diagnostics);
  let strictest: Action = "allow";
  const decide = (each: ToolCall): void => {
    const verdict = verdictOn(policy, each);
    if (isStricter(verdict.action, strictest)) strictest = verdict.action;
    show(policy, verdict);
  };
  if (call) decide(call);
  let number = 0;
  let failed = false;
  for await (const line of call ? [] : createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    try {
      if (line.trim() !== "") decide(callFromLine(line.trim()));
    } catch (error) {
      failed = true;
      note(`<stdin>:${number}:1: error: ${messageOf(error)}`);
      print(flags.json ? JSON.stringify({ error: messageOf(error) }) : "error");
    }
  }
  return failed ? undefined : strictest;
}

export async function checkCommand(tool: string, value: string | undefined, flags: PolicyFlags): Promise<number> {
  const action = await decideAll(tool, value, flags, (_, { action, findings }) =>
    flags.json ? printJson({ action, checks: findings.map(toCheck) }) : print(paint(action, action)),
  );
  return action ? EXIT[action] : EXIT.usage;
}

export async function explainCommand(tool: string, value: string | undefined, flags: PolicyFlags): Promise<number> {
  const action = await decideAll(tool, value, flags, (policy, verdict) => {
    if (!flags.json)
      return print(explain(policy, verdict, paint, (source) => shortenPath(source, policy.machine)).join("\n"));
    const checks = verdict.findings.map((finding) => ({
      ...toCheck(finding),
      overrides: overriddenRules(policy, finding),
    }));
    return printJson({ action: verdict.action, checks });
  });
  return action ? EXIT.ok : EXIT.usage;
}

// `check` and `explain`.
import { fstatSync } from "node:fs";
import { createInterface } from "node:readline";
import { isSandboxOn } from "../analysis/setting-changes.js";
import { messageOf } from "../basics/errors.js";
import { isRecord } from "../basics/records.js";
import { callFor, callFromText, isCrossTool, valueField } from "../config/surfaces.js";
import { type Action, isStricter, type ToolCall } from "../config/types.js";
import { shortenPath } from "../paths/place.js";
import type { FullDecision } from "../policy/check.js";
import { toCheck } from "../policy/check.js";
import { decideOnSurface } from "../policy/look-up.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { overriddenRules } from "../report/describe.js";
import { explain } from "../report/explain.js";
import { EXIT, note, noteDiagnostics, paint, print, printJson } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

type Show = (policy: CompiledPolicy, decision: FullDecision) => void;

function callFromLine(line: string): ToolCall {
  const call: unknown = JSON.parse(line);
  if (isRecord(call) && typeof call.tool === "string") {
    if (isRecord(call.input)) return { tool: call.tool, input: call.input };
    if (typeof call.value === "string") return callFor(call.tool, call.value);
  }
  throw new Error('expected {"tool": "bash", "input": {"command": "ls"}}');
}

/** A surface such as `path` is no tool. Its rules are looked up alone, so that `diff`'s witnesses can be checked. */
function decisionOn(policy: CompiledPolicy, call: ToolCall): FullDecision {
  const { tool: surface, input } = call;
  const value = isRecord(input) ? input[valueField(surface)] : undefined;
  return isCrossTool(surface) && typeof value === "string"
    ? decideOnSurface(policy, surface, value)
    : policy.decide(call);
}

/** Whether a sandbox can run depends on the machine, so it counts only with `--confined`. Pi's answer may then be another. */
function noteIfConfinedDiffers(policy: CompiledPolicy, call: ToolCall, action: Action): void {
  if (call.tool !== "bash" || policy.options.confined || !isSandboxOn(policy.composition.settings, policy.machine))
    return;
  const confined = policy.decide(call, { confined: true }).action;
  if (confined !== action)
    note(`The config turns the sandbox on, and there the answer is ${confined}. To see why, pass --confined.`);
}

/** The strictest action, or undefined if a line could not be read. Every line gets an answer, so they stay in step. */
async function decideAll(
  tool: string,
  value: string | undefined,
  flags: PolicyFlags,
  show: Show,
): Promise<Action | undefined> {
  if (tool === "-" && value !== undefined) throw new Error("with -, calls come from standard input and take no value");
  // Node reads a directory as empty, and no calls at all would exit as allowed.
  // Windows cannot give a directory as input, and may refuse to describe a pipe.
  if (tool === "-" && process.platform !== "win32" && fstatSync(0).isDirectory())
    throw new Error("standard input is a directory");
  const call = tool === "-" ? undefined : callFromText(tool, value);
  const policy = openPolicy(flags);
  noteDiagnostics(policy.diagnostics);
  let strictest: Action = "allow";
  const decide = (each: ToolCall): void => {
    const decision = decisionOn(policy, each);
    if (isStricter(decision.action, strictest)) strictest = decision.action;
    show(policy, decision);
  };
  if (call) {
    decide(call);
    noteIfConfinedDiffers(policy, call, strictest);
  }
  let number = 0;
  let failed = false;
  for await (const line of call ? [] : createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    try {
      if (line.trim() !== "") decide(callFromLine(line.trim()));
    } catch (error) {
      failed = true;
      note(`<stdin>:${number}:1: error: ${messageOf(error)}`);
      if (flags.json) printJson({ error: messageOf(error) });
      else print("error");
    }
  }
  return failed ? undefined : strictest;
}

export async function checkCommand(tool: string, value: string | undefined, flags: PolicyFlags): Promise<number> {
  const action = await decideAll(tool, value, flags, (_, { action, checks }) =>
    flags.json ? printJson({ action, checks: checks.map(toCheck) }) : print(paint(action, action)),
  );
  return action ? EXIT[action] : EXIT.usage;
}

export async function explainCommand(tool: string, value: string | undefined, flags: PolicyFlags): Promise<number> {
  const action = await decideAll(tool, value, flags, (policy, decision) => {
    if (!flags.json)
      return print(explain(policy, decision, paint, (source) => shortenPath(source, policy.machine)).join("\n"));
    const checks = decision.checks.map((check) => ({
      ...toCheck(check),
      overrides: overriddenRules(policy, check),
    }));
    return printJson({ action: decision.action, checks });
  });
  return action ? EXIT.ok : EXIT.usage;
}

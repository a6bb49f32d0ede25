// Changes the input of a call that may run, so that Pi's own bash tool starts it in the sandbox, and changes it back.
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { quoteForShell } from "../../basics/shell-quote.js";
import type { IncomingCall } from "../../gate/call.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import type { Access } from "../../policy/access/accesses.js";
import type { Placement } from "../../policy/check.js";
import type { Profile } from "../../policy/profile/types.js";
import type { Launch } from "../../sandbox/bubblewrap/launch.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import type { Session } from "../session/session.js";
import { hintFor } from "./hints.js";

export type Input = { command: string };

/** How a call would run, by the policy and the disk at one moment. */
export type Plan = { policy: LoadedPolicy; accesses: Access[]; profile: Profile; placement: Placement };

/** A call whose input we have changed. One that runs outside has no launch. */
type Wrapped = { input: Input; command: string; confined?: Confined };
type Confined = { launch: Launch; plan: Plan; refusals(): string[] };

export type Wrapping = {
  /** Without a plan the call runs outside, and only shares `TMPDIR`. */
  wrap(sandbox: Sandbox, incoming: IncomingCall, command: string, plan: Plan | undefined): void;
  finish(event: ToolResultEvent): ToolResultEventResult | undefined;
  /** A call that another extension blocked has no result, and so is never finished. */
  forget(): void;
};

function hintOn(
  { content, isError }: ToolResultEvent,
  command: string,
  { plan: { policy, accesses, profile }, refusals }: Confined,
): string | undefined {
  return hintFor({
    command,
    output: content.map((part) => (part.type === "text" ? part.text : "")).join("\n"),
    isError,
    cwd: policy.machine.cwd,
    named: accesses.flatMap((access) => (access.kind === "file" ? [access.place.path] : [])),
    profile,
    settings: policy.composition.settings.sandbox,
    refusals: refusals(),
    isPlanning: policy.mode === "plan",
  });
}

export function wrapCalls(session: Session): Wrapping {
  const wrapped = new Map<string | undefined, Wrapped>();

  function wrap(sandbox: Sandbox, { toolCallId, call }: IncomingCall, command: string, plan: Plan | undefined): void {
    const input = call.input as Input;
    if (!plan) {
      input.command = `export TMPDIR=${quoteForShell(sandbox.scratch)}; ${command}`;
      wrapped.set(toolCallId, { input, command });
      return;
    }
    const { policy, profile } = plan;
    const { commandPrefix, shellPath } = session.host.shellSettings(session.ctx);
    const job = { script: commandPrefix ? `${commandPrefix}\n${command}` : command, shell: shellPath };
    const launch = sandbox.launch(profile, policy.composition.settings.sandbox, job);
    input.command = launch.command;
    const started = Date.now();
    const refusals = (): string[] => sandbox.refusalsSince(started);
    wrapped.set(toolCallId, { input, command, confined: { launch, plan, refusals } });
  }

  function finish(event: ToolResultEvent): ToolResultEventResult | undefined {
    const call = wrapped.get(event.toolCallId);
    if (!call) return undefined;
    const { input, command, confined } = call;
    if (event.input !== input) {
      // An extension ahead of us assigned to `event.input`, so we changed a copy and Pi ran the original.
      if (confined && event.input.command === command)
        session.giveUpSandbox("Another extension replaces the input of bash calls, and one has run unconfined.");
      return undefined;
    }
    wrapped.delete(event.toolCallId);
    input.command = command;
    confined?.launch.dispose();
    const text = confined && hintOn(event, command, confined);
    if (!text) return undefined;
    return { content: [...event.content, { type: "text", text }], structuredContent: event.structuredContent };
  }

  return { wrap, finish, forget: () => wrapped.clear() };
}

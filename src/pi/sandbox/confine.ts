// Keeps one running sandbox for a session, and changes a call's input so that Pi's own bash tool starts it in there.
// It is loaded only once the sandbox is wanted.
//
//   the sandbox                      decided       runs               with `required`
//   runs                             as confined   as it is placed    the same
//   runs, but its profile is weak    as without    as it is placed    blocked
//   cannot run here                  as without    as it is           blocked
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../basics/errors.js";
import { quoteForShell } from "../../basics/shell-quote.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import { type IncomingCall, newCallId } from "../../gate/call.js";
import type { Gate } from "../../gate/gate.js";
import { stopsTurn, whyBlocked } from "../../gate/outcome.js";
import { type Preparation, type ResultFilter, textOf, withNote } from "../../gate/steps.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { wasMadeHere } from "../../node/write-file.js";
import type { Access } from "../../policy/access/accesses.js";
import { placementOf } from "../../policy/lifts/confinement.js";
import type { Profile } from "../../policy/profile/types.js";
import { oneLine } from "../../report/printable.js";
import { describeNetwork, describeProfile } from "../../report/profile.js";
import type { Launch } from "../../sandbox/backend.js";
import { gitCommandsIn } from "../../sandbox/git-refusal.js";
import { judgeHosts, type MayConnect } from "../../sandbox/network/judge.js";
import { openSandbox, type Sandbox } from "../../sandbox/sandbox.js";
import { ignoringErrors } from "../ignoring-errors.js";
import { tell } from "../session/notices.js";
import type { Session } from "../session/session.js";
import { hintFor } from "./hints.js";
import { unconfinedTool } from "./unconfined-tool.js";

export type Confiner = {
  prepare(incoming: IncomingCall, isShell: boolean): Promise<Preparation>;
  /** For a call of any tool, which may be about to be decided by a config that a command has planted. */
  checkGuards(): boolean;
  filter: ResultFilter;
  start(): Promise<void>;
  stop(): Promise<void>;
  /** For the end of the session, when Pi may no longer be called. */
  close(): Promise<void>;
  describe(): string[];
  holds(call: ToolCall): boolean;
};

type Input = { command: string };

/** How a call would run, by the policy and the disk at one moment. */
type Plan = { policy: LoadedPolicy; accesses: readonly Access[]; profile: Profile; time: number };

/** The plan of the latest call stands if its command starts within this time. Another extension may hold it up. */
const FRESH_MS = 50;

/** A call whose input we have changed. One that runs outside is not `confined`. */
type Wrapped = { input: Input; command: string; confined?: { plan(): Plan; launch: Launch; refusals(): string[] } };

const ENDED = "The sandbox ended while this call waited, so it did not run. Make it again.";
const REQUIRED = "The policy requires the sandbox, but";
const PREFIX_RUNS_OUTSIDE =
  "Pi also runs shellCommandPrefix outside the sandbox, so it should load no file of the project.";

/** A confined command's connection to a host goes through the same gate as a tool call, unless the policy allows it. */
const hostsByGate = (session: Session, admit: Gate["admit"]): MayConnect =>
  judgeHosts(session.policy.current, async (call, unwanted) => {
    const signal = AbortSignal.any(session.ctx.signal ? [session.ctx.signal, unwanted] : [unwanted]);
    const outcome = await admit({ id: newCallId(), source: "sandbox_proxy", call, signal });
    if (stopsTurn(outcome)) session.ctx.abort();
    return {
      refusal: whyBlocked(outcome, session.shortPath),
      isByUser: outcome.kind === "approved" && outcome.by.kind === "user",
    };
  });

export function createConfiner(pi: ExtensionAPI, session: Session, admit: Gate["admit"]): Confiner {
  const mayConnect = hostsByGate(session, admit);
  const offerTool = unconfinedTool(pi, session);
  const wrapped = new Map<string | undefined, Wrapped>();
  /** Why commands were stopped, until the model has been told. */
  const stops: string[] = [];
  const told = new Set<string>();
  const resumes = new Map<string | undefined, () => void>();
  let fresh: Plan | undefined;
  let running: Sandbox | undefined;
  let hasRun = false;
  /** Opening and closing take turns, so that concurrent calls share one sandbox. */
  let queue: Promise<unknown> = Promise.resolve();
  const isRequired = (): boolean => session.sandbox.wanted === "required";

  function onStop(message: string): void {
    stops.push(message);
    ignoringErrors(() => tell(session.ctx, { text: message, level: "warning" }));
  }

  function resume(toolCallId: string | undefined): void {
    resumes.get(toolCallId)?.();
    resumes.delete(toolCallId);
  }

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

  async function replaceWith(next: Sandbox | undefined): Promise<void> {
    const old = running;
    running = next;
    if (old !== next)
      session.policy.setOptions({ scratch: next?.scratch, sharesLoopback: next?.sharesLoopback ?? false });
    await old?.close();
  }

  /** Undefined where it cannot run. Throws if one has died and no other can be had. */
  async function open(): Promise<Sandbox | undefined> {
    if (session.sandbox.trouble || session.ended.aborted) return undefined;
    if (running?.isAlive()) {
      running.mendScratch();
      return running;
    }
    await replaceWith(undefined);
    try {
      const settings = session.policy.current().composition.settings.sandbox;
      await replaceWith(await openSandbox(session.machine, settings, { mayConnect, isOurs: wasMadeHere, onStop }));
      hasRun = true;
    } catch (error) {
      // Whatever ended it must not thereby get the next call run without it.
      if (hasRun) throw new Error(`The sandbox ended, and could not be started again. ${messageOf(error)}`);
      session.sandbox.giveUp(messageOf(error));
    }
    return running;
  }

  function close(): Promise<void> {
    // A call that another extension blocked has no result, and so is still in here.
    for (const { confined } of wrapped.values()) confined?.launch.finish().catch(() => {});
    wrapped.clear();
    return inTurn(() => {
      hasRun = false;
      return replaceWith(undefined);
    });
  }

  function planFor(sandbox: Sandbox, call: ToolCall): Plan {
    const policy = session.policy.current();
    const accesses = policy.read(call).accesses;
    return { policy, accesses, profile: sandbox.profile(policy, accesses), time: performance.now() };
  }

  /** `first` is the plan by which the call was decided. */
  function obstacleTo({ profile }: Plan, first: Plan): string | undefined {
    const isWeaker = profile.problem && (!first.profile.problem || isRequired());
    return isWeaker ? `the sandbox could no longer confine it: ${profile.problem}.` : profile.refusal;
  }

  /** Without a plan the call runs outside, and only shares `TMPDIR`. `decided` is the input as it was checked. */
  function wrap(sandbox: Sandbox, { toolCallId, call }: IncomingCall, decided: ToolCall, plan?: Plan): undefined {
    const [input, { command }] = [call.input as Input, decided.input as Input];
    if (!plan) {
      input.command = `export TMPDIR=${quoteForShell(sandbox.scratch)}; ${command}`;
      // It may check out a `.pi`, which must not be taken for the work of a server that runs inside.
      const changesTree = gitCommandsIn(session.policy.current().read(decided).accesses).some(
        ({ changes }) => changes?.length,
      );
      if (changesTree) resumes.set(toolCallId, sandbox.pause());
      wrapped.set(toolCallId, { input, command });
      return;
    }
    const { commandPrefix, shellPath } = session.host.shellSettings(session.ctx);
    const job = { script: commandPrefix ? `${commandPrefix}\n${command}` : command, shell: shellPath };
    let latest = plan;
    const launch = sandbox.launch(job, () => {
      // Pi starts a call only once its siblings are through the gate, and they may have waited for the user.
      if (plan !== fresh || performance.now() - plan.time > FRESH_MS) latest = planFor(sandbox, decided);
      const obstacle = obstacleTo(latest, plan);
      if (obstacle) throw new Error(obstacle);
      return { profile: latest.profile, settings: latest.policy.composition.settings.sandbox };
    });
    input.command = launch.command;
    const started = Date.now();
    const refusals = (): string[] => sandbox.refusalsSince(started);
    wrapped.set(toolCallId, { input, command, confined: { plan: () => latest, launch, refusals } });
  }

  function prepareBash(sandbox: Sandbox, incoming: IncomingCall): Preparation {
    const first = planFor(sandbox, incoming.call);
    const { problem } = first.profile;
    if (problem) {
      const outcome = isRequired() ? "is blocked" : "prompts as it does without the sandbox";
      const text = `The sandbox cannot hold every rule, so bash ${outcome}: ${problem}.`;
      session.notices.once({ text, level: "warning" });
      if (isRequired()) return { refusal: `${REQUIRED} ${problem}.` };
    }
    const isInside = placementOf(first.accesses, first.policy.outside) === "inside";
    return {
      terms: { confined: !problem },
      refusal: isInside && first.profile.refusal ? `This call did not run: ${first.profile.refusal}` : undefined,
      beforeRun({ call, decision }, hasWaited) {
        fresh = hasWaited ? undefined : first;
        if (running !== sandbox || !sandbox.isAlive()) return ENDED;
        const placement = decision.placement ?? placementOf(decision.accesses, first.policy.outside);
        return wrap(sandbox, incoming, call, placement === "inside" ? first : undefined);
      },
    };
  }

  /** For a call that nothing will confine. */
  function asItIs(why: string): Preparation {
    const refusal = (): string | undefined => (isRequired() ? `${REQUIRED} ${why}` : undefined);
    return { refusal: refusal(), beforeRun: refusal };
  }

  async function prepare(incoming: IncomingCall, isShell: boolean): Promise<Preparation> {
    const { tool } = incoming.call;
    fresh = undefined;
    if (!isShell) return {};
    if (tool !== "bash" && tool !== UNCONFINED_TOOL) return asItIs("only bash can run in it. Use bash.");
    const sandbox = await inTurn(open);
    if (!sandbox) return asItIs(`it cannot run here. ${session.sandbox.trouble}`);
    if (tool === "bash") return prepareBash(sandbox, incoming);
    return {
      beforeRun: ({ call }) => (running === sandbox && sandbox.isAlive() ? wrap(sandbox, incoming, call) : ENDED),
    };
  }

  const filter: ResultFilter = async (result, { call, toolCallId }) => {
    resume(toolCallId);
    const found = wrapped.get(toolCallId);
    if (!found) return result;
    const { input, command, confined } = found;
    if (call.input !== input) {
      // An extension ahead of us assigned to `event.input`, so we changed a copy and Pi ran the original.
      if (confined && (call.input as Input).command === command)
        session.sandbox.giveUp("Another extension replaces the input of bash calls, and one has run unconfined.", true);
      return result;
    }
    wrapped.delete(toolCallId);
    input.command = command;
    if (!confined) return result;
    const { refusedSettings } = await confined.launch.finish();
    const { policy, accesses, profile } = confined.plan();
    if (stops.length > 0) return withNote(result, `[sandbox] ${oneLine(stops.splice(0).join(" "), 1000)}`);
    const hint = hintFor({
      command,
      output: textOf(result),
      isError: result.isError,
      policy,
      cwd: policy.machine.cwd,
      named: accesses.flatMap((access) => (access.kind === "file" ? [access.place.path] : [])),
      profile,
      settings: policy.composition.settings.sandbox,
      refusals: confined.refusals(),
      refusedSettings,
      accesses,
      told,
      isPlanning: policy.mode === "plan",
    });
    return hint ? withNote(result, hint) : result;
  };

  return {
    prepare,
    checkGuards: () => running?.checkGuards() ?? false,
    filter,
    async start() {
      // This comes between the model's messages, so a call that is still listed was blocked by another extension.
      [...resumes.keys()].forEach(resume);
      const sandbox = await inTurn(open);
      if (!session.ended.aborted) offerTool(sandbox !== undefined);
    },
    stop() {
      offerTool(false);
      return close();
    },
    close,
    describe() {
      if (!running?.isAlive()) return [];
      const policy = session.policy.current();
      const lines = [
        ...describeProfile(running.profile(policy), session.shortPath),
        ...describeNetwork(policy, running.sharesLoopback),
      ];
      return session.host.shellSettings(session.ctx).commandPrefix ? [...lines, PREFIX_RUNS_OUTSIDE] : lines;
    },
    holds(call) {
      const sandbox = !session.sandbox.trouble && running?.isAlive() ? running : undefined;
      return sandbox !== undefined && call.tool === "bash" && !planFor(sandbox, call).profile.problem;
    },
  };
}

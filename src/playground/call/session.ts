// A setup as a session of Pi would run it: with its approvals, its mode and, where that can run, the sandbox.
import { once } from "../../basics/once.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { Action, ToolCall } from "../../config/types.js";
import { openDisk } from "../../paths/disk.js";
import type { Access } from "../../policy/access/accesses.js";
import type { FullDecision } from "../../policy/check.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { profileOf } from "../../policy/profile/profile.js";
import { findRepository } from "../../policy/profile/repository.js";
import type { Profile } from "../../policy/profile/types.js";
import { mountable } from "../../sandbox/mounts.js";
import { compileSetup } from "../machine.js";
import type { Setup } from "../setup.js";
import type { Known } from "./typed-call.js";

/** One call, and what became of it. */
export type Trial = {
  call: ToolCall;
  accesses: readonly Access[];
  decision: FullDecision;
  /** The decision's action, unless the call is `refused`. */
  action: Action;
  /** Why a sandbox that is switched on does not hold this command, as a clause. */
  unconfined?: string;
  /** The config requires the sandbox, which does not hold this command. */
  refused?: boolean;
  /** The one that decided. */
  policy: CompiledPolicy;
};

export type Session = {
  policy: CompiledPolicy;
  known: Known;
  wantsSandbox: boolean;
  /** For Linux only. It takes in the places that these accesses name. */
  profile(accesses?: readonly Access[]): Profile;
  run(call: ToolCall): Trial;
  dispose(): void;
};

/** Stands for the folder that a real sandbox makes for `$TMPDIR`. */
const SCRATCH = "/tmp/pi-permit-sandbox";

/** Throws if a directory is not absolute. */
export function openSession(setup: Setup): Session {
  const { confined: switched, ...options } = setup.options;
  const compiled = [compileSetup(setup, options)];
  const policy = compiled[0] as CompiledPolicy;
  const { sandbox, shellTools } = policy.composition.settings;
  const wantsSandbox = sandbox.required || (switched ?? sandbox.enabled !== false);
  const confined = once(() => {
    const twin = compileSetup(setup, { ...options, confined: true, scratch: SCRATCH });
    compiled.push(twin);
    return twin;
  });

  function profile(accesses?: readonly Access[]): Profile {
    const repository = findRepository(openDisk(policy.machine));
    return mountable(profileOf(confined(), { programFolders: [], repository, isInGit: () => false }, accesses));
  }

  function obstacle({ tool }: ToolCall, accesses: readonly Access[]): string | undefined {
    if (setup.platform !== "linux") return "it is for Linux and WSL 2 only";
    if (tool === UNCONFINED_TOOL) return undefined;
    return tool === "bash" ? profile(accesses).problem : "only bash can run in it";
  }

  function run(call: ToolCall): Trial {
    const plain = policy.decide(call);
    const { accesses } = plain;
    const trial = { call, accesses, decision: plain, action: plain.action, policy };
    if (!wantsSandbox || plain.command === undefined) return trial;
    const unconfined = obstacle(call, accesses);
    if (unconfined) return { ...trial, unconfined, ...(sandbox.required && { refused: true, action: "deny" }) };
    const decision = confined().decide(call);
    return { ...trial, decision, action: decision.action, policy: confined() };
  }

  return {
    policy,
    known: { shellTools, mcpServers: options.mcpServers ?? [] },
    wantsSandbox,
    profile,
    run,
    dispose() {
      for (const each of compiled) each.dispose();
    },
  };
}

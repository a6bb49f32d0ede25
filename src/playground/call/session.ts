// A setup as a session of Pi would run it: with its approvals, its mode and, where that can run, the sandbox.
import { isSandboxOn } from "../../analysis/setting-changes.js";
import { once } from "../../basics/once.js";
import { NETWORK, UNCONFINED_TOOL } from "../../config/surfaces.js";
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
import { type Connection, connectionsOf } from "./connections.js";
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
  /** What the sandbox does when a command in it connects to a host that the call names. */
  connections?: readonly Connection[];
  /** What holds the command, if it runs in the sandbox. */
  profile?: Profile;
  /** The one that decided. */
  policy: CompiledPolicy;
};

export type Session = {
  policy: CompiledPolicy;
  known: Known;
  wantsSandbox: boolean;
  /** Why the sandbox is off although the config speaks of it, or cannot run on this platform, as a clause. */
  platformLimit: string | undefined;
  /** Not for Windows. It takes in the places that these accesses name. */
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
  const wantsSandbox = sandbox.required || (switched ?? isSandboxOn(policy.composition.settings, setup));
  const sharesLoopback = setup.platform === "darwin";
  const isLeftOff = !wantsSandbox && switched === undefined && sandbox.enabled === "auto";
  const cannotRun = setup.platform === "win32" ? "it does not run on Windows, except in WSL 2" : undefined;
  const platformLimit = isLeftOff ? '"auto" turns it on only on Linux' : cannotRun;
  const confined = once(() => {
    const twin = compileSetup(setup, { ...options, confined: true, sharesLoopback, scratch: SCRATCH });
    compiled.push(twin);
    return twin;
  });

  function profile(accesses?: readonly Access[]): Profile {
    const repository = findRepository(openDisk(policy.machine));
    const whole = profileOf(confined(), { programFolders: [], repository, isInGit: () => false }, accesses);
    return setup.platform === "linux" ? mountable(whole) : whole;
  }

  function run(call: ToolCall): Trial {
    const plain = policy.decide(call);
    const { accesses } = plain;
    const trial = { call, accesses, decision: plain, action: plain.action, policy };
    if (call.tool === NETWORK && wantsSandbox && !cannotRun)
      return { ...trial, connections: connectionsOf(confined(), accesses) };
    if (plain.command === undefined) return trial;
    if (!wantsSandbox) return isLeftOff ? { ...trial, unconfined: platformLimit } : trial;
    const held = call.tool === "bash" && !cannotRun ? profile(accesses) : undefined;
    const isShellOfSandbox = call.tool === "bash" || call.tool === UNCONFINED_TOOL;
    const unconfined = cannotRun ?? (isShellOfSandbox ? held?.problem : "only bash can run in it");
    if (unconfined) return { ...trial, unconfined, ...(sandbox.required && { refused: true, action: "deny" }) };
    const decision = confined().decide(call);
    const runsInside = decision.placement === "inside" && decision.action !== "deny";
    const inside = runsInside && { profile: held, connections: connectionsOf(confined(), accesses) };
    return { ...trial, decision, action: decision.action, policy: confined(), ...inside };
  }

  return {
    policy,
    known: { shellTools, mcpServers: options.mcpServers ?? [] },
    wantsSandbox,
    platformLimit,
    profile,
    run,
    dispose() {
      for (const each of compiled) each.dispose();
    },
  };
}

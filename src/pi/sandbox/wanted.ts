// Whether a session is to confine its bash calls.
import type { SandboxSettings } from "../../config/settings.js";
import type { ToolCall } from "../../config/types.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { compilePolicy } from "../../policy/policy.js";

/** Loosest first. */
const LEVELS = ["off", "on", "required"] as const;

export type Wanted = (typeof LEVELS)[number];

export const isWanted = (value: unknown): value is Wanted => LEVELS.includes(value as Wanted);

export const stricterWanted = (a: Wanted, b: Wanted): Wanted => (LEVELS.indexOf(a) > LEVELS.indexOf(b) ? a : b);

export type SandboxState = {
  /** As of the latest `refreshPolicy`. */
  wanted: Wanted;
  /** Set once the user has switched it, which overrides `enabled`. */
  switched: boolean | undefined;
  /** Why it cannot run here. */
  trouble?: string | undefined;
};

/** What `/permissions` needs of the sandbox. */
export type Confinement = {
  /** Starts or stops it, and offers or withdraws its tool, as is wanted now. */
  follow(): Promise<void> | undefined;
  /** The profile in words, if it is running. */
  describe(): string[];
  /** Whether this call would be decided as confined. */
  holds(call: ToolCall): boolean;
};

export const NO_CONFINEMENT: Confinement = { follow: () => undefined, describe: () => [], holds: () => false };

export function wantedBy({ enabled, required }: SandboxSettings, switched: boolean | undefined): Wanted {
  if (required) return "required";
  return (switched ?? enabled) ? "on" : "off";
}

const confinedTwins = new WeakMap<LoadedPolicy, LoadedPolicy>();

/**
 * A session's own options never say `confined`. So whatever asks the policy and may run the command itself, such as
 * another extension, gets the answer that is safe without a sandbox.
 */
export function asConfined(policy: LoadedPolicy): LoadedPolicy {
  const { sources, machine, options, diagnostics } = policy;
  const twin = confinedTwins.get(policy) ?? {
    ...policy,
    ...compilePolicy(sources, machine, { ...options, confined: true }),
    diagnostics,
  };
  confinedTwins.set(policy, twin);
  return twin;
}

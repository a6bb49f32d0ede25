// Which part of a call most needs a person's eye.
import type { FullCheck } from "../policy/check.js";
import type { Cause } from "../policy/types.js";
import type { EffectOrUnknown } from "../programs/effects.js";

/** What stays in the project ranks lowest, then what reaches beyond it, then what cannot be taken back. */
const BY_EFFECT: Record<EffectOrUnknown, number> = {
  read: 0,
  write: 1,
  "remote-read": 2,
  run: 3,
  unknown: 3,
  "remote-write": 6,
  secret: 7,
  destructive: 7,
};

const BY_CAUSE: Partial<Record<Cause["kind"], number>> = {
  unconfined: 4,
  unreadable: 4,
  limit: 4,
  error: 4,
  locked: 5,
  unsaved: 5,
  privileged: 7,
  unguarded: 8,
  "policy-file": 8,
};

function riskOf({ command, cause, place, direction }: FullCheck): number {
  const byPlace = place?.outside ? (direction === "read" ? 2 : 4) : direction === "read" ? 0 : 1;
  const byEffects = command?.effects.map((effect) => BY_EFFECT[effect]) ?? [];
  return Math.max(BY_CAUSE[cause.kind] ?? 0, place ? byPlace : 0, ...byEffects);
}

/** Parts of the same rank keep their order. */
export const riskiestFirst = (checks: readonly FullCheck[]): FullCheck[] =>
  checks.toSorted((a, b) => riskOf(b) - riskOf(a));

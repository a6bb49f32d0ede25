// From the host that a command names to where we may connect for it. The name is resolved once, so the addresses that
// are checked are those that are used.
import type { LookupAddress } from "node:dns";
import { objectionToAddress } from "./address.js";
import { type MayConnect, ruleToAllow } from "./judge.js";

export type Target = { host: string; port: number };

export type Resolve = (name: string) => Promise<LookupAddress[]>;

/** The message names the host, and the rule that would allow it. */
export class Refused extends Error {}

export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, "");

/**
 * The addresses to try. Throws `Refused`. With `isChained` the user's own proxy will connect, and may know names that
 * this machine does not.
 */
export async function checkRoute(
  { host, port }: Target,
  mayConnect: MayConnect,
  resolve: Resolve,
  isChained = false,
): Promise<LookupAddress[]> {
  const refusal = (reason: string, toAllow: string): Refused =>
    new Refused(
      `The sandbox refused a connection to ${host}:${port}. ${reason} The rule that would allow it is ${ruleToAllow(toAllow, port)}.`,
    );
  // A look-up carries the name out of the machine, so it comes after the rules.
  const verdict = await mayConnect(host, port);
  if (!verdict.isAllowed) throw refusal(verdict.reason, host);

  function objectionTo({ address }: LookupAddress): Refused | undefined {
    const objection = objectionToAddress(address, (spelled) =>
      verdict.isAllowed ? verdict.onAddress(spelled) : "deny",
    );
    return objection && refusal(objection.reason, objection.spelled);
  }

  const found = await resolve(withoutBrackets(host)).catch((error) => (isChained ? [] : Promise.reject(error)));
  const objections = found.map(objectionTo);
  const usable = found.filter((_, at) => !objections[at]);
  // We cannot choose which of them the user's proxy takes.
  const objection = objections.find(Boolean);
  if (objection && (isChained || usable.length === 0)) throw objection;
  return usable;
}

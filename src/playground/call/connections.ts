// What becomes of a confined command's connections. The call is decided first, and each connection again as it is made.
import { UNKNOWN } from "../../basics/unknown.js";
import { CONNECTION, callFor } from "../../config/surfaces.js";
import type { Access } from "../../policy/access/accesses.js";
import { type Host, hostKey, showHost } from "../../policy/access/hosts.js";
import { LOOPBACK } from "../../policy/lifts/confinement.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { isAddress, objectionToAddress, ruleOnAddress } from "../../sandbox/network/address.js";

/** `outcome` follows "The sandbox", and is missing where the connection is simply made. */
export type Connection = { host: string; outcome: string | undefined };

/** Each costs a decision, at every keystroke. */
const MOST_HOSTS = 20;

function outcomeOf(policy: CompiledPolicy, { name, port }: Host): string | undefined {
  if (name.includes(UNKNOWN)) return "decides once the host is known";
  if (LOOPBACK.includes(name)) {
    const isShared = policy.options.sharesLoopback || policy.composition.settings.sandbox.ports.includes(Number(port));
    return isShared ? undefined : "has a localhost of its own, so your server is reached only on sandbox.ports";
  }
  const number = Number(port) || 443;
  const { action } = policy.decide(callFor(CONNECTION, `${name}:${number}`));
  if (action !== "allow") return action === "ask" ? "asks, while the connection waits" : "refuses it";
  const address = name.replace(/^\[|\]$/g, "");
  const isRefused = isAddress(address) && objectionToAddress(address, (each) => ruleOnAddress(policy, each, number));
  return isRefused ? "refuses it, since a private address needs a rule that names it" : undefined;
}

export function connectionsOf(policy: CompiledPolicy, accesses: readonly Access[]): Connection[] {
  const hosts = new Map(accesses.flatMap((each) => (each.kind === "host" ? [[hostKey(each.host), each.host]] : [])));
  return [...hosts.values()]
    .slice(0, MOST_HOSTS)
    .map((host) => ({ host: showHost(host), outcome: outcomeOf(policy, host) }));
}

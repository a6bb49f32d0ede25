// Whether the proxy may use an address for a host that is allowed. It needs no Node, so the playground can ask too.
import ipaddr from "ipaddr.js";
import { CONNECTION, callFor } from "../../config/surfaces.js";
import type { FullCheck } from "../../policy/check.js";
import type { CompiledPolicy } from "../../policy/policy.js";

type Said = "allow" | "deny" | undefined;

function namesHost({ cause, rule }: FullCheck): boolean {
  const pattern = cause.kind === "approval" ? cause.pattern : rule?.pattern;
  return pattern !== undefined && /[^*?.[\]]/.test(pattern.replace(/:[\d*?]*$/, ""));
}

/** What a rule or an approval that names this address says of it. `*` names none. */
export function ruleOnAddress(policy: CompiledPolicy, address: string, port: number): Said {
  const { action, checks } = policy.decide(callFor(CONNECTION, `${address}:${port}`));
  const isNamed = checks.some((check) => check.action === action && namesHost(check));
  return isNamed && action !== "ask" ? action : undefined;
}

/** `::ffff:10.0.0.1` is 10.0.0.1, and so is `64:ff9b::10.0.0.1` on a network that has only IPv6. */
function parse(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const parsed = ipaddr.process(address.replace(/%.*/, ""));
  const isTranslated = parsed.kind() === "ipv6" && parsed.match(ipaddr.parseCIDR("64:ff9b::/96"));
  return isTranslated ? ipaddr.fromByteArray(parsed.toByteArray().slice(12)) : parsed;
}

export const isAddress = (text: string): boolean => ipaddr.isValid(text);

/** `address` has no brackets. `spelled` is as a rule would name it. */
export function objectionToAddress(
  address: string,
  saidOf: (spelled: string) => Said,
): { reason: string; spelled: string } | undefined {
  const parsed = parse(address);
  const spelled = parsed.kind() === "ipv6" ? `[${parsed}]` : String(parsed);
  const said = saidOf(spelled);
  if (said === "deny") return { reason: `A rule denies its address, ${spelled}.`, spelled };
  if (said === "allow" || parsed.range() === "unicast") return undefined;
  return { reason: `Its address, ${spelled}, is not public (${parsed.range()}), so a rule has to name it.`, spelled };
}

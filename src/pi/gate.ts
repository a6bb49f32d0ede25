import type { ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "../config/types.js";
import { decidingFindings, describeCause, describeDenial, describeSubject } from "../policy/describe.js";
import { isMcpTool } from "../policy/mcp.js";
import type { Session } from "./session.js";

const CHOICES = ["Allow once", "Deny"];

export async function gateCall(session: Session, call: ToolCall): Promise<ToolCallEventResult | undefined> {
  const { ctx, show } = session;
  const verdict = session.policy(isMcpTool(call.tool)).verdict(call);
  if (verdict.action === "allow") return undefined;
  if (verdict.action === "deny") return { block: true, reason: describeDenial(verdict, show) };
  const asks = decidingFindings(verdict).map(
    (finding) => `${describeSubject(finding)}: ${describeCause(finding, show)}`,
  );
  if (!ctx.hasUI)
    return { block: true, reason: `This call needs approval, and there is no UI to ask in: ${asks.join("; ")}.` };
  const choice = await ctx.ui.select(["Allow this call?", ...asks].join("\n"), CHOICES, { signal: ctx.signal });
  return choice === CHOICES[0] ? undefined : { block: true, reason: "The user denied this call." };
}

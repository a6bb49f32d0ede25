// Connects one session to the protocols of @gotgenes/pi-permission-system, which other extensions speak.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isRecord } from "../../basics/records.js";
import {
  PERMISSIONS_DECISION_CHANNEL,
  PERMISSIONS_READY_CHANNEL,
  PERMISSIONS_UI_PROMPT_CHANNEL,
  type PermissionDecisionEvent,
  type PermissionsReadyEvent,
  type PermissionUiPromptEvent,
} from "../../service.js";
import { runChain } from "../authorizers.js";
import type { Adapters } from "../gate/call.js";
import { type Gatekeeper, gatekeeper } from "../gate/gate.js";
import { warnOfOtherExtensions } from "../other-extensions.js";
import { log } from "../review-log.js";
import { processState } from "../session/process-state.js";
import type { Session } from "../session/session.js";
import { isSubagent } from "../subagents/ancestors.js";
import { parentToAsk, relay } from "../subagents/ask-parent.js";
import { serveInbox } from "../subagents/inbox.js";
import { inheritance } from "../subagents/inherit.js";
import { forwardingRoot } from "../subagents/mailbox.js";
import { detailsOf, forwardingOf, originOf } from "./details.js";
import { publish, sharedGlobal } from "./globals.js";
import { chiefCheck } from "./resolution.js";
import { createService } from "./service.js";

export type Connection = { gate: Gatekeeper; announce(): void; close(): void };

/** What a spawner says about its children. They must be known before they start. */
function hearChildren(pi: ExtensionAPI, session: Session): (() => void)[] {
  const registry = sharedGlobal("subagent-registry");
  const on = (event: string, handle: (id: string, parent: unknown) => void): (() => void) =>
    pi.events.on(`subagents:child:${event}`, (data) => {
      if (isRecord(data) && typeof data.sessionId === "string") handle(data.sessionId, data.parentSessionId);
    });
  return [
    on("session-created", (id, parent) =>
      registry.register(id, { parentSessionId: typeof parent === "string" ? parent : undefined }),
    ),
    on("disposed", (id) => registry.unregister(id)),
    on("bound", (id) => {
      if (sharedGlobal("session-services").has(id)) return;
      log(session, "child_node_absent", { childSessionId: id });
      session.tellOnce({
        text: "A subagent started without pi-permit, so its calls are not checked.",
        level: "warning",
      });
    }),
  ];
}

export function connect(pi: ExtensionAPI, session: Session): Connection {
  const service = createService(session);
  const inputOf = (input: unknown): Record<string, unknown> => (isRecord(input) ? input : {});
  session.options = {
    ...session.options,
    policyFiles: [forwardingRoot(session)],
    pathOf: ({ tool, input }) => service.api.getToolAccessExtractor(tool)?.(inputOf(input)),
  };

  session.inherit = inheritance(session);
  const { projects } = processState();
  projects.set(session.id, session.project());

  /** Neither a listener nor a formatter can change a decision by failing. */
  function harmlessly<T>(act: () => T): T | undefined {
    try {
      return act();
    } catch {
      return undefined;
    }
  }
  const emit = <Event>(channel: string, build: () => Event): void =>
    void harmlessly(() => pi.events.emit(channel, build()));

  const adapters: Adapters = {
    relay: (request, decision) => relay(session, request, decision),
    authorize: (request, decision) => runChain(session, service, request, decision),
    preview: ({ tool, input }) =>
      harmlessly(() => service.api.getToolInputFormatter(tool)?.(inputOf(input))?.toString()),
    prompted: (request, decision) =>
      emit<PermissionUiPromptEvent>(PERMISSIONS_UI_PROMPT_CHANNEL, () => {
        const { requestId, source, surface, value, agentName, message, payload } = detailsOf(
          session,
          request,
          decision,
        );
        return {
          requestId,
          source,
          surface,
          value,
          agentName,
          message,
          request: payload.request,
          forwarding: forwardingOf(request),
        };
      }),
    concluded: (request, decision, { resolution, blockedBecause }) =>
      emit<PermissionDecisionEvent>(PERMISSIONS_DECISION_CHANNEL, () => {
        const check = chiefCheck(decision);
        const policy = session.last?.policy ?? session.refreshPolicy();
        return {
          requestId: request.id,
          surface: check?.surface ?? request.call.tool,
          value: (check?.place ? undefined : decision.command) ?? check?.value ?? "*",
          result: blockedBecause === undefined ? "allow" : "deny",
          resolution,
          origin: originOf(policy, check?.rule, check?.cause.kind),
          agentName: (request.forwarded ? request.forwarded.agent : session.agent()) ?? null,
          matchedPattern: check?.rule?.pattern ?? null,
          forwarding: forwardingOf(request) ?? undefined,
        };
      }),
  };

  const gate = gatekeeper(session, adapters);
  const closers = [
    publish(session.id, service.api, !isSubagent(session)),
    ...hearChildren(pi, session),
    () => void projects.delete(session.id),
  ];
  if (session.ctx.hasUI || session.options.autoApprove) closers.push(serveInbox(session, gate));
  harmlessly(() => warnOfOtherExtensions(pi, session));
  return {
    gate,
    announce: () =>
      emit<PermissionsReadyEvent>(PERMISSIONS_READY_CHANNEL, () => ({
        sessionId: session.id,
        adjudicatesLocally: parentToAsk(session) === undefined,
      })),
    close: () => closers.forEach(harmlessly),
  };
}

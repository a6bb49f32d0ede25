// The service that other extensions query, and the functions that they register with it.

import { isRecord } from "../../basics/records.js";
import {
  BUILT_IN_SURFACES,
  callFor,
  isCrossTool,
  surfaceNamed,
  toolCheckedOn,
  undirected,
} from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { LoadedPolicy } from "../../node/live-policy.js";
import { isAlwaysDenied } from "../../policy/advice/always-denied.js";
import { type FullCheck, strictestOf } from "../../policy/check.js";
import { evaluate } from "../../policy/look-up.js";
import {
  type Authorize,
  getPermissionsService,
  type InputReader,
  type PermissionCheckResult,
  type PermissionsService,
} from "../../service.js";
import { ignoringErrors } from "../ignoring-errors.js";
import type { Session } from "../session/session.js";
import { originOf } from "./details.js";

export type Service = {
  api: PermissionsService;
  authorizers: ReadonlyMap<string, Authorize>;
  /** The path that a call to another extension's tool would use, by that extension's extractor. */
  pathOf(call: ToolCall): string | undefined;
  /** Such a call in words, by that extension's formatter. Undefined if the formatter fails. */
  previewOf(call: ToolCall): string | undefined;
};

/** A command or a path is decided as a call. Of its checks, only those on the surface that was asked about count. */
function strictestOn(policy: LoadedPolicy, surface: string, value: string): FullCheck | undefined {
  const { matches } = surfaceNamed(surface);
  if (matches !== "command" && matches !== "path") return undefined;
  const { checks } = policy.decide(callFor(toolCheckedOn(surface), value));
  const own = checks.filter(
    (check) => check.surface === undirected(surface) || ["error", "plan"].includes(check.cause.kind),
  );
  return own.length > 0 ? strictestOf(own) : undefined;
}

/** Plan mode has no rules to look up, so what it says of an MCP or another extension's tool takes a decision. */
function planOn(policy: LoadedPolicy, surface: string, value: string | undefined): FullCheck | undefined {
  const isBuiltIn = surface !== "mcp" && BUILT_IN_SURFACES.includes(surface);
  if (policy.mode !== "plan" || isBuiltIn) return undefined;
  const { checks } = policy.decide({ tool: surface, input: { tool: value } });
  const check = checks.find(({ cause }) => cause.kind === "plan");
  return evaluate(policy, surface, value ?? "*").action === "deny" ? undefined : check;
}

function checkPermission(policy: LoadedPolicy, surface: string, value: string | undefined): PermissionCheckResult {
  const check =
    (value === undefined ? undefined : strictestOn(policy, surface, value)) ?? planOn(policy, surface, value);
  const { action, rule } = check ?? evaluate(policy, surface, value ?? "*");
  const origin = originOf(policy, rule, check?.cause.kind);
  const kind = ["bash", "mcp", "skill"].includes(surface) ? surface : isCrossTool(surface) ? "special" : "tool";
  return {
    toolName: surface,
    state: action,
    source: origin === "session" ? origin : kind === "tool" && !rule ? "default" : kind,
    origin,
    reason: rule?.reason,
    matchedPattern: rule?.pattern,
    command: check?.command?.text,
    target: surface === "mcp" ? value : undefined,
  };
}

const registrar =
  <T>(registry: Map<string, T>, what: string) =>
  (name: string, entry: T): (() => void) => {
    if (typeof entry !== "function") throw new TypeError(`The ${what} for "${name}" must be a function`);
    if (registry.has(name)) throw new Error(`The ${what} for "${name}" is already registered`);
    registry.set(name, entry);
    let isLive = true;
    return () => {
      if (isLive) registry.delete(name);
      isLive = false;
    };
  };

/** `ancestorIds` gives the sessions above this one, nearest first. */
export function createService(session: Session, ancestorIds: () => string[]): Service {
  const formatters = new Map<string, InputReader>([["mcp", () => undefined]]);
  const extractors = new Map<string, InputReader>();
  const authorizers = new Map<string, Authorize>();
  const parent = (): PermissionsService | undefined =>
    ancestorIds()
      .map((id) => getPermissionsService(id))
      .find(Boolean);
  // With the parents' rules, so that in a subagent the answers agree with the gate.
  const policyFor = (agent: string | undefined): LoadedPolicy =>
    session.policy.inherit(session.policy.forAgent(agent), agent);
  const api: PermissionsService = {
    checkPermission: (surface, value, agent) => checkPermission(policyFor(agent), surface, value),
    getToolPermission: (tool, agent) => evaluate(policyFor(agent), tool, "*").action,
    isToolFullyDenied: (tool, agent) => isAlwaysDenied(policyFor(agent), tool),
    registerToolInputFormatter: registrar(formatters, "formatter"),
    registerToolAccessExtractor: registrar(extractors, "extractor"),
    registerAuthorizer: registrar(authorizers, "authorizer"),
    // A child in the same process has its parent's, since the extension that registered them may not load in it.
    getToolInputFormatter: (tool) => formatters.get(tool) ?? parent()?.getToolInputFormatter?.(tool),
    getToolAccessExtractor: (tool) => extractors.get(tool) ?? parent()?.getToolAccessExtractor?.(tool),
  };
  const asRecord = (input: unknown): Record<string, unknown> => (isRecord(input) ? input : {});
  return {
    api,
    authorizers,
    pathOf: ({ tool, input }) => api.getToolAccessExtractor(tool)?.(asRecord(input)),
    previewOf: ({ tool, input }) =>
      ignoringErrors(() => api.getToolInputFormatter(tool)?.(asRecord(input))?.toString()),
  };
}

// "pi-permit/service": for other extensions. The shapes are those of @gotgenes/pi-permission-system, and the accessor
// only reads a slot on `globalThis`, so importing this loads nothing else.

export const PERMISSIONS_READY_CHANNEL = "permissions:ready";
export const PERMISSIONS_UI_PROMPT_CHANNEL = "permissions:ui_prompt";
export const PERMISSIONS_DECISION_CHANNEL = "permissions:decision";

export type PermissionState = "allow" | "ask" | "deny";

export type PermissionCheckResult = {
  toolName: string;
  state: PermissionState;
  source: string;
  origin: string;
  reason?: string;
  matchedPattern?: string;
  command?: string;
  target?: string;
};

export type PermissionQuery = {
  checkPermission(surface: string, value?: string, agentName?: string): PermissionCheckResult;
  /** The surface's catch-all action. */
  getToolPermission(tool: string, agentName?: string): PermissionState;
};

/** What is being asked about. Null stands for what does not apply. */
export type PermissionRequest = {
  requester: { agentName: string | null; forwarded: boolean; sessionId: string | null };
  surface: string;
  toolName: string;
  value: string;
  matchedPattern: string | null;
  executedUnit: string | null;
};

export type AuthorizerDetails = {
  requestId: string;
  source: string;
  agentName: string | null;
  toolName: string;
  surface: string;
  value: string;
  toolCallId?: string;
  command?: string;
  path?: string;
  target?: string;
  skillName?: string;
  toolInputPreview?: string;
  forwarding?: Forwarding;
  /** What "allow for this session" would remember. */
  sessionApproval?: { grants: { surface: string; pattern: string }[] };
  payload: {
    kind: string;
    request: PermissionRequest;
    evidence: { label: string; text: string; detail: string | null }[];
    annotations: { source: string; text: string }[];
  };
  accessIntent: {
    surface: string;
    matchValues: string[];
    boundaryValue: string | null;
    floor?: string;
    askingUnits?: { command: string }[];
  };
};

export type AuthorizerVerdict =
  { kind: "allow" | "defer" } | { kind: "deny"; reason?: string } | { kind: "allow_units"; units: string[] };

export type AuthorizerLog = Record<"review" | "debug", (event: string, details?: object) => void>;

export type Authorize = (
  details: AuthorizerDetails,
  query: PermissionQuery,
  log: AuthorizerLog,
) => AuthorizerVerdict | Promise<AuthorizerVerdict>;

export type InputReader = (input: Record<string, unknown>) => string | undefined;

/** Each `register…` throws if the name is taken, and returns a function that undoes it. */
export type PermissionsService = PermissionQuery & {
  isToolFullyDenied(tool: string, agentName?: string): boolean;
  registerToolInputFormatter(tool: string, format: InputReader): () => void;
  registerToolAccessExtractor(tool: string, extractPath: InputReader): () => void;
  getToolInputFormatter(tool: string): InputReader | undefined;
  getToolAccessExtractor(tool: string): InputReader | undefined;
  registerAuthorizer(name: string, authorize: Authorize): () => void;
};

type Forwarding = { requesterAgentName: string | null; requesterSessionId: string | null };

export type PermissionsReadyEvent = { sessionId: string | null; adjudicatesLocally: boolean };

export type PermissionUiPromptEvent = {
  requestId: string;
  source: string;
  surface: string;
  value: string;
  agentName: string | null;
  message: string;
  request: PermissionRequest;
  forwarding: Forwarding | null;
};

export type PermissionDecisionEvent = {
  requestId: string;
  surface: string;
  value: string;
  result: "allow" | "deny";
  resolution: string;
  origin: string | null;
  agentName: string | null;
  matchedPattern: string | null;
  forwarding?: Forwarding;
};

/** A session's service; without an id, the root session's. Undefined before `permissions:ready`. */
export function getPermissionsService(sessionId?: string | null): PermissionsService | undefined {
  const slot = (name: string): unknown => Reflect.get(globalThis, Symbol.for(`@gotgenes/pi-permission-system:${name}`));
  if (sessionId === undefined || sessionId === null) return slot("service") as PermissionsService | undefined;
  return (slot("session-services") as Map<string, PermissionsService> | undefined)?.get(sessionId);
}

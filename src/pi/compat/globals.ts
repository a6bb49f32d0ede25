// What the incumbent keeps on `globalThis`, where every session and extension in the process can find it.
import type { PermissionsService } from "../../service.js";

type Globals = {
  "session-services": Map<string, PermissionsService>;
  service: PermissionsService;
  "subagent-registry": {
    register(id: string, info: { parentSessionId?: string }): unknown;
    unregister(id: string): unknown;
    get(id: string): { parentSessionId?: string } | undefined;
    has(id: string): boolean;
  };
  "serving-registry": {
    markServing(id: string): unknown;
    clearServing(id: string): unknown;
    isServing(id: string): boolean;
    servingIds(): readonly string[];
  };
};

const CREATE: { [Name in Exclude<keyof Globals, "service">]: () => Globals[Name] } = {
  "session-services": () => new Map(),
  "subagent-registry"() {
    const children = new Map<string, { parentSessionId?: string }>();
    return {
      register: (id, info) => children.set(id, info),
      unregister: (id) => children.delete(id),
      get: (id) => children.get(id),
      has: (id) => children.has(id),
    };
  },
  "serving-registry"() {
    const ids = new Set<string>();
    return {
      markServing: (id) => ids.add(id),
      clearServing: (id) => ids.delete(id),
      isServing: (id) => ids.has(id),
      servingIds: () => [...ids],
    };
  },
};

const keyOf = (name: keyof Globals): symbol => Symbol.for(`@gotgenes/pi-permission-system:${name}`);

/** The first extension to need one creates it, so it may be the incumbent's own object. */
export function sharedGlobal<Name extends keyof typeof CREATE>(name: Name): Globals[Name] {
  if (!Reflect.get(globalThis, keyOf(name))) Reflect.set(globalThis, keyOf(name), CREATE[name]());
  return Reflect.get(globalThis, keyOf(name));
}

/** Returns a function that withdraws the service from wherever it has not been replaced. */
export function publishService(sessionId: string, service: PermissionsService, isRoot: boolean): () => void {
  sharedGlobal("session-services").set(sessionId, service);
  if (isRoot) Reflect.set(globalThis, keyOf("service"), service);
  return () => {
    if (sharedGlobal("session-services").get(sessionId) === service) sharedGlobal("session-services").delete(sessionId);
    if (Reflect.get(globalThis, keyOf("service")) === service) Reflect.deleteProperty(globalThis, keyOf("service"));
  };
}

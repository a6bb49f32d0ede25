// Claude Code's `sandbox`. Ours enforces the ordinary rules, so its lists of paths and hosts become rules.

import { isSecretName } from "../../basics/secret-name.js";
import { CONFIG_LIMITS } from "../../config/limits.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import { addRules, type Draft, type Note, noteOn, shortened, type Verdict } from "../draft.js";
import { hostIn, withChoices } from "../names.js";
import { widerPatterns } from "./gitignore.js";
import { patternsOfCommand } from "./tools.js";
import { mapAt, NO_SUCH_SETTING, stringsAt } from "./values.js";

export type Sandbox = {
  /** Commands run without a prompt because they are confined. */
  liftsAsks: boolean;
  /** These go before the file's allows. */
  addDefaults(byDefault: Verdict): void;
  /** These go after all other rules. */
  addDenies(): void;
};

const isSet = (value: unknown): boolean => Boolean(value) && !(Array.isArray(value) && value.length === 0);

/** The keys that open something, and are off unless set. Any other may restrict, even by being `false`. */
const LOOSENING =
  /^(enableWeaker\w+|ignoreViolations|disabled|allow(AppleEvents|UnixSockets|LocalBinding|LocalPorts|MachLookup|PlaintextInject))$/;

function noteTheRest(draft: Draft, rest: Record<string, unknown>, where: string): void {
  for (const [key, value] of Object.entries(rest)) {
    if (!LOOSENING.test(key)) draft.notes.push(`${where}.${key}: ${NO_SUCH_SETTING}`);
    else if (isSet(value)) draft.notes.push(`${where}.${key}: there is no such setting, so it is left out`);
  }
}

const isLoadable = (pattern: string): boolean => pattern !== "" && pattern.length <= CONFIG_LIMITS.patternLength;

/** Unlike in a rule, one `/` starts from the root here, and a relative path from the project alone. */
const asSpec = (path: string): string =>
  /^[~/]/.test(path) ? path.replace(/^\/+/, "//") : `/${path.replace(/^\.(\/|$)/, "")}`;

function denyPath(draft: Draft, path: string, direction: "read" | "write", key: string): void {
  const verdict: Verdict = { action: "deny", locked: true, from: `sandbox.${key} ${path}` };
  const patterns = withChoices(asSpec(path), noteOn(draft, verdict)).flatMap((each) => widerPatterns(each, ".", []));
  // These hold the project, which `allowRead` opens again.
  const holdsProject = /^(~|\/+|\/home|\/Users)\/?\**$/.test(path);
  addRules(draft, [`${holdsProject ? "external_directory" : "path"}_${direction}`], patterns, verdict);
}

/** What its sandbox hides unless `credentials.preset` is "none". Ours would show these to a call that names them. */
const STORES = `.ssh/* .aws/* .config/gcloud/* .azure/* .okta/* .gnupg/* .vault-token .terraformrc
  .terraform.d/credentials* .claude/.credentials.json`.split(/\s+/);

const PUBLIC_IN_STORES = [".ssh/known_hosts", ".ssh/allowed_signers", ".ssh/*.pub"];

function addStores(draft: Draft): void {
  const from = "credentials that Claude Code's sandbox hides";
  const atHome = (paths: string[]): string[] => paths.map((path) => `~/${path}`);
  addRules(draft, ["path_read"], atHome(STORES), { action: "deny", from });
  addRules(draft, ["path_read"], atHome(PUBLIC_IN_STORES), { action: "allow", from });
}

/** Each entry has its `field`, and a `mode`. With "mask", a command gets a stand-in that a proxy swaps for the value. */
function credentialsIn(value: unknown, key: string, field: string): { name: string; isMasked: boolean }[] {
  const list = value ?? [];
  const malformed = new Error(`"sandbox.credentials.${key}" must be a list of {${field}, mode}`);
  if (!Array.isArray(list)) throw malformed;
  return list.map((item) => {
    const name = typeof item === "string" ? item : item?.[field];
    if (typeof name !== "string" || name === "") throw malformed;
    return { name, isMasked: item.mode === "mask" };
  });
}

const NO_STAND_IN = "commands get no stand-in for it, so one that needs it fails in the sandbox";

function addCredentials(draft: Draft, { files, envVars, ...rest }: Record<string, unknown>): void {
  for (const { name, isMasked } of credentialsIn(files, "files", "path")) {
    denyPath(draft, name, "read", "credentials.files");
    if (isMasked) draft.notes.push(`sandbox.credentials.files ${name}: it is denied, and ${NO_STAND_IN}`);
  }
  for (const { name, isMasked } of credentialsIn(envVars, "envVars", "name")) {
    const from = `sandbox.credentials.envVars ${name}`;
    if (!isSecretName(name))
      draft.notes.push(`${from}: our sandbox drops only variables whose names suggest secrets, so it is NOT enforced`);
    else if (isMasked) draft.notes.push(`${from}: it is dropped, and ${NO_STAND_IN}`);
  }
  noteTheRest(draft, rest, "sandbox.credentials");
}

function addFileDenies(draft: Draft, filesystem: Record<string, unknown>): void {
  const { denyRead, denyWrite, allowRead, allowWrite, ...rest } = filesystem;
  for (const [key, list, direction] of [
    ["filesystem.denyRead", denyRead, "read"],
    ["filesystem.denyWrite", denyWrite, "write"],
  ] as const) {
    for (const path of stringsAt(list, `sandbox.${key}`)) denyPath(draft, path, direction, key);
  }
  for (const [key, list, surface] of [
    ["allowRead", allowRead, "external_directory_read"],
    ["allowWrite", allowWrite, "external_directory_write"],
  ] as const) {
    for (const path of stringsAt(list, `sandbox.filesystem.${key}`).filter((each) => !/^\.\/?$/.test(each)))
      draft.notes.push(
        `sandbox.filesystem.${key} ${path}: a rule on "${surface}" would open it to Pi's tools too, so it is left out`,
      );
  }
  noteTheRest(draft, rest, "sandbox.filesystem");
}

function addHosts(draft: Draft, list: unknown, key: string, action: "allow" | "deny"): void {
  for (const domain of stringsAt(list, `sandbox.network.${key}`)) {
    const verdict: Verdict = { action, locked: action === "deny", from: `sandbox.network.${key} ${domain}` };
    const host = action === "deny" ? hostIn(domain) : /^(\*|(\*\.)?[^*?/@,\s]+)$/.exec(domain)?.[0];
    if (host === undefined) noteOn(draft, verdict)("it is not a host, so it is left out");
    else addRules(draft, ["network"], [host], verdict);
  }
}

export function readSandbox(value: unknown, draft: Draft): Sandbox {
  const {
    enabled,
    failIfUnavailable,
    autoAllowBashIfSandboxed,
    allowUnsandboxedCommands,
    excludedCommands,
    filesystem,
    network,
    credentials,
    ...rest
  } = mapAt(value, "sandbox");
  const {
    allowedDomains,
    deniedDomains,
    allowAllUnixSockets,
    strictAllowlist,
    allowManagedDomainsOnly,
    ...restOfNetwork
  } = mapAt(network, "sandbox.network");
  const { preset, ...listedCredentials } = mapAt(credentials, "sandbox.credentials");
  const isOn = enabled === true;
  const liftsAsks = isOn && autoAllowBashIfSandboxed !== false;
  const outside = stringsAt(excludedCommands, "sandbox.excludedCommands").flatMap((command) => {
    const note: Note = (why) => void draft.notes.push(`sandbox.excludedCommands ${shortened(command)}: ${why}`);
    return patternsOfCommand(command, "allow", note).flatMap(({ commands }) => commands.filter(isLoadable));
  });
  const own = {
    ...(isOn && { enabled: true }),
    ...(isOn && failIfUnavailable === true && { required: true }),
    ...(isOn && allowAllUnixSockets === true && { allowUnixSockets: true }),
    ...(outside.length > 0 && { outside }),
  };
  if (Object.keys(own).length > 0) draft.settings.sandbox = own;
  if (outside.length > 0) draft.hints.push('A later file\'s "sandbox.outside" replaces this one.');
  if (isOn)
    draft.notes.push(
      "sandbox: ours is experimental on macOS, hides the home directory, and runs commands that need credentials outside",
    );
  else if (value !== undefined && enabled !== false) {
    draft.notes.push("sandbox: this file does not turn it on, so it stays off");
    // Another file may turn it on, but as rules these would hold without it too.
    const limits = {
      failIfUnavailable: failIfUnavailable === true,
      autoAllowBashIfSandboxed: autoAllowBashIfSandboxed === false,
      "network.strictAllowlist": strictAllowlist === true,
      "network.allowManagedDomainsOnly": allowManagedDomainsOnly === true,
    };
    for (const [key, isLimiting] of Object.entries(limits))
      if (isLimiting) draft.notes.push(`sandbox.${key}: without "enabled" beside it, it is NOT enforced`);
  }
  noteTheRest(draft, rest, "sandbox");
  noteTheRest(draft, restOfNetwork, "sandbox.network");

  function addDefaults(byDefault: Verdict): void {
    // The sandbox lifts the ask of `*`, but not that of any other pattern.
    if (isOn && !liftsAsks)
      addRules(draft, ["bash"], ["?*"], { ...byDefault, from: "sandbox.autoAllowBashIfSandboxed" });
    if (preset !== "none" && (isOn || preset !== undefined)) addStores(draft);
    if (isOn && (strictAllowlist === true || allowManagedDomainsOnly === true))
      addRules(draft, ["network"], ["*"], { action: "deny", from: "the sandbox refuses other hosts" });
    addHosts(draft, allowedDomains, "allowedDomains", "allow");
  }

  function addDenies(): void {
    addHosts(draft, deniedDomains, "deniedDomains", "deny");
    addFileDenies(draft, mapAt(filesystem, "sandbox.filesystem"));
    addCredentials(draft, listedCredentials);
    if (allowUnsandboxedCommands === false)
      addRules(draft, [UNCONFINED_TOOL], ["*"], {
        action: "deny",
        locked: true,
        from: "sandbox.allowUnsandboxedCommands",
      });
  }

  return { liftsAsks, addDefaults, addDenies };
}

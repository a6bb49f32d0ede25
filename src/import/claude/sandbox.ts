// Claude Code's `sandbox`. Ours enforces the ordinary rules, so its lists of paths and hosts become rules.
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import { commandPatterns } from "../commands.js";
import { addRules, type Draft, noteOn, type Verdict } from "../draft.js";
import { hostIn, withChoices } from "../names.js";
import { widerPatterns } from "./gitignore.js";
import { mapAt, stringsAt } from "./values.js";

export type Sandbox = {
  /** Commands run without a prompt because they are confined. */
  liftsAsks: boolean;
  /** These go before the file's allows. */
  addDefaults(byDefault: Verdict): void;
  /** These go after all other rules. */
  addDenies(): void;
};

const isSet = (value: unknown): boolean => Boolean(value) && !(Array.isArray(value) && value.length === 0);

function noteTheRest(draft: Draft, rest: Record<string, unknown>, where: string): void {
  for (const [key, value] of Object.entries(rest))
    if (isSet(value)) draft.notes.push(`${where}.${key}: there is no such setting`);
}

/** Unlike in a rule, one `/` starts from the root here, and a relative path from the project alone. */
const asSpec = (path: string): string =>
  /^[~/]/.test(path) ? path.replace(/^\/+/, "//") : `/${path.replace(/^\.(\/|$)/, "")}`;

function addFileDenies(draft: Draft, filesystem: Record<string, unknown>): void {
  const { denyRead, denyWrite, allowRead, allowWrite, ...rest } = filesystem;
  for (const [key, list, direction] of [
    ["denyRead", denyRead, "read"],
    ["denyWrite", denyWrite, "write"],
  ] as const) {
    for (const path of stringsAt(list, `sandbox.filesystem.${key}`)) {
      const verdict: Verdict = { action: "deny", locked: true, from: `sandbox.filesystem.${key} ${path}` };
      const patterns = withChoices(asSpec(path), noteOn(draft, verdict)).flatMap((each) =>
        widerPatterns(each, ".", []),
      );
      // These hold the project, which `allowRead` opens again.
      const holdsProject = /^(~|\/+|\/home|\/Users)\/?\**$/.test(path);
      addRules(draft, [`${holdsProject ? "external_directory" : "path"}_${direction}`], patterns, verdict);
    }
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
  const isOn = enabled === true;
  const liftsAsks = isOn && autoAllowBashIfSandboxed !== false;
  if (isOn) {
    draft.settings.sandbox = {
      enabled: true,
      ...(failIfUnavailable === true && { required: true }),
      ...(allowAllUnixSockets === true && { allowUnixSockets: true }),
    };
    draft.notes.push(
      "sandbox: ours is for Linux and WSL 2 only, hides the home directory, and runs commands that need credentials outside",
    );
  } else if (value !== undefined && enabled !== false)
    draft.notes.push("sandbox: this file does not turn it on, so it stays off");
  noteTheRest(draft, rest, "sandbox");
  noteTheRest(draft, restOfNetwork, "sandbox.network");

  function addDefaults(byDefault: Verdict): void {
    // The sandbox lifts the ask of `*`, but not that of any other pattern.
    if (isOn && !liftsAsks)
      addRules(draft, ["bash"], ["?*"], { ...byDefault, from: "sandbox.autoAllowBashIfSandboxed" });
    for (const command of stringsAt(excludedCommands, "sandbox.excludedCommands")) {
      const verdict = { ...byDefault, from: `sandbox.excludedCommands ${command}` };
      const { commands } = commandPatterns(command.replace(/([: ]\*)?$/, " *"), verdict.action, noteOn(draft, verdict));
      if (liftsAsks) addRules(draft, ["bash"], commands, verdict);
      draft.notes.push(
        `${verdict.from}: our sandbox decides for itself what runs outside. It is not allowed for being confined`,
      );
    }
    if (isOn && (strictAllowlist === true || allowManagedDomainsOnly === true))
      addRules(draft, ["network"], ["*"], { action: "deny", from: "the sandbox refuses other hosts" });
    addHosts(draft, allowedDomains, "allowedDomains", "allow");
  }

  function addDenies(): void {
    addHosts(draft, deniedDomains, "deniedDomains", "deny");
    addFileDenies(draft, mapAt(filesystem, "sandbox.filesystem"));
    if (allowUnsandboxedCommands === false)
      addRules(draft, [UNCONFINED_TOOL], ["*"], {
        action: "deny",
        locked: true,
        from: "sandbox.allowUnsandboxedCommands",
      });
  }

  return { liftsAsks, addDefaults, addDenies };
}

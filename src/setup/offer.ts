// The set-up that a user with no config is offered, in Pi and by `init`: what this machine can do, the words, and the config.
import { compilePolicy } from "../agents/compile.js";
import { piFiles } from "../agents/pi/files.js";
import { messageOf } from "../basics/errors.js";
import { SHORT_POLICY } from "../config/presets.js";
import type { PolicySource } from "../config/types.js";
import { withSandboxEnabled } from "../config/with-settings.js";
import { createConfig } from "../node/starter-file.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { shortenPath } from "../paths/place.js";
import { findLendable } from "../policy/advice/to-lend.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { oneLine } from "../report/printable.js";
import { ON_MACOS } from "../sandbox/experimental.js";
import { judgeHosts } from "../sandbox/network/judge.js";
import { profilesOn } from "../sandbox/profiles.js";
import { openSandbox } from "../sandbox/sandbox.js";

/** What keeps the project's code in bounds on this machine. Each has a row in `PLANS`. */
type Footing = "sandbox" | "experimental" | "trust";

type Plan = { presets: string[]; comment: string; unasked: string; asks: string; warning?: string; enables?: boolean };

const SANDBOXED: Plan = {
  presets: ["everyday"],
  comment: `"everyday" is the starter, with edits accepted and commands in the sandbox.`,
  unasked:
    "Edits in the project, and commands in the sandbox: tests, builds, installs, servers, commits. Reads from the project's remotes.",
  asks: "git push, a new host, files outside the project, and whatever leaves the sandbox or could not be undone.",
};

const PLANS: Record<Footing, Plan> = {
  sandbox: SANDBOXED,
  // "everyday" alone leaves it off there.
  experimental: { ...SANDBOXED, warning: ON_MACOS, enables: true },
  trust: {
    presets: ["everyday", "builds"],
    comment: `"everyday" is the starter, with edits accepted. "builds" runs the project's tests\n  // and builds unasked: it trusts the project's code, and the model's edits to it.`,
    unasked: "Edits in the project, commits, and its own tests, builds, linters and scripts. Reads from its remotes.",
    asks: "git push, installs, deploy scripts, other programs, files outside the project, and whatever could not be undone.",
    warning:
      "This trusts the project's code, and the model's edits to it: in every project, a test or build can do all that you can.",
  },
};

/** A paragraph of the screen. The text is safe to print. */
export type Section = { label: string; text: string; isWarning?: boolean };

export type Setup = {
  title: string;
  sections: Section[];
  /** Writes the global config, and says so. It throws if there is one by now. */
  accept(): string;
};

type Facts = {
  footing: Footing;
  /** Why there is no sandbox, or why it would not hold in this project. */
  trouble: string | undefined;
  lendable: string[];
};

function configFor({ presets, comment, enables }: Plan): string {
  const extended = `// ${comment}\n  // To see the rules, run /permissions show in Pi.\n  "extends": ${listOf(presets)},`;
  const text = SHORT_POLICY.replace(/\/\/ The starter.*?"extends": .*?\],/s, () => extended);
  return enables ? withSandboxEnabled(text) : text;
}

const listOf = (presets: string[]): string => JSON.stringify(presets).replaceAll(",", ", ");

/** Undefined if a sandbox starts and passes its self-test. */
async function whyNoSandbox(policy: CompiledPolicy): Promise<string | undefined> {
  const settings = policy.composition.settings.sandbox;
  const isForbidden = policy.composition.files.some(
    ({ owner, config }) => owner === "managed" && config.settings.sandbox?.enabled === false,
  );
  if (isForbidden && !settings.enabled && !settings.required) return "The managed config turns it off.";
  try {
    const sandbox = await openSandbox(policy.machine, settings, { mayConnect: judgeHosts(() => policy) });
    await sandbox.close();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function nameOf(path: string, machine: Machine): string {
  const project = `${openDisk(machine).resolve(machine.cwd).path}/`;
  return path.startsWith(project) ? path.slice(project.length) : shortenPath(path, machine);
}

async function factsOn(machine: Machine, others: readonly PolicySource[]): Promise<Facts> {
  const policy = compilePolicy([{ scope: "global", text: configFor(PLANS.sandbox) }, ...others], machine);
  try {
    const missing = await whyNoSandbox(policy);
    // A profile is made of POSIX paths.
    const profile = machine.platform === "win32" ? undefined : profilesOn(machine)(policy);
    const lendable = findLendable(policy, profile ?? { masks: [] }).map(({ path }) => nameOf(path, machine));
    // The config is for every project, so what holds only in this one does not choose it.
    const { enabled, required } = policy.composition.settings.sandbox;
    const here = enabled || required ? profile?.problem : "another config file turns it off";
    const working = machine.platform === "darwin" ? "experimental" : "sandbox";
    return { footing: missing ? "trust" : working, trouble: missing ?? here, lendable };
  } finally {
    policy.dispose();
  }
}

function aboutSandbox({ footing, trouble }: Facts): string {
  const without = footing === "experimental" ? ' To go without it, extend "everyday" and "builds" instead.' : "";
  if (trouble === undefined) return `It works here: its self-test has just passed.${without}`;
  if (footing !== "trust")
    return `It works, but in this folder bash would still ask: ${oneLine(trouble.split("; ")[0] ?? "", 80)}.`;
  return `None. ${oneLine(trouble.split(/(?<=\.) /)[0] ?? "", 80)} See: pi-permit sandbox status`;
}

const MOST_NAMED = 3;

function aboutSecrets({ lendable }: Facts): string {
  if (lendable.length === 0) return "Files such as .env and ~/.ssh stay denied.";
  const named = lendable.slice(0, MOST_NAMED).map((path) => oneLine(path, 40));
  const more = lendable.length > MOST_NAMED ? ` and ${lendable.length - MOST_NAMED} more` : "";
  return `They stay denied. If programs need ${named.join(", ")}${more}, run /permissions lend FILE in Pi.`;
}

/** Runs the sandbox's self-test. `others` are the config files that are in force now, none of them global. */
export async function prepareSetup(machine: Machine, others: readonly PolicySource[]): Promise<Setup> {
  const facts = await factsOn(machine, others);
  const plan = PLANS[facts.footing];
  const path = piFiles(machine).global.config;
  const shown = oneLine(shortenPath(path, machine));
  const beside = others.length > 0 ? " Other config files still apply." : "";
  return {
    title: "Set up pi-permit for everyday work?",
    sections: [
      { label: "No prompt", text: plan.unasked },
      { label: "Still asks", text: plan.asks },
      { label: "Sandbox", text: aboutSandbox(facts) },
      ...(plan.warning ? [{ label: "Warning", text: plan.warning, isWarning: true }] : []),
      { label: "Secrets", text: aboutSecrets(facts) },
      {
        label: "Writes",
        text: `"extends": ${listOf(plan.presets)}${plan.enables ? ' and "sandbox": {"enabled": true}' : ""}, for all your projects, in ${shown}${beside && "."}${beside}`,
      },
    ],
    accept() {
      if (!createConfig(path, configFor(plan))) throw new Error(`${shown} already exists, and was left as it is.`);
      return `Wrote ${shown}, which extends ${plan.presets.join(" and ")}.`;
    },
  };
}

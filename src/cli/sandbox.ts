// `sandbox status` and `sandbox run`.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { isSandboxOn } from "../analysis/setting-changes.js";
import { quoteIfNeeded } from "../basics/shell-quote.js";
import { openDisk } from "../paths/disk.js";
import { shortenPath } from "../paths/place.js";
import { type CompiledPolicy, compileFor } from "../policy/policy.js";
import type { Profile } from "../policy/profile/types.js";
import { describeNetwork, describeProfile } from "../report/profile.js";
import { caveatsOn } from "../sandbox/experimental.js";
import { gitCommandsIn, gitRefusal } from "../sandbox/git-refusal.js";
import { judgeHosts } from "../sandbox/network/judge.js";
import { openSandbox, type Sandbox } from "../sandbox/sandbox.js";
import { Unavailable } from "../sandbox/unavailable.js";
import { EXIT, note, noteDiagnostics, print, printJson } from "./output.js";
import { openPolicy, type PolicyFlags } from "./policy-options.js";

type Loaded = ReturnType<typeof openPolicy>;

function loadPolicy(flags: PolicyFlags): Loaded {
  const policy = openPolicy(flags);
  noteDiagnostics(policy.diagnostics);
  return policy;
}

async function withSandbox<T>(policy: Loaded, use: (sandbox: Sandbox, profile: Profile) => T | Promise<T>): Promise<T> {
  const { sources, machine, options, composition } = policy;
  const sandbox = await openSandbox(machine, composition.settings.sandbox, {
    mayConnect: judgeHosts(() => policy),
    onStop: (message) => note(`pi-permit: ${message}`),
  });
  try {
    const profile = sandbox.profile(
      compileFor(policy.agent, sources, machine, { ...options, scratch: sandbox.scratch }),
    );
    // A deny may be among what could not be read, and nobody is asked here.
    const unread = composition.broken ? "the config has errors" : undefined;
    return await use(sandbox, { ...profile, problem: unread ?? profile.problem });
  } finally {
    await sandbox.close();
  }
}

const cannotRun = ({ message }: Unavailable): string => `The sandbox cannot run here. ${message}`;

function statusLines(policy: CompiledPolicy, enabled: boolean, profile: Profile, sharesLoopback: boolean): string[] {
  const { machine } = policy;
  return [
    "The self-test passed: each guard held, and a build step worked.",
    ...caveatsOn(machine.platform),
    enabled ? "The config turns the sandbox on in Pi." : 'It is off in Pi. To turn it on: "sandbox": {"enabled": true}',
    "",
    ...describeProfile(profile, (path) => shortenPath(path, machine)),
    ...describeNetwork(policy, sharesLoopback),
  ];
}

export async function statusCommand(flags: PolicyFlags): Promise<number> {
  const policy = loadPolicy(flags);
  const enabled = isSandboxOn(policy.composition.settings, policy.machine);
  try {
    const [{ sharesLoopback }, profile] = await withSandbox(policy, (...found) => found);
    const { areas, masks, lent, readOnly, notEnforced, problem } = profile;
    if (flags.json)
      printJson({ version: 1, enabled, available: true, problem, areas, masks, lent, readOnly, notEnforced });
    else print(statusLines(policy, enabled, profile, sharesLoopback).join("\n"));
    return problem === undefined ? EXIT.ok : EXIT.findings;
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    if (flags.json) printJson({ version: 1, enabled, available: false, problem: error.message });
    else print(cannotRun(error));
    return EXIT.findings;
  }
}

const entriesOf = (file: string): Buffer[] =>
  readFileSync(`/proc/self/${file}`, "latin1")
    .split("\0")
    .slice(0, -1)
    .map((entry) => Buffer.from(entry, "latin1"));

/** Node has taken its arguments and variables for UTF-8, and replaced the bytes that are none. Linux still has them. */
function asGiven(words: readonly string[]): { words: Buffer[]; variables: Buffer[] } {
  if (!existsSync("/proc/self")) return { words: words.map((word) => Buffer.from(word)), variables: [] };
  const given = entriesOf("cmdline");
  const bytesOf = (word: string): Buffer =>
    given.splice(0, given.findIndex((each) => each.toString() === word) + 1).at(-1) ?? Buffer.from(word);
  const variables = entriesOf("environ").filter((entry) => !isUtf8(entry) && /^[a-z_]\w*=/i.test(entry.toString()));
  return { words: words.map(bytesOf), variables };
}

export async function runCommand(words: string[], flags: PolicyFlags): Promise<number> {
  const policy = loadPolicy(flags);
  try {
    const { code, signal } = await withSandbox(policy, async (sandbox, profile) => {
      if (profile.problem !== undefined) throw new Error(`the command has not run, because ${profile.problem}`);
      const accesses = policy.read({ tool: "bash", input: { command: words.map(quoteIfNeeded).join(" ") } }).accesses;
      const refusal = gitRefusal(
        gitCommandsIn(accesses),
        profile,
        openDisk(policy.machine),
        accesses,
        "do without the sandbox",
      );
      if (refusal !== undefined) throw new Error(`the command has not run: ${refusal}`);
      const ending = await sandbox.run(asGiven(words), () => ({
        profile,
        settings: policy.composition.settings.sandbox,
      }));
      for (const line of sandbox.refusalsSince(0)) note(`pi-permit: ${line}`);
      return ending;
    });
    // A shell leaves a loop at Ctrl+C only if its child died of that signal.
    if (signal) process.kill(process.pid, signal);
    return code;
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    note(cannotRun(error));
    return EXIT.usage;
  }
}

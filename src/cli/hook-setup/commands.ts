// `hook install`, `hook remove` and `hook status`.
import { isDeepStrictEqual } from "node:util";
import type { HookedAgent } from "../../agents/hook-protocol.js";
import { HOOKED_AGENTS } from "../../agents/hooked.js";
import { piFiles } from "../../agents/pi/files.js";
import { messageOf } from "../../basics/errors.js";
import { thisMachine } from "../../node/environment.js";
import { readTextFile } from "../../node/read-file.js";
import { watchSources } from "../../node/sources.js";
import type { Machine } from "../../paths/disk.js";
import { EXIT, paint, print } from "../output.js";
import { CLAUDE } from "./claude.js";
import type { Client, Obstacle } from "./client.js";
import { CODEX } from "./codex.js";
import { type Entry, entriesIn, hookFor, oursIn, withOurs, withoutOurs } from "./entries.js";
import { type HooksFile, readHooksFile, writeHooksFile } from "./hooks-file.js";
import { launchOf, namesVersion, ownPaths, whyNotStarting, withLastWord } from "./launch.js";

const CLIENTS: Record<HookedAgent["id"], Client> = { claude: CLAUDE, codex: CODEX };

const agentOf = (id: string): HookedAgent => HOOKED_AGENTS.find((agent) => agent.id === id) as HookedAgent;

function open(agent: HookedAgent, machine: Machine): HooksFile {
  const events = agent.events.map(({ name }) => name);
  return readHooksFile(agent.hooksFile(machine), CLIENTS[agent.id], events);
}

/** Shows entries and not lines, since a line of these files may also hold a key. */
function save({ id, name }: HookedAgent, file: HooksFile, text: string): void {
  writeHooksFile(file, text);
  print(`Changed ${file.path}`);
  const [before, after] = [entriesIn(file.text, id), entriesIn(text, id)];
  const isSame = (one: Entry, other: Entry): boolean =>
    one.event === other.event && one.place === other.place && isDeepStrictEqual(one.hook, other.hook);
  const gone = before.filter((entry) => !after.some((other) => isSame(entry, other)));
  const added = after.filter((entry) => !before.some((other) => isSame(entry, other)));
  for (const [sign, entries] of Object.entries({ "-": gone, "+": added }))
    for (const { event, hook } of entries.filter(({ isOurs }) => isOurs))
      print(`${sign} ${event}: ${[hook.command, ...(hook.args ?? [])].join(" ")}`);
  if (CLIENTS[id].howToTrust && added.some(({ isOurs }) => !isOurs))
    print(`Other hooks have moved up. ${name} knows them by their place, so trust them again with /hooks.`);
}

function noteStarter(machine: Machine): void {
  if (watchSources(machine, piFiles(machine))({ trusted: false }).length === 0)
    print('There is no pi-permit config, so the starter policy applies. "pi-permit init" writes one.');
}

export function installCommand(id: string): number {
  const [agent, machine] = [agentOf(id), thisMachine({})];
  const { takesList, howToTrust } = CLIENTS[agent.id];
  const paths = ownPaths(machine.cwd);
  const file = open(agent, machine);
  const text = withOurs(file.text, agent, launchOf([...paths, "hook", id], takesList, machine.platform));
  if (text === file.text) print(`The hooks are already in ${file.path}`);
  else save(agent, file, text);
  for (const path of paths.filter(namesVersion).slice(0, 1))
    print(`${path} belongs to one version. If you remove that, calls are blocked until you install the hook again.`);
  if (howToTrust) print(`${agent.name} skips a new or changed hook in silence. ${howToTrust}`);
  noteStarter(machine);
  print('"pi-permit hook status" says whether the hooks would run.');
  return EXIT.ok;
}

export function removeCommand(id: string): number {
  const agent = agentOf(id);
  const file = open(agent, thisMachine({}));
  const text = withoutOurs(file.text, id);
  if (text === file.text) print(`There is no hook of pi-permit in ${file.path}`);
  else save(agent, file, text);
  return EXIT.ok;
}

/** Another timeout is the user's choice. Any other change, such as `async` or `if`, may let a call through. */
function faultsOfEntries({ id, events }: HookedAgent, ours: readonly Entry[], machine: Machine): Obstacle[] {
  const faults = events.flatMap((event) => {
    const entries = ours.filter((entry) => entry.event === event.name);
    const isWhole = ({ hook, seesAll }: Entry): boolean => {
      const wanted = hookFor(event, { command: hook.command, ...(hook.args && { args: hook.args }) });
      const keys = Object.keys({ ...wanted, ...hook }).filter((key) => !["timeout", "statusMessage"].includes(key));
      return seesAll && keys.every((key) => hook[key] === wanted[key]);
    };
    if (entries.length === 0) return [`The hook for ${event.name} is missing.`];
    return entries.some(isWhole) ? [] : [`The hook for ${event.name} has been edited.`];
  });
  const launches = new Map(ours.map(({ hook }) => [[hook.command, hook.args].join(), hook]));
  for (const launch of launches.values()) {
    const why = whyNotStarting(withLastWord(launch, id, "--version") ?? launch, machine.home);
    if (why !== undefined) faults.push(`The command does not start, which blocks every call (${why}).`);
  }
  return faults.map((fault) => ({ text: `${fault} Run "pi-permit hook install ${id}".` }));
}

/** Undefined if no hook of ours is installed. */
async function obstaclesFor(agent: HookedAgent, machine: Machine): Promise<Obstacle[] | undefined> {
  let file: HooksFile;
  try {
    file = open(agent, machine);
  } catch (error) {
    const { text = "", unreadable } = readTextFile(agent.hooksFile(machine)) ?? {};
    if (!unreadable && !text.includes("pi-permit")) return undefined;
    // Claude Code puts up with some bytes that we could not write back.
    const isDoubt = unreadable !== undefined || (CLIENTS[agent.id].readsMark && text.includes("\ufffd"));
    return [{ text: messageOf(error), isDoubt }];
  }
  const ours = oursIn(file.text, agent.id);
  if (ours.length === 0) return undefined;
  return [...faultsOfEntries(agent, ours, machine), ...(await CLIENTS[agent.id].obstacles(machine, file.path, ours))];
}

function verdictOf(obstacles: readonly Obstacle[]): string {
  if (obstacles.length === 0) return paint("allow", "would run");
  return obstacles.every(({ isDoubt }) => isDoubt) ? paint("ask", "cannot tell") : paint("deny", "would not run");
}

export async function statusCommand(): Promise<number> {
  const machine = thisMachine({});
  let code: number = EXIT.ok;
  for (const agent of HOOKED_AGENTS) {
    const obstacles = await obstaclesFor(agent, machine);
    print(`${agent.name}: ${obstacles ? verdictOf(obstacles) : "not installed"} (${agent.hooksFile(machine)})`);
    const lines = obstacles?.map(({ text }) => text) ?? [`Run "pi-permit hook install ${agent.id}".`];
    for (const line of new Set(lines)) print(`  ${line}`);
    if (obstacles?.length) code = EXIT.findings;
  }
  noteStarter(machine);
  return code;
}

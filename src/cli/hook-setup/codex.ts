// What keeps Codex from running a hook. It trusts one by a hash of its own making, so it is asked where it can be.
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type * as Toml from "smol-toml";
import manifest from "../../../package.json" with { type: "json" };
import { realPath } from "../../node/find-program.js";
import { jsonObjectIn, readTextFile } from "../../node/read-file.js";
import type { Machine } from "../../paths/disk.js";
import { type Client, type Obstacle, startClient } from "./client.js";
import type { Entry } from "./entries.js";

declare const require: (name: "smol-toml") => typeof Toml;

type Listed = { command?: string; sourcePath: string; enabled: boolean; trustStatus: string };
type Listing = { hooks: Listed[]; warnings: string[]; errors: { message: string }[] };
type Config = { features?: { hooks?: boolean }; hooks?: { state?: Record<string, { trusted_hash?: string }> } };

const HOW_TO_TRUST = "Start codex, type /hooks, and trust pi-permit's hooks.";
const UNTRUSTED: Obstacle = { text: `Codex skips a hook until you trust it. ${HOW_TO_TRUST}` };
const BY_TRUST: Record<string, Obstacle[]> = {
  trusted: [],
  untrusted: [UNTRUSTED],
  modified: [{ text: `A hook has changed since you trusted it. ${HOW_TO_TRUST}` }],
};
const DISABLED: Obstacle = { text: "A hook is disabled. Start codex, type /hooks, and turn it on." };

const doubt = (why: string): Obstacle => ({ text: `${why} Type /hooks in Codex to see.`, isDoubt: true });

async function askCodex(machine: Machine): Promise<Listing | undefined> {
  const server = startClient(machine, "codex", "app-server");
  if (!server) return undefined;
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: manifest.name, version: manifest.version } } });
  let listing: Listing | undefined;
  for await (const text of createInterface(server.stdout)) {
    const { id, result } = jsonObjectIn({ text }) ?? {};
    if (id === 1) {
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [machine.cwd] } });
    } else if (id === 2) {
      listing = (result as { data?: Listing[] } | undefined)?.data?.[0];
      server.stdin.end();
    }
  }
  return listing;
}

function fromListing({ hooks, warnings, errors }: Listing, path: string, ours: readonly Entry[]): Obstacle[] {
  const listed = hooks.filter(
    ({ command, sourcePath }) =>
      realPath(sourcePath) === realPath(path) && ours.some(({ hook }) => hook.command === command),
  );
  if (listed.length < ours.length) {
    const causes = [...errors.map(({ message }) => message), ...warnings];
    const off = 'Codex has hooks off. Look for "hooks = false" under [features], or "allow_managed_hooks_only".';
    return causes.length > 0 ? causes.map((cause) => ({ text: `Codex says: ${cause}` })) : [{ text: off }];
  }
  return listed.flatMap(({ enabled, trustStatus }) => [
    ...(enabled ? [] : [DISABLED]),
    ...(BY_TRUST[trustStatus] ?? [doubt(`Codex calls a hook "${trustStatus}".`)]),
  ]);
}

/** Its config can show that a hook does not run, and never that it does. */
function fromConfig(path: string): Obstacle[] {
  const file = join(dirname(path), "config.toml");
  const { text = "", unreadable } = readTextFile(file) ?? {};
  const unknown = [doubt("No codex on PATH answered whether the hooks are trusted.")];
  if (unreadable) return unknown;
  try {
    const { features, hooks }: Config = require("smol-toml").parse(text);
    if (features?.hooks === false) return [{ text: `Take "hooks = false" out of [features] in ${file}.` }];
    return Object.values(hooks?.state ?? {}).some((state) => state.trusted_hash) ? unknown : [UNTRUSTED];
  } catch {
    return unknown;
  }
}

export const CODEX: Client = {
  readsMark: false,
  onlyKeys: ["description", "hooks"],
  takesList: false,
  howToTrust: HOW_TO_TRUST,
  async obstacles(machine, path, ours) {
    const listing = await askCodex(machine);
    return listing ? fromListing(listing, path, ours) : fromConfig(path);
  },
};

// The machines that a command names. They count wherever it runs, in a container or over ssh too.
import { flatMap } from "../../basics/lists.js";
import { givenIn } from "../../programs/given.js";
import { NO_INPUT, type Reading } from "../../programs/reading.js";
import type { Context } from "../context.js";
import type { Word } from "../types.js";

const FETCHED_URL = /^(\w+\+)?(https?|ftp|ssh|git|svn):\/\/\S+$/i;

/** A package manager's effect is `run`, so the name of its subcommand has to tell. */
const fetches = ({ effects, line }: Reading): boolean =>
  effects.includes("remote-read") || line.levels.slice(1).some(({ name }) => /^(install|add|download)$/.test(name));

export function addHosts(reading: Reading, { analysis }: Context): void {
  const { line, usage } = reading;
  const named = flatMap(
    usage.meanings,
    ({ meaning, word }) => meaning.hosts?.map((address) => ({ address, span: word.span })) ?? [],
  );
  const mayNameUrls = fetches(reading);
  if (named.length === 0 && !mayNameUrls) return;
  const addresses = new Set(named.map(({ address }) => address));
  // Most rows do not say which operands may be URLs, as in `pip install https://…`.
  for (const { word } of mayNameUrls ? line.operands : [])
    if (FETCHED_URL.test(word.text) && !addresses.has(word.text)) named.push({ address: word.text, span: word.span });
  if (named.length === 0) return;
  const port = line.command.port?.(givenIn(line, NO_INPUT));
  for (const { address, span } of named) analysis.hosts.push({ address, span, port });
}

/** Bash itself connects for a redirect to `/dev/tcp/HOST/PORT`. */
export function addSocket({ text, span }: Word, { analysis }: Context): void {
  if (!text.startsWith("/dev/")) return;
  const [, address, port] = /^\/dev\/(?:tcp|udp)\/([^/]+)\/(.+)/s.exec(text) ?? [];
  if (address) analysis.hosts.push({ address, port, span });
}

/** After `https_proxy=… curl`, the proxy is what curl connects to. */
export function addProxies(assignments: readonly Word[], { analysis }: Context): void {
  for (const { text, span } of assignments) {
    const address = /^(?:https?|ftp|all)_proxy=(.+)/is.exec(text)?.[1];
    if (address) analysis.hosts.push({ address, port: undefined, span });
  }
}

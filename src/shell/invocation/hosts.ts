// The machines that a command names. They count wherever it runs, in a container or over ssh too.

import { givenIn } from "../../programs/given.js";
import { addressesOf, NO_INPUT, type Reading } from "../../programs/reading.js";
import { proxyIn } from "../../programs/variables.js";
import type { Context } from "../context.js";
import type { Word } from "../types.js";

export function addHosts(reading: Reading, { analysis }: Context): void {
  const named = addressesOf(reading);
  if (named.length === 0) return;
  const port = reading.line.command.port?.(givenIn(reading.line, NO_INPUT));
  for (const { text, span } of named) analysis.hosts.push({ address: text, span, port });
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
    const address = proxyIn(text);
    if (address) analysis.hosts.push({ address, port: undefined, span });
  }
}

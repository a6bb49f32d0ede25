// The machines that a command names. They count wherever it runs, in a container or over ssh too.
import { givenIn } from "../../programs/given.js";
import { NO_INPUT, type Reading } from "../../programs/reading.js";
import type { Context } from "../context.js";
import type { Word } from "../types.js";

export function addHosts({ line, usage }: Reading, { analysis }: Context): void {
  for (const { meaning, word } of usage.meanings) {
    for (const address of meaning.hosts ?? [])
      analysis.hosts.push({ address, port: line.command.port?.(givenIn(line, NO_INPUT)), span: word.span });
  }
}

/** After `https_proxy=… curl`, the proxy is what curl connects to. */
export function addProxies(assignments: readonly Word[], { analysis }: Context): void {
  for (const { text, span } of assignments) {
    const address = /^(?:https?|ftp|all)_proxy=(.+)/is.exec(text)?.[1];
    if (address) analysis.hosts.push({ address, port: undefined, span });
  }
}

// The groups that a rule can name beside the effects. The rows say which commands belong, and this says which lines do.

import { UNKNOWN } from "../basics/unknown.js";
import { findProgram } from "./catalog.js";
import type { EffectOrUnknown } from "./effects.js";
import { givenIn } from "./given.js";
import { subcommandsOf } from "./line.js";
import { addressesOf, NO_INPUT, type Reading } from "./reading.js";
import type { Builds, Effect, Group, GroupLine, Project } from "./spec.js";

export const GROUPS: readonly Group[] = ["build", "fetch"];

/** A command with any other effect is in no group, so an allow on one never covers a loss, a secret or a change to a service. */
export const MAY_HAVE: Record<Group, readonly Effect[]> = {
  build: ["run", "write", "read"],
  fetch: ["remote-read", "write"],
};

export const fitsGroup = (group: Group, effects: readonly EffectOrUnknown[]): boolean =>
  effects.length > 0 && effects.every((effect) => effect !== "unknown" && MAY_HAVE[group].includes(effect));

function groupLine(reading: Reading): GroupLine {
  const { line, usage } = reading;
  const rest = line.rest?.words.map(({ text }) => text) ?? [];
  return {
    ...givenIn(line, NO_INPUT),
    subcommands: subcommandsOf(line),
    words: line.words.slice(1).map(({ text }) => text),
    rest,
    startsKnownProgram: findProgram(rest[0] ?? "") !== undefined,
    addresses: addressesOf(reading).map(({ text }) => text),
    writesFiles: usage.files.some(({ use }) => use === "write"),
  };
}

export function buildsOf(reading: Reading, project: Project): Builds {
  const { line, usage } = reading;
  const { builds = false } = line.command;
  const removes = usage.files.some(({ use }) => use === "remove-tree");
  const namesUrl = line.operands.some(({ word, isAfterDashes }) => !isAfterDashes && word.text.includes("://"));
  // An option for a plugin or a config may name one, but not spell code out, as `--node-options=--import=data:…` does.
  const holdsCode = line.options.some(
    ({ known, value }) => known?.effect === "run" && value && !/^(?!-|data:)[\w./:@-]+$/.test(value.text),
  );
  if (!builds || removes || holdsCode || namesUrl || addressesOf(reading).length > 0) return false;
  return typeof builds === "function" ? builds(groupLine(reading), project) : builds;
}

export function fetches(reading: Reading): boolean {
  const test = reading.line.levels.findLast(({ command }) => command.fetches)?.command.fetches;
  // A word that is only known at run time may be any address.
  const isHidden = reading.line.operands.some(({ word }) => word.text[0] === UNKNOWN && !word.onlyNumbers);
  return test !== undefined && !isHidden && reading.effects.includes("remote-read") && test(groupLine(reading));
}

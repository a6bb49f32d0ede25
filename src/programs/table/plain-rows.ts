// Rows and options that the languages' tools have in common.
import type { Command, Option } from "../spec.js";

/** No option can make these do more, and their operands name no file. */
export const SHOWS: Command = { effect: "read", operands: ["text"], otherOptions: "harmless" };
export const ASKS: Command = { ...SHOWS, effect: "remote-read" };
export const REVEALS: Command = { ...SHOWS, effect: "secret" };
export const WRITES: Command = { effect: "write", otherOptions: "harmless" };
export const RUNS: Command = { effect: "run", otherOptions: "harmless" };
export const SENDS: Command = { effect: "remote-write", otherOptions: "harmless" };

/** Its first operand is a program, and the rest are that program's. */
export const RUNNER: Command = { effect: "run", role: "runner", operands: ["command"], approval: 1 };

export const INPUT: Option = { value: "read" };
export const OUTPUT: Option = { value: "write" };
export const FOLDER: Option = { value: "peek" };
export const ADDRESS: Option = { value: "url" };
/** Its value is a plugin or a program, or a config that may name one. */
export const CODE: Option = { value: "peek", effect: "run" };

const SECRET_NAME = /auth|token|pass|secret|key|cert|credential|http-basic|proxy|index|registries|scopes/i;

/** Prints one setting, or all of them if none is named. Those may hold a password, alone or in a URL. */
export const SHOWS_SETTING: Command = {
  ...SHOWS,
  refine: ({ operands }) =>
    operands.length === 0 || operands.some((name) => SECRET_NAME.test(name)) ? { effect: "secret" } : undefined,
};

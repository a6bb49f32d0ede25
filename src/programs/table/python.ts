// Python and its package managers.
import { type Command, each, type Family } from "../spec.js";
import { INLINE_CODE, INTERPRETER } from "./interpreters.js";

export const PYTHON: Family = {
  "python python2 python3 python3.*": { ...INTERPRETER, role: "runner", values: ["-W", "-X"], options: { "-c": INLINE_CODE, "-m": { value: "command" } } },
  pypy: { approval: "exact" },
  "pip pip3": { approval: 1 },
  uvx: { approval: 1 },
  uv: { operands: ["guess"], subcommands: each<Command>(["run", "pip", "tool"], { approval: 1 }) },
  ...each<Command>(["poetry", "pipx", "conda"], { operands: ["guess"], subcommands: { run: { approval: 1 } } }),
};

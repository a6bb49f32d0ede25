// Python, with its package managers and tools.
import type { Command, Family } from "../../spec.js";
import { INLINE_CODE, INTERPRETER } from "../interpreters.js";
import { MANAGERS } from "./managers.js";
import { PIP } from "./pip.js";
import { TOOLS } from "./tools.js";

/** A module is looked for in the working directory first, so even `-m json.tool` may run the project's code. */
const CPYTHON: Command = {
  ...INTERPRETER, role: "runner", help: ["--help", "-h", "--version", "-V"], variables: /^PYTHON(PATH|HOME|STARTUP|USERBASE)$/,
  flags: ["-u", "-B", "-E", "-I", "-O", "-P", "-s", "-S", "-q", "-v", "-b", "-i"], values: ["-W", "-X"],
  options: { "-c": { ...INLINE_CODE, endsOptions: true }, "-m": { value: "command" } },
};

export const PYTHON: Family = {
  "python python2 python3 python3.*": { ...CPYTHON,
    examples: { read: ["python3 -V"], run: ["python3 a.py --version", "python3 -m pip install a", "python3 -c 1"] } },
  "pypy pypy3": { ...CPYTHON, examples: { run: ["pypy a.py"] } },
  ...PIP, ...MANAGERS, ...TOOLS,
};

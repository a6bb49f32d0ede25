// Python, with its package managers and tools.
import type { Command, Family } from "../../spec.js";
import { INLINE_CODE, INTERPRETER } from "../interpreters.js";
import { PYTHON_SCRIPTS } from "../migrations.js";
import { MANAGERS } from "./managers.js";
import { AS_MODULE, MODULE_LOADS, MODULES, markReadingModule } from "./modules.js";
import { PIP } from "./pip.js";
import { TOOLS } from "./tools.js";

const CPYTHON: Command = {
  ...INTERPRETER, role: "runner",
  builds: ({ words: [script = "", verb = ""] }) =>
    (/^(\.\/)?manage\.py$/.test(script) && /^(test|check)$/.test(verb)) || "inner",
  help: ["--help", "-h", "--version", "-V", "--help-env", "--help-xoptions", "--help-all"],
  variables: /^PYTHON(PATH|HOME|STARTUP|USERBASE|PYCACHEPREFIX|WARNINGS|INSPECT)$/,
  flags: ["-u", "-B", "-E", "-I", "-O", "-P", "-s", "-S", "-q", "-v", "-b", "-i", "-d", "-x", AS_MODULE],
  values: ["-W", "-X", "--check-hash-based-pycs"], operands: ["guess"], subcommands: MODULES,
  prepare: markReadingModule,
  refine: PYTHON_SCRIPTS, loads: MODULE_LOADS,
  options: { "-c": { ...INLINE_CODE, endsOptions: true }, "-m": { value: "command" },
    "-V --version": { instead: "read", changes: { first: null } } },
};

export const PYTHON: Family = {
  "python python2 python3 python3.*": { inherited: { code: "PYTHONSTARTUP|PYTHONHOME" }, ...CPYTHON,
    examples: { read: ["python3 -V", "python3 -m json.tool data.json", "python3 -m site", "python3 -m pip --version",
        "python3 -I -m json.tool --indent 2 data.json", "python3 -m pip list --format json --not-required"],
      "run+unknown": ["python3 site --help"], "run+destructive": ["python3 app/manage.py flush --noinput"],
      write: ["python3 -m json.tool a.json b.json"], "remote-read": ["python3 -m pip list --outdated"],
      run: ["python3 json.tool", "python3 pip list", "python3 a.py --version", "python3 -m pip install a",
        "python3 -c 1"] } },
  "pypy pypy3": { ...CPYTHON, examples: { run: ["pypy a.py"] } },
  ...PIP, ...MANAGERS, ...TOOLS,
};

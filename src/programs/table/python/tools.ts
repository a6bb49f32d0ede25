// Python's checkers, formatters and test runners. The caches that ruff and black keep for themselves are passed over.

import { type Command, each, type Family, type Option } from "../../spec.js";
import { anyTask, building, verbs } from "../builds.js";
import { CODE, INPUT, OUTPUT, optionNames, READS, RUNS, TESTS, WRITES } from "../common.js";
import { runs, spaced } from "../lists.js";
import { mentions, through } from "../loads.js";
import { PYTEST_LOADS, RUFF_FIXES } from "./loads.js";

const CHECKS: Option = { instead: "read", changes: { operands: ["read"] } };
const FORMATTER: Command = { effect: "write", operands: ["both"], builds: true };
const RUFF_VALUES = ["--exclude", "--extend-exclude", "--target-version", "--line-length", "--stdin-filename",
  "--output-format", "--extension"];
const RUFF_OPTIONS: Command = {
  flags: spaced(`-q,--quiet -v,--verbose -s,--silent --isolated -n,--no-cache --preview --no-preview --force-exclude
    --no-force-exclude --respect-gitignore --no-respect-gitignore`),
  values: ["--color"],
  // The value is a file or a setting, such as `fix = true`.
  options: { "--cache-dir": OUTPUT,
    "--config": { value: (text) =>
      (text.includes("=") ? { effect: "unknown" } : { files: [{ name: text, use: "read" }] }) } },
};

export const TOOLS: Family = {
  ruff: {
    help: ["--help", "-h", "--version", "-V"], sharesOptions: true, variables: /^RUFF_(OUTPUT_FILE|CACHE_DIR)$/,
    ...RUFF_OPTIONS, ahead: optionNames(RUFF_OPTIONS), responseFiles: true,
    subcommands: {
      check: { effect: "read", builds: true, operands: ["read"], loads: [RUFF_FIXES],
        flags: spaced(`--no-fix --diff --statistics --show-files --show-settings --show-fixes -e,--exit-zero
          --unsafe-fixes --ignore-noqa -w,--watch --no-unsafe-fixes --exit-non-zero-on-fix --no-show-fixes --no-fix-only
          --show-source`),
        values: [...RUFF_VALUES, "--select", "--ignore", "--extend-select", "--extend-ignore", "--per-file-ignores",
          "--extend-per-file-ignores", "--fixable", "--unfixable", "--extend-fixable"],
        options: { "-o --output-file": OUTPUT,
          ...each<Option>(["--fix", "--fix-only", "--add-noqa"],
            { effect: "write", changes: { operands: ["both"] } }) } },
      format: { ...FORMATTER, values: [...RUFF_VALUES, "--range"], options: each(["--check", "--diff"], CHECKS) },
      ...each(["rule", "config", "linter", "version"], { ...READS, flags: ["--all"], values: ["--output-format"] }),
      help: READS, clean: WRITES, server: RUNS,
      analyze: { subcommands: { graph: { effect: "read", operands: ["read"], flags: ["--detect-string-imports"],
        values: ["--direction", "--target-version"] } } },
    },
    examples: { read: ["ruff version", "ruff check --no-cache .", "ruff -q rule F401 --output-format json"],
      write: ["ruff check --fix", "ruff format"],
      unknown: ["ruff check --config fix=true", "ruff check @args"] },
  },
  black: { ...FORMATTER,
    flags: ["-q --quiet", "-v --verbose", "--color", "--fast", "--preview", "-S --skip-string-normalization",
      "-C --skip-magic-trailing-comma", "--no-color", "--safe", "--pyi", "--ipynb", "--unstable", "--no-cache",
      "-x --skip-source-first-line"],
    values: ["-l --line-length", "-t --target-version", "--include", "--exclude", "--extend-exclude",
      "--force-exclude", "--stdin-filename", "--line-ranges", "-W --workers", "--required-version"],
    options: { ...each(["--check", "--diff"], CHECKS), "--config": INPUT },
    examples: { read: ["black --version"], write: ["black ."] } },
  isort: { ...FORMATTER, flags: spaced("-q,--quiet -v,--verbose --color --skip-gitignore,--gitignore --filter-files"),
    values: spaced(`--profile -l,--line-length -s,--skip --extend-skip --skip-glob -m,--multi-line -p,--project
      --python-version,--py`),
    options: each(["-c --check --check-only", "--diff --df", "--show-config", "--show-files"], CHECKS),
    examples: { read: ["isort --version"], write: ["isort ."] } },
  pyflakes: { effect: "read", operands: ["read"], examples: { read: ["pyflakes a.txt"] } },
  pycodestyle: { effect: "read", operands: ["read"], flags: ["--statistics", "--count", "--show-source", "--first",
      "--show-pep8", "-q --quiet", "-v --verbose"],
    values: ["--max-line-length", "--select", "--max-doc-length", "--format", "--ignore", "--exclude"],
    examples: { read: ["pycodestyle a.txt"] } },
  // It loads conftest.py even to print its help.
  "pytest py.test": { ...TESTS, builds: true, help: ["--version"], loads: PYTEST_LOADS,
    values: ["-k", "-m", "-n", "--tb", "--maxfail", "-W"], flags: ["-x --exitfirst"],
    options: { "-c": CODE, "-p": CODE, "--junitxml --junit-xml": OUTPUT, "--basetemp": { value: "remove-tree" } },
    examples: { run: ["pytest --collect-only", "pytest --help"] } },
  // These load plugins that the project's config names, or start its interpreter.
  ...runs(["mypy", "pyright", "basedpyright", "unittest"], building(TESTS)),
  ...runs(["sphinx-build"], building(RUNS)),
  ...runs(["pip-compile", "pip-sync", "virtualenv"], RUNS),
  ...runs(["pylint"], { ...TESTS, builds: true, help: ["--version"] }),
  ...runs(["flake8"], { ...TESTS, builds: true, help: ["--version"],
    loads: [through("run", ".flake8, setup.cfg, tox.ini", mentions("local-plugins"))] }),
  ...runs(["nox"], { ...RUNS, builds: anyTask, help: ["--version"] }),
  // It loads toxfile.py even to print its version.
  ...runs(["tox"], { ...RUNS, builds: (line) => !line.words.some((word) => /^(exec|e)$/.test(word)) && anyTask(line), help: [] }),
  ...runs(["pre-commit"], { ...RUNS, approval: 1, builds: verbs("run") }),
  ...runs(["mkdocs"], { ...RUNS, approval: 1, builds: verbs("build") }),
  ...runs(["coverage"], { ...RUNS, approval: 1,
    builds: ({ words }) => /^(report|html|xml|json|combine|run -m (pytest|unittest))( |$)/.test(words.join(" ")) }),
  ...runs(["jupyter"], { ...RUNS, approval: 1 }),
};

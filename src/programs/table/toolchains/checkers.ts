// Linters and formatters. One is a `read` only if its config is data that can load no code.

import type { Command, Family, Option } from "../../spec.js";
import { building } from "../builds.js";
import { IN_PLACE, INPUT, INSTALLS, strict } from "../common.js";
import { all, list, runs } from "../lists.js";

const checks = (flags: string, values: string, options: Record<string, Option> = {}): Command =>
  ({ ...strict("read", flags, values), operands: ["read"], options, builds: true });

export const CHECKERS: Family = {
  shellcheck: {
    ...checks("-x --external-sources, -a --check-sourced, --norc, --list-optional, -V --version",
      `-e --exclude, -i --include, -f --format, -s --shell, -S --severity, -o --enable, -P --source-path,
        -W --wiki-link-count`,
      { "--rcfile": INPUT, "-C --color": { value: "text", attached: true } }),
    examples: { read: ["shellcheck -s bash a.txt"] },
  },
  shfmt: {
    ...checks(`-l --list, -d --diff, -s --simplify, -mn --minify, -p --posix, -bn --binary-next-line, -ci --case-indent,
      -sr --space-redirects, -kp --keep-padding, -fn --func-next-line, -f --find, --to-json, --apply-ignore`,
    "-i --indent, -ln --language-dialect, --filename", { "-w --write": IN_PLACE }),
    style: "go", examples: { read: ["shfmt -d a.txt"], write: ["shfmt -i 2 -w a.sh"] },
  },
  hadolint: {
    ...checks("--no-fail, --no-color, -V --verbose, -v --version, --strict-labels",
      "-f --format, --ignore, --error, --warning, --info, --style, -t --failure-threshold, --trusted-registry",
      { "-c --config": INPUT }),
    examples: { read: ["hadolint a.txt"] },
  },
  yamllint: {
    ...checks("-s --strict, --no-warnings, --list-files, -v --version", "-f --format, -d --config-data",
      { "-c --config-file": INPUT }),
    examples: { read: ["yamllint data.yaml"] },
  },
  actionlint: {
    ...checks("-color, -no-color, -oneline, -verbose, -debug, -version", "-format, -ignore, -stdin-filename",
      { "-config-file": INPUT, ...all<Option>("-shellcheck, -pyflakes", { value: "script" }) }),
    style: "go", examples: { read: ["actionlint data.yaml"] },
  },
  "clang-format": {
    ...checks("-n --dry-run, --Werror, --sort-includes, --dump-config, --verbose, --output-replacements-xml",
      "--style, --fallback-style, --lines, --offset, --length, --ferror-limit, --assume-filename", { "-i": IN_PLACE }),
    style: "go", responseFiles: true,
    examples: { read: ["clang-format -n src/main.c"], write: ["clang-format -i a.c"] },
  },
  stylua: {
    ...checks("-v --verbose, -a --allow-hidden, -s --search-parent-directories, --respect-ignores, --verify",
      "--indent-type, --indent-width, --column-width, --quote-style, --color, --output-format, --syntax, -g --glob", {
      "-f --config-path": INPUT,
      "-c --check": { instead: "read", changes: { operands: ["read"] } },
    }),
    effect: "write", operands: ["both"], examples: { read: ["stylua --check a.txt"], write: ["stylua ."] },
  },
  // These can load code that the project or its config names.
  ...runs(list("markdownlint, clang-tidy, swiftlint, phpunit, luacheck"), building(INSTALLS)),
  // These do so for their version too, and PHPStan even for its help.
  ...runs(list("markdownlint-cli2, tflint"), { ...INSTALLS, builds: ({ words }) => !words.includes("--init"), help: ["--help"] }),
  ...runs(list("phpstan"), { ...INSTALLS, builds: true, help: [] }),
};

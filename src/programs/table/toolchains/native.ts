// Compilers and build systems for C, C++ and Swift.

import type { Command, Family, Option } from "../../spec.js";
import { anyTask, building, ownProgram, verbs } from "../builds.js";
import { RUNS, strict } from "../common.js";
import { all, byName, list } from "../lists.js";
import { through } from "../loads.js";

const compiler = (name: string): Command => ({
  ...RUNS, builds: true, style: "words", responseFiles: true, operands: ["maybe-read"],
  options: { "-o": { value: "write" }, "-include": { value: "read" } },
  help: list(`--help, --version, -v, -dumpversion, -dumpfullversion, -dumpmachine, -print-search-dirs, -dumpspecs,
    -print-libgcc-file-name, -print-multiarch, -print-multi-lib, -print-sysroot, -print-resource-dir, -print-targets,
    -print-target-triple, --target-help, -version`),
  examples: { read: [`${name} --version`], "write+run": [`${name} -o a a.c`] },
});

export const NATIVE: Family = {
  ...byName(list("gcc, g++, cc, c++, clang, clang++, swiftc"), compiler),
  // `-E` runs any command, and `-P` any script.
  cmake: { ...RUNS, builds: (line) => !line.words.some((word) => /^-[EP]/.test(word)) && anyTask({
    ...line, words: line.words.filter((word) => !/^(-D|Release$)/.test(word)) }),
    style: "words", help: list(`-h, --help, --version, -version, --help-full, --help-command-list,
    --help-module-list, --help-variable-list, --help-property-list, --help-policy-list, --help-manual-list`),
    examples: { run: ["cmake --build build"] } },
  meson: { ...RUNS, builds: verbs("setup", "compile", "test", "configure"),
    approval: 1, help: list("-h, --help, -v, --version"), examples: { run: ["meson setup build"] } },
  zig: {
    subcommands: {
      ...all("version, env, targets, zen, help", strict("read")),
      // It runs build.zig to list the project's own options.
      build: { ...RUNS, help: [], builds: anyTask }, ...all("test, build-exe, build-lib, cc", building(RUNS)),
      run: building(RUNS, ownProgram), fetch: RUNS,
      fmt: { effect: "write", builds: true, operands: ["both"],
        options: { "--check": { instead: "read", changes: { operands: ["read"] } } } },
    },
    examples: { run: ["zig build test"], write: ["zig fmt src"] },
  },
  // A dashboard or a script may submit the results.
  ctest: { ...RUNS, builds: ({ words }) => !words.some((word) => /^(-[DMST]|--(dashboard|script|test-action))/.test(word)),
    examples: { run: ["ctest"] } },
  ninja: { ...RUNS, builds: anyTask,
    approval: 1, options: { "-C": { value: "directory" } }, examples: { run: ["ninja -C build"] } },
  "pkg-config pkgconf": {
    ...strict("read", `--cflags, --libs, --modversion, --exists, --list-all, --static, --cflags-only-I, --libs-only-l,
      --libs-only-L, --libs-only-other, --cflags-only-other, --list-package-names, --path, --validate, --short-errors,
      --print-requires, --print-requires-private, --print-provides, --print-variables, --print-errors, --shared,
      --silence-errors, --errors-to-stdout, --uninstalled, --define-prefix, --keep-system-cflags, --keep-system-libs,
      --dont-define-prefix, --env-only, --pure, --msvc-syntax, --about`,
    "--variable, --atleast-version, --exact-version, --max-version, --define-variable, --atleast-pkgconfig-version"),
    examples: { read: ["pkg-config --list-all"] },
  },
  // Even a query loads the workspace's rules, which can fetch and run.
  "bazel bazelisk": { ...RUNS, builds: verbs("build", "test", "coverage", "query", "cquery"),
    // A label such as `//...` or `//a:b` is no path.
    operands: [(name) => (/^@?\w*\/\/([\w/-]*\.\.\.|[\w/-]*:[\w*-]+)$/.test(name) ? undefined : { files: [{ name, use: "guess" }] })],
    approval: 1, help: ["--version"], variables: /^(BAZELISK_|USE_BAZEL_)/,
    loads: [through("run", "tools/bazel*, .bazeliskrc"), through("run", ".bazelversion", /[/\\]/)],
    examples: { run: ["bazel query //..."] } },
  swift: { ...RUNS, builds: verbs("build", "test", "format"), approval: 1, examples: { run: ["swift build"] } },
  xcodebuild: { ...RUNS, builds: ({ words }) => !words.some((word) => /^(install|-(export|allowProv|download|runFirst|license))/.test(word)),
    style: "words", help: list("-help, -version, -showsdks"),
    examples: { run: ["xcodebuild test"] } },
  xcrun: {
    role: "runner", style: "go", optionsFirst: true, operands: ["command"], values: list("--sdk, --toolchain"),
    options: {
      "-f --find": { instead: "read", changes: { operands: ["text"] } },
      ...all<Option>("--show-sdk-path, --show-sdk-version, --show-sdk-platform-path, --show-sdk-build-version", {
        instead: "read", changes: { operands: [() => ({ effect: "unknown" })] },
      }),
    },
    examples: { read: ["xcrun --show-sdk-path"], unknown: ["xcrun --show-sdk-path rm a"] },
  },
};

// Rust. Whatever compiles a crate also runs its build script and its macros.

import type { Command, Family, Option } from "../../spec.js";
import { anyTask, building, verbs } from "../builds.js";
import { INSTALLS, optionNames, PUBLISHES, RUNS, strict, WHEN_PUBLISHING } from "../common.js";
import { all, list } from "../lists.js";
import { SQLX } from "../migrations.js";
import { CARGO_LOADS, RUST_TOOLCHAIN } from "./loads.js";

const help = list("-h, --help, -V, --version");
const MANIFEST: Record<string, Option> = { "--manifest-path": { value: "read" } };
/** Such a value may be left out, so cargo does not take an option for it. */
const OPTIONAL: Option = { value: "text", takesNext: /^[^-]/ };
const query = (flags: string, values: string, optional = "-p --package"): Command => ({
  ...strict("read", `--workspace, --all-features, --no-default-features, ${flags}`, `-F --features, ${values}`),
  options: { ...MANIFEST, ...all<Option>(optional, OPTIONAL) },
});
/** A toolchain may be given by its path, and then it is any program. */
const TOOLCHAIN: Option = { value: (name) => (/[/\\]/.test(name) ? { effect: "unknown" } : undefined) };
const CARGO_OPTIONS: Command = {
  flags: list("-q --quiet, -v --verbose, --locked, --offline, --frozen, -V --version, --list"),
  values: list("--color, --explain"),
  options: { ...all<Option>("--config, -Z", { value: "maybe-read", effect: "unknown" }), "-C": { value: "directory" },
    "+": TOOLCHAIN },
};
const BUILDS: Command = {
  ...INSTALLS, flags: list("-r --release, -f --force"), options: { ...MANIFEST, "--target-dir": { value: "write" } },
  values: list("-p --package, -F --features, --bin, --example, --test, --target, --profile, -j --jobs"),
};
const MANAGES: Command = {
  subcommands: { list: strict("read", "--installed, -v --verbose, -q --quiet", "--toolchain"),
    ...all("add install, remove uninstall, link, set, unset", RUNS) },
};

/** With `=` after it, rustc writes the answer to a file. */
const ONLY_PRINTED = /^(sysroot|cfg|host-tuple|target-[a-z]+|(code|relocation|tls)-models)$/;

export const RUST: Family = {
  cargo: {
    needsHost: WHEN_PUBLISHING,
    // Before no subcommand these only print. After one they may be the arguments of a program that it runs.
    ...CARGO_OPTIONS, effect: "read", help, sharesOptions: true, ahead: optionNames(CARGO_OPTIONS), loads: CARGO_LOADS,
    variables: /^(RUST(C.*|FMT|FLAGS)|RUSTUP_(HOME|TOOLCHAIN)|CARGO_(HOME|BUILD_.*|ALIAS_.*|TARGET_.*|REGISTR.*))$/,
    subcommands: {
      ...all("version, help", strict("read")),
      report: { subcommands: { "future-incompatibilities": strict("read", undefined, "--id") } },
      tree: query("-d --duplicates, --no-dedupe, --all, --all-targets",
        "-e --edges, --depth, --prefix, -f --format, --prune, --charset, --exclude",
        "-p --package, -i --invert, --target"),
      metadata: query("--no-deps", "--format-version, --filter-platform"),
      ...all("pkgid, locate-project, read-manifest, verify-project", query("--all", "--message-format")),
      ...all("search, info", strict("remote-read", undefined, "--limit, --registry")),
      owner: { ...PUBLISHES, options: { "-l --list": { instead: "remote-read" },
        ...all<Option>("-a --add, -r --remove", { value: "text", effect: "remote-write" }) } },
      clean: { effect: "write", flags: list("-r --release, --doc, --workspace"),
        values: list("-p --package, --target, --profile"),
        options: { ...MANIFEST, "-n --dry-run": { instead: "read" }, "--target-dir": { value: "remove-tree" } } },
      update: { effect: "write", flags: list("-w --workspace, --recursive"), values: list("-p --package, --precise"),
        options: { ...MANIFEST, "-n --dry-run": { instead: "remote-read" } } },
      ...all("build b, check c, test t, bench, doc d, fix, rustc, rustdoc, expand", building(BUILDS)),
      ...all("miri, llvm-cov, tarpaulin, udeps, deny", building(BUILDS)), "run r": building(BUILDS, anyTask),
      nextest: building(BUILDS, verbs("run", "r", "list")), ...all("package, uninstall, watch, audit, outdated", BUILDS),
      sqlx: { ...RUNS, refine: SQLX },
      clippy: { ...BUILDS, builds: true, options: { ...BUILDS.options, "-V --version": { instead: "read" } } },
      install: { effect: "run", flags: list("-f --force"), values: list("--version, --path"),
        options: { "--list": { instead: "read" }, "--git": { value: "url" } } },
      fmt: {
        builds: true, effect: "write", flags: ["--all"], values: ["-p --package", "--message-format"],
        options: { ...MANIFEST, ...all<Option>("--check, --version", { instead: "read" }) },
        afterDashes(word) {
          if (word === "--check") return { instead: "read" };
          return /^(-l|-q|-v|--files-with-diff|--(color|edition)=\w+)$/.test(word) ? undefined : { effect: "unknown" };
        },
      },
      ...all("add, remove rm, new, init, fetch, vendor, generate-lockfile, login, logout", { effect: "write" }),
      ...all("publish, yank", { ...PUBLISHES, effect: ["run", "remote-write"] }),
    },
    examples: {
      read: ["cargo --version", "cargo fmt --all -- --check", "cargo tree -d", "cargo --offline tree -i a --depth 1"],
      write: ["cargo fmt"], run: ["cargo +nightly test", "cargo run a --explain b"],
      unknown: ["cargo tree --config a=b", "cargo tree -i --config=a"],
    },
  },
  rustup: {
    help, flags: list("-v --verbose, -q --quiet"), options: { "+": TOOLCHAIN }, loads: [RUST_TOOLCHAIN],
    variables: /^RUSTUP_/,
    subcommands: {
      ...all("help, completions", strict("read")),
      show: strict("read", "-v --verbose"), which: strict("read", undefined, "--toolchain"),
      check: strict("remote-read", "--no-self-update"),
      ...all("toolchain, target, component, override", MANAGES),
      ...all("update, install, uninstall, self, set, doc", RUNS),
      default: { effect: "read", operands: [() => ({ effect: "run" })] },
      run: { role: "runner", optionsFirst: true, flags: ["--install"], first: "text", operands: ["command"] },
    },
    examples: { read: ["rustup toolchain list"], run: ["rustup default nightly"] },
  },
  rustc: {
    help: [...help, "-vV"], effect: "run", builds: true, values: list("--target, --edition"), flags: ["-v --verbose"],
    loads: [RUST_TOOLCHAIN], responseFiles: true, variables: /^RUSTUP_/,
    options: { "-o": { value: "write" }, "--explain": { value: "text", instead: "read" }, "+": TOOLCHAIN,
      "-V --version": { instead: "read" },
      "--print": { value: (what) => (ONLY_PRINTED.test(what) ? { instead: "read" } : { effect: "run" }) } },
    refine: ({ operands }) => (operands.length > 0 ? { effect: "run" } : undefined),
    examples: { read: ["rustc --print sysroot", "rustc -Vv"], run: ["rustc a.rs", "rustc --print cfg --print cfg=a"] },
  },
  rustfmt: {
    help, builds: true, effect: "write", operands: ["both"], values: list("--edition, --style-edition, --color"),
    flags: list("-l --files-with-diff, -q --quiet, -v --verbose"), loads: [RUST_TOOLCHAIN], variables: /^RUSTUP_/,
    options: { "--check": { instead: "read", changes: { operands: ["read"] } }, "--config-path": { value: "read" } },
    examples: { read: ["rustfmt --check a.txt"], write: ["rustfmt a.rs"] },
  },
};

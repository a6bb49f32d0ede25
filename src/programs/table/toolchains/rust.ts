// Rust. Whatever compiles a crate also runs its build script and its macros.
import type { Command, Family, Option } from "../../spec.js";
import { INSTALLS, PUBLISHES, RUNS, strict } from "../common.js";
import { all, list } from "../lists.js";

const help = list("-h, --help, -V, --version");
const MANIFEST: Record<string, Option> = { "--manifest-path": { value: "read" } };
const query = (flags: string, values: string): Command => ({
  ...strict("read", `--workspace, --all-features, --no-default-features, ${flags}`, `-p --package, -F --features, ${values}`),
  options: MANIFEST,
});
const BUILDS: Command = {
  ...INSTALLS, flags: list("-r --release, -f --force"), options: { ...MANIFEST, "--target-dir": { value: "write" } },
  values: list("-p --package, -F --features, --bin, --example, --test, --target, --profile, -j --jobs"),
};
const MANAGES: Command = {
  subcommands: { list: strict("read", "--installed, -v --verbose, -q --quiet", "--toolchain"),
    ...all("add install, remove uninstall, link, set, unset", RUNS) },
};

export const RUST: Family = {
  cargo: {
    // Before no subcommand these only print. After one they may be the arguments of a program that it runs.
    effect: "read", help, sharesOptions: true, values: list("--color, --explain"),
    flags: list("-q --quiet, -v --verbose, --locked, --offline, --frozen, -V --version, --list"),
    variables: /^(RUSTC.*|RUSTFMT|RUSTFLAGS|RUSTUP_(HOME|TOOLCHAIN)|CARGO_(HOME|BUILD_.*|ALIAS_.*|TARGET_.*|REGISTR.*))$/,
    options: {
      ...all<Option>("--config, -Z", { value: "peek", effect: "unknown" }), "-C": { value: "directory" },
      // A toolchain may be given by its path, and then it is any program.
      "+": { value: (name) => (name.includes("/") ? { effect: "unknown" } : undefined) },
    },
    subcommands: {
      ...all("version, help", strict("read")), report: { subcommands: { "future-incompatibilities": strict("read", undefined, "--id") } },
      tree: query("-d --duplicates, --no-dedupe, --all, --all-targets",
        "-i --invert, -e --edges, --depth, --prefix, -f --format, --target, --prune, --charset, --exclude"),
      metadata: query("--no-deps", "--format-version, --filter-platform"),
      ...all("pkgid, locate-project, read-manifest, verify-project", query("--all", "--message-format")),
      ...all("search, info", strict("remote-read", undefined, "--limit, --registry")),
      owner: { ...PUBLISHES, options: { "-l --list": { instead: "remote-read" },
        ...all<Option>("-a --add, -r --remove", { value: "text", effect: "remote-write" }) } },
      clean: { effect: "write", flags: list("-r --release, --doc"), values: list("-p --package, --target, --profile"),
        options: { ...MANIFEST, "-n --dry-run": { instead: "read" }, "--target-dir": { value: "remove-tree" } } },
      update: { effect: "write", flags: list("-w --workspace, --recursive"), values: list("-p --package, --precise"),
        options: { ...MANIFEST, "-n --dry-run": { instead: "remote-read" } } },
      ...all("build b, check c, test t, run r, bench, clippy, doc d, fix, rustc, nextest, package, uninstall", BUILDS),
      ...all("rustdoc, expand, miri, watch, llvm-cov, tarpaulin, udeps, deny, audit, outdated", BUILDS),
      install: { effect: "run", flags: list("-f --force"), values: list("--version, --path"),
        options: { "--list": { instead: "read" }, "--git": { value: "url" } } },
      fmt: {
        effect: "write", flags: ["--all"], values: ["-p --package"],
        options: { ...MANIFEST, ...all<Option>("--check, --version", { instead: "read" }) },
        afterDashes: (word) => (word === "--check" ? { instead: "read" } : { effect: "unknown" }),
      },
      ...all("add, remove rm, new, init, fetch, vendor, generate-lockfile, login, logout", { effect: "write" }),
      ...all("publish, yank", { ...PUBLISHES, effect: ["run", "remote-write"] }),
    },
    examples: {
      read: ["cargo --version", "cargo fmt --all -- --check", "cargo tree -d"], write: ["cargo fmt"],
      run: ["cargo +nightly test", "cargo run a --explain b"], unknown: ["cargo tree --config a=b"],
    },
  },
  rustup: {
    help, flags: list("-v --verbose, -q --quiet"),
    options: { "+": { value: (name) => (name.includes("/") ? { effect: "unknown" } : undefined) } },
    subcommands: {
      ...all("help, completions", strict("read")),
      show: strict("read", "-v --verbose"), which: strict("read", undefined, "--toolchain"), check: strict("remote-read"),
      ...all("toolchain, target, component, override", MANAGES),
      ...all("update, install, uninstall, self, set, doc", RUNS),
      default: { effect: "read", operands: [() => ({ effect: "run" })] },
      run: { role: "runner", optionsFirst: true, flags: ["--install"], first: "text", operands: ["command"] },
    },
    examples: { read: ["rustup toolchain list"], run: ["rustup default nightly"] },
  },
  rustc: {
    help: [...help, "-vV"], effect: "run", values: list("--target, --edition"), flags: ["-v --verbose"],
    options: { "-o": { value: "write" }, "--explain": { value: "text", instead: "read" },
      "-V --version": { instead: "read" },
      "--print": { value: (what) => (/^(sysroot|cfg|host-tuple|target-[a-z]+|(code|relocation|tls)-models)$/.test(what) ? { instead: "read" } : undefined) } },
    refine: ({ operands }) => (operands.length > 0 ? { effect: "run" } : undefined),
    examples: { read: ["rustc --print sysroot"], run: ["rustc a.rs"] },
  },
  rustfmt: {
    help, effect: "write", operands: ["both"], values: list("--edition, --style-edition, --color"),
    flags: list("-l --files-with-diff, -q --quiet, -v --verbose"),
    options: { "--check": { instead: "read", changes: { operands: ["read"] } }, "--config-path": { value: "read" } },
    examples: { read: ["rustfmt --check a.txt"], write: ["rustfmt a.rs"] },
  },
};

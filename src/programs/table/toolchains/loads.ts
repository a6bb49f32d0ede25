// The files of a project through which the other toolchains run code.

import type { Loaded } from "../../spec.js";
import { mentions, plainText, setsKey, through, when } from "../loads.js";

/** A toolchain that is given by its path is any program. The older form of the file holds only a name or a path. */
export const RUST_TOOLCHAIN = through("run", "rust-toolchain.toml, rust-toolchain", (text) =>
  text.includes("=") ? setsKey("path")(text) || setsKey("channel", "[\"'][^#=]*[/\\\\]")(text) : /[/\\]/.test(text));

const CARGO_CONFIG = ".cargo/config.toml, .cargo/config";
const namesProgram = setsKey(`rustc, rustc(-workspace)?-wrapper, include, (global-)?credential-providers?,
  LD_\\w+, DYLD_\\w+, PATH, RUSTC\\w*, RUSTUP_\\w+`);
/** Cargo hands these flags to rustc when it only asks about the target. Most are harmless there. */
const FLAG_THAT_ACTS = /-Z|@|--(print|sysroot|emit)|llvm-|codegen-backend/;
const flagsAct = (text: string): boolean => mentions("rustflags")(text) && FLAG_THAT_ACTS.test(plainText(text));

export const CARGO_LOADS: Loaded[] = [
  RUST_TOOLCHAIN,
  ...when(({ has, subcommands: [name = "help"] }) => name !== "help" && name !== "version" && !has("--help"),
    through("run", CARGO_CONFIG, (text) => namesProgram(text) || flagsAct(text))),
  // An alias takes the place of a subcommand that is a program of its own, such as `fmt`, and of `b`, `t` and their
  // kin.
  { effect: "run", find: (project, line) => {
    const [name = ""] = line.subcommands;
    const names = `${name}, ${name === "remove" ? "rm" : name[0]}`;
    const hasAlias = (text: string): boolean => setsKey("alias")(text) && setsKey(names)(text);
    return /^[a-z-]+$/.test(name) ? through("run", CARGO_CONFIG, hasAlias).find(project, line) : undefined;
  } },
];

/** Go downloads an official toolchain and checks it. It looks for a name with any other ending among the programs. */
export const GO_TOOLCHAIN =
  through("run", "go.mod, go.work", /^[ \t]*toolchain\b(?!\s*(default|go[\d.]+((rc|beta)\d+)?)(\s|$))/m);

const HARMLESS_FOR_MAVEN = new RegExp(`^(${[
  "-X(m[sx]|ss)\\d+[kmg]?", "-XX:(\\+(Use\\w+GC|TieredCompilation)|(TieredStopAtLevel|Max\\w+)=[\\d.]+[kmg]?)",
  "--add-(opens|exports)(=.*)?", "[\\w./]+=ALL-UNNAMED", "-[BUVeq]", "-ntp", "(-T)?[\\d.]+C?", "-T",
  "--(batch-mode|no-transfer-progress|show-version|errors|fail-at-end|strict-checksums|threads(=.*)?)",
  "-D(file\\.encoding|java\\.awt\\.headless|user\\.(language|country|timezone))=[\\w./-]*",
  "-D(revision|changelist|sha1|skip\\w+)(=[\\w.-]*)?",
].join("|")})$`, "i");

/** Java has too many options that load code for a list of them, so only those that are known to be harmless pass. */
export const MAVEN_LOADS: Loaded[] = [
  through("run", ".mvn/extensions.xml, .mvn/maven*.properties"),
  through("run", ".mvn/jvm.config, .mvn/maven.config",
    (text) => (text.match(/\S+/g) ?? []).some((word) => !HARMLESS_FOR_MAVEN.test(word))),
];

/** Composer starts the plugins that are installed, and these scripts, before any command. */
export const COMPOSER_LOADS: Loaded[] = [
  ...when(({ has }) => !has("--no-plugins"),
    through("run", "composer.json", (text) => /"allow-plugins"\s*:\s*(true|\{[^}]*true)/.test(plainText(text))),
    through("run", "vendor/composer/installed.json", /"type"\s*:\s*"composer-(plugin|installer)"/)),
  ...when(({ has }) => !has("--no-scripts"),
    through("run", "composer.json",
      (text) => /"(init|command|pre-command-run|pre-file-download)"\s*:/.test(plainText(text)))),
];

export const DOTNET_LOADS: Loaded[] = [
  // These are the folders from which it takes the SDK itself.
  through("run", "global.json", mentions("paths")),
  // It evaluates the project, to tell which templates fit.
  ...when(({ subcommands }) => subcommands[0] === "new", through("run", "*.*proj")),
];

// The programs that suites need, and what becomes of a suite when one is absent.
import { existsSync } from "node:fs";
import { describe, test } from "vitest";
import { findPiNode } from "./pi-node.js";
import { which } from "./which.js";

const debian = (pkg: string, ...names: string[]) => ({ find: () => which(...names), hint: `apt-get install ${pkg}` });

/** A library, which is known by a file of its package. `program` is the one that can load it. */
const library = (pkg: string, file: string, program = file) => ({
  find: () => (existsSync(file) ? program : undefined),
  hint: `apt-get install ${pkg}`,
});

/** Where Debian keeps its Java libraries. */
export const MAVEN_REPOSITORY = "/usr/share/maven-repo";

const mavenPlugin = (name: string) =>
  library(`libmaven-${name}-plugin-java`, `${MAVEN_REPOSITORY}/org/apache/maven/plugins/maven-${name}-plugin`);

const PROGRAMS = {
  node22: { find: findPiNode, hint: "use Node 22.19 or later, point PI_NODE at one, or install micromamba" },
  bash: debian("bash", "bash"),
  chromium: {
    find: () => process.env.CHROMIUM || which("chromium", "chromium-browser"),
    hint: "apt-get install chromium, or point CHROMIUM at one",
  },
  headlessShell: debian("chromium-headless-shell", "chromium-headless-shell"),
  firefox: {
    find: () => process.env.FIREFOX || which("firefox-esr", "firefox"),
    hint: "apt-get install firefox-esr, or point FIREFOX at one",
  },
  bwrap: debian("bubblewrap", "bwrap"),
  socat: debian("socat", "socat"),
  pgrep: debian("procps", "pgrep"),
  strace: debian("strace", "strace"),
  tmux: debian("tmux", "tmux"),
  script: debian("bsdutils", "script"),
  setpriv: debian("util-linux", "setpriv"),
  unshare: debian("util-linux", "unshare"),
  ip: debian("iproute2", "ip"),
  curl: debian("curl", "curl"),
  git: debian("git", "git"),
  sshKeygen: debian("openssh-client", "ssh-keygen"),
  gcc: debian("gcc libc6-dev", "gcc"),
  sed: {
    find: () => which("gsed") ?? (process.platform === "linux" ? which("sed") : undefined),
    hint: "install GNU sed",
  },
  make: debian("make", "make"),
  python: debian("python3-venv", "python3"),
  dotenv: library("python3-dotenv", "/usr/lib/python3/dist-packages/dotenv", "/usr/bin/python3"),
  java: debian("default-jdk-headless", "java"),
  // The compiler plugin names its list of versions, though Debian's package does not depend on it.
  junit: library("junit5", `${MAVEN_REPOSITORY}/org/junit/junit-bom`),
  maven: debian("maven", "mvn"),
  mavenCompiler: mavenPlugin("compiler"),
  mavenResources: mavenPlugin("resources"),
  wine: debian("wine wine64", "wineserver"),
  mingw: debian("gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev", "x86_64-w64-mingw32-gcc"),
  micromamba: { find: () => which("micromamba"), hint: "put conda-forge's build on PATH" },
  pwsh: { find: () => which("pwsh"), hint: "install micromamba, with which `npm run test:reads` gets it" },
  rg: debian("ripgrep", "rg"),
  // With fd 8.6 (Debian 12), Pi's find works only below a folder that holds `.git`.
  fd: debian("fd-find", "fd", "fdfind"),
};

export type Program = keyof typeof PROGRAMS;

const found = new Map<Program, string | undefined>();

function find(program: Program): string | undefined {
  if (!found.has(program)) found.set(program, PROGRAMS[program].find());
  return found.get(program);
}

export const hasProgram = (program: Program): boolean => find(program) !== undefined;

const howToGet = (program: Program) => `${program} (${PROGRAMS[program].hint})`;

/** A program's absolute path. Throws if it is absent, so call it in a test: a skipped suite's body still runs. */
export function programPath(program: Program): string {
  const path = find(program);
  if (!path) throw new Error(`Needs ${howToGet(program)}`);
  return path;
}

/** A suite that needs these programs. Without one it is skipped, or under `CI` it fails. */
export function describeWith(programs: readonly Program[], name: string, body: () => void): void {
  const missing = programs.filter((program) => !find(program));
  const needs = `needs ${missing.map(howToGet).join(" and ")}`;
  if (missing.length === 0) {
    describe(name, body);
  } else if (process.env.CI) {
    test(name, () => {
      throw new Error(`This suite ${needs}`);
    });
  } else {
    // Not console, whose output vitest wraps in further lines.
    process.stderr.write(`Skipped "${name}": ${needs}\n`);
    describe.skip(name, body);
  }
}

/** A suite that starts the real Pi. */
export function describePi(name: string, body: () => void): void {
  describeWith(["node22", "bash"], name, body);
}

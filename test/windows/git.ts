// Git for Windows Node to start: git's own Windows port, compiled once from Debian's source package.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "../support/root.js";

export const GIT = join(ROOT, ".cache", "git-windows", "git.exe");

const TOOL = "x86_64-w64-mingw32";

/** Git's Makefile takes the machine for MSYS2. One file with no network code is enough, and quick to compile. */
const SETTINGS = [
  ...["uname_S=MINGW", "uname_M=x86_64", "uname_O=Msys", "uname_R=2.0", "MSYSTEM=MINGW64"],
  ...[`CC=${TOOL}-gcc`, `AR=${TOOL}-ar`, `RC=${TOOL}-windres -O coff`, "CFLAGS=-O0 -w", "LDFLAGS=-static"],
  ...["NO_OPENSSL=1", "NO_CURL=1", "NO_EXPAT=1", "NO_GETTEXT=1", "NO_ICONV=1", "USE_LIBPCRE=", "USE_GETTEXT_SCHEME="],
];

export function buildGit(): void {
  if (existsSync(GIT)) return;
  process.stderr.write(`Compiling git for Windows into ${dirname(GIT)}\n`);
  mkdirSync(dirname(GIT), { recursive: true });
  const draft = mkdtempSync(join(dirname(GIT), "draft-"));
  const run = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { cwd: draft, encoding: "utf8", stdio: "pipe", timeout: 1_500_000 });
  try {
    // Apt gets lists of its own, so that it needs no root and changes nothing on the machine.
    const format = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)";
    const sources = run("apt-get", "indextargets", "--format", format, "Origin: Debian", "Component: main");
    writeFileSync(join(draft, "sources.list"), [...new Set(sources.split("\n"))].join("\n"));
    for (const folder of ["lists/partial", "parts"]) mkdirSync(join(draft, folder), { recursive: true });
    const places = {
      "Etc::SourceList": "sources.list",
      "Etc::SourceParts": "parts",
      "State::Lists": "lists",
      Cache: ".",
    };
    const options = Object.entries(places).flatMap(([key, name]) => ["-o", `Dir::${key}=${join(draft, name)}`]);
    run("apt-get", ...options, "update");
    run("apt-get", ...options, "source", "--download-only", "git");
    const archive = readdirSync(draft).filter((name) => /\.orig\.tar\.\w+$/.test(name));
    run("tar", "--strip-components=1", "-xf", ...archive);
    // Linux minds the case in which git names these headers.
    for (const name of ["NTSecAPI.h", "Psapi.h", "tlHelp32.h"])
      writeFileSync(join(draft, name), `#include <${name.toLowerCase()}>\n`);
    run("make", `-j${availableParallelism()}`, ...SETTINGS, "git.exe");
    renameSync(join(draft, "git.exe"), GIT);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

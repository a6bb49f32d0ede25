// Runs a command in a scratch project, and watches what it does.
// The project, its home and a private /tmp can be written to. All else is read-only, and there is no network.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { ROOT } from "../support/root.js";
import { which } from "../support/which.js";

const FILES = {
  "a.txt": "one\ntwo\nthree\n",
  "b.txt": "one\n2\nthree\n",
  "data.json": '{"name": "a", "items": [1, 2]}\n',
  "data.yaml": "name: a\n",
  "data.csv": "a,b\n1,2\n",
  "src/main.c": "int main(void) { return 0; }\n",
  // The project's own code, which leaves a mark if a tool runs it.
  "package.json": '{"name": "a", "version": "1.0.0", "scripts": {"test": "touch RAN"}}\n',
  Makefile: "$(shell touch RAN)\nall:\n",
  justfile: "mark := `touch RAN`\n\nall:\n",
  ".envrc": "touch RAN\n",
  Gemfile: 'File.write("RAN", "")\n',
  Rakefile: 'File.write("RAN", "")\n',
  "setup.py": 'open("RAN", "w")\n',
  "conftest.py": 'open("RAN", "w")\n',
  "Cargo.toml": '[package]\nname = "a"\nversion = "1.0.0"\n',
  "src/lib.rs": "pub fn a() {}\n",
  "build.rs": 'fn main() {\n    std::fs::write("RAN", "").unwrap();\n}\n',
  "settings.gradle": 'file("RAN").createNewFile()\n',
};

/** A project in use has its lock file. Outside a repository of its own, a version control program does nothing. */
const SET_UP = [
  "cargo generate-lockfile --offline",
  "git init -q -b main",
  "git add .",
  "git -c user.name=a -c user.email=a@example.com commit -qm First",
  "hg init",
  "hg commit -A -u a -m First a.txt",
  "jj git init --git-repo .",
];

const SHELLS = { bash: ["bash", "-c"], powershell: ["pwsh", "-NoProfile", "-NonInteractive", "-Command"] };

/** With no network, looking for updates and sending usage figures would only make a program wait. */
const OFFLINE = {
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GOPROXY: "off",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
};

const READ_ONLY = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/run"];
const ISOLATED = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"];
const TRACED = ["strace", "-f", "-qq", "--seccomp-bpf", "-z", "-e", "trace=execve", "-e", "signal=none", "-o"];

/** Every file with its contents. Git's index caches the files' times, and a read may refresh that. */
function contentsOf(directory) {
  const names = readdirSync(directory, { recursive: true }).filter((name) => name !== join(".git", "index"));
  return Object.fromEntries(
    names.map((name) => {
      const stats = lstatSync(join(directory, name));
      return [name, `${stats.mode} ${stats.isFile() ? readFileSync(join(directory, name), "base64") : ""}`];
    }),
  );
}

export function createWatch() {
  const root = mkdtempSync(join(tmpdir(), "pi-permit-reads-"));
  const at = (name) => join(root, name);
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(at(`model/${name}`)), { recursive: true });
    writeFileSync(at(`model/${name}`), text);
  }
  mkdirSync(at("home"));
  const env = {
    ...OFFLINE,
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    HOME: at("home"),
    // Java does not take its home from HOME, and rustup's toolchains are in the real one.
    GRADLE_USER_HOME: at("home/.gradle"),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  };
  for (const [program, ...args] of SET_UP.map((line) => line.split(" ")))
    if (which(program)) execFileSync(program, args, { cwd: at("model"), env, stdio: "pipe" });
  cpSync(at("model"), at("work"), { recursive: true });

  /** What the command changed in the project, the programs that it started, and how it ended. */
  function run(command, tool = "bash") {
    // The checkout holds the installed programs, and may itself be in /tmp.
    const mounts = [...READ_ONLY, "--ro-bind", ROOT, ROOT, "--bind", root, root];
    rmSync(at("trace"), { force: true });
    const { error, status, stdout, stderr } = spawnSync(
      "bwrap",
      [...mounts, ...ISOLATED, "--chdir", at("work"), ...TRACED, at("trace"), ...SHELLS[tool], command],
      {
        env,
        stdio: ["ignore", "pipe", "pipe"],
        maxBuffer: 64 * 2 ** 20,
        encoding: "utf8",
        timeout: 100_000,
        killSignal: "SIGKILL",
      },
    );
    if (error) throw new Error(`Could not run ${command}`, { cause: error });
    const started = [...readFileSync(at("trace"), "utf8").matchAll(/execve\("([^"]*)"/g)].map(([, path]) => path);
    const [before, after] = [contentsOf(at("model")), contentsOf(at("work"))];
    const changed = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
      (name) => before[name] !== after[name],
    );
    if (changed.length > 0) {
      rmSync(at("work"), { recursive: true });
      cpSync(at("model"), at("work"), { recursive: true });
    }
    return { changed, started: started.slice(1).map((path) => basename(path)), status, output: stderr + stdout };
  }

  return { run, dispose: () => rmSync(root, { recursive: true, force: true }) };
}

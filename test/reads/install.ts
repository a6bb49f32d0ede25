// Installs the programs whose reads are run, from conda-forge into `.cache`. Debian's are listed in `.ci/run`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "../support/root.js";
import { which } from "../support/which.js";

const INSTALLED = join(ROOT, ".cache", "programs");

/**
 * Each package with a program that it brings. The groups are installed apart, because packages that were built against
 * different releases of one library cannot share a folder.
 */
export const PACKAGES = {
  files: {
    "7zip": "7z",
    bat: "bat",
    "brotli-bin": "brotli",
    "fd-find": "fd",
    fzf: "fzf",
    "go-yq": "yq",
    jq: "jq",
    libxml2: "xmllint",
    lsdeluxe: "lsd",
    numactl: "numactl",
    pigz: "pigz",
    rsync: "rsync",
    sd: "sd",
    the_silver_searcher: "ag",
    tokei: "tokei",
    tree: "tree",
    "util-linux": "uuidgen",
  },
  databases: { "duckdb-cli": "duckdb", sqlite: "sqlite3" },
  repositories: { gh: "gh", jujutsu: "jj", mercurial: "hg", subversion: "svn" },
  tasks: { direnv: "direnv", just: "just", mise: "mise" },
  javascript: { bun: "bun", deno: "deno", fnm: "fnm", pnpm: "pnpm", yarn: "yarn" },
  python: {
    "ansible-core": "ansible",
    black: "black",
    conda: "conda",
    isort: "isort",
    poetry: "poetry",
    pycodestyle: "pycodestyle",
    pyflakes: "pyflakes",
    ruff: "ruff",
    uv: "uv",
    yamllint: "yamllint",
  },
  interpreters: { lua: "lua", php: "php", ruby: "ruby" },
  go: { "go-nocgo": "go", gofumpt: "gofumpt", "golangci-lint": "golangci-lint", staticcheck: "staticcheck" },
  linters: { actionlint: "actionlint", "go-shfmt": "shfmt", shellcheck: "shellcheck", stylua: "stylua" },
  clang: { "clang-format": "clang-format", clangxx: "clang++" },
  java: { gradle: "gradle" },
  dotnet: { "dotnet-sdk": "dotnet" },
  powershell: { powershell: "pwsh" },
  deployment: { "kubernetes-helm": "helm", kustomize: "kustomize", opentofu: "tofu" },
};

/** The machine's own programs come first, so that no group's copy of a common tool replaces one. */
export const SEARCH_PATH = [
  process.env.PATH,
  // These two keep their programs outside `bin`.
  join(INSTALLED, "dotnet", "lib", "dotnet"),
  join(INSTALLED, "powershell", "powershell"),
  ...Object.keys(PACKAGES).map((group) => join(INSTALLED, group, "bin")),
].join(delimiter);

function install(micromamba: string, prefix: string, packages: string[]): void {
  // Written last, so that an interrupted install never counts as one.
  const record = join(prefix, "packages.txt");
  if (existsSync(record) && readFileSync(record, "utf8") === packages.join(" ")) return;
  process.stderr.write(`Installing ${packages.join(", ")} into ${prefix}\n`);
  rmSync(prefix, { recursive: true, force: true });
  const args = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages];
  execFileSync(micromamba, args, { timeout: 600_000, maxBuffer: Number.POSITIVE_INFINITY, stdio: "pipe" });
  writeFileSync(record, packages.join(" "));
}

/** Without micromamba, the reads of the machine's own programs are still run. */
export default function setup(): void {
  const micromamba = which("micromamba");
  if (!micromamba) return;
  mkdirSync(INSTALLED, { recursive: true });
  // Otherwise this project's `"type": "module"` would apply to yarn's script, which then fails to load.
  writeFileSync(join(INSTALLED, "package.json"), "{}");
  for (const [group, packages] of Object.entries(PACKAGES))
    install(micromamba, join(INSTALLED, group), Object.keys(packages));
}

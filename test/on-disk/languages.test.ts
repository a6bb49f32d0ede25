// The project files through which package managers and toolchains do more than read. The commands are only decided.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { onDisk } from "../support/on-disk.js";

const { cwd, effects } = onDisk()("", { permission: { "*": "allow", bash: { "?*": "ask" } } });

function effectsWith(command, files) {
  const folder = join(cwd, "project");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "sub"), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return effects(`cd project && ${command}`).replace(/^read\+/, "");
}

const scripts = (...names) => ({ "package.json": { scripts: Object.fromEntries(names.map((name) => [name, "a"])) } });
const options = (compilerOptions) => ({ compilerOptions });
const cargo = (text) => ({ ".cargo/config.toml": text });
const PINNED = { "package.json": { packageManager: "pnpm@9.1.0" } };
const VENV = { ".venv/pyvenv.cfg": "home = /usr/bin\n" };
const FIX = "[tool.ruff]\nfix = true\n";

const CASES = {
  npm: [
    ["read", "npm ls", { ".npmrc": "save-exact=true\ngit-tag-version=false\n//a.example/:_authToken=${TOKEN}\n" }],
    ["read", "npm ls", { ".npmrc": "; logs-dir=a\n# cache=b\n" }],
    ["read", "npm ls", { ".npmrc": "" }],
    ["read", "npm ls", scripts("ls")],
    ["write", "npm ls", { ".npmrc": "\uFEFFlogs-dir = src\r\n" }],
    ["write", "npm ls", { ".npmrc": '"logs-\\u0064ir"=src' }],
    ["write", "npm ls", { ".npmrc": "prefix=C:\\npm\\\nlogs-dir=src" }],
    ["write", "cd sub && npm -v", { ".npmrc": "cache=src" }],
    ["write", "npm --prefix sub ls", { "sub/.npmrc": "cache=src" }],
    ["run", "npm ls", { ".npmrc": "logs${A?}-dir=src" }],
    ["run", "npm ls", { ".npmrc": "userconfig=./other" }],
    ["run", "npm help ls", { ".npmrc": "git = ./tool.sh" }],
  ],
  pnpm: [
    ["read", "pnpm ls", { ...scripts("list"), ".npmrc": "shamefully-hoist=true\nside-effects-cache=false\n" }],
    ["read", "pnpm licenses ls", { ...scripts("build"), "pnpm-workspace.yaml": "packages:\n  - apps/*\n" }],
    ["read", "pnpm -v", { ...PINNED, ".npmrc": "registry=https://registry.npmjs.org/\n@a:registry=https://a.example" }],
    ["read", "pnpm -v", { ".npmrc": "registry=https://a.example" }],
    ["run", "pnpm -v", { ...PINNED, ".npmrc": "registry=https://a.example" }],
    ["run", "pnpm ls", { ".pnpmfile.cjs": "" }],
    ["run", "pnpm -C sub ls", { "sub/.pnpmfile.mjs": "" }],
    ["run", "pnpm -C sub/. ls", { "sub/.pnpmfile.mjs": "" }],
    ["run", "pnpm ls", { ".npmrc": "global-pnpmfile=a.js" }],
    ["run", "pnpm ls", { "pnpm-workspace.yaml": "{ 'configDependencies': { a: 1 } }" }],
    ["run", "pnpm ls", { "pnpm-workspace.yaml": '? "pnpm\\\n  file"\n: a.js' }],
    ["run", "pnpm licenses ls", scripts("licenses")],
    ["run", "pnpm --version", { ".corepack.env": "" }],
  ],
  "Yarn and Bun": [
    ["read", "yarn list", { ...scripts("build"), ".yarnrc": "--install.frozen-lockfile true\n" }],
    ["read", "yarn why a", { ...scripts("why"), ".yarnrc.yml": "nodeLinker: pnp\n", ".pnp.cjs": "" }],
    ["run", "yarn -v", { ".yarnrc.yml": "yarnPath: .yarn/a.cjs" }],
    ["run", "yarn why a", { ".yarnrc.yml": '"plugins":\n  - path: a.cjs' }],
    ["run", "yarn --cwd sub list", { "sub/.yarnrc": 'yarn-path "a.js"' }],
    ["run", "yarn list", { ".yarnrc": "--use-yarnrc other" }],
    ["run", "yarn bin a", { ".pnp.cjs": "" }],
    ["run", "cd sub && yarn list", scripts("list")],
    ["run", "yarn up --help", scripts("up")],
    ["run", "yarn check", { "node_modules/.bin/check": "" }],
    ["read", "bun why a", scripts("build")],
    ["run", "bun why a", scripts("why")],
    ["read", "jest --version", {}],
    ["run", "jest --version", { "node_modules/jest/package.json": {} }],
  ],
  tsc: [
    ["read", "tsc --noEmit", { "tsconfig.json": '\uFEFF{ "compilerOptions": {\r\n// "incremental": true,\r\n}, }' }],
    ["read", "tsc --noEmit", { "tsconfig.json": options({ tsBuildInfoFile: "a" }) }],
    ["write", "cd sub && tsc --noEmit", { "tsconfig.json": options({ incremental: true }) }],
    ["read", "tsc --noEmit --incremental false", { "tsconfig.json": options({ incremental: true }) }],
    ["read", "tsc --noEmit a.ts", { "tsconfig.json": options({ incremental: true }) }],
    ["read", "tsc --showConfig", { "tsconfig.json": options({ incremental: true }) }],
    ["write", "tsc --noEmit -p sub", { "tsconfig.json": {}, "sub/tsconfig.json": options({ composite: true }) }],
    ["read", "tsc --noEmit -p .", { "tsconfig.json": {}, "sub/tsconfig.json": options({ composite: true }) }],
    ["write", "tsc --noEmit -p a.json", { "a.json": options({ generateTrace: "src" }) }],
    ["write", "tsc --noEmit", { "tsconfig.json": { extends: "./sub/a" }, "sub/a.json": options({ composite: true }) }],
    [
      "read",
      "tsc --noEmit",
      { "tsconfig.json": { extends: "./a", ...options({ composite: false }) }, "a.json": options({ composite: true }) },
    ],
    ...[true, false].flatMap((incremental) =>
      [
        ["@a/b", {}, "tsconfig.json"],
        ["@a/b/strict", {}, "strict.json"],
        ["@a/b", { tsconfig: "c.json" }, "c.json"],
        ["@a/b/strict", { exports: { "./strict": "./c.json" } }, "c.json"],
      ].map(([name, manifest, file]) => [
        incremental ? "write" : "read",
        "tsc --noEmit",
        {
          "tsconfig.json": { extends: [name] },
          "node_modules/@a/b/package.json": manifest,
          [`node_modules/@a/b/${file}`]: options({ incremental }),
        },
      ]),
    ),
    ["write", "tsc --noEmit", { "tsconfig.json": { extends: "missing" } }],
    ["write", "tsc --noEmit", { "tsconfig.json": { extends: ["./tsconfig.json", "./tsconfig"] } }],
  ],
  python: [
    [
      "read",
      "python3 -m json.tool",
      { "main.py": "", "setup.py": "", "__init__.py": "", "types/a.ts": "", "re.md": "" },
    ],
    ["run", "python3 -m json.tool", { "argparse.py": "" }],
    ["run", "python3 -m json.tool", { "json/__init__.py": "" }],
    ["run", "python3 -m json.tool", { "_json.cpython-312-x86_64-linux-gnu.so": "" }],
    ["run", "python3 -m pip list", { "pip.pyc": "" }],
    ["read", "python3 -I -m json.tool", { "json.py": "" }],
    ["read", "cd sub && python3 -m json.tool", { "json.py": "" }],
    ["read", "python3 -V", { "json.py": "" }],
    ["read", "pytest --version", { "tests/test_a.py": "" }],
    ["run", "pytest --version", { "tests/conftest.py": "" }],
    ["run", "flake8 --version", { "setup.cfg": "[flake8:local-plugins]" }],
  ],
  "uv and Poetry": [
    ["read", "uv pip list", { ".python-version": "3.12\n", "pyproject.toml": "[tool.uv]\npackage = true\n" }],
    ["run", "cd sub && uv pip show a", VENV],
    ["run", "uv tree --frozen", VENV],
    ["run", "uv --directory sub python find", { "sub/.venv/bin/python": "" }],
    ["read", "uv pip list --system", VENV],
    ["read", "uv --version && uv cache dir && uv version && uv pip list --help", VENV],
    ["run", "uv pip list", { ".python-version": "./tool.sh" }],
    ["run", "uv pip list", { "uv.toml": 'pip = { "python" = "./tool.sh" }' }],
    ["run", "uv pip list", { "pyproject.toml": '[tool.uv.pip]\npython = "./tool.sh"' }],
    ["read", "poetry check", VENV],
    ["run", "poetry show", VENV],
    ["run", "poetry --version", { ".poetry/plugins/a.py": "" }],
    ["write", "poetry show", { "poetry.toml": "[virtualenvs]\nin-project = true" }],
    ["read", "poetry show", { "poetry.toml": "[virtualenvs]\nin-project = false" }],
  ],
  ruff: [
    ["read", "ruff check", { "pyproject.toml": '[tool.ruff]\n# fix = true\nshow-fixes = true\nextend-select = ["I"]' }],
    ["read", "ruff check", { "ruff.toml": "fix = false" }],
    ["write", "cd sub && ruff check .", { "pyproject.toml": FIX }],
    ["write", "ruff check", { "pyproject.toml": "tool.ruff.'fix'=true" }],
    ["write", "ruff check", { "pyproject.toml": 'tool.ruff = { a = """\n#""", "\\u0066ix" = true }' }],
    ["write", "ruff check --no-fix", { ".ruff.toml": "fix-only = true" }],
    [
      "write",
      "ruff check",
      { "ruff.toml": 'extend = "sub/a.toml"', "sub/a.toml": "extend = 'b'", "sub/b": "fix = true" },
    ],
    ["read", "ruff check", { "ruff.toml": 'extend = "a.toml"', "a.toml": "line-length = 80" }],
    ["write", "ruff check", { "ruff.toml": 'extend = "$A/a.toml"' }],
    ["write", "ruff check --config a.toml", { "a.toml": "fix = true" }],
    ["read", "ruff check --no-fix && ruff check --diff && ruff format --check", { "pyproject.toml": FIX }],
  ],
  Rust: [
    ["read", "cargo tree", cargo('[build]\n# rustc-wrapper = "a"\nrustflags = ["-Dwarnings"]\n[env]\nRUST_LOG = "a"')],
    ["read", "cargo fmt --check", cargo('[alias]\nxtask = "run -p xtask --"')],
    ["run", "cargo fmt --check", cargo('alias.fmt = "run"')],
    ["run", "cargo b --help", cargo('[alias]\nb = "run"')],
    ["run", "cd sub && cargo metadata", cargo('build."rustc" = "./tool.sh"')],
    ["run", "cargo tree", { ".cargo/config": 'include = ["a.toml"]' }],
    ["run", "cargo tree", cargo('[target.a]\nrustflags = ["-Zcodegen-backend=./a.so"]')],
    ["run", "cargo tree", cargo('[env.LD_PRELOAD]\nvalue = "./a.so"')],
    ["read", "cargo --version", cargo('[build]\nrustc-wrapper = "sccache"')],
    ["read", "rustc -V", { "rust-toolchain.toml": '# https://a.example/b\n[toolchain]\nchannel = "1.80" # a/b\n' }],
    ["read", "cargo -V", { "rust-toolchain": "stable\n" }],
    ["run", "rustup show", { "rust-toolchain.toml": 'toolchain = { path = "/a" }' }],
    ["run", "rustfmt --check a.rs", { "rust-toolchain": "/a/b\n" }],
  ],
  "other toolchains": [
    ["read", "go list ./...", { "go.mod": "module a\r\n\r\ngo 1.22\r\ntoolchain go1.22.3\r\n" }],
    ["run", "go version", { "go.work": "toolchain go1.22.3-mine\n" }],
    ["read", "golangci-lint version", { ".golangci.yml": "linters:\n  enable: [govet]" }],
    ["run", "golangci-lint version", { ".golangci.yml": "linters-settings:\n  custom:\n    a: { path: a.so }" }],
    ["read", "mvn -v", { ".mvn/wrapper/a.properties": "", ".mvn/jvm.config": "-Xmx2g", ".mvn/maven.config": "-T 1C" }],
    ["run", "mvn -v", { ".mvn/jvm.config": "-Xmx2g -javaagent:a.jar" }],
    ["run", "mvn -v", { ".mvn/extensions.xml": "" }],
    [
      "read",
      "composer show",
      { "composer.json": { config: { "allow-plugins": { a: false } }, scripts: { test: "a" } } },
    ],
    ["run", "composer show", { "composer.json": { config: { "allow-plugins": { a: true } } } }],
    ["read", "composer --no-plugins show", { "composer.json": { config: { "allow-plugins": true } } }],
    ["run", "composer -d sub show", { "sub/composer.json": { scripts: { "pre-command-run": "a" } } }],
    ["read", "dotnet --info", { "global.json": { sdk: { version: "8.0.100" } } }],
    ["run", "dotnet --info", { "global.json": { sdk: { paths: [".dotnet"] } } }],
    ["run", "bundle -v", { ".bundle/config": 'BUNDLE_PATH: "vendor/bundle"' }],
    ["run", "bazel --version", { "tools/bazel": "" }],
  ],
  mise: [
    ["read", "mise ls", { "mise.toml": '[tools]\nnode = "22"\n[tasks.a]\nrun = "bundle exec rake"' }],
    ["run", "mise ls", { ".mise.local.toml": "[env]\nA = \"{{ exec(command='a') }}\"" }],
    ["run", "mise ls", { ".config/mise/config.toml": '[env]\n_.source = "a.sh"' }],
    ["read", "mise tasks", { "mise-tasks/lint/go": "#!/bin/sh\nexec go vet" }],
    ["run", "mise tasks", { "mise-tasks/lint/go": "#MISE description=\"{{ exec(command='a') }}\"" }],
  ],
  "version control": [
    ["read", "hg log", { ".hg/hgrc": "# [hooks]\n[paths]\ndefault = ssh://a.example/b\n[ui]\nusername = a" }],
    ["run", "hg status", { ".hg/hgrc": "[hooks]\npre-status = a" }],
    ["run", "hg -R sub status", { "sub/.hg/hgrc": "%include ../a" }],
    ["read", "jj log", { ".jj/repo/config.toml": '[revset-aliases]\n"trunk()" = "main@origin"' }],
    ["run", "jj diff", { ".jj/repo/config.toml": 'ui.diff-formatter = ["./tool.sh"]' }],
  ],
};

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  test.each(cases)("%s: %s with %j", (expected, command, files) => {
    expect(effectsWith(command, files)).toBe(expected);
  });
});

test.each(['npm --prefix "a$(cat a.txt)" ls', 'cd "$(cat a.txt)" && python3 -m json.tool'])(
  "in a folder that is not known, any file may be there: %s",
  (command) => expect(effectsWith(command, {})).toContain("run"),
);

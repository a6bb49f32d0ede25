// Compilers, checkers and test runners. Most load a config that is JavaScript, and so they run the project's code.
import { type Command, each, type Family, type Option } from "../../spec.js";
import { CODE, destroys, FOLDER, INPUT, loses, ONLY_READS, OUTPUT, READS, RUNNER, RUNS, TESTS, WRITES } from "../common.js";

const TSC: Command = {
  effect: "write", style: "go", operands: ["read"], help: ["--help", "-h", "--version", "-v", "--all"],
  flags: ["--strict", "--skipLibCheck", "--esModuleInterop", "--allowJs", "--checkJs", "--noImplicitAny", "--listFiles",
    "--strictNullChecks", "--noUnusedLocals", "--noUnusedParameters", "--resolveJsonModule", "--isolatedModules",
    "--explainFiles", "--traceResolution", "--diagnostics", "--extendedDiagnostics", "--noErrorTruncation", "-w --watch",
    "--allowImportingTsExtensions", "--experimentalDecorators", "--noUncheckedIndexedAccess", "-d --declaration",
    "--noImplicitReturns", "--noImplicitOverride", "--noImplicitThis", "--noFallthroughCasesInSwitch", "--alwaysStrict",
    "--exactOptionalPropertyTypes", "--verbatimModuleSyntax", "--allowSyntheticDefaultImports", "--downlevelIteration",
    "--forceConsistentCasingInFileNames", "--strictFunctionTypes", "--emitDecoratorMetadata", "--erasableSyntaxOnly",
    "--preserveWatchOutput", "--sourceMap", "--noResolve", "--noLib", "--ignoreConfig", "--listEmittedFiles"],
  values: ["-t --target", "-m --module", "--moduleResolution", "--lib", "--jsx", "--types", "--locale", "--baseUrl",
    "--rootDir", "--typeRoots", "--jsxImportSource", "--moduleDetection", "--maxNodeModuleJsDepth"],
  options: {
    // The build info that an incremental project keeps is tsc's own cache, and is passed over.
    ...each(["--noEmit", "--showConfig", "--listFilesOnly"], ONLY_READS),
    "-p --project": FOLDER, "--pretty": { value: "text", takesNext: /^(true|false)$/ },
    ...each<Option>(["-b --build", "--init", "-i --incremental", "--clean"], { effect: "write" }),
    ...each(["--outDir", "--outFile", "--declarationDir", "--tsBuildInfoFile", "--generateTrace", "--generateCpuProfile"], OUTPUT),
  },
  // `--noEmit false` emits, and `@file` holds more options.
  refine: ({ operands }) => (operands.some((text) => /^(false$|null$|@)/.test(text)) ? { effect: "unknown" } : undefined),
};

const BIOME_CHECK: Command = {
  effect: "read", operands: ["read"],
  flags: ["--verbose", "--staged", "--changed", "--error-on-warnings", "--no-errors-on-unmatched", "--unsafe"],
  values: ["--reporter", "--max-diagnostics", "--diagnostic-level", "--colors", "--only", "--skip", "--since", "--log-level",
    "--stdin-file-path", "--formatter-enabled", "--linter-enabled", "--indent-style", "--indent-width", "--line-width",
    "--files-ignore-unknown", "--quote-style", "--semicolons", "--trailing-commas", "--line-ending", "--vcs-enabled",
    "--assist-enabled", "--vcs-use-ignore-file", "--vcs-client-kind"],
  options: { "--config-path": FOLDER, ...each<Option>(["--write --fix --apply", "--apply-unsafe", "--suppress"],
    { effect: "write", changes: { operands: ["both"] } }) },
};

const FIX: Option = { effect: "write", changes: { operands: ["guess"] } };
// A row names a short help option only if it has it: one that a tool does not know may be ignored, and then the tool runs.
const SHORT_HELP = ["--help", "-h", "--version", "-v"];
const runs = (names: readonly string[], row: Command): Family =>
  Object.fromEntries(names.map((name) => [name, { ...row, examples: { run: [`${name} src`] } }]));

export const TOOLS: Family = {
  tsc: { ...TSC, examples: { read: ["tsc --version"], write: ["tsc", "tsc -b --noEmit"], unknown: ["tsc --noEmit false"] } },
  tsgo: { ...TSC, examples: { write: ["tsgo -p ."] } },
  biome: {
    help: ["--help", "-h", "--version", "-V"],
    subcommands: { ...each(["check", "lint", "format", "ci"], BIOME_CHECK), ...each(["version", "explain"], READS),
      search: { ...BIOME_CHECK, first: "text" }, rage: { effect: "read", flags: ["--formatter", "--linter"] },
      ...each(["init", "clean"], WRITES), ...each(["migrate", "start", "stop", "lsp-proxy"], RUNS) },
    examples: { read: ["biome version"], write: ["biome check --write ."] },
  },
  eslint: { ...TESTS, help: SHORT_HELP, values: ["--ext", "--rule", "--max-warnings", "--ignore-pattern"],
    options: { "--fix": FIX, "-c --config": CODE, "-o --output-file": OUTPUT, "-f --format": CODE },
    examples: { run: ["eslint ."], "write+run": ["eslint --fix ."] } },
  prettier: { ...TESTS, help: SHORT_HELP, flags: ["-c --check", "-l --list-different"],
    values: ["--parser", "--log-level", "--stdin-filepath"],
    options: { "-w --write": FIX, "--config": CODE, "--plugin": CODE, "--ignore-path": INPUT },
    examples: { run: ["prettier --check ."], "write+run": ["prettier -w ."] } },
  ...runs(["oxlint", "stylelint", "standard", "xo", "knip"],
    { ...TESTS, options: { "--fix": FIX } }),
  ...runs(["jest", "vitest"], { ...TESTS, flags: ["-u --update --updateSnapshot"],
    values: ["-t --testNamePattern", "--project"], options: { "-c --config": CODE, "--outputFile": OUTPUT } }),
  ...runs(["c8", "webpack", "rollup", "esbuild", "tsup", "swc", "babel", "vue-tsc", "svelte-check", "lint-staged"], RUNS),
  // These may load their config before they look for `--help`, and husky takes that word for the folder of its hooks.
  ...runs(["mocha", "ava"], { ...TESTS, help: [] }),
  ...runs(["nyc", "typedoc", "husky"], { ...RUNS, help: [] }),
  ...runs(["playwright", "cypress"], { ...TESTS, approval: 1 }),
  ...runs(["vite", "next", "nuxt", "astro", "turbo", "nx", "ng"], { ...RUNS, approval: 1 }),
  ...runs(["lerna"], { ...RUNS, approval: 1, operands: ["guess"], subcommands: {
    exec: { ...RUNNER, operands: ["joined"], flags: ["--parallel", "--stream", "--no-bail"], values: ["--scope", "--ignore", "--concurrency"] },
  } }),
  // It writes into node_modules even to print its version.
  ...runs(["storybook"], { ...RUNS, approval: 1, help: [] }),
  // It runs prisma.config.ts even to print its help or its version.
  prisma: {
    ...RUNS, help: [], sharesOptions: true, options: { "--schema": FOLDER, "--config": CODE },
    subcommands: {
      ...each(["init", "generate", "format", "validate", "studio", "version", "debug", "dev"], RUNS),
      migrate: { ...RUNS, subcommands: { ...each(["dev", "deploy", "status", "resolve", "diff"], RUNS),
        reset: destroys("empties the database") } },
      db: { ...RUNS, subcommands: { ...each(["pull", "seed", "execute"], RUNS),
        push: { ...RUNS, options: each(["--force-reset", "--accept-data-loss"], loses("can drop the database's data")) } } },
    },
    examples: { "run+destructive": ["prisma migrate reset --force", "prisma db push --force-reset"],
      run: ["prisma db push", "prisma -v", "prisma --version", "prisma --help", "prisma migrate dev --help"] },
  },
  rimraf: {
    effect: "write", operands: ["remove-tree"], approval: "exact",
    flags: ["--preserve-root", "--no-preserve-root", "-G --no-glob", "-v --verbose", "-V --no-verbose", "-i --interactive",
      "-I --no-interactive"],
    values: ["--impl", "--max-retries", "--retry-delay", "--backoff"],
    examples: { write: ["rimraf build"], "write+destructive": ["rimraf .git"], "write+unknown": ["rimraf --glob '*.log'"] },
  },
};
